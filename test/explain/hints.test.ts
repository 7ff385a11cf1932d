import { describe, expect, it } from 'vitest';
import { podEvent } from '../../src/explain/causes/events.js';
import { hintFor } from '../../src/checks/set/hints.js';
import { MISSING_STATIC_POD, READ_ONLY, SLICE_EXISTS } from '../incidents/reports.js';
import { event, pod } from '../lab/objects.js';
import { meta } from '../checks/support.js';

const PULL = 'Failed to pull image "registry.example.com/app:1"';
const PULLING = 'it has been pulling image "registry.example.com/app:1" for 29m';
const STOPPED = 'Kubelet stopped posting node status.';

/** `who` is "KIND NAME REASON". Each of `causes` is "KIND REASON" and a message. */
function hint(who, message, causes = []) {
  const [kind, name, reason] = who.split(' ');
  const behind = causes.map(([what, said]) => ({
    kind: what.split(' ')[0],
    reason: what.split(' ')[1],
    message: said,
  }));
  return hintFor([{ kind, name, reason, message }, ...behind]);
}

describe('hints', () => {
  it.each([
    ['Node a KubeletNotReady', SLICE_EXISTS, /kubepods\*\.slice/],
    ['Unit kubepods-burstable.slice UnitActive', 'it is active (active)', /kubepods\*\.slice/],
    ['Node a KubeletNotReady', READ_ONLY, /^Mount \/sys\/fs\/cgroup/],
    ['Mount /sys/fs/cgroup ReadOnlyCgroup', 'process 7 sees it read-only', /^Mount/],
    ['Unit a.service Restarted', 'it has restarted', /journalctl/],
    ['Runtime containerd CriNotServed', 'it runs, but does not serve the CRI', /disabled_plugins/],
    ['Probe kubelet-config NotJoined', 'config.yaml does not exist', /token and CA hash/],
    ['Probe cgroup-driver CgroupDriverMismatch', 'the kubelet uses cgroupfs', /SystemdCgroup/],
    ['Probe network CniProgramMissing', 'it needs bridge', /Install the CNI plugins/],
    ['Pod a ContainerCreating', 'failed to find plugin "bridge" in path [/opt/cni/bin]', /Install the CNI plugins/],
    ['Pod a ContainerCreating', 'failed to get sandbox image "pause:9": not found', /sandbox image/],
    ['Probe certificates CertificateNotValid', 'apiserver.crt expired', /kubeadm certs renew/],
    ['Pod kube-apiserver-cp-1-cp-1 NotFound', 'no such Pod exists', /adds the node's name by itself/],
    ['Deployment a StaleStatus', 'its status was observed at generation 1', /^No controller has seen/],
    ['Pod a Restarted', 'it has restarted', /logs --previous/],
    ['ClusterOperator kube-apiserver Degraded', MISSING_STATIC_POD.message, /operator will retry/],
    ['Pod api-a RolledBack', 'it fell back from revision 8', /operator will retry/],
    ['Node a RuntimeMismatch', 'it runs cri-o://1.11.16, not docker', /separate image stores/],
    ['Image app ImageInOtherRuntime', 'it is in podman, not in containerd', /separate image stores/],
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
    ['Pod a CrashLoopBackOff', 'container main keeps crashing; last exit 137 (OOMKilled)', /memory limit/],
    ['Pod a CreateContainerConfigError', 'container main is waiting: configmap "app" not found', /^Create it/],
    ['Deployment a Updating', 'pods "a-1" is forbidden: exceeded quota: small, requested: pods=1', /ResourceQuota/],
  ])('knows %s: %s', (who, message, expected) => expect(hint(who, message)).toMatch(expected));

  it.each([
    ['Node a KubeletNotReady', READ_ONLY, [['Node KubeletSetupFailed', SLICE_EXISTS]], /^Mount/],
    ['Pod a ContainerCreating', 'is waiting', [['Pod Pulling', PULLING]], /slow or stalled/],
    [
      'Pod a ContainerCreating',
      'is waiting',
      [
        ['Node NodeStatusUnknown', STOPPED],
        ['Pod Pulling', PULLING],
      ],
      /node is down/,
    ],
    ['Pod a ImagePullBackOff', 'cannot pull image "app"', [['Pod ErrImagePull', 'not found']], /no such image/],
    [
      'Pod image-puller ContainerCreating',
      'is waiting',
      [['Pod FailedMount', 'secret "pull-secret" not found']],
      /^Create it/,
    ],
  ])('takes the first known cause behind %s: %s', (who, message, causes, expected) => {
    expect(hint(who, message, causes)).toMatch(expected);
  });

  it.each([
    ['Node a KubeletNotReady', 'container runtime is down'],
    ['Node a KubeletHasNoDiskPressure', 'kubelet has no disk pressure'],
    ['Node a Restarted', 'it has restarted'],
    ['Unit kubepods.slice UnitNotActive', 'it is inactive (dead)'],
    ['Pod image-puller ContainerCreating', 'event FailedMount 1m ago: secret "pull-secret" not found'],
    ['Pod a Error', 'mkdir /data: read-only file system'],
  ])('has none for %s: %s', (who, message) => expect(hint(who, message)).toBeUndefined());
});

describe('the event that a hint may rest on', () => {
  const annotations = { 'kubernetes.io/config.mirror': 'new', 'kubernetes.io/config.hash': 'new' };
  const mirror = meta(pod('control', 'api-a', { node: 'a', annotations }), { uid: 'mirror' });
  const warning = (reason, message = 'why', uid = 'new') => ({ reason, message, uid });
  const normal = (reason) => ({ type: 'Normal', reason, message: `${reason} image "app"`, uid: 'new' });

  it.each([
    ['a pull that has not ended', [normal('Pulled'), normal('Pulling')], /^it has been pulling image "app" for/],
    ['no pull that has ended', [normal('Pulling'), normal('Pulled')], undefined],
    [
      "a failed pull's cause",
      [warning('Failed', `${PULL}: denied`), warning('Failed', 'Error: ErrImagePull')],
      /pull failed: denied$/,
    ],
    ['no failed pull that has since worked', [warning('Failed', PULL), normal('Pulled')], undefined],
    ['no mount that has since worked', [warning('FailedMount'), normal('Pulled')], undefined],
    [
      'no missing ConfigMap that has since come',
      [warning('Failed', 'Error: configmap "a" not found'), normal('Pulled')],
      undefined,
    ],
    [
      'the volume, and not the timeout that follows',
      [
        warning('FailedMount', 'secret "tls" not found'),
        warning('FailedMount', 'Unable to attach or mount volumes: timed out'),
      ],
      /secret "tls"/,
    ],
    ['no readiness probe of a run that has ended', [warning('Unhealthy', 'Readiness probe failed')], undefined],
    ['no scheduling that has since worked', [warning('FailedScheduling')], undefined],
    ['a failed probe, though the container was started again', [warning('Unhealthy'), normal('Pulled')], /Unhealthy/],
    ...['Failed', 'Unhealthy', 'FailedPostStartHook', 'FailedPreStopHook'].map((reason) => [
      `${reason}, with the command's output masked`,
      [warning(reason, 'it failed: token=hunter2 is refused')],
      /it failed: token=\*\*\* is refused$/,
    ]),
    [
      'a failed mount, unmasked',
      [warning('FailedMount', 'volume "db-secret" : secret "db" not found')],
      /: secret "db"/,
    ],
    ["no warning of a static pod's earlier manifest", [warning('Unhealthy', 'why', 'old')], undefined],
  ])('is %s', (_, oldestFirst, expected) => {
    const events = oldestFirst.map(({ uid, ...fields }, index) =>
      event(meta(mirror, { uid }), { ...fields, at: Date.now() - 60_000 + index * 1000 }),
    );
    expect(podEvent(mirror, { objects: () => events })[0]?.message).toEqual(
      expected && expect.stringMatching(expected),
    );
  });
});
