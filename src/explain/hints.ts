import type { Blocker } from '../params/types.js';

/** Known causes: a pattern over "kind name reason: message", and what to do. */
const HINTS: [RegExp, string][] = [
  [
    /Unit kubepods\S*\.slice already exists|^Unit kubepods\S*\.slice (UnitActive|CgroupNotEmpty)/,
    "Stop the leftover slices (systemctl stop 'kubepods*.slice'), then restart the kubelet.",
  ],
  [
    /\/sys\/fs\/cgroup\S*: read-only file system|ReadOnlyCgroup:/,
    "Mount /sys/fs/cgroup read-write in the kubelet's container, then restart it.",
  ],
  [/^Unit \S+ Restarted:/, 'Read why it exited: journalctl -u UNIT, just before the new start time.'],
  [/^Pod \S+ Restarted:/, 'Read why it exited: kubectl logs --previous.'],
  [
    /MissingStaticPodControllerDegraded|StaticPodFallbackRevisionDegraded|RolledBack:/,
    "The new static pod did not get ready in time, and the operator will retry. Check its init containers and the node's load.",
  ],
  [
    /RuntimeMismatch:|ImageInOtherRuntime:/,
    'Runtimes keep separate image stores. Pull the image with the runtime that the kubelet uses (crictl pull).',
  ],
  [
    /has been pulling image/,
    "The pull is slow or stalled. Check the registry, and that any pre-pull went into the node's own runtime (host-image tells).",
  ],
  [
    /cni (plugin not initialized|config uninitialized)|NetworkPluginNotReady|No CNI configuration/i,
    "The network plugin is not up on this node. Check its DaemonSet's pod, and /etc/cni/net.d.",
  ],
  [
    /PLEG is not healthy/,
    "The container runtime is slow or stuck. Check it and the node's load, and restart the runtime.",
  ],
  [
    /Kubelet (stopped posting|never posted) node status/,
    'The node is down or cut off from the API server. Check the machine, then journalctl -u kubelet.',
  ],
  [
    /(?<!No)DiskPressure|disk-pressure|low on resource: ephemeral-storage/,
    'The node is short of disk. Free space under /var/lib, or grow the volume.',
  ],
  [
    /(ImagePullBackOff|ErrImagePull|pull image).*(unauthorized|access denied|denied:|authentication required|no basic auth|403 Forbidden)/i,
    'The registry refused the pull. Check the pull secret, and that the repository exists.',
  ],
  [
    /(ImagePullBackOff|ErrImagePull|pull image).*(manifest unknown|name unknown|(?<!") not found)/i,
    "The registry has no such image. Check the image's name and tag.",
  ],
  [
    /ImagePullBackOff|ErrImagePull/,
    "The image can't be pulled. Check its name, the pull secret, and that the node reaches the registry.",
  ],
  [/ImageListTruncated:/, "Ask the node's runtime itself with host-image, or raise the kubelet's nodeStatusMaxImages."],
];

/** Adds advice where the cause is a known one. It changes nothing else. */
export function withHint(blocker: Blocker): Blocker {
  const text = `${blocker.kind} ${blocker.name} ${blocker.reason}: ${blocker.message}`;
  // The blocker's own words come before those of events, which may be old. So the earliest match wins, then the first.
  const [best] = HINTS.map(([pattern, hint]) => ({ at: text.search(pattern), hint }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at);
  return best ? { ...blocker, hint: best.hint } : blocker;
}
