import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { startNode } from '../lab/node/node.js';
import { condition, daemonSet, event, installOpenShiftKinds, node, pod } from '../lab/objects.js';
import { failure, playbook, taskFile, unchanged, waiting } from '../playbooks/plays.js';
import { clusterOperator, clusterVersion, INFRA, MD5SUM, MISSING_STATIC_POD, pool, READ_ONLY } from './reports.js';

const NODE = 'master-1';

needs('whole-node', 'ansible', 'pgrep')('on a real node', { timeout: 240_000 }, () => {
  let lab, untild, busybox;
  beforeAll(async () => {
    lab = await startNode({ name: NODE });
    untild = await lab.startUntild();
    busybox = await lab.pushImage('busybox:1');
  });
  afterAll(() => lab?.stop());

  const play = (name, vars, { args, nodes = [NODE] } = {}) =>
    lab.runPlaybook(playbook(`incidents/${name}`), {
      inventory: { nodes, masters: [NODE], workers: ['worker-1'] },
      args,
      vars: { untild_url: untild.url, untild_host_url: untild.url, ...vars },
    });
  const reach = async (check, params) =>
    expect((await untild.wait(check, { timeout: 120, ...params })).body).toMatchObject({ ok: true });
  const says = (check, params, pattern) =>
    eventually(async () => pattern.test((await untild.check(check, params)).body.msg), {
      what: `${check} to say ${pattern}`,
      timeout: 120_000,
      interval: 250,
    });
  /** A pod of the real kubelet, which is quick to stop. */
  const sleeper = (namespace, name, { spec, ...options } = {}) =>
    pod(namespace, name, {
      image: busybox,
      status: null,
      spec: { terminationGracePeriodSeconds: 1, ...spec },
      ...options,
    });
  const pidOf = async (command) => (await lab.run(['pgrep', '--full', '--exact', command])).stdout.trim();

  describe('an install that finds no schedulable node', () => {
    const sync = { kind: 'DaemonSet', namespace: 'openshift-node', name: 'sync' };
    let image;
    const install = (vars, options) =>
      play('no-schedulable-nodes', { node_image: image, node_runtime: 'containerd', ...vars }, options);
    beforeAll(async () => {
      image = await lab.pushImage('openshift/node:v3.11');
      lab.stall(image);
      await lab.podmanPull(image);
      await lab.namespace(sync.namespace);
      await lab.create(daemonSet(sync.namespace, sync.name, { image, status: null }));
      await says('rollout', sync, /pulling image/);
    });

    it('says that the image went into the wrong runtime', async () => {
      expect(failure(await install({ wait_timeout: 1 }))).toContain(
        `${image}: ImageInOtherRuntime: it is in podman, not in containerd. Hint: Runtimes keep separate image stores`,
      );
    });

    it.each([
      ['the DaemonSet', 'pre-pull', 'sync: PodsUnavailable'],
      ['the annotation', 'pre-pull,rollout', `${NODE}: AnnotationMissing`],
    ])('names the node, the pod and the image when the wait for %s times out', async (_, skipped, blocker) => {
      const msg = failure(await install({ wait_timeout: 1 }, { args: [`--skip-tags=${skipped}`] }));
      expect(msg).toContain(blocker);
      expect(msg).toMatch(new RegExp(`pod sync-\\w+ on ${NODE}: ContainerCreating.*pulling image "${image}" for \\d`));
    });

    it('passes every wait once the image is pulled', async () => {
      const run = install();
      await waiting(untild, /ImageInOtherRuntime/);
      lab.release(image);
      await waiting(untild, /AnnotationMissing/);
      await lab.patch(node(NODE), { metadata: { annotations: MD5SUM } });
      await waiting(untild, /0 of 1 matching nodes schedulable/);
      await lab.patch(node(NODE), { metadata: { labels: INFRA } });
      expect(unchanged(await run)).toEqual({ [NODE]: 1, localhost: 4 });
    });

    it('still holds for a node that has not joined, while the DaemonSet reads 1 of 1', async () => {
      const { status } = await lab.read(daemonSet(sync.namespace, sync.name));
      expect(status).toMatchObject({ desiredNumberScheduled: 1, numberAvailable: 1 });
      const msg = failure(
        await install({ wait_timeout: 2 }, { nodes: [NODE, 'infra-1'], args: ['--skip-tags=pre-pull'] }),
      );
      expect(msg).toContain('NoPodOnNode: it has no pod on infra-1; node infra-1 has not registered');
    });
  });

  describe('controllers, as a static pod, that restart while only nodes are upgraded', () => {
    const chosen = { name: 'controllers', namespace: 'kube-system', on_nodes: NODE };
    const upgrade = (task) =>
      play('controllers-restarted', { controllers_pod: chosen.name, upgrade_tasks: taskFile(lab.sandbox.dir, task) });
    /** A task that lasts until a mark no longer holds, or the pod is back. */
    const until = (body) => ({
      uri: { url: `${untild.url}/v1/wait/static-pod`, method: 'POST', body_format: 'json', body },
    });
    beforeAll(async () => {
      const containers = [{ name: 'main', image: busybox, command: ['sleep', '3003'] }];
      lab.writeStaticPod(sleeper(chosen.namespace, chosen.name, { spec: { containers } }));
      await reach('static-pod', chosen);
    });

    it('passes if only the mirror pod was made anew', async () => {
      const { mark } = (await untild.check('static-pod', { ...chosen, mark: true })).body;
      const mirror = await lab.read(pod(chosen.namespace, `controllers-${NODE}`));
      await lab.remove(mirror);
      // The kubelet would notice within two minutes; a new one does at once.
      await lab.stopKubelet();
      await lab.startKubelet();
      await reach('static-pod', chosen);
      expect((await lab.read(mirror)).metadata.uid).not.toBe(mirror.metadata.uid);
      await reach('static-pod', { ...chosen, not_restarted_since: mark });
      expect(unchanged(await upgrade(until(chosen)))).toEqual({ [NODE]: 3, 'worker-1': 2 });
    });

    it('names the pod whose container crashed and came back', async () => {
      const { mark } = (await untild.check('static-pod', { ...chosen, mark: true })).body;
      const run = upgrade(until({ ...chosen, restarted_since: mark }));
      await waiting(untild, /NotRestarted/);
      await lab.run(['sh', '-c', `kill -KILL ${await pidOf('sleep 3003')}`]);
      expect(failure(await run)).toMatch(/424: .*controllers-master-1: Restarted: .*started \d{4}-.*last exit 137/);
    });
  });

  describe('an upgrade that stands at 12%', () => {
    const namespace = 'openshift-kube-apiserver';
    const chosen = { name: 'kube-apiserver', namespace, on_nodes: NODE, revision: 8 };
    const upgrade = (vars) => play('stalled-upgrade', { release: '4.10.3', settle_for: 1, ...vars });
    const manifest = (revision, { spec, annotations } = {}) =>
      lab.writeStaticPod(sleeper(namespace, chosen.name, { labels: { revision }, spec, annotations }));
    const script = (object) => lab.setStatus(object, object.status);
    beforeAll(async () => {
      await lab.namespace(namespace);
      await installOpenShiftKinds(lab);
      const message = 'Working towards 4.10.3: 95 of 771 done (12% complete), waiting on kube-apiserver';
      const conditions = [condition('Progressing', true, { message })];
      await lab.create(clusterVersion({ '4.10.3': 'Partial', '4.9.21': 'Completed' }, { conditions }));
      await lab.create(
        clusterOperator('kube-apiserver', '4.9.21', { degraded: MISSING_STATIC_POD, progressing: true }),
      );
      await lab.create(clusterOperator('insights', '4.9.21', { degraded: { reason: 'UploadFailed' } }));
      await lab.create(pool('master'));
    });

    it('names the operator that holds it up, ahead of an unrelated degraded one', async () => {
      const run = await upgrade({ wait_seconds: 2 });
      expect(failure(run)).toMatch(/after [\d.]+s: kube-apiserver: .*static pod lifecycle failure.*didn't show up/);
      expect(run.output).toContain('12% complete');
    });

    it('tells missing, old, rolled back and initialising apart', async () => {
      await says('static-pod', chosen, /NotFound/);
      manifest('7');
      await says('static-pod', chosen, /OldRevision: it is at revision 7, not yet 8/);
      manifest('7', { annotations: { 'startup-monitor.static-pods.openshift.io/fallback-for-revision': '8' } });
      await says('static-pod', chosen, /RolledBack: it fell back from revision 8/);
      const command = ['sh', '-c', 'until [ -e /tmp/done ]; do sleep 0.2; done'];
      manifest('8', { spec: { initContainers: [{ name: 'setup', image: busybox, command }] } });
      await says('static-pod', chosen, /Initializing/);
      expect(failure(await upgrade({ apiserver_revision: 8, wait_seconds: 2 }))).toMatch(
        /kube-apiserver-master-1: Initializing: init container setup is still running$/,
      );
    });

    it('keeps waiting on the slow pod through a restart of the API server, and then passes', async () => {
      const run = upgrade({ apiserver_revision: 8 });
      await waiting(untild, /Initializing/);
      await lab.stopApiServer();
      await waiting(untild, /Unreachable/);
      await lab.startApiServer();
      await waiting(untild, /^0 of 1 static pods ready: \S+ Initializing/);
      const touch = ['exec', '-n', namespace, `kube-apiserver-${NODE}`, '-c', 'setup', '--', 'touch', '/tmp/done'];
      expect(await lab.kubectl(touch)).toMatchObject({ code: 0 });
      await waiting(untild, /0 of 1 cluster versions complete/);
      await script(clusterVersion({ '4.10.3': 'Completed', '4.9.21': 'Completed' }));
      await waiting(untild, /0 of 2 operators settled/);
      for (const name of ['kube-apiserver', 'insights']) await script(clusterOperator(name, '4.10.3'));
      expect(unchanged(await run)).toEqual({ localhost: 4 });
    });
  });

  describe("a kubelet that can't write its cgroups", () => {
    const restart = (vars, args) => play('read-only-cgroups', vars, { args });

    it('names the read-only mounts of a process in a container', async () => {
      const containers = [{ name: 'main', image: busybox, command: ['sleep', '2002'] }];
      await lab.create(sleeper('default', 'confined', { spec: { containers } }));
      await reach('pods', { name: 'confined' });
      const msg = failure(await restart({ kubelet_pid: await pidOf('sleep 2002') }));
      expect(msg).toMatch(/0 of \d+ cgroup mounts writable: \/sys\/fs\/cgroup\S*: ReadOnlyCgroup/);
      expect(msg).toContain('Mount /sys/fs/cgroup read-write');
    });

    it('does not pass on the old Ready=True of a kubelet that is down', async () => {
      await lab.stopKubelet();
      await reach('node-ready', { name: NODE, timeout: 0 });
      expect(failure(await restart({ wait_timeout: 1 }, ['--skip-tags=cgroups']))).toContain(`${NODE}: NotReported`);
    });

    it("gives the kubelet's message, and a hint that names the mount and not the slices", async () => {
      const { conditions } = node(NODE, { ready: false, message: READ_ONLY }).status;
      const broken = await lab.setStatus(node(NODE), { conditions });
      await lab.create(event(broken, { reason: 'KubeletSetupFailed', message: READ_ONLY }));
      const msg = failure(await restart({ wait_timeout: 1 }, ['--skip-tags=cgroups']));
      expect(msg).toContain(`KubeletNotReady: ${READ_ONLY}`);
      expect(msg).toContain('Hint: Mount /sys/fs/cgroup read-write');
    });

    it('passes on the real kubelet once it is back', async () => {
      await lab.startKubelet();
      expect(unchanged(await restart())).toEqual({ [NODE]: 3 });
    });
  });
});
