import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { toBlocker } from '../../src/checks/blocker.js';
import { pending } from '../../src/checks/result.js';
import { refOf } from '../../src/checks/set/set.js';
import { explain } from '../../src/explain/causes/explain.js';
import { summarize } from '../../src/explain/summary.js';
import { readerOf } from '../checks/reader.js';
import { deleting, useLab } from '../checks/support.js';
import { eventually } from '../lab/eventually.js';
import { deployment, event, node, pod } from '../lab/objects.js';
import { startRelay } from '../lab/relay.js';
import { startUntild } from '../lab/untild.js';

const NO_NETWORK =
  'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady ' +
  'message:Network plugin returns error: cni plugin not initialized';
const ERROR = 'Error registering network: failed to acquire lease: node "a" pod cidr not assigned';

const withoutNetwork = (name, message = NO_NETWORK) => node(name, { ready: false, message });

function crashing(object) {
  Object.assign(object.status.containerStatuses[0], {
    state: { waiting: { reason: 'CrashLoopBackOff' } },
    lastState: { terminated: { exitCode: 1, reason: 'Error' } },
  });
  return object;
}

/** A DaemonSet's pod on the host's network, which mounts this path of the host. */
function agent(name, path, options) {
  const owner = { apiVersion: 'apps/v1', kind: 'DaemonSet', metadata: { name, uid: name } };
  const spec = { hostNetwork: true, volumes: [{ name: 'host', hostPath: { path } }] };
  const labels = { 'controller-revision-hash': '1' };
  return pod('kube-system', name, { node: 'a', ready: false, owner, labels, spec, ...options });
}
const plugin = (options) => agent('flannel-x7k2p', '/etc/cni/net.d', options);
const exporter = crashing(agent('exporter-b4n8q', '/sys'));

describe('a node whose network plugin is not ready', () => {
  const broken = withoutNetwork('a');
  const waiting = pod('shop', 'web', { node: 'a', phase: 'Pending' });

  function explained(object, others, result = pending('KubeletNotReady', NO_NETWORK)) {
    const log = (crash) => [crash.pod.metadata.name.startsWith('flannel') ? ERROR : 'unrelated'];
    const blocker = toBlocker({ ref: refOf(object), object, result });
    const blockers = explain(blocker, { ...readerOf(others), log }, 'read');
    const msg = summarize({ headline: '0 of 1 ready', blockers, blocked: 1 }, { withLog: true, after: ' after 5m' });
    return { ...blockers[0], msg };
  }

  it.each([
    ['the node', broken, undefined],
    ['a pod on it', waiting, pending('ContainerCreating', 'container main is waiting')],
    ['one that has a log of its own', crashing(structuredClone(waiting)), pending('CrashLoopBackOff', 'it crashed')],
  ])("names the plugin's pod and its error for %s", (_, object, result) => {
    const { msg } = explained(object, [broken, exporter, crashing(plugin())], result);
    expect(msg).toContain('pod kube-system/flannel-x7k2p on a: CrashLoopBackOff: container main keeps crashing');
    expect(msg).toContain(ERROR);
  });

  it("tells what the plugin's pod is waiting for", () => {
    const slow = plugin({ phase: 'Pending' });
    const pulling = event(slow, { type: 'Normal', reason: 'Pulling', message: 'Pulling image "flannel:1"' });
    expect(explained(broken, [broken, slow, pulling]).cause).toMatch(/flannel-x7k2p.*pulling image "flannel:1"/);
  });

  it('prefers a pod in error to one that only waits', () => {
    const multus = agent('a-multus', '/opt/cni/bin');
    expect(explained(broken, [multus, crashing(plugin())]).cause).toContain('flannel');
  });

  it("says that the plugin's pod is ready, and blames no other", () => {
    const { message, log } = explained(broken, [exporter, plugin({ ready: true })]);
    expect(message).toMatch(/flannel-x7k2p on a is ready$/);
    expect(log).toBeUndefined();
  });

  it('says that there is no such pod, and blames no other', () => {
    const { cause, message, log } = explained(broken, [exporter, plugin({ node: 'b' })]);
    expect(cause).toMatch(/no network plugin is installed, or its DaemonSet has no pod on a$/);
    expect(message).not.toContain('exporter');
    expect(log).toBeUndefined();
  });

  it("says no more where pods can't be listed", () => {
    expect(explained(broken, [{ hidden: 'Pod' }]).message).toBe(NO_NETWORK);
    expect(explained(waiting, [broken, { hidden: 'Pod' }], pending('Pending', 'slow')).message).toMatch(/initialized$/);
  });

  it.each([
    ["the plugin's own pod", crashing(plugin()), 'CrashLoopBackOff'],
    ['a ready pod', pod('shop', 'web', { node: 'a' }), 'Unmet'],
    ['a pod that is being deleted', deleting(waiting), 'Terminating'],
    ['a node that is waited for to be drained', broken, 'PodsRemain'],
    [
      'a node whose runtime is down',
      withoutNetwork('a', `[container runtime is down, ${NO_NETWORK}]`),
      'KubeletNotReady',
    ],
  ])('is not followed for %s', (_, object, reason) => {
    const { message } = explained(object, [broken, crashing(plugin())], pending(reason, 'not yet'));
    expect(message).not.toContain('flannel');
  });
});

describe('nodes without a network, on an API server', () => {
  const lab = useLab();
  const names = Array.from({ length: 30 }, (_, index) => `worker-${index}`);
  beforeAll(async () => {
    for (const name of names) {
      await lab.cluster.create(withoutNetwork(name));
      await lab.cluster.create(crashing(agent(`net-${name}`, '/etc/cni/net.d', { node: name })));
    }
  });

  it("lead from a workload to the plugin's pod", async () => {
    const namespace = await lab.cluster.namespace();
    const web = await lab.cluster.create(deployment(namespace, 'web', { ready: 0 }));
    const owner = { ...web, kind: 'ReplicaSet', metadata: { name: 'web-1', uid: 'web-1' } };
    const labels = { app: 'web', 'pod-template-hash': '1' };
    await lab.cluster.create(pod(namespace, 'web-1-a', { owner, labels, node: 'worker-1', phase: 'Pending' }));
    const { msg } = (await lab.untild.check('rollout', { namespace, kind: 'deploy', name: 'web' })).body;
    expect(msg).toContain('net-worker-1 on worker-1: CrashLoopBackOff');
  });

  it("share one watch, which leaves out other pods than DaemonSets'", async () => {
    const relay = await startRelay(lab.cluster);
    const untild = await startUntild({ kubeconfig: relay.kubeconfig });
    onTestFinished(async () => {
      await untild.stop();
      await relay.stop();
    });
    for (const name of names) untild.wait('node-ready', { name, timeout: 60 }).catch(() => {});
    await eventually(
      async () => {
        const { open } = (await untild.get('/v1/waits')).body;
        return open.filter(({ msg }) => msg.includes('/net-worker-')).length === names.length;
      },
      { timeout: 25_000 },
    );
    const ofPods = relay.requests.map(({ url }) => url).filter((url) => url.startsWith('/api/v1/pods'));
    expect(ofPods.length).toBeLessThan(names.length);
    for (const url of ofPods) expect(url).toContain('labelSelector=controller-revision-hash');
  });
});
