import { afterAll, beforeAll, expect, it } from 'vitest';
import { startCluster } from '../lab/cluster.js';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { crd } from '../lab/objects.js';
import { rig } from './rig.js';

const widget = (group, name, namespace) => ({
  apiVersion: `${group}/v1`,
  kind: 'Widget',
  metadata: { name, namespace },
});

for (const version of ['1.34', '1.20']) {
  needs(`kubernetes-${version}`)(`a CRD that changes on Kubernetes ${version}`, () => {
    let cluster;
    beforeAll(async () => (cluster = await startCluster({ version })));
    afterAll(() => cluster?.stop());

    const discovered = (path, text) =>
      eventually(async () => JSON.stringify(await cluster.api('GET', path)).includes(text), { what: text });

    it('is seen to gain the status subresource, by a new call and by an open wait', async (test) => {
      const { untild, watching } = await rig(test, cluster);
      const group = 'status.example.com';
      const definition = crd(group, 'Widget');
      const { versions } = definition.spec;
      await cluster.create({
        ...definition,
        spec: { ...definition.spec, versions: [{ ...versions[0], subresources: {} }] },
      });
      await cluster.create(widget(group, 'old', 'default'));
      const kind = `widgets.${group}`;
      expect((await untild.check('ready', { kind, name: 'old' })).status).toBe(200);
      const open = untild.wait('ready', { kind, name: 'new', timeout: 6 });
      await watching('new');

      await cluster.patch(definition, { spec: { versions } });
      await discovered(`/apis/${group}/v1`, 'widgets/status');
      await cluster.create(widget(group, 'new', 'default'));
      for (const { status, body } of [await open, await untild.check('ready', { kind, name: 'old' })]) {
        expect([status, body.reason]).toEqual([412, 'NoReadySignal']);
      }
    });

    it('is seen to be made again with namespaces', async (test) => {
      const { untild } = await rig(test, cluster);
      const group = 'scope.example.com';
      const params = { kind: `widgets.${group}`, name: 'one', namespace: 'default' };
      const definition = await cluster.create(crd(group, 'Widget', { scope: 'Cluster' }));
      expect((await untild.check('resource', params)).status).toBe(412);
      await cluster.remove(definition);
      await eventually(() => cluster.create(crd(group, 'Widget')));
      await discovered(`/apis/${group}/v1`, '"namespaced":true');
      const namespace = await cluster.namespace();
      await eventually(() =>
        cluster.api('POST', `/apis/${group}/v1/namespaces/${namespace}/widgets`, widget(group, 'one')),
      );
      expect((await untild.check('resource', params)).status).toBe(412);
      expect((await untild.check('resource', { ...params, namespace })).status).toBe(200);
    });

    it('is read in its new preferred version by an open wait, with no change to the object', async (test) => {
      const { untild, watching } = await rig(test, cluster, { args: ['--trust-local'] });
      const group = 'version.example.com';
      const definition = await cluster.create(crd(group, 'Widget'));
      await cluster.create(widget(group, 'one', 'default'));
      const params = { kind: `widgets.${group}`, name: 'one', for: `jsonpath={.apiVersion}=${group}/v2` };
      const open = untild.wait('resource', { ...params, timeout: 40 });
      await watching('widgets');
      const [v1] = definition.spec.versions;
      await cluster.patch(definition, { spec: { versions: [v1, { ...v1, name: 'v2', storage: false }] } });
      const { status, body } = await open;
      expect(status).toBe(200);
      expect(body.elapsed, 'it was not the last read that saw it').toBeLessThan(40);
    });

    it('is confirmed while its object is read, and not before', async (test) => {
      const { relay, untild } = await rig(test, cluster);
      const group = 'quick.example.com';
      await cluster.create(crd(group, 'Widget'));
      await cluster.create(widget(group, 'one', 'default'));
      const params = { kind: `widgets.${group}`, name: 'one' };
      await untild.check('resource', params);
      const before = relay.requests.length;
      relay.delay(2000);
      expect((await untild.check('resource', params)).status).toBe(200);
      const sentAt = relay.requests.slice(before).map(({ at }) => at);
      expect(sentAt).toHaveLength(3);
      expect(sentAt.at(-1) - sentAt[0]).toBeLessThan(2000);
    });
  });
}
