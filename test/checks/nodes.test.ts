import { afterEach, expect, it } from 'vitest';
import { needs } from '../lab/needs.js';
import { node, pod } from '../lab/objects.js';
import { KUBERNETES_VERSIONS } from '../lab/programs.js';
import { OK, useLab } from './support.js';

const SYNCED = { annotations: { 'node.openshift.io/md5sum': '9f1c' } };

for (const version of KUBERNETES_VERSIONS) {
  needs(`kubernetes-${version}`)(`node checks on Kubernetes ${version}`, () => {
    const lab = useLab({ version });
    const create = (...objects) => Promise.all(objects.map((object) => lab.cluster.create(object)));
    afterEach(() => lab.cluster.api('DELETE', '/api/v1/nodes'));

    it('stands at 2 of 3 until the third node joins', async () => {
      await create(node('a'), node('b'));
      const { reply } = await lab.open('node-ready', { min_count: 3 }, /^2 of 3 nodes ready: TooFew/);
      await create(node('c'));
      const { status, body } = await reply;
      expect([status, body.ok, body.outcome, body.passed, body.total]).toEqual([200, true, 'satisfied', 3, 3]);
      expect(body.matched).toEqual(['a', 'b', 'c'].map((name) => ({ kind: 'Node', name, after: expect.any(Number) })));
      expect(body.timeline.map(({ msg }) => msg.slice(0, 6))).toEqual(['2 of 3', '3 of 3']);
    });

    it('names both of two nodes that are not Ready, the dead one first', async () => {
      await create(node('a'), node('b', { ready: false }), node('c', { ready: 'Unknown' }));
      const { status, statusMessage, body } = await lab.untild.wait('node-ready', { min_count: 3, timeout: 0.3 });
      expect([status, body.outcome, body.reason]).toEqual([412, 'timeout', 'NodeStatusUnknown']);
      expect(body.msg).toMatch(
        /^1 of 3 nodes ready after \S+: c: NodeStatusUnknown: Kubelet stopped posting.*b: KubeletNotReady/,
      );
      expect(statusMessage).toBe(body.msg);
      expect(body.blockers).toMatchObject([
        { name: 'c', reason: 'NodeStatusUnknown', hint: expect.any(String) },
        { name: 'b', reason: 'KubeletNotReady', since: expect.stringMatching(/Z$/) },
      ]);
    });

    it('names the missing node and the unannotated one', async () => {
      await create(node('a', SYNCED), node('b'));
      const { status, body } = await lab.untild.wait('node-annotations', { name: 'a,b,c', timeout: 0.3 });
      expect([status, body.passed, body.total]).toEqual([412, 1, 3]);
      expect(body.blockers.map(({ name, reason }) => `${name} ${reason}`)).toEqual([
        'b AnnotationMissing',
        'c NotFound',
      ]);
    });

    it('lets a node that leaves the set stop blocking', async () => {
      const [, b] = await create(node('a'), node('b', { ready: false }));
      const { reply } = await lab.open('node-ready', { registered_only: true }, /^1 of 2/);
      await lab.cluster.remove(b);
      expect((await reply).body).toMatchObject({ ok: true, total: 1 });
    });

    it('waits for an infra node to be labelled, then freed of its taint', async () => {
      const [a] = await create(node('a', { taints: [{ key: 'installing', effect: 'NoSchedule' }] }));
      const { reply, says } = await lab.open(
        'node-selector',
        { selector: { 'node-role.kubernetes.io/infra': true } },
        /TooFew/,
      );
      await lab.cluster.patch(a, { metadata: { labels: { 'node-role.kubernetes.io/infra': 'true' } } });
      await says(/Tainted: it has the taint installing:NoSchedule/);
      await lab.cluster.patch(a, { spec: { taints: null } });
      expect((await reply).status).toBe(200);
    });

    it('cannot tell from a list of 50 images, until a container runs from the wanted one', async () => {
      await create(
        node('a', { images: Array.from({ length: 50 }, (_, index) => `registry.example.com/big-${index}:1`) }),
      );
      const params = { name: 'a', image: 'registry.example.com/small:1' };
      const { status, body } = await lab.untild.wait('image-pulled', { ...params, timeout: 0.3 });
      expect([status, body.outcome, body.reason]).toEqual([502, 'unknown', 'ImageListTruncated']);
      const { reply } = await lab.open('image-pulled', params, /ImageListTruncated/);
      await create(pod('default', 'small', { node: 'a', image: params.image }));
      expect((await reply).status).toBe(200);
      expect(await lab.look('image-pulled', { image: params.image, min_count: 1 })).toEqual(OK);
    });

    it('matches an image in its short and its long form', async () => {
      await create(node('a', { images: ['nginx:1.7.9'] }), node('b', { images: ['docker.io/library/nginx:1.7.9'] }));
      for (const image of ['nginx:1.7.9', 'docker.io/library/nginx:1.7.9']) {
        expect(await lab.look('image-pulled', { name: 'a,b', image })).toEqual(OK);
      }
    });

    it('fails at once under another runtime, unless told to keep waiting', async () => {
      await create(node('a', { runtime: 'cri-o://1.11.5' }));
      const params = { name: 'a', image: 'nginx', runtime: 'docker' };
      const { status, body } = await lab.untild.wait('image-pulled', params);
      expect([status, body.outcome, body.reason]).toEqual([424, 'failed', 'RuntimeMismatch']);
      const patient = await lab.untild.wait('image-pulled', { ...params, fail_fast: false, timeout: 0.3 });
      expect([patient.status, patient.body.outcome, patient.body.reason]).toEqual([412, 'timeout', 'RuntimeMismatch']);
    });

    it('takes a renewed Lease for a report', async () => {
      const restart = Date.now() - 60_000;
      await create(node('a', { heartbeat: restart - 5000 }));
      const renewTime = (time) => new Date(time).toISOString().replace('Z', '000Z');
      const metadata = { name: 'a', namespace: 'kube-node-lease' };
      const [lease] = await create({
        apiVersion: 'coordination.k8s.io/v1',
        kind: 'Lease',
        metadata,
        spec: { renewTime: renewTime(restart + 5000) },
      });
      const { reply } = await lab.open(
        'node-ready',
        { name: 'a', reported_after: new Date(restart).toISOString() },
        /NotReported/,
      );
      await lab.cluster.patch(lease, { spec: { renewTime: renewTime(restart + 21_000) } });
      expect((await reply).status).toBe(200);
    });

    it('waits for a reboot, and fails on one', async () => {
      const [a] = await create(node('a'));
      const { mark } = (await lab.untild.check('node-ready', { name: 'a', mark: true })).body;
      expect(await lab.look('node-ready', { name: 'a', not_rebooted_since: mark })).toEqual(OK);
      const { reply, says } = await lab.open('node-ready', { name: 'a', rebooted_since: mark }, /NotRebooted/);
      await lab.cluster.setStatus(a, node('a', { bootID: 'boot-2', ready: false }).status);
      await says(/KubeletNotReady/);
      await lab.cluster.setStatus(a, node('a', { bootID: 'boot-2' }).status);
      expect((await reply).status).toBe(200);
      expect(await lab.look('node-ready', { name: 'a', not_rebooted_since: mark })).toEqual([424, 'Restarted']);
    });

    it('waits for an annotation to change', async () => {
      const [a] = await create(node('a', SYNCED));
      const { mark } = (await lab.untild.check('node-annotations', { name: 'a', mark: true })).body;
      const { reply } = await lab.open('node-annotations', { name: 'a', changed_since: mark }, /AnnotationUnchanged/);
      await lab.cluster.patch(a, { metadata: { annotations: { 'node.openshift.io/md5sum': '77aa' } } });
      expect((await reply).status).toBe(200);
    });

    it('reads fields, and chooses by field selector', async () => {
      await create(node('a'), node('b', { unschedulable: true, ready: false }));
      const params = {
        min_count: 1,
        field_selector: 'spec.unschedulable=false',
        fields: { boot: 'status.nodeInfo.bootID' },
      };
      expect((await lab.untild.check('node-ready', params)).body.matched).toEqual([
        { kind: 'Node', name: 'a', fields: { boot: 'boot-1' }, after: 0 },
      ]);
      const { status, body } = await lab.untild.wait('node-ready', { min_count: 1, field_selector: 'spec.nope=1' });
      expect([status, body.msg]).toEqual([400, expect.stringMatching(/^field_selector: .*spec.nope/)]);
    });

    it('finds the API ready, and names a group that is not served', async () => {
      expect(await lab.look('api-ready', { group: 'v1,apps/v1' })).toEqual(OK);
      const { status, body } = await lab.untild.check('api-ready', { group: 'route.openshift.io/v1' });
      expect([status, body.reason, body.blockers[0].name]).toEqual([412, 'KindNotServed', 'route.openshift.io/v1']);
    });

    it('finds a kind by its short name', async () => {
      expect(await lab.look('resource', { kind: 'ns', name: 'default' })).toEqual(OK);
    });

    it('logs a wait’s start, each change and its end', async () => {
      const { reply } = await lab.open('node-ready', { name: 'logged' }, /NotFound/);
      await create(node('logged'));
      await reply;
      const { id } = lab.untild.logs.find(({ subject }) => subject === 'name=logged');
      const lines = () => lab.untild.logs.filter((line) => line.id === id).map(({ msg }) => msg);
      await expect
        .poll(lines, { timeout: 10_000 })
        .toEqual(['wait started', 'verdict changed', 'verdict changed', 'wait ended']);
    });
  });
}
