import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, it } from 'vitest';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { job, pod } from '../lab/objects.js';
import { showing } from '../lab/observe.js';
import { failure } from '../lab/relay.js';
import { rig, untildFor } from './rig.js';

const CHOOSERS = [
  ['a name', { name: 'web' }],
  ['a selector', { selector: 'app=web' }],
];

/** Repeats `action` ten times a second until `reply` has come, which it would not if each one restarted the period. */
async function during(reply, action) {
  let isOver = false;
  void reply.finally(() => (isOver = true));
  for (let beat = 0; !isOver; beat++) await Promise.all([action(beat), sleep(100)]);
  return reply;
}

async function webAndOther(cluster) {
  const namespace = await cluster.namespace();
  const create = (name) => cluster.create(pod(namespace, name, { labels: { app: name } }));
  const [web, other] = await Promise.all(['web', 'other'].map(create));
  const touch = (beat) => cluster.patch(other, { metadata: { annotations: { beat: String(beat) } } });
  return { namespace, web, touch };
}

needs('kubernetes-1.34')("a wait's own objects", () => {
  let cluster;
  beforeAll(async () => (cluster = await startCluster()));
  afterAll(() => cluster?.stop());

  describe.concurrent('alone restart stable_for', () => {
    it.for(CHOOSERS)('for %s, beside a busy pod and its callers behind a lagging watch', async ([, choose], test) => {
      const { relay, untild } = await rig(test, cluster);
      const { namespace, touch } = await webAndOther(cluster);
      relay.lag(300);
      // So many waits share one informer on the whole namespace.
      for (let index = 0; index < 12; index++) untild.wait('pods', { namespace, name: `no-${index}` }).catch(() => {});
      await showing(untild, /NotFound/, 12);
      const reply = untild.wait('pods', { namespace, ...choose, stable_for: 3, timeout: 30 });
      const ask = (beat) => touch(beat).then(() => untild.check('pods', { namespace, selector: 'app=other' }));
      test.expect((await during(reply, ask)).status).toBe(200);
    });

    it.for(CHOOSERS)('for %s, through one relist after another', async ([, choose], test) => {
      const { relay, untild } = await rig(test, cluster);
      const { namespace } = await webAndOther(cluster);
      const reply = untild.wait('pods', { namespace, ...choose, stable_for: 4, timeout: 30 });
      const { status } = await during(reply, () => relay.inject({ type: 'ERROR', object: failure(410) }));
      test.expect(status).toBe(200);
      test.expect(relay.requests.filter(({ watch }) => watch).length).toBeGreaterThan(2);
    });

    it('on a server that sends no bookmarks, and compacts', { timeout: 120_000 }, async (test) => {
      const old = await startCluster({ flags: ['--watch-cache=false', '--etcd-compaction-interval=2s'] });
      test.onTestFinished(old.stop);
      const { relay, untild } = await rig(test, old);
      const { namespace, touch } = await webAndOther(old);
      const reply = untild.wait('pods', { namespace, name: 'web', stable_for: 20, timeout: 60 });
      test.expect((await during(reply, touch)).status).toBe(200);
      // The first list, the last one, and at least one after an expired watch.
      test.expect(relay.requests.filter(({ url }) => url.includes('limit=')).length).toBeGreaterThan(2);
    });
  });

  describe.concurrent('stay finished once cleaned up', () => {
    const FORMS = [
      ['job', 'job', { name: ['a', 'b'] }],
      ['job by selector', 'job', { selector: 'app=task', min_count: 2 }],
      ['resource', 'resource', { kind: 'job', name: ['a', 'b'], for: 'condition=Complete' }],
      ['pods', 'pods', { name: ['a', 'b'], state: 'succeeded' }],
    ];

    it.for(FORMS)('under %s, and only for the wait that saw it', async ([, check, params], test) => {
      const untild = await untildFor(test, { kubeconfig: cluster.kubeconfig });
      const namespace = await cluster.namespace();
      const labels = { app: 'task' };
      const build = (name, isDone) =>
        check === 'pods'
          ? pod(namespace, name, { labels, phase: isDone ? 'Succeeded' : 'Running', spec: { restartPolicy: 'Never' } })
          : job(namespace, name, { labels, state: isDone ? 'complete' : 'running' });
      const [a, b] = await Promise.all(['a', 'b'].map((name) => cluster.create(build(name, false))));
      const finish = (made) => cluster.setStatus(made, { ...build('', true).status, startTime: undefined });

      const reply = untild.wait(check, { namespace, ...params, timeout: 60 });
      await showing(untild, /^0 of 2/);
      await finish(a);
      await showing(untild, /^1 of 2/);
      await cluster.remove(a);
      const later = untild.wait(check, { namespace, ...params, timeout: 4 });
      await showing(untild, /^0 of 2/);
      await finish(b);
      test.expect((await reply).body).toMatchObject({ ok: true, passed: 2 });
      test.expect((await later).status).toBe(412);
    });

    it('under the real TTL controller', async (test) => {
      const managed = await startCluster({ controllers: true });
      test.onTestFinished(managed.stop);
      const untild = await untildFor(test, { kubeconfig: managed.kubeconfig });
      const options = { status: null, spec: { ttlSecondsAfterFinished: 0 } };
      for (const name of ['a', 'b']) await managed.create(job('default', name, options));
      const reply = untild.wait('job', { name: ['a', 'b'], timeout: 60 });
      await showing(untild, /^0 of 2/);
      for (const name of ['a', 'b']) {
        const path = `/api/v1/namespaces/default/pods?labelSelector=job-name%3D${name}`;
        await test.expect.poll(async () => (await managed.api('GET', path)).items, { timeout: 30_000 }).toHaveLength(1);
        const [made] = (await managed.api('GET', path)).items;
        await managed.setStatus({ apiVersion: 'v1', kind: 'Pod', ...made }, { phase: 'Succeeded' });
        const gone = await untild.wait('resource', { kind: 'job', namespace: 'default', name, for: 'delete' });
        test.expect(gone.status).toBe(200);
      }
      test.expect((await reply).body).toMatchObject({ ok: true, passed: 2 });
    });
  });
});
