import express from 'express';
import supertest from 'supertest';
import { describe, expect, it } from 'vitest';
import { readBody } from '../../src/http/request.js';

const MIB = 2 ** 20;
const FORM = 'application/x-www-form-urlencoded';
const YAML =
  '# A comment\n---\napiVersion: v1\nkind: Secret\nmetadata: { name: db }\nstringData: { password: hunter2 }\n';
const SECRET = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db' }, stringData: { password: 'hunter2' } };

/** Answers with the parameters that a body gives, or with its refusal. */
const app = express().post('/:check', (request, response) =>
  readBody(request.params.check, request, response).then(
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
    expect(await read(YAML, type)).toEqual([200, { objects: YAML }]);
  });

  it('may be UTF-16', async () => {
    expect(await read(Buffer.from(`\ufeff${YAML}`, 'utf16le'))).toEqual([200, { objects: YAML }]);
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

  it('says what to do when curl -d has removed its line breaks', async () => {
    expect(await read(YAML.replaceAll('\n', ''))).toEqual([400, expect.stringContaining('--data-binary')]);
  });

  it('may be 16 MiB, and on other checks only 1', async () => {
    const [status, { objects }] = await read(YAML.padEnd(16 * MIB));
    expect([status, objects.length]).toEqual([200, 16 * MIB]);
    expect(await read(YAML.padEnd(16 * MIB + 1))).toEqual([413, expect.stringContaining('16 MiB')]);
    expect(await read(YAML.padEnd(MIB + 1), FORM, 'pods')).toEqual([413, expect.stringContaining('1 MiB')]);
  });

  it('may be large JSON only by its objects', async () => {
    const large = 'x'.repeat(2 * MIB);
    const params = { timeout: 5, objects: [{ ...SECRET, large }] };
    expect(await read(JSON.stringify(params))).toEqual([200, params]);
    for (const body of [JSON.stringify({ objects: [SECRET], name: large }), `name=${large}`]) {
      expect(await read(body)).toEqual([413, expect.stringContaining('only "objects"')]);
    }
    const bottomless = `{"objects": [], "name": ${'['.repeat(MIB)}${']'.repeat(MIB)}}`;
    expect(await read(bottomless)).toEqual([400, expect.stringContaining('deep')]);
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
    `{"objects": [{"data": hunter2}]}${' '.repeat(MIB)}.`,
    '{"objects": [{"hunter2": 1, "hunter2": 2}], ',
  ])('is not quoted when it is broken (%#)', async (body) => {
    expect(await read(body)).toEqual([400, expect.stringMatching(/^body: not valid JSON(?!.*hunter2)/)]);
  });
});
