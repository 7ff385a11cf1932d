import { afterAll, beforeAll, expect, it } from 'vitest';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { crd } from '../lab/objects.js';
import { showing } from '../lab/observe.js';
import { rig, untildFor } from './rig.js';

const objectOf = (group, kind, name, namespace) => ({ apiVersion: `${group}/v1`, kind, metadata: { name, namespace } });

// Kubernetes 1.20 has no aggregated discovery.
for (const version of ['1.34', '1.20']) {
  needs(`kubernetes-${version}`)(`a kind's name on Kubernetes ${version}`, () => {
    let cluster;
    beforeAll(async () => (cluster = await startCluster({ version })));
    afterAll(() => cluster?.stop());

    it('is absent only if no group with that kind has the object', async (test) => {
      const untild = await untildFor(test, { kubeconfig: cluster.kubeconfig });
      const shop = { kind: 'subscription', namespace: 'default', name: 'shop' };
      await cluster.create(crd('a.example.com', 'Subscription'));
      expect((await untild.check('resource', { ...shop, for: 'delete' })).status).toBe(200);

      await cluster.create(crd('b.example.com', 'Subscription'));
      const made = await cluster.create(objectOf('b.example.com', 'Subscription', 'shop', 'default'));
      for (const form of [{ for: 'delete' }, { exact_count: 0 }, { name: undefined, for: 'delete' }]) {
        const { status, body } = await untild.check('resource', { ...shop, ...form });
        expect([status, body.groups]).toEqual([412, ['a.example.com', 'b.example.com']]);
        expect(body.msg).toContain('subscriptions.a.example.com or subscriptions.b.example.com');
      }
      expect((await untild.check('resource', shop)).body.msg).toContain('not those of b.example.com');
      const named = await untild.check('resource', { ...shop, kind: 'subscriptions.a.example.com', for: 'delete' });
      expect([named.status, named.body.groups]).toEqual([200, ['a.example.com']]);

      const reply = untild.wait('resource', { ...shop, for: 'delete' });
      await showing(untild, /StillExists/);
      await cluster.remove(made);
      expect((await reply).status).toBe(200);
    });

    it("means Kubernetes' own kind, if there is one", async (test) => {
      const untild = await untildFor(test, { kubeconfig: cluster.kubeconfig });
      await cluster.create(crd('a.example.com', 'NetworkPolicy', { plural: 'networkpolicies' }));
      await cluster.create(objectOf('a.example.com', 'NetworkPolicy', 'deny', 'default'));
      const { status, body } = await untild.check('resource', {
        kind: 'networkpolicy',
        namespace: 'default',
        for: 'delete',
      });
      expect([status, body.groups]).toEqual([200, ['networking.k8s.io']]);
    });

    it('is found on a server that takes 1.6 s for each answer', async (test) => {
      const { relay, untild } = await rig(test, cluster);
      await cluster.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'slow', namespace: 'default' } });
      relay.delay(1600);
      expect((await untild.check('resource', { kind: 'configmap', name: 'slow' })).status).toBe(200);
      expect((await untild.wait('resource', { kind: 'clusterrole', name: 'admin', timeout: 30 })).status).toBe(200);
    });

    it('is no longer served once its CRD is deleted under a slow list', async (test) => {
      const { relay, untild, watching } = await rig(test, cluster);
      const definition = await cluster.create(crd('c.example.com', 'Gadget'));
      const params = { kind: 'gadgets.c.example.com', min_count: 1 };
      const open = untild.wait('resource', { ...params, timeout: 15 });
      await watching('gadgets');
      relay.delay(3000, 'gadgets');
      const slow = untild.check('resource', { ...params, min_count: 2 });
      await cluster.remove(definition);
      await showing(untild, /KindNotServed/);
      relay.heal();
      expect([412, 502]).toContain((await slow).status);
      expect((await open).body.reason).toBe('KindNotServed');
    });

    it('is not absent while a group that may have it does not answer', async (test) => {
      const untild = await untildFor(test, { kubeconfig: cluster.kubeconfig });
      await cluster.create(crd('config.openshift.io', 'Project', { scope: 'Cluster' }));
      const spec = { group: 'project.openshift.io', version: 'v1', groupPriorityMinimum: 9900, versionPriority: 1 };
      const aggregated = await cluster.create({
        ...objectOf('apiregistration.k8s.io', 'APIService', 'v1.project.openshift.io'),
        spec: { ...spec, insecureSkipTLSVerify: true, service: { namespace: 'default', name: 'absent' } },
      });
      const isListed = async () => JSON.stringify(await cluster.api('GET', '/apis')).includes('project.openshift.io');
      await expect.poll(isListed, { timeout: 30_000 }).toBe(true);
      const gone = { kind: 'project', name: 'shop', for: 'delete', timeout: 2 };
      const said = async () => (await untild.wait('resource', gone)).body.msg;
      await expect.poll(said, { timeout: 30_000 }).toContain('project.openshift.io, which does not answer');
      expect((await untild.wait('resource', { ...gone, kind: 'projects.config.openshift.io' })).status).toBe(200);

      // The group comes back with the object, and the earlier match is forgotten.
      await cluster.remove(aggregated);
      await cluster.create(crd('project.openshift.io', 'Project', { scope: 'Cluster' }));
      await cluster.create(objectOf('project.openshift.io', 'Project', 'shop'));
      await expect.poll(said, { timeout: 30_000 }).toContain('StillExists');
    });
  });
}
