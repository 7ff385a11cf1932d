import express from 'express';
import supertest from 'supertest';
import { describe, expect, it } from 'vitest';
import { readBody } from '../../src/http/request.js';

const MIB = 2 ** 20;
const FORM = 'application/x-www-form-urlencoded';
const YAML =
  '# A comment\n---\napiVersion: v1\nkind: Secret\nmetadata: { name: db }\nstringData: { password: hunter2 }\n';
const SECRET = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db' }, stringData: { password: 'hunter2' } };

const IDENTITY = { apiVersion: 'v1', kind: 'Secret', name: 'db' };

/** Answers with the parameters that a body gives, or with its refusal. */
const app = express().post('/:check', (request, response) =>
  readBody(request.params.check, request, new AbortController().signal).then(
    (params) => response.json(params),
    ({ status, message }) =>
      request.resume().complete
        ? response.status(status).json(message)
        : request.on('end', () => response.status(status).json(message)),
  ),
);

async function read(body, type = FORM, check = 'ready') {
  const request = supertest(app).post(`/${check}`).set('content-type', type);
  const reply = await request.serialize((bytes) => bytes).send(Buffer.from(body));
  return [reply.status, reply.body];
}

const nested = (depth) => (depth === 0 ? 'leaf' : { spec: nested(depth - 1) });

describe('a body for the check ready', () => {
  it.each([
    'application/yaml',
    'application/x-yaml; charset=utf-8',
    'text/yaml',
    'Text/X-YAML',
    'application/apply-patch+yaml',
    'text/plain',
    FORM,
  ])('is its objects when it is YAML labelled %s', async (type) => {
    expect(await read(YAML, type)).toEqual([200, { objects: [IDENTITY] }]);
  });

  it('may be UTF-16', async () => {
    expect(await read(Buffer.from(`\ufeff${YAML}`, 'utf16le'))).toEqual([200, { objects: [IDENTITY] }]);
  });

  it.each([[SECRET], [[SECRET]], [{ apiVersion: 'v1', kind: 'List', items: [SECRET] }]])(
    'is its objects when it is the JSON of %j',
    async (objects) => expect(await read(JSON.stringify(objects))).toEqual([200, { objects }]),
  );

  it('is otherwise its parameters', async () => {
    expect(await read('kind=deployment&name=web')).toEqual([200, { kind: 'deployment', name: 'web' }]);
    expect(await read('{"kind": "deployment"}')).toEqual([200, { kind: 'deployment' }]);
    expect(await read("{'objects': [{'a': None}]}")).toEqual([200, { objects: [{ a: null }] }]);
    expect(await read('')).toEqual([200, {}]);
  });

  it.each([
    '{apiVersion: v1, kind: Secret, metadata: {name: db}}',
    '# From kubectl -o kyaml\n{\n  apiVersion: "v1",\n  kind: "Secret",\n  metadata: { name: "db", },\n}',
    `[${JSON.stringify(SECRET)},]`,
    `# From jq\n${JSON.stringify(SECRET)}\n${JSON.stringify(SECRET)}`,
  ])('is its objects whatever it begins with: %j', async (body) => {
    expect(await read(body)).toEqual([200, { objects: [IDENTITY] }]);
  });

  it('is its parameters as YAML only with that label, since broken JSON is often valid YAML', async () => {
    expect(await read('kind: deploy\nall: x', 'application/yaml')).toEqual([200, { kind: 'deploy', all: 'x' }]);
    expect(await read('{"kind": "deploy", "stable_for": }')).toEqual([400, expect.stringContaining('not valid JSON')]);
  });

  it('says what to do when curl -d has removed its line breaks', async () => {
    expect(await read(YAML.replaceAll('\n', ''))).toEqual([400, expect.stringContaining('--data-binary')]);
  });

  it('may be 16 MiB, and on other checks only 1', async () => {
    expect(await read(YAML.padEnd(16 * MIB))).toEqual([200, { objects: [IDENTITY] }]);
    expect(await read(YAML.padEnd(16 * MIB + 1))).toEqual([413, expect.stringContaining('16 MiB')]);
    expect(await read(YAML.padEnd(MIB + 1), FORM, 'pods')).toEqual([413, expect.stringContaining('1 MiB')]);
  });

  it('may be large JSON only by its objects', async () => {
    const large = 'x'.repeat(2 * MIB);
    const params = { timeout: '5s', objects: [{ ...SECRET, large }], title: 'a, "objects": {' };
    expect(await read(JSON.stringify(params))).toEqual([200, { ...params, objects: [IDENTITY] }]);
    for (const body of [JSON.stringify({ objects: [SECRET], name: large }), `name=${large}`]) {
      expect(await read(body)).toEqual([413, expect.stringContaining('only "objects"')]);
    }
    const twice = `{"objects": ["${large}"], "objects": []}`;
    expect(await read(twice)).toEqual([400, expect.stringContaining('duplicated mapping key')]);
  });

  const LARGE = { ...SECRET, data: { text: 'é"\\\n\u2028😀'.repeat(MIB / 8), deep: nested(150) } };
  it.each([
    ['one object', JSON.stringify(LARGE, null, '\t')],
    ['a list', JSON.stringify([LARGE])],
    ['a List whose items come first', JSON.stringify({ items: [LARGE], apiVersion: 'v1', kind: 'List' }, null, 4)],
    ['objects as jq prints them', [LARGE, SECRET].map((each) => JSON.stringify(each, null, 2)).join('\n')],
    ['a registered result', JSON.stringify({ objects: { failed: false, results: [{ result: LARGE }] } }, null, 2)],
    ['a text', JSON.stringify({ objects: YAML + '# a\n'.repeat(MIB) })],
    ['a list of texts', JSON.stringify({ objects: [YAML, YAML.padEnd(2 * MIB)] })],
  ])('is reduced to identities when it is large JSON: %s', async (_title, body) => {
    expect(await read(body)).toEqual([200, { objects: [IDENTITY] }]);
  });

  it('is reduced in a large group too, however its checks are written', async () => {
    const checks = [{ check: 'any', checks: [{ check: 'ready', objects: YAML.padEnd(40_000) }] }];
    const reduced = { checks: [{ check: 'any', checks: [{ check: 'ready', objects: [IDENTITY] }] }] };
    for (const given of [checks, JSON.stringify(checks), checks.map((each) => JSON.stringify(each))]) {
      expect(await read(JSON.stringify({ checks: given }), FORM, 'all')).toEqual([200, reduced]);
    }
  });

  it('may nest deeper than parameters may, in a group too', async () => {
    const params = { checks: [{ check: 'ready', objects: [nested(40)] }] };
    expect(await read(JSON.stringify(params), FORM, 'all')).toEqual([200, params]);
    expect(await read(JSON.stringify({ objects: [], name: nested(40) }))).toEqual([
      400,
      'body: nested more than 16 deep',
    ]);
  });

  it.each([
    '{"objects": [{"data": hunter2}]}',
    `{"objects": [{"data": "hunter2"}${' '.repeat(MIB)}]}.`,
    '{"objects": [{"hunter2": 1, "hunter2": 2}], ',
  ])('is not quoted when it is broken (%#)', async (body) => {
    expect(await read(body)).toEqual([400, expect.stringMatching(/^body: (?!.*hunter2).*not valid .*JSON/)]);
  });
});
