import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startBalancer } from '../lab/balancer.js';
import { startCluster } from '../lab/cluster.js';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { requestsOf, showing } from '../lab/observe.js';
import { CHOOSERS, newNode, untildFor } from './rig.js';

needs('kubernetes-1.34')('two API servers behind a balancer', () => {
  // The test changes objects through the cluster's own server, a third, which untild never reaches.
  let cluster, first, second;
  beforeAll(async () => {
    cluster = await startCluster();
    [first, second] = await Promise.all([cluster.addApiServer(), cluster.addApiServer()]);
  });
  afterAll(() => cluster?.stop());

  async function rig(test, { ready = false } = {}) {
    const balancer = await startBalancer([first.port, second.port]);
    test.onTestFinished(async () => {
      for (const server of [first, second]) server.signal('SIGCONT');
      await balancer.stop();
    });
    const untild = await untildFor(test, { kubeconfig: cluster.writeKubeconfig({ server: balancer.server }) });
    async function watching() {
      await showing(untild, /0 of 1 nodes ready/);
      await eventually(async () => (await requestsOf(untild, 'watch')) > 0, { what: 'a watch' });
      expect(balancer.connections(first.port)).toBe(1);
    }
    return { balancer, untild, watching, ...(await newNode(cluster, { ready })) };
  }

  it.for(CHOOSERS)('a wait on %s moves to the other when the connected one freezes', async ([, choose], test) => {
    const { balancer, untild, watching, name, setReady } = await rig(test);
    const reply = untild.wait('node-ready', { ...choose(name), timeout: 18 });
    await watching();
    first.signal('SIGSTOP');
    // The new connection goes to the frozen one too, and hangs in its handshake.
    balancer.next(first.port);
    await setReady();
    const { status, body } = await reply;
    expect(status, body.msg).toBe(200);
    expect(body.elapsed, 'it was not the last read that saw it').toBeLessThan(18);
  });

  it.for(CHOOSERS)('a wait on %s is a 502, and not a 412, when both freeze', async ([, choose], test) => {
    const { untild, watching, name, setReady } = await rig(test);
    const reply = untild.wait('node-ready', { ...choose(name), timeout: 12 });
    await watching();
    for (const server of [first, second]) server.signal('SIGSTOP');
    await setReady();
    const { status, body } = await reply;
    expect([status, body.outcome]).toEqual([502, 'unknown']);
    expect(body.msg).toContain('no answer from');
  });

  it('a freeze restarts stable_for, although the other server takes over at once', async (test) => {
    const { balancer, untild, name } = await rig(test, { ready: true });
    const reply = untild.wait('node-ready', { name, stable_for: 8, timeout: 60 });
    await eventually(async () => (await requestsOf(untild, 'watch')) > 0, { what: 'a watch' });
    await sleep(500);
    balancer.next(second.port);
    first.signal('SIGSTOP');
    const frozen = performance.now();
    expect((await reply).status).toBe(200);
    expect(performance.now() - frozen).toBeGreaterThan(2500 + 8000);
  });

  it('a check passes when its idle connection leads to one that has frozen', async (test) => {
    const { untild, name } = await rig(test, { ready: true });
    expect((await untild.check('node-ready', { name })).status).toBe(200);
    first.signal('SIGSTOP');
    expect((await untild.check('node-ready', { name })).body).toMatchObject({ ok: true });
  });

  // This comes last, since the first server stays dead.
  it('a wait and a check pass when one is killed', async (test) => {
    const { balancer, untild, watching, name, setReady } = await rig(test);
    const reply = untild.wait('node-ready', { name, timeout: 60 });
    await watching();
    balancer.next(first.port);
    await first.stop('SIGKILL');
    await setReady();
    expect((await reply).status).toBe(200);

    const fresh = await untildFor(test, { kubeconfig: cluster.writeKubeconfig({ server: balancer.server }) });
    balancer.next(first.port);
    expect((await fresh.check('node-ready', { name })).status).toBe(200);
  });
});
