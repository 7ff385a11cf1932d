import { PULL_ERRORS } from '../objects/pod-trouble.js';

/** A blocker or one of its causes. */
interface Finding {
  kind: string;
  name?: string;
  reason: string;
  message: string;
}

/** A known cause, and what to do about it. Every part that is given must match. */
interface Rule {
  kind?: string;
  name?: RegExp;
  reasons?: string[];
  /** Words of Kubernetes, a runtime or a registry. Never untild's own, which have a reason to go by. */
  says?: RegExp;
  hint: string;
}

const STOP_SLICES = "Stop the leftover slices (systemctl stop 'kubepods*.slice'), then restart the kubelet.";
const MOUNT_CGROUPS = "Mount /sys/fs/cgroup read-write in the kubelet's container, then restart it.";
const OPERATOR_RETRIES = 'It is slow, and the operator will retry. Check init containers and node load.';
const RAISE_MEMORY = 'The container ran out of memory. Raise its memory limit.';
const FREE_DISK = 'The node is short of disk. Free space under /var/lib, or grow the volume.';

const HOST_RULES: Rule[] = [
  { says: /Unit kubepods\S*\.slice already exists/, hint: STOP_SLICES },
  { kind: 'Unit', name: /^kubepods\S*\.slice$/, reasons: ['UnitActive', 'CgroupNotEmpty'], hint: STOP_SLICES },
  { says: /\/sys\/fs\/cgroup\S*: read-only file system/, hint: MOUNT_CGROUPS },
  { reasons: ['ReadOnlyCgroup'], hint: MOUNT_CGROUPS },
  {
    kind: 'Unit',
    reasons: ['Restarted'],
    hint: 'Read why it exited: journalctl -u UNIT, just before the new start time.',
  },
];

const NODE_RULES: Rule[] = [
  {
    says: /cni (plugin not initialized|config uninitialized)|NetworkPluginNotReady|No CNI configuration/i,
    hint: "The network plugin is not up on this node. Check its DaemonSet's pod, and /etc/cni/net.d.",
  },
  {
    says: /PLEG is not healthy/,
    hint: "The container runtime is slow or stuck. Check it and the node's load, and restart the runtime.",
  },
  {
    says: /Kubelet (stopped posting|never posted) node status/,
    hint: 'The node is down or cut off from the API server. Check the machine, then journalctl -u kubelet.',
  },
  { reasons: ['DiskPressure', 'KubeletHasDiskPressure'], hint: FREE_DISK },
  { says: /(?<!No)DiskPressure|disk-pressure|low on resource: ephemeral-storage/, hint: FREE_DISK },
  {
    kind: 'CertificateSigningRequest',
    reasons: ['Pending'],
    hint: 'If the request is really from that node, approve it: kubectl certificate approve NAME.',
  },
  { reasons: ['SeveralBudgets'], hint: 'The API server evicts no pod that has two budgets. Narrow or delete one.' },
  {
    kind: 'PodDisruptionBudget',
    hint: 'The drain waits for the budget. Add a replica or mend the unhealthy ones, or relax the budget.',
  },
];

const IMAGE_RULES: Rule[] = [
  {
    reasons: ['RuntimeMismatch', 'ImageInOtherRuntime'],
    hint: 'Runtimes keep separate image stores. Pull the image with the runtime that the kubelet uses (crictl pull).',
  },
  {
    kind: 'Pod',
    reasons: ['Pulling'],
    hint: "The pull is slow or stalled. Check the registry, and that any pre-pull went into the node's own runtime (host-image tells).",
  },
  {
    reasons: PULL_ERRORS,
    says: /unauthorized|access denied|denied:|authentication required|no basic auth|403 Forbidden/i,
    hint: 'The registry refused the pull. Check the pull secret, and that the repository exists.',
  },
  {
    reasons: PULL_ERRORS,
    says: /manifest unknown|name unknown|(?<!" )not found/i,
    hint: "The registry has no such image. Check the image's name and tag.",
  },
  {
    reasons: ['ImageListTruncated'],
    hint: "Ask the node's runtime itself with host-image, or raise the kubelet's nodeStatusMaxImages.",
  },
];

const POD_RULES: Rule[] = [
  { says: /MissingStaticPodControllerDegraded|StaticPodFallbackRevisionDegraded/, hint: OPERATOR_RETRIES },
  { reasons: ['RolledBack'], hint: OPERATOR_RETRIES },
  {
    kind: 'Pod',
    name: /-([a-z].*)-\1$/,
    reasons: ['NotFound'],
    hint: "static-pod adds the node's name by itself. Give the name that is in the manifest.",
  },
  { says: /OOMKilled/, hint: RAISE_MEMORY },
  { reasons: ['OOMKilled'], hint: RAISE_MEMORY },
  {
    reasons: ['CreateContainerConfigError', 'FailedMount'],
    says: /(configmap|secret)s? "[^"]+" not found/,
    hint: "Create it in the pod's namespace, or correct its name. The kubelet keeps trying.",
  },
  { says: /exceeded quota: /, hint: "Raise the namespace's ResourceQuota, or ask for less." },
  { says: /failed quota: .* must specify/, hint: 'Give each container the requests and limits that the quota counts.' },
  {
    kind: 'Pod',
    reasons: ['Unhealthy'],
    hint: "Compare the probe's port, path or command, and its delays, with what the container does.",
  },
  { reasons: ['AbandonedRevision'], hint: 'Delete that pod. A StatefulSet replaces no pod that is not ready.' },
  { kind: 'Service', reasons: ['NoPodMatches'], hint: "Compare the selector with the labels of the pods' template." },
  {
    reasons: ['WaitForFirstConsumer'],
    hint: 'Its storage class binds a claim only once a pod uses it. Create that pod first, and wait for the pod.',
  },
  {
    kind: 'PersistentVolumeClaim',
    reasons: ['FailedBinding'],
    hint: 'Give the claim a storageClassName, make a class the default, or create a volume that fits it.',
  },
];

const RULES = [...HOST_RULES, ...NODE_RULES, ...IMAGE_RULES, ...POD_RULES];

/** General advice, for when no finding has a cause that is known better. */
const FALLBACKS: Rule[] = [
  {
    reasons: PULL_ERRORS,
    hint: "The image can't be pulled. Check its name, the pull secret, and that the node reaches the registry.",
  },
  {
    kind: 'Service',
    reasons: ['NoAddress'],
    hint: 'The cluster may have no load balancer. Install one, such as MetalLB, or use type NodePort.',
  },
  { kind: 'Pod', reasons: ['Restarted'], hint: 'Read why it exited: kubectl logs --previous.' },
  { reasons: ['LeaseNotRenewed'], hint: 'The node may be down or rebooting. Check the machine, and its kubelet.' },
  {
    reasons: ['OtherObject'],
    hint: 'Is untild looking at the same cluster as that task? If it is, the object was deleted and made again.',
  },
  {
    reasons: ['NotApplied'],
    hint: 'Check that the manifest was applied or synced. If something else sets its images, add match_images=false.',
  },
  ...['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'].map((kind) => ({
    kind,
    reasons: ['StaleStatus'],
    hint: 'No controller has seen this change yet. If that lasts, check kube-controller-manager.',
  })),
];

function matches(rule: Rule, { kind, name = '', reason, message }: Finding): boolean {
  if (rule.kind && rule.kind !== kind) return false;
  if (rule.reasons && !rule.reasons.includes(reason)) return false;
  if (rule.name && !rule.name.test(name)) return false;
  return rule.says?.test(message) ?? true;
}

/** Advice on the first finding that has a known cause. The blocker comes first, since events may be older than it. */
export function hintFor(findings: Finding[]): string | undefined {
  for (const rules of [RULES, FALLBACKS]) {
    for (const finding of findings) {
      const rule = rules.find((each) => matches(each, finding));
      if (rule) return rule.hint;
    }
  }
  return undefined;
}
