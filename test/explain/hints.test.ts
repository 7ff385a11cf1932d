import { describe, expect, it } from 'vitest';
import { tellingEvent } from '../../src/explain/events.js';
import { withHint } from '../../src/explain/hints.js';
import { MISSING_STATIC_POD, READ_ONLY, SLICE_EXISTS } from '../incidents/reports.js';
import { event, pod } from '../lab/objects.js';
import { meta } from '../checks/support.js';

const PULL = 'Failed to pull image "registry.example.com/app:1"';
const PULLING = 'it has been pulling image "registry.example.com/app:1" for 29m';
const STOPPED = 'Kubelet stopped posting node status.';

describe('hints', () => {
  it.each([
    ['Node a KubeletNotReady', SLICE_EXISTS, /kubepods\*\.slice/],
    ['Unit kubepods-burstable.slice UnitActive', 'it is active (active)', /kubepods\*\.slice/],
    ['Node a KubeletNotReady', READ_ONLY, /^Mount \/sys\/fs\/cgroup/],
    ['Node a KubeletNotReady', `${READ_ONLY}; event KubeletSetupFailed 50m ago: ${SLICE_EXISTS}`, /^Mount/],
    ['Mount /sys/fs/cgroup ReadOnlyCgroup', 'process 7 sees it read-only', /^Mount/],
    ['Unit a.service Restarted', 'it has restarted', /journalctl/],
    ['Pod a Restarted', 'it has restarted', /logs --previous/],
    ['ClusterOperator kube-apiserver Degraded', MISSING_STATIC_POD.message, /operator will retry/],
    ['Pod api-a RolledBack', 'it fell back from revision 8', /operator will retry/],
    ['Node a RuntimeMismatch', 'it runs cri-o://1.11.16, not docker', /separate image stores/],
    ['Image app ImageInOtherRuntime', 'it is in podman, not in containerd', /separate image stores/],
    ['Pod a ContainerCreating', PULLING, /slow or stalled/],
    ['Pod a ContainerCreating', `node a is not Ready: NodeStatusUnknown: ${STOPPED}; ${PULLING}`, /node is down/],
    ['Node a KubeletNotReady', 'Network plugin returns error: cni plugin not initialized', /network plugin/],
    ['Node a KubeletNotReady', 'docker: network plugin is not ready: cni config uninitialized', /network plugin/],
    ['Node a KubeletNotReady', 'PLEG is not healthy: pleg was last seen active 3m5s ago', /runtime is slow/],
    ['Node a NodeStatusUnknown', STOPPED, /node is down/],
    ['Node a Tainted', 'it has the taint node.kubernetes.io/disk-pressure:NoSchedule', /short of disk/],
    ['Pod a Evicted', 'The node was low on resource: ephemeral-storage.', /short of disk/],
    ['Pod a ErrImagePull', `${PULL}: 401 Unauthorized`, /refused the pull/],
    ['Pod a ImagePullBackOff', `${PULL}: denied: requested access to the resource is denied`, /refused the pull/],
    ['Pod a ImagePullBackOff', `${PULL}: registry.example.com/app:1: not found`, /no such image/],
    ['Pod a ErrImagePull', `${PULL}: manifest unknown`, /no such image/],
    ['Pod a ImagePullBackOff', `${PULL}: i/o timeout`, /can't be pulled/],
    ['Pod a ImagePullBackOff', 'event FailedMount 1m ago: secret "tls" not found', /can't be pulled/],
    ['Node a ImageListTruncated', 'its status lists only its 50 largest images', /host-image/],
  ])('knows %s: %s', (who, message, hint) => {
    const [kind, name, reason] = who.split(' ');
    const blocker = { kind, name, reason, message };
    expect(withHint(blocker)).toEqual({ ...blocker, hint: expect.stringMatching(hint) });
  });

  it.each([
    ['Node a KubeletNotReady', 'container runtime is down'],
    ['Node a KubeletHasNoDiskPressure', 'kubelet has no disk pressure'],
    ['Node a Restarted', 'it has restarted'],
    ['Unit kubepods.slice UnitNotActive', 'it is inactive (dead)'],
    ['Pod image-puller ContainerCreating', 'event FailedMount 1m ago: secret "pull-secret" not found'],
    ['Pod a Error', 'mkdir /data: read-only file system'],
  ])('has none for %s: %s', (who, message) => {
    const [kind, name, reason] = who.split(' ');
    expect(withHint({ kind, name, reason, message })).not.toHaveProperty('hint');
  });
});

describe('the event that a hint may rest on', () => {
  const annotations = { 'kubernetes.io/config.mirror': 'new', 'kubernetes.io/config.hash': 'new' };
  const mirror = meta(pod('control', 'api-a', { node: 'a', annotations }), { uid: 'mirror' });
  const warning = (reason, message = 'why', uid = 'new') => ({ reason, message, uid });
  const normal = (reason) => ({ type: 'Normal', reason, message: `${reason} image "app"`, uid: 'new' });

  it.each([
    ['a pull that has not ended', [normal('Pulled'), normal('Pulling')], /^it has been pulling image "app" for/],
    ['no pull that has ended', [normal('Pulling'), normal('Pulled')], undefined],
    ["a failed pull's cause", [warning('Failed', PULL), warning('Failed', 'Error: ErrImagePull')], /Failed to pull/],
    ['no failed pull that has since worked', [warning('Failed', PULL), normal('Pulled')], undefined],
    ['no mount that has since worked', [warning('FailedMount'), normal('Pulled')], undefined],
    ['no scheduling that has since worked', [warning('FailedScheduling')], undefined],
    ['a failed probe, though the container was started again', [warning('Unhealthy'), normal('Pulled')], /Unhealthy/],
    ["no warning of a static pod's earlier manifest", [warning('Unhealthy', 'why', 'old')], undefined],
  ])('is %s', async (_, oldestFirst, expected) => {
    const events = oldestFirst.map(({ uid, ...fields }, index) =>
      event(meta(mirror, { uid }), { ...fields, at: Date.now() - 60_000 + index * 1000 }),
    );
    expect(await tellingEvent(mirror, { where: async () => events })).toEqual(
      expected && expect.stringMatching(expected),
    );
  });
});
