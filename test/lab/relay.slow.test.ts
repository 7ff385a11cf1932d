import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { startCluster } from './cluster.js';
import { eventually } from './eventually.js';
import { request } from './http.js';
import { node } from './objects.js';
import { failure, startRelay } from './relay.js';

let cluster, relay, options;
beforeAll(async () => {
  cluster = await startCluster();
  relay = await startRelay(cluster);
  options = { ca: readFileSync(relay.caFile), headers: { authorization: `Bearer ${cluster.token}` } };
});
afterEach(async () => {
  relay.heal();
  relay.cut();
  await eventually(() => relay.openWatches() === 0);
});
afterAll(async () => {
  await relay?.stop();
  await cluster?.stop();
});

async function watchNodes(query = '') {
  const [response] = await once(get(`${relay.server}/api/v1/nodes?watch=true${query}`, options), 'response');
  const seen = { text: '', closed: false };
  response.on('data', (chunk) => (seen.text += chunk)).on('close', () => (seen.closed = true));
  return seen;
}

it('lags a watch but not a read, then injects and cuts', async () => {
  const seen = await watchNodes();
  relay.lag(60_000);
  await cluster.create(node('late'));
  expect((await request(`${relay.server}/api/v1/nodes/late`, options)).status).toBe(200);
  await sleep(200);
  expect(seen.text).toBe('');
  relay.heal();
  await eventually(() => seen.text.includes('"late"'));
  relay.inject({ type: 'ERROR', object: failure(410) });
  relay.cut({ midLine: true });
  await eventually(() => seen.closed);
  expect(seen.text).toMatch(/"code":410}}\n{"type".*[^\n]$/);
});

it('keeps a muted watch open past its timeout', async () => {
  relay.mute({ later: true });
  const seen = await watchNodes('&timeoutSeconds=1');
  await cluster.create(node('unseen'));
  await sleep(1500);
  expect(seen).toEqual({ text: '', closed: false });
  expect(relay.openWatches()).toBe(1);
});

it('refuses and delays the requests that match', async () => {
  relay.throttle({ retryAfter: 2, times: 1, match: '/nodes' });
  relay.delay(300, /nodes/);
  const list = () => request(`${relay.server}/api/v1/nodes`, options);
  expect(await list()).toMatchObject({ status: 429, headers: { 'retry-after': '2' }, body: { kind: 'Status' } });
  expect((await list()).status).toBe(200);
  expect(Date.now() - relay.requests.at(-1).at).toBeGreaterThan(290);
});

it('breaks its watches when the API server dies, and serves again when it is back', async () => {
  const seen = await watchNodes();
  await cluster.stopApiServer();
  await eventually(() => seen.closed);
  await expect(request(`${relay.server}/readyz`, options)).rejects.toThrow();
  await cluster.startApiServer();
  expect((await request(`${relay.server}/readyz`, options)).status).toBe(200);
});
