import { afterAll, beforeAll, expect, it } from 'vitest';
import { requestsFor, rig } from '../faults/rig.js';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { node, pod } from '../lab/objects.js';
import { metric, showing } from '../lab/observe.js';

const range = (count, prefix) => Array.from({ length: count }, (_, index) => `${prefix}-${index}`);
const secret = (namespace, name, value = 'x') => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name, namespace, labels: { app: 'shop' } },
  stringData: { value },
});
const urlsOf = (relay, part) =>
  relay.requests.map(({ url }) => decodeURIComponent(url)).filter((url) => url.includes(part));

needs('kubernetes-1.34')('what is read for a wait', () => {
  let cluster;
  beforeAll(async () => (cluster = await startCluster()));
  afterAll(() => cluster?.stop());

  it.for([1, 30])('is within a Role that allows %i Secrets by name', async (count, test) => {
    const namespace = await cluster.namespace();
    const names = range(count, 'tls');
    const rule = { apiGroups: [''], resources: ['secrets'], verbs: ['get', 'list', 'watch'], resourceNames: names };
    const { untild, watching } = await rig(test, cluster, { token: await cluster.userWith([rule], { namespace }) });
    const reply = untild.wait('resource', { kind: 'secret', namespace, name: names, timeout: 60 });
    await watching();
    await Promise.all(names.map((name) => cluster.create(secret(namespace, name))));
    expect((await reply).body).toMatchObject({ ok: true, passed: count });
  });

  it('is only the pods of the chosen nodes, or those with the chosen labels', async (test) => {
    const { relay, untild } = await rig(test, cluster);
    const namespace = await cluster.namespace();
    const name = range(2, 'puller');
    for (const each of name) {
      await cluster.create(node(each));
      await cluster.create(
        pod(namespace, each, { node: each, image: 'docker.io/library/app:1', labels: { app: 'a' } }),
      );
    }
    expect((await untild.check('image-pulled', { name, image: 'app:1' })).status).toBe(200);
    expect((await untild.check('pods', { namespace, selector: 'app=a' })).status).toBe(200);
    expect(urlsOf(relay, '/pods').length).toBeGreaterThan(2);
    for (const url of urlsOf(relay, '/pods')) expect(url).toMatch(/spec.nodeName=puller-|labelSelector=app=a/);
  });

  it('is shared once many hosts wait, each for its own pod', async (test) => {
    const { untild } = await rig(test, cluster);
    const namespace = await cluster.namespace();
    const hosts = range(40, 'host');
    const replies = hosts.map((host) => untild.wait('pods', { namespace, selector: 'app=sync', on_nodes: host }));
    await showing(untild, /NoPodOnNode/, hosts.length);
    // The first eight keep watches of their own.
    await expect.poll(() => metric(untild, 'untild_watches'), { timeout: 30_000 }).toBeLessThanOrEqual(8 + 3);
    await Promise.all(
      hosts.map((host) => cluster.create(pod(namespace, host, { node: host, labels: { app: 'sync' } }))),
    );
    expect((await Promise.all(replies)).map(({ body }) => body.matched[0]?.name)).toEqual(hosts);
  });

  it('is one list for a crowd that checks its nodes', async (test) => {
    const { relay, untild } = await rig(test, cluster);
    const hosts = range(100, 'crowd');
    await Promise.all(hosts.map((host) => cluster.create(node(host))));
    relay.delay(1000);
    const replies = await Promise.all(hosts.map((name) => untild.check('node-ready', { name })));
    expect(replies.map(({ status }) => status)).toEqual(hosts.map(() => 200));
    for (const plural of ['nodes', 'leases']) expect(requestsFor(relay, plural).length).toBeLessThan(hosts.length / 2);
  });

  it('comes in pages that fit large objects', async (test) => {
    const { relay, untild } = await rig(test, cluster);
    const namespace = await cluster.namespace();
    await Promise.all(range(12, 'large').map((name) => cluster.create(secret(namespace, name, 'x'.repeat(900_000)))));
    const { status } = await untild.wait('resource', {
      kind: 'secret',
      namespace,
      selector: 'app=shop',
      exact_count: 12,
    });
    expect(status).toBe(200);
    expect(urlsOf(relay, '/secrets').map((url) => Number(/limit=(\d+)/.exec(url)[1]))).toEqual([8, 2, 2]);
  });
});
