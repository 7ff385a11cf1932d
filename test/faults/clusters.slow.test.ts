import { join } from 'node:path';
import { afterAll, beforeAll, describe, it } from 'vitest';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { node, pod } from '../lab/objects.js';
import { showing } from '../lab/observe.js';
import { startRelay } from '../lab/relay.js';
import { newNode, untildFor } from './rig.js';

needs('kubernetes-1.34')('a kubeconfig that changes under a wait', () => {
  let home, other;
  let files = 0;
  beforeAll(async () => ([home, other] = await Promise.all([startCluster(), startCluster()])));
  afterAll(() => Promise.all([home?.stop(), other?.stop()]));

  async function start(test) {
    const { server, caFile, token } = other;
    const path = join(home.dir, `changing-${++files}`);
    home.writeKubeconfig({ path, contexts: { other: { server, caFile, token } } });
    const untild = await untildFor(test, { kubeconfig: path });
    const config = (...args) => home.kubectl(['config', `--kubeconfig=${path}`, ...args]);
    return { path, untild, config };
  }

  describe.concurrent('the wait', () => {
    it('stays on its context, while a new one gets the new context', async (test) => {
      const { untild, config } = await start(test);
      const { name } = await newNode(home);
      const gone = { kind: 'node', name, for: 'delete' };
      const reply = untild.wait('resource', gone);
      await showing(untild, /StillExists/);
      await config('use-context', 'other');
      test.expect((await untild.check('resource', gone)).body).toMatchObject({ ok: true, context: 'other' });
      await showing(untild, /StillExists/);
      await home.remove(node(name));
      test
        .expect((await reply).body)
        .toMatchObject({ context: 'lab', msg: test.expect.stringContaining('seen to go') });
    });

    it("stays in the context's first namespace", async (test) => {
      const { untild, config } = await start(test);
      await home.create(pod('default', 'stays'));
      const reply = untild.wait('pods', { name: 'stays', exact_count: 0, timeout: 4 });
      await showing(untild, /StillExists/);
      await config('set-context', '--current', '--namespace=kube-public');
      test.expect((await reply).status).toBe(412);
    });

    it.for([
      ['for=delete', 'resource', (name) => ({ kind: 'node', name, for: 'delete' })],
      ['exact_count=0', 'node-ready', (name) => ({ selector: `only=${name}`, exact_count: 0 })],
    ])('does not pass %s on what may be another cluster', async ([, check, choose], test) => {
      const { path, untild } = await start(test);
      const { name } = await newNode(home);
      const reply = untild.wait(check, { ...choose(name), timeout: 8 });
      await showing(untild, /1 nodes left/);
      other.writeKubeconfig({ path });
      await showing(untild, /ClusterChanged/);
      test.expect((await untild.check(check, choose(name))).status).toBe(200);
      const { status, body } = await reply;
      test.expect([status, body.reason]).toEqual([502, 'ClusterChanged']);
    });

    it("does not take another cluster's node for a rebooted one", async (test) => {
      const { path, untild } = await start(test);
      const { name } = await newNode(home, { ready: true });
      await other.create(node(name, { bootID: 'boot-2' }));
      const { mark } = (await untild.check('node-ready', { name, mark: true })).body;
      const reply = untild.wait('node-ready', { name, rebooted_since: mark, timeout: 6 });
      await showing(untild, /NotRebooted/);
      other.writeKubeconfig({ path });
      test.expect((await reply).body.reason).toBe('ClusterChanged');
    });

    it('passes an absence at a new address and CA, once it has seen the same object there', async (test) => {
      const { path, untild } = await start(test);
      const relay = await startRelay(home);
      test.onTestFinished(() => relay.stop());
      const { name } = await newNode(home);
      const reply = untild.wait('resource', { kind: 'node', name, for: 'delete' });
      await showing(untild, /StillExists/);
      relay.writeKubeconfig({ path });
      await test.expect.poll(() => relay.openWatches(), { timeout: 30_000 }).toBeGreaterThan(0);
      await home.remove(node(name));
      test.expect((await reply).status).toBe(200);
    });
  });
});
