// What an API server, or whatever stands in front of it, may do with a request that is in order.
import { createServer } from 'node:http';
import { createSecureServer } from 'node:http2';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createAuthority } from '../lab/certificates.js';
import { startCluster } from '../lab/cluster.js';
import { request } from '../lab/http.js';
import { needs } from '../lab/needs.js';
import { daemonSet, event, node, pod, timestamp } from '../lab/objects.js';
import { showing } from '../lab/observe.js';
import { listen } from '../lab/ports.js';
import { requestsFor, rig, untildFor } from './rig.js';

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));

needs('kubernetes-1.34')('an API server', () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startCluster();
    await cluster.create(node('up'));
  });
  afterAll(() => cluster?.stop());

  async function untildAt(test, front, options = {}) {
    const { port, close } = await listen(front);
    test.onTestFinished(close);
    const server = `${options.caFile ? 'https' : 'http'}://127.0.0.1:${port}`;
    return untildFor(test, { kubeconfig: cluster.writeKubeconfig({ server, ...options }) });
  }

  describe.concurrent('that queues each read for 12 s', () => {
    const ask = async (untild) => (await untild.wait('resource', { kind: 'node', name: 'up', timeout: 60 })).body;
    const isPlainPass = { ok: true, timeline: [{ msg: expect.stringMatching(/^1 of 1/) }] };

    it('is waited for over HTTP/2', async (test) => {
      const { caFile, issue } = createAuthority(cluster.dir);
      const front = createSecureServer(issue(), async ({ url }, response) => {
        await sleep(12_000);
        response.end(JSON.stringify(await cluster.api('GET', url)));
      });
      expect(await ask(await untildAt(test, front, { caFile }))).toMatchObject(isPlainPass);
    });

    it('is waited for over HTTP/1.1', async (test) => {
      const { relay, untild } = await rig(test, cluster);
      relay.delay(12_000);
      expect(await ask(untild)).toMatchObject(isPlainPass);
    });
  });

  it.for([400, 406])('whose front answers %i to a list of metadata gets whole lists', async (status, test) => {
    const { relay, untild, name } = await rig(test, cluster, { ready: true });
    const isMetadata = ({ accept }) => accept.includes('PartialObjectMetadata');
    relay.throttle({ status, match: isMetadata });
    const params = { selector: `only=${name}`, min_count: 1, stable_for: '300ms', timeout: 20 };
    for (let count = 0; count < 2; count++) expect((await untild.wait('node-ready', params)).status).toBe(200);
    expect(relay.requests.filter(isMetadata)).toHaveLength(1);
  });

  it('that ends six Events at one version is seen to end them all', async (test) => {
    const { untild, watching } = await rig(test, cluster);
    const namespace = await cluster.namespace();
    await times(6, () => cluster.create(event(pod(namespace, 'web'))));
    const reply = untild.wait('resource', { kind: 'events', namespace, for: 'delete', timeout: 30 });
    await Promise.all([showing(untild, /6 events left/), watching('/events')]);
    // As when their shared lease ends, etcd removes them in one revision.
    const range = { key: btoa(`/registry/events/${namespace}/`), range_end: btoa(`/registry/events/${namespace}0`) };
    const deleted = await request(`${cluster.etcdUrl}/v3/kv/deleterange`, { method: 'POST', body: range });
    expect(deleted.body.deleted).toBe('6');
    // The last read at the timeout would see it too, but only the watch does so without another list.
    const { body } = await reply;
    expect([body.ok, body.elapsed < 30]).toEqual([true, true]);
  });

  describe('with 300 nodes', () => {
    const ago = (seconds) => timestamp(Date.now() - seconds * 1000);
    const DAY = 86_400;
    beforeAll(async () => {
      const owner = await cluster.create(daemonSet('default', 'agent', { desired: 300 }));
      await times(10, async (batch) => {
        for (let index = batch; index < 300; index += 10) {
          const name = `many-${index}`;
          const made = pod('default', name, {
            owner,
            node: name,
            labels: { app: 'agent' },
            restarts: 2,
            startedAt: ago(DAY),
          });
          made.status.containerStatuses[0].lastState = {
            terminated: { exitCode: 1, startedAt: ago(DAY + 5), finishedAt: ago(DAY + 1) },
          };
          const spec = { renewTime: ago(0).replace('Z', '.000000Z') };
          const metadata = { name, namespace: 'kube-node-lease' };
          const lease = { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', metadata, spec };
          await Promise.all([node(name, { labels: { many: 'yes' } }), made, lease].map((each) => cluster.create(each)));
        }
      });
    });

    it('is asked for the Leases of restarted pods in one pass', async (test) => {
      const { relay, untild } = await rig(test, cluster);
      const { body } = await untild.check('rollout', { kind: 'ds', namespace: 'default', name: 'agent' });
      expect(body.msg).toMatch(/^1 of 1/);
      expect(requestsFor(relay, 'leases').length).toBeLessThan(4);
    });

    it('packs its lists', async (test) => {
      const { relay, untild } = await rig(test, cluster);
      expect((await untild.check('node-ready', { selector: 'many', exact_count: 300 })).status).toBe(200);
      expect(requestsFor(relay, 'nodes')[0].encoding).toBe('gzip');
    });
  });

  it.for([
    [
      'unpacks to more than the limit',
      () => Buffer.concat(Array(300).fill(gzipSync(' '.repeat(2 ** 20)))),
      /too large/,
    ],
    ['is cut short', () => gzipSync(JSON.stringify(node('up'))).subarray(0, -12), /unexpected end/],
  ])('is not believed if its answer %s', async ([, make, says], test) => {
    const bytes = make();
    const front = createServer((_request, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(bytes),
    );
    const untild = await untildAt(test, front);
    const reply = untild.wait('resource', { kind: 'node', name: 'up', timeout: 60 });
    await showing(untild, says);
    await untild.stop();
    expect((await reply).body.ok).toBe(false);
  });
});
