// What the real controllers and the real kubelet write first after a change, while they run.
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { startNode } from '../lab/node/node.js';
import { deployment, job, pod } from '../lab/objects.js';
import { showing } from '../lab/observe.js';

const QUICK = { terminationGracePeriodSeconds: 0 };

needs('whole-node')('just after a change on a whole node', { timeout: 200_000 }, () => {
  let lab, untild, image;
  const wait = async (check, params) => (await untild.wait(check, { timeout: 150, ...params })).body;
  const look = async (check, params) => (await untild.check(check, params)).body;
  async function setImage(name, next) {
    expect((await lab.kubectl(['set', 'image', name, `main=${next}`])).code).toBe(0);
  }
  async function startPod(name, options) {
    await lab.create(pod('default', name, { image, status: null, spec: QUICK, ...options }));
    expect(await wait('pods', { name })).toMatchObject({ ok: true });
  }

  beforeAll(async () => {
    lab = await startNode();
    image = await lab.pushImage('app:1');
    untild = await lab.startUntild({ args: ['--trust-local'] });
  });
  afterAll(() => lab?.stop());

  describe.concurrent('of a workload or a pod', () => {
    it('a rollback after a passed deadline is waited for', async () => {
      const spec = { progressDeadlineSeconds: 15 };
      await lab.create(deployment('default', 'web', { image, status: null, podSpec: QUICK, spec }));
      const params = { kind: 'deploy', name: 'web' };
      expect(await wait('rollout', { ...params, fail_fast: false })).toMatchObject({ ok: true });
      await setImage('deploy/web', lab.imageName('absent:1'));
      expect(await wait('rollout', params)).toMatchObject({ outcome: 'failed', reason: 'ProgressDeadlineExceeded' });
      // kubectl would take long enough to exit for the controller to get past the moment.
      const containers = [{ name: 'main', image }];
      await lab.patch(deployment('default', 'web'), { spec: { template: { spec: { containers } } } });
      const replies = await Promise.all([wait('rollout', params), wait('ready', params)]);
      expect(replies.map(({ outcome }) => outcome)).toEqual(['satisfied', 'satisfied']);
    });

    it('a pod whose new image is slow to come does not pass on its old container', async () => {
      await startPod('slow');
      const slow = await lab.pushImage('slow:2');
      lab.stall(slow);
      await setImage('pod/slow', slow);
      const waits = [
        wait('pods', { name: 'slow', stable_for: 2 }),
        wait('ready', { objects: 'pod/slow' }),
        wait('resource', { kind: 'pod', name: 'slow', for: 'condition=Ready' }),
      ];
      // The kubelet begins the pull only once the old container is dead.
      await showing(untild, /OldImage: .*not yet \S+slow:2.*pulling image/, waits.length, { timeout: 100_000 });
      lab.release(slow);
      expect((await Promise.all(waits)).map(({ ok }) => ok)).toEqual([true, true, true]);
    });

    it('a failed pull names the new image', async () => {
      await startPod('wrong');
      await setImage('pod/wrong', lab.imageName('absent:2'));
      const { reason, msg } = await wait('pods', { name: 'wrong', stuck_for: 2 });
      expect([reason, msg]).toEqual(['Stuck', expect.stringMatching(/cannot pull image "\S+absent:2"/)]);
    });

    it('a pod passes on another tag of the image that it ran', async () => {
      const [first, second] = [await lab.pushImage('twin:1'), lab.imageName('twin:2')];
      expect((await lab.buildah(['push', first, second])).code).toBe(0);
      await startPod('twin', { image: first });
      await setImage('pod/twin', second);
      expect(await wait('pods', { name: 'twin' })).toMatchObject({ ok: true });
    });

    it('a container that exits after 4 s does not pass on its first restart', async () => {
      const containers = [{ name: 'main', image, command: ['sh', '-c', 'sleep 4; exit 1'] }];
      await lab.create(pod('default', 'brief', { status: null, spec: { ...QUICK, containers } }));
      const hasEnded = async () => {
        const [{ restartCount, state } = {}] = (await lab.read(pod('default', 'brief'))).status.containerStatuses ?? [];
        return restartCount || state?.terminated;
      };
      await eventually(hasEnded, { timeout: 100_000 });
      expect(await wait('pods', { name: 'brief', timeout: 25 })).toMatchObject({ outcome: 'timeout' });
    });

    it("a task's Job that is gone passes on its own events, and not on its namesake's", async () => {
      const containers = [{ name: 'main', image, command: ['true'] }];
      const make = (spec) => job('default', 'once', { status: null, podSpec: { containers }, spec });
      const first = await lab.create(make({ ttlSecondsAfterFinished: 0 }));
      await eventually(
        () =>
          lab.read(first).then(
            () => false,
            ({ status }) => status === 404,
          ),
        { timeout: 100_000 },
      );
      expect(await wait('ready', { objects: { result: first } })).toMatchObject({ ok: true });
      const second = await lab.create(make({ ttlSecondsAfterFinished: 0, parallelism: 0 }));
      await lab.remove(second);
      expect(await look('ready', { objects: { result: second } })).toMatchObject({ reason: 'NotFound' });
    });
  });

  it("the README's four waits pass, and those on readiness stop when the kubelet does", async () => {
    const metadata = {
      labels: { 'node-role.kubernetes.io/infra': 'true' },
      annotations: { 'node.openshift.io/md5sum': 'a' },
    };
    await lab.api('PATCH', `/api/v1/nodes/${lab.name}`, { metadata });
    const onReadiness = [
      ['node-ready', { name: lab.name }],
      ['node-selector', { selector: 'node-role.kubernetes.io/infra=true' }],
      ['ready', { objects: `node/${lab.name}` }],
    ];
    const others = [
      ['node-annotations', { min_count: 1 }],
      ['image-pulled', { name: lab.name, runtime: 'containerd', image }],
    ];
    for (const call of [...onReadiness, ...others]) expect(await wait(...call)).toMatchObject({ ok: true });

    // With the controllers frozen, the node goes on saying Ready however slow this test is.
    await lab.freezeControllers();
    await lab.stopKubelet();
    await eventually(async () => !(await look(...onReadiness[0])).ok, { timeout: 40_000, interval: 500 });
    const waits = onReadiness.map((call) => wait(...call));
    await showing(untild, /LeaseNotRenewed/, waits.length);
    await lab.startKubelet();
    lab.thawControllers();
    expect((await Promise.all(waits)).map(({ ok }) => ok)).toEqual([true, true, true]);
  });

  it('host-static-pods does not pass an old image that a kubelet without its API server leaves running', async () => {
    const manifest = (name) => pod('default', 'etcd', { image: name, spec: QUICK });
    const next = await lab.pushImage('app:2');
    const onHost = await lab.startUntild({ args: [`--static-pod-dir=${lab.staticPodDir}`] });
    const lookOnHost = async () => (await onHost.check('host-static-pods')).body;
    lab.writeStaticPod(manifest(image));
    await eventually(async () => (await lookOnHost()).ok, { timeout: 100_000, interval: 500 });

    await lab.stopApiServer();
    await lab.stopKubelet();
    const kubelet = lab.startKubelet();
    await eventually(() => lab.kubeletLog().includes('Unable to register node'));
    lab.writeStaticPod(manifest(next));
    const { msg } = (await onHost.wait('host-static-pods', { timeout: 5 })).body;
    expect(msg).toMatch(/ManifestChanged: .*runs \S+app:1, .* has \S+app:2.*restart the kubelet/);
    await lab.startApiServer();
    await kubelet;
    expect((await onHost.wait('host-static-pods', { timeout: 150 })).body).toMatchObject({ ok: true });
  });
});
