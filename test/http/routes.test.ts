import { createServer } from 'node:http';
import { join } from 'node:path';
import { pino } from 'pino';
import supertest from 'supertest';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createService } from '../../src/cli/service.js';
import { createApp } from '../../src/http/app.js';
import { tempDir } from '../lab/cleanup.js';
import { listen } from '../lab/ports.js';

const REFUSAL = {
  ok: false,
  outcome: 'error',
  elapsed: 0,
  passed: 0,
  total: 0,
  blockers: [],
  matched: [],
  held_by: [],
  timeline: [],
};

describe('the routes, with no cluster', () => {
  let api;
  let close;
  beforeAll(async () => {
    const service = createService({ kubeconfig: join(tempDir().dir, 'nœud') }, 100, pino({ level: 'silent' }));
    const server = createServer(createApp(service, { trustLocal: false, unix: false }));
    ({ close } = await listen(server));
    api = supertest(server);
  });
  afterAll(() => close());

  it.each(['/healthz', '/v1/checks', '/v1/waits', '/openapi.json', '/metrics'])('serves %s, uncached', async (path) => {
    const { status, headers } = await api.get(path);
    expect([status, headers['cache-control']]).toEqual([200, 'no-store']);
  });

  it.each([
    ['get', '/v1/wait/node-redy', 404, 'did you mean "node-ready"?'],
    ['get', '/v1/check/constructor', 404, 'unknown check'],
    ['get', '/wait/node-ready', 404, 'use /v1/wait/CHECK'],
    ['get', '/v1/wait/%E0%A4%A', 400, 'percent-encoding'],
    ['get', '/v1/check/node-ready?name=a&stable_for=1', 400, 'stable_for'],
    ['put', '/v1/wait/node-ready', 405, 'use GET, POST'],
    ['post', '/v1/waits', 405, 'use GET'],
  ])('refuses %s %s with %i in the usual shape', async (method, path, status, message) => {
    const reply = await api[method](path);
    expect([reply.status, reply.type]).toEqual([status, 'application/json']);
    expect(reply.body).toMatchObject({ ...REFUSAL, msg: expect.stringContaining(message) });
    expect(reply.res.statusMessage).toBe(reply.body.msg);
    expect(reply.headers.allow !== undefined).toBe(status === 405);
  });

  it('answers /v1/check at once, whatever its timeout and deadline', async () => {
    const { status, body } = await api.get('/v1/check/node-ready?name=a&timeout=10h&deadline=2099-01-01T00:00:00Z');
    expect([status, body.outcome, body.reason]).toEqual([502, 'unknown', 'NoKubeconfig']);
  });

  it('keeps the reason phrase to 400 printable characters', async () => {
    const unknown = await api.get('/v1/check/node-ready?name=a');
    expect([unknown.body.msg, unknown.res.statusMessage]).toEqual(
      ['nœud', 'n?ud'].map((text) => expect.stringContaining(text)),
    );
    const long = await api.post('/v1/check/resource').send({ [`x\r\nSet-Cookie: ${'z'.repeat(500)}`]: 1 });
    expect(long.res.statusMessage).toMatch(/^[ -~]{1,400}$/);
    expect(long.headers['set-cookie']).toBeUndefined();
  });

  it('gives lines for format=text, refusals too', async () => {
    const reply = await api.get('/v1/wait/node-ready?name=a&timeout=0&format=text');
    expect([reply.status, reply.type]).toEqual([502, 'text/plain']);
    expect(reply.text).toMatch(/^unknown: state unknown.*NoKubeconfig/);
    expect((await api.get('/v1/wait/node-ready?name=&format=text')).text).toMatch(/^error: name: is empty/);
    const broken = await api.post('/v1/wait/node-ready?format=text').type('json').send('{"name"');
    expect([broken.status, broken.text]).toEqual([400, expect.stringMatching(/^error: body: not valid JSON/)]);
  });
});
