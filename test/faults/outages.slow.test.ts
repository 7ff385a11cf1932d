import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startCluster } from '../lab/cluster.js';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { node } from '../lab/objects.js';
import { showing } from '../lab/observe.js';
import { CHOOSERS, newNode, rig, untildFor } from './rig.js';

/** The promised 2 s, the Retry-After of a server that is starting, and slack for a busy machine. */
const RETURN_MS = 10_000;

needs('kubernetes-1.34')('an API server that goes away', () => {
  let cluster;
  beforeAll(async () => (cluster = await startCluster()));
  afterAll(() => cluster?.stop());

  const waitBothWays = (untild, name) => CHOOSERS.map(([, choose]) => untild.wait('node-ready', choose(name)));
  const statuses = async (replies) => (await Promise.all(replies)).map(({ status }) => status);

  it('is unknown while down from the start, and is seen when it comes', async (test) => {
    const { name } = await newNode(cluster, { ready: true });
    await cluster.stopApiServer();
    const untild = await untildFor(test, { kubeconfig: cluster.kubeconfig });
    const replies = [...waitBothWays(untild, name), untild.wait('api-ready')];

    expect((await untild.get('/healthz')).status).toBe(200);
    expect((await untild.check('api-ready')).status).toBe(412);
    const gone = await untild.wait('resource', { kind: 'Node', name, for: 'delete', timeout: 3 });
    expect([gone.status, gone.body.outcome, gone.body.reason]).toEqual([502, 'unknown', 'Unreachable']);

    await cluster.startApiServer();
    const back = performance.now();
    expect(await statuses(replies)).toEqual([200, 200, 200]);
    expect(performance.now() - back).toBeLessThan(RETURN_MS);
  });

  it('loses no wait when it is killed', async (test) => {
    const { name, setReady } = await newNode(cluster);
    const untild = await untildFor(test, { kubeconfig: cluster.kubeconfig });
    const replies = waitBothWays(untild, name);
    await showing(untild, /KubeletNotReady/, 2);
    await cluster.stopApiServer();
    await showing(untild, /state unknown: Unreachable.*last seen: 0 of 1/, 2);
    await cluster.startApiServer();
    await setReady();
    const back = performance.now();
    expect(await statuses(replies)).toEqual([200, 200]);
    expect(performance.now() - back).toBeLessThan(RETURN_MS);
  });

  it('is seen within 2 s of its return, however long it was away', async (test) => {
    const { relay, untild, name, setReady, watching } = await rig(test, cluster);
    const replies = waitBothWays(untild, name);
    await watching();
    relay.throttle({ status: 503 });
    relay.cut();
    await setReady();
    await sleep(8000);
    relay.heal();
    const back = Date.now();
    expect(await statuses(replies)).toEqual([200, 200]);
    expect(relay.requests.find(({ at }) => at >= back).at - back).toBeLessThan(3000);
  });

  it.for(['broken', 'silent'])('is believed after etcd is restored, with the old watch %s', async (fate, test) => {
    const { relay, untild, name, setReady, watching } = await rig(test, cluster);
    const snapshot = await cluster.snapshotEtcd();
    await setReady();
    const late = await newNode(cluster);
    for (let beat = 0; beat < 200; beat++)
      await cluster.patch(node(name), { metadata: { labels: { beat: `${beat}` } } });
    const gone = untild.wait('resource', { kind: 'Node', name: late.name, for: 'delete' });
    await watching();
    if (fate === 'silent') relay.mute();
    await cluster.restoreEtcd(snapshot);

    for (const [, choose] of fate === 'silent' ? CHOOSERS.toReversed() : CHOOSERS) {
      const seen = await eventually(async () => {
        const reply = await untild.check('node-ready', choose(name));
        return reply.status !== 502 && reply;
      });
      expect([seen.status, seen.body.reason]).toEqual([412, 'KubeletNotReady']);
    }
    expect((await gone).status).toBe(200);

    // The new history's revisions are below those that the feed has seen.
    const replies = waitBothWays(untild, name);
    await showing(untild, /KubeletNotReady/, 2);
    await setReady();
    expect(await statuses(replies)).toEqual([200, 200]);
  });
});
