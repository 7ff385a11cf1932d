import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { schemas } from '../../src/params/schemas.js';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { node, pod } from '../lab/objects.js';
import { startUntild } from '../lab/untild.js';

const FORM = { 'content-type': 'application/x-www-form-urlencoded' };
const JSON_TYPE = { 'content-type': 'application/json' };

needs('kubernetes-1.34')('input as it really comes', () => {
  let cluster;
  let untild;
  beforeAll(async () => {
    cluster = await startCluster();
    const labels = { role: 'worker', gpu: '' };
    await cluster.create(node('a', { labels, kubeletVersion: 'v1.34.3+k3s1', heartbeat: Date.UTC(2026, 0, 5, 8) }));
    await cluster.create(node('b', { labels, unschedulable: true }));
    await cluster.create(node('c', { ready: false }));
    await cluster.create(pod('default', 'web'));
    untild = await startUntild({ kubeconfig: cluster.kubeconfig, args: ['--trust-local'] });
  });
  afterAll(async () => {
    await untild?.stop();
    await cluster?.stop();
  });

  const gist = ({ status, body: { reason, passed, total, matched } }) => ({ status, reason, passed, total, matched });
  /** Text is a query, and anything else a JSON body. */
  const ask = (params, check = 'node-ready') =>
    typeof params === 'string' ? untild.get(`/v1/check/${check}?${params}`) : untild.check(check, params);
  const post = (body, headers, query = '') => untild.request('POST', `/v1/check/node-ready${query}`, body, { headers });

  async function expectSame(status, [clean, ...others], check) {
    const expected = gist(await ask(clean, check));
    expect(expected.status).toBe(status);
    for (const form of others) expect([form, gist(await ask(form, check))]).toEqual([form, expected]);
  }

  it('takes a list in every form', async () => {
    const texts = ['a,c', 'a, c', ' A,C\n', '["a","c"]', "['a', 'c']", "[u'a', u'c']"];
    const queries = texts.map((text) => `name=${encodeURIComponent(text)}`);
    await expectSame(412, [{ name: ['a', 'c'] }, 'name=a&name=c', ...texts.map((name) => ({ name })), ...queries]);
    await expectSame(200, [{ name: ['a'] }, { name: 'a' }, 'name=a']);
  });

  it('takes booleans and numbers as text', async () => {
    const each = (values) => values.map((schedulable) => ({ name: 'b', schedulable }));
    await expectSame(412, each([true, 'true', 'True', 'yes', '1', 1]));
    await expectSame(200, each([false, 'false', 'False', 'no', '0', 0]));
    await expectSame(200, [{ min_passing: 2 }, { min_passing: '2' }, { min_passing: '2.0' }, 'min_passing=2']);
  });

  it('takes a selector as text, a list or a map', async () => {
    const map = { role: 'worker', gpu: null };
    const forms = [
      'role=worker,gpu',
      ['role=worker', 'gpu'],
      map,
      JSON.stringify(map),
      "{'role': 'worker', 'gpu': None}",
    ];
    await expectSame(200, [...forms.map((selector) => ({ selector, exact_count: 2 })), 'selector=gpu&exact_count=2']);
  });

  it('restores the + of a time and of a version', async () => {
    await expectSame(200, [{ name: 'a', kubelet_version: 'v1.34.3+k3s1' }, 'name=a&kubelet_version=v1.34.3+k3s1']);
    for (const [status, hour] of [
      [200, 9],
      [412, 11],
    ]) {
      const time = `2026-01-05T${String(hour).padStart(2, '0')}:00:00+02:00`;
      const seconds = Date.parse(time) / 1000;
      const queries = [time, seconds].map((form) => `name=a&reported_after=${form}`);
      await expectSame(status, [
        { name: 'a', reported_after: time },
        { name: 'a', reported_after: seconds },
        ...queries,
      ]);
    }
  });

  it('takes JSONPath with or without its braces', async () => {
    const forms = ['{.status.phase}', '.status.phase'].map((path) => ({
      kind: 'Pod',
      for: `jsonpath=${path}=Running`,
      fields: { phase: path },
    }));
    await expectSame(200, forms, 'resource');
  });

  it.each([1, '1', '1s', '1000ms', '0m1s'])('waits one second for timeout=%j', async (timeout) => {
    const { status, body } = await untild.wait('node-ready', { name: 'c', timeout });
    expect([status, body.elapsed >= 1]).toEqual([412, true]);
    expect((await untild.get('/v1/waits')).body.recent[0].limit).toBe(1);
  });

  it.each([
    [{ timeout: null, deadline: null, stable_for: null }, 300],
    [{ deadline: '2020-01-01T00:00:00Z' }, 0],
    [{ deadline: '2099-01-01T00:00:00Z', timeout: '1h30m' }, 5400],
    [{ deadline: Math.round(Date.now() / 1000) + 36_000 }, expect.toSatisfy((limit) => limit > 35_000)],
  ])('sets the clock from %j', async (clock, limit) => {
    expect((await untild.wait('node-ready', { name: 'a', ...clock })).status).toBe(200);
    expect((await untild.get('/v1/waits')).body.recent[0].limit).toEqual(limit);
  });

  const pretty = JSON.stringify({ name: ['a', 'c'] }, null, 2);
  it.each([
    ['JSON that is labelled a form', pretty, FORM],
    ['JSON with no label', pretty, {}],
    ['JSON with a BOM', `\ufeff${pretty}`, JSON_TYPE],
    ['JSON with CRLF', `\r\n${pretty.replaceAll('\n', '\r\n')}\r\n`, FORM],
    ['JSON in UTF-16', Buffer.from(`\ufeff${pretty}`, 'utf16le'), JSON_TYPE],
    ["Python's form of JSON", "{'name': ['a', 'c'], 'timeout': None}", JSON_TYPE],
    ['a form', 'name=a&name=c', FORM],
    ['a form with a BOM and CRLF', '\ufeffname=a&name=c\r\n', FORM],
    ['a form that is labelled JSON', 'name=a,c', JSON_TYPE],
    ['a chunked body', pretty, { 'transfer-encoding': 'chunked' }],
  ])('reads %s', async (_, body, headers) => {
    expect(gist(await post(body, headers))).toEqual(gist(await ask({ name: ['a', 'c'] })));
  });

  it('merges the query and the body, but takes no key from both', async () => {
    expect((await post({ name: 'b' }, {}, '?schedulable=yes')).body.reason).toBe('Cordoned');
    const twice = await post({ name: 'a' }, {}, '?name=a');
    expect([twice.status, twice.body.msg]).toEqual([400, expect.stringContaining('"name" is in both')]);
  });

  describe('is refused with a 400', () => {
    it.each([
      ...['', ' ', [], '[]', null, [''], [null], 'a,', 'None', '[None]', '{{ node }}'].map((name) => [
        { name },
        /^name: /,
      ]),
      ...['', [], {}, '{}', null].map((selector) => [{ selector, min_count: 1 }, /^selector: /]),
      [{ name: 'a', schedulable: null }, /^schedulable: is null/],
      [{ name: 'a', schedulable: 'maybe' }, /^schedulable: /],
      [{ name: 'a', timeout: '' }, /^timeout: is empty/],
      [{ name: 'a', timeout: -1 }, /^timeout: /],
      [{ name: 'a', timeout: '25h' }, /^timeout: .*24h/],
      [{ name: 'a', timeout: [1, 2] }, /^timeout: /],
      [{ name: 'a', deadline: '2099-01-01T00:00:00Z' }, /^deadline: .*24h/],
      [{ name: 'a', kubelet_version: 4.1 }, /^kubelet_version: .*quote it/],
      [{ name: 'a', kubelet_version: 4 }, /^kubelet_version: .*quote it/],
      [{ name: 'a', stable_for: 5, timeout: 5 }, /^stable_for: /],
      [{ name: 'a', stable_for: '10m' }, /^stable_for: /],
      [{ min_count: 1.5 }, /^min_count: /],
      [{ nmae: 'a' }, /"nmae".*did you mean "name"/],
      [{ name: '\ud800' }, /^name: /],
      [{ min_count: 1, field_selector: 'spec.nonsense=1' }, /^field_selector: /],
      ['{"name": "a", "name": "c"}', /"name" is given twice/],
      ['{"name": "a"', /^body: not valid JSON/],
      ['name: a\ntimeout: 5m', /^body: not valid JSON.*application\/yaml/],
      ['// a comment\n{"name": "a"}', /^body: not valid JSON.*application\/yaml/],
      ['["a"]', /^body: must be a JSON object/],
      ['{"__proto__": {"name": "a"}}', /"__proto__" is not a parameter/],
    ])('%j', async (body, message) => {
      const reply = await untild.wait('node-ready', body);
      expect([reply.status, reply.body.outcome]).toEqual([400, 'error']);
      expect(reply.body.msg).toMatch(message);
    });

    it('if it is compressed or multipart', async () => {
      expect((await post(gzipSync(pretty), { 'content-encoding': 'gzip' })).body.msg).toContain('compressed');
      expect((await post('--x--', { 'content-type': 'multipart/form-data; boundary=x' })).body.msg).toContain(
        'curl -d',
      );
    });
  });

  describe('never gives a 500', () => {
    const awkward = [
      ...['', 'a', 'web', '*', '-', '.', '..', '%', '\\', 'a\\', '=', 'a=b', 'a=\ud800', '\u0000', 'é', '😀', '1e999'],
      ...['__proto__', 'constructor', 'toString', 'x'.repeat(5000), '[', '{', '{.a[', '{..a}', "['a'", '[[]]', '[{}]'],
      ...['self', 'self.a.b', '1/0 == 1', 'true', 'Pod', 'no', 'v1', 'a/b', '/', 'delete', 'jsonpath=', 'condition=A'],
      ...['["\\ud800"]', '99999999999', '9999-12-31T23:59:59Z', '0000-01-01T00:00:00+23:59', 0, -1, 1, 2 ** 53, 1e300],
    ];
    const leaf = fc.oneof(fc.constantFrom(...awkward), fc.constantFrom(...awkward), fc.jsonValue({ maxDepth: 2 }));
    const keys = fc.constantFrom(...awkward, 'check', 'checks').map(String);
    const value = fc.oneof(leaf, leaf, fc.array(leaf, { maxLength: 2 }), fc.dictionary(keys, leaf, { maxKeys: 2 }));
    const STATUSES = [200, 400, 403, 404, 412, 424, 502];

    // The checks of this host are left out: they would read the machine that runs the test.
    it.each([...schemas].filter(([, { properties }]) => !properties.expect_hostname))(
      'to %s',
      async (check, schema) => {
        const changes = fc.dictionary(fc.constantFrom(...Object.keys(schema.properties)), value, {
          minKeys: 1,
          maxKeys: 2,
        });
        const bodies = fc
          .tuple(fc.constantFrom(...schema.examples), changes)
          .map(([base, own]) => ({ ...base, ...own }));
        for (const body of fc.sample(bodies, { seed: 1, numRuns: Number(process.env.INPUT_RUNS ?? 150) })) {
          const once = { ...body, stable_for: undefined };
          const reply = await untild.check(check, once);
          expect(STATUSES, JSON.stringify([once, untild.logs.findLast(({ err }) => err)])).toContain(reply.status);
        }
      },
    );

    it('to any bytes in a body, a query or a path', async () => {
      const bytes = fc.oneof(
        fc.uint8Array(),
        fc.json().map((text) => text.slice(0, -1)),
        fc.json(),
      );
      for (const each of fc.sample(bytes, { seed: 1, numRuns: 200 })) {
        const escaped = Buffer.from(each).toString('hex').replace(/../g, '%$&');
        expect((await post(Buffer.from(each), JSON_TYPE)).status).toBe(400);
        expect(STATUSES).toContain((await ask(`name=${escaped}`)).status);
        expect([400, 404]).toContain((await untild.get(`/v1/wait/${escaped}`)).status);
      }
    });
  });
});
