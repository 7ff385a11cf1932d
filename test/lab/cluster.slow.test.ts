import { existsSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startCluster } from './cluster.js';
import { eventually } from './eventually.js';
import { needs } from './needs.js';
import { daemonSet, deployment, event, installOpenShiftKinds, job, node, pod, statefulSet } from './objects.js';
import { run } from './processes.js';

for (const version of ['1.34', '1.20']) {
  needs(`kubernetes-${version}`, 'controllers')(`a control plane of ${version}`, () => {
    let cluster;
    beforeAll(async () => {
      cluster = await startCluster({ version });
    });
    afterAll(() => cluster?.stop());

    it('takes each built object with its status', async () => {
      const ns = await cluster.namespace();
      const built = [deployment, daemonSet, statefulSet, job, pod].map((build) => build(ns, 'a'));
      built.push(job(ns, 'b', { state: 'failed' }), job(ns, 'c', { state: 'running' }));
      built.push(pod(ns, 'b', { phase: 'Failed' }), node('a', { ready: false, images: ['app:1'] }));
      for (const object of built) {
        const created = await cluster.create(object);
        expect(created.status.conditions).toEqual(
          object.status.conditions?.map(({ type }) => expect.objectContaining({ type })),
        );
        expect(created.spec.taints).toBeUndefined();
        await cluster.create(event(created));
        await cluster.remove(created);
      }
      await installOpenShiftKinds(cluster);
      expect(await cluster.kubectl(['get', 'co,mcp,dc,clusterversion'])).toMatchObject({ code: 0 });
    });

    it('knows users by their rules, and admins by their certificates', async () => {
      const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['list'] }];
      const token = await cluster.userWith(rules, { namespace: 'default' });
      await cluster.api('GET', '/api/v1/namespaces/default/pods', undefined, { token });
      await expect(cluster.api('GET', '/api/v1/pods', undefined, { token })).rejects.toMatchObject({ status: 403 });

      const { certFile, keyFile } = cluster.clientCertificate('someone');
      const kubeconfig = cluster.writeKubeconfig({ user: { 'client-certificate': certFile, 'client-key': keyFile } });
      const argv = [cluster.bin.kubectl, '--kubeconfig', kubeconfig, 'get', '--raw', '/api/v1/nodes'];
      expect(await run(argv)).toMatchObject({ code: 0 });
    });

    it('counts requests and watches', async () => {
      const before = await cluster.requestCounts();
      await cluster.api('GET', '/api/v1/podtemplates');
      const after = await cluster.requestCounts();
      expect(after.requests['LIST podtemplates']).toBe((before.requests['LIST podtemplates'] ?? 0) + 1);
      expect(after.watches.namespaces).toBeGreaterThan(0);
    });

    it('goes back to a snapshot', async () => {
      const older = await cluster.create(node('older'));
      const snapshot = await cluster.snapshotEtcd();
      const newer = await cluster.create(node('newer'));
      await cluster.restoreEtcd(snapshot);
      await cluster.read(older);
      await expect(cluster.read(newer)).rejects.toMatchObject({ status: 404 });
    });

    it('runs the real controllers if asked, and leaves no files', async () => {
      const managed = await startCluster({ version, controllers: true });
      try {
        await managed.create(deployment('default', 'web', { replicas: 2, status: null }));
        await eventually(async () => (await managed.api('GET', '/api/v1/pods')).items.length === 2);
      } finally {
        await managed.stop();
      }
      expect(existsSync(managed.dir)).toBe(false);
    });
  });
}
