import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startCluster } from '../lab/cluster.js';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { pod } from '../lab/objects.js';
import { showing } from '../lab/observe.js';
import { rig } from './rig.js';

const namesOf = (count) => Array.from({ length: count }, (_, index) => `pod-${index}`);
const isWide = ({ url }) => url.includes('/pods?') && !url.includes('Selector=');
const statuses = async (replies) => (await Promise.all(replies)).map(({ status }) => status);

needs('kubernetes-1.34')('a crowd of waits in one namespace', () => {
  let cluster;
  beforeAll(async () => (cluster = await startCluster()));
  afterAll(() => cluster?.stop());

  const waitFor = (untild, namespace, names) =>
    names.map((name) => untild.wait('resource', { kind: 'pod', namespace, name, timeout: 40 }));
  const create = (namespace, names) => Promise.all(names.map((name) => cluster.create(pod(namespace, name))));

  /** Opens a wait under `stable_for`, 300 ms from the server, and lets ten others arrive. */
  async function holdAmongOthers(test, prepare = () => {}) {
    const { relay, untild, watching } = await rig(test, cluster);
    const namespace = await cluster.namespace();
    await cluster.create(pod(namespace, 'steady', { labels: { app: 'a' } }));
    relay.delay(300);
    prepare(relay);
    const reply = untild.wait('pods', { namespace, selector: 'app=a', stable_for: 10, timeout: 60 });
    await watching();
    await sleep(3000);
    const arrived = performance.now();
    for (const other of waitFor(untild, namespace, namesOf(10))) other.catch(() => {});
    await eventually(() => relay.requests.some(isWide));
    return { namespace, reply, arrived };
  }

  it.concurrent.for([0, 350])('hides no break that comes %i ms after its list', async (ms, test) => {
    const { namespace, reply } = await holdAmongOthers(test);
    await sleep(ms);
    const broken = performance.now();
    await cluster.remove(await cluster.create(pod(namespace, 'brief', { labels: { app: 'a' }, ready: false })));
    expect((await reply).status).toBe(200);
    expect(performance.now() - broken).toBeGreaterThan(10_000);
  });

  it.concurrent.for(['works', 'fails'])('does not restart stable_for when its list %s', async (fate, test) => {
    const harm = (relay) => fate === 'fails' && relay.throttle({ status: 500, match: isWide });
    const { reply, arrived } = await holdAmongOthers(test, harm);
    expect((await reply).status).toBe(200);
    expect(performance.now() - arrived).toBeLessThan(10_000);
  });

  it('passes under a Role that allows list on all, and watch only by name', async (test) => {
    const namespace = await cluster.namespace();
    const names = namesOf(12);
    const pods = { apiGroups: [''], resources: ['pods'] };
    const rules = [
      { ...pods, verbs: ['get', 'list'] },
      { ...pods, verbs: ['watch'], resourceNames: names },
    ];
    const { relay, untild } = await rig(test, cluster, { token: await cluster.userWith(rules, { namespace }) });
    const replies = waitFor(untild, namespace, names);
    await expect.poll(() => relay.openWatches('metadata.name'), { timeout: 30_000 }).toBe(12);
    await create(namespace, names);
    expect(await statuses(replies)).toEqual(names.map(() => 200));
  });

  it.for([
    ['list', 500, (request) => isWide(request)],
    ['list', 403, (request) => isWide(request)],
    ['watch', 500, (request) => isWide(request) && request.watch],
  ])('passes when only the wide %s answers %i', async ([, status, match], test) => {
    const { relay, untild } = await rig(test, cluster);
    const namespace = await cluster.namespace();
    const names = namesOf(12);
    relay.throttle({ status, match });
    const replies = waitFor(untild, namespace, names);
    await expect.poll(() => relay.openWatches('metadata.name'), { timeout: 30_000 }).toBe(12);
    await create(namespace, names);
    expect(await statuses(replies)).toEqual(names.map(() => 200));
  });

  it('still shares its watch after an outage', async (test) => {
    const { relay, untild, watching } = await rig(test, cluster);
    const namespace = await cluster.namespace();
    const names = namesOf(30);
    const replies = waitFor(untild, namespace, names);
    await showing(untild, /NotFound/, 30);
    await watching(isWide);
    relay.throttle({ status: 503 });
    relay.cut();
    await showing(untild, /Unreachable/, 30);
    await sleep(2000);
    relay.heal();
    await watching(isWide);
    await sleep(1500);
    expect(relay.openWatches('metadata.name')).toBeLessThanOrEqual(8);
    await create(namespace, names);
    expect(await statuses(replies)).toEqual(names.map(() => 200));
  });
});
