import { hasEnded, isOwnedBy, isReady, podSelectorOf } from '../checks/shared/pod.js';
import { isInError } from '../checks/shared/pod-trouble.js';
import { conditionOf } from '../checks/shared/status.js';
import type { KubeObject, Pod, Service, Workload } from '../kube/objects.js';
import { KINDS } from '../query/kinds.js';
import { formatSelector, fromLabelSelector } from '../query/selector.js';
import type { Cause } from './cause.js';
import { objectEvent } from './events.js';
import type { Lookup, Reader } from './lookup.js';
import { describePod } from './pods.js';

const WORKLOADS = [
  'apps Deployment',
  'apps DaemonSet',
  'apps StatefulSet',
  'apps ReplicaSet',
  'batch Job',
  'apps.openshift.io DeploymentConfig',
];

/** An evicted pod that was made this long before the workload's newest one is a leftover, and not today's trouble. */
const RECENT_MS = 10 * 60_000;

export function hasPods({ apiVersion, kind }: KubeObject): boolean {
  return WORKLOADS.includes(`${apiVersion.split('/')[0]} ${kind}`);
}

const createdAt = ({ metadata }: Pod): number => Date.parse(metadata.creationTimestamp ?? '') || 0;

/** Timestamps sort as text, which spares parsing them. Names break ties, so that the same pod is shown each time. */
function newestFirst({ metadata: a }: Pod, { metadata: b }: Pod): number {
  if (a.creationTimestamp === b.creationTimestamp) return a.name < b.name ? -1 : 1;
  return (a.creationTimestamp ?? '') > (b.creationTimestamp ?? '') ? -1 : 1;
}

/** The pods that a workload's selector matches, on one node or on all. Undefined if they can't be read. */
function selectedBy(workload: Workload, reader: Reader, node?: string): Pod[] | undefined {
  const selector = podSelectorOf(workload);
  if (selector.length === 0) return [];
  const nodes = node === undefined ? undefined : [node];
  return reader.objects<Pod>({ kind: KINDS.pod, namespace: workload.metadata.namespace, selector, nodes });
}

/** Those of them that are the workload's own. */
export function podsOf(workload: Workload, reader: Reader, node?: string): Pod[] | undefined {
  return selectedBy(workload, reader, node)?.filter((pod) => isOwnedBy(pod, workload));
}

/** The pods that a Service selects and that have not ended, or undefined if it has no selector or they can't be read. */
export function podsOfService({ metadata, spec }: Service, reader: Reader): Pod[] | undefined {
  const selector = fromLabelSelector({ matchLabels: spec?.selector });
  if (selector.length === 0 || spec?.type === 'ExternalName') return undefined;
  const pods = reader.objects<Pod>({ kind: KINDS.pod, namespace: metadata.namespace, selector });
  return pods?.filter((pod) => !hasEnded(pod));
}

function revisionOf({ metadata: { labels = {} } }: Pod): string | undefined {
  return labels['pod-template-hash'] ?? labels['controller-revision-hash'] ?? labels.deployment;
}

/** Of pods that are not ready, the one that tells most: of the newest revision, and in error and not merely slow. */
function mostTelling(pods: Pod[]): Pod | undefined {
  const staying = pods.filter(({ metadata }) => !metadata.deletionTimestamp);
  const sorted = (staying.length > 0 ? staying : pods).toSorted(newestFirst);
  const [newest] = sorted;
  return sorted.find((pod) => revisionOf(pod) === revisionOf(newest!) && isInError(pod)) ?? newest;
}

/** The recent pods that a kubelet evicted or turned away. Each is replaced at once, so the newest pod looks merely slow. */
function evictions(pods: Pod[]): Cause[] {
  const newest = pods.reduce((time, pod) => Math.max(time, createdAt(pod)), 0);
  const evicted = pods
    .filter((pod) => hasEnded(pod) && pod.status?.reason && createdAt(pod) > newest - RECENT_MS)
    .sort(newestFirst);
  if (!evicted[0]) return [];
  const { reason = '', message = '' } = evicted[0].status!;
  const count = evicted.filter(({ status }) => status?.reason === reason).length;
  const which = count > 1 ? `${count} of its pods have ended as ${reason}, the last ` : '';
  return [{ kind: 'Pod', reason, message: `${which}pod ${evicted[0].metadata.name}: ${reason}: ${message}` }];
}

/** Why the API server refuses to make the workload's pods, as a quota or an admission rule does. */
function refusal(workload: Workload): Cause[] {
  const { status, reason = '', message } = conditionOf(workload, 'ReplicaFailure') ?? {};
  return status === 'True' && message ? [{ kind: workload.kind, reason, message }] : [];
}

interface Survey {
  workloadUid?: string;
  /** The pod that holds the workload up. */
  pod?: Pod;
  evicted: Cause[];
}

/** Every host may be waiting on one DaemonSet. They get the same array of its pods, and go over it once between them. */
const surveys = new WeakMap<Pod[], Survey>();

function survey(workload: Workload, selected: Pod[]): Survey {
  const known = surveys.get(selected);
  if (known && known.workloadUid === workload.metadata.uid) return known;
  const pods = selected.filter((pod) => isOwnedBy(pod, workload));
  // A Job's failed pods tell why it fails. Another workload's are leftovers.
  const matters = (pod: Pod): boolean => (workload.kind === 'Job' ? pod.status?.phase !== 'Succeeded' : !hasEnded(pod));
  const pod = mostTelling(pods.filter((each) => !isReady(each) && matters(each)));
  const made = { workloadUid: workload.metadata.uid, pod, evicted: evictions(pods) };
  surveys.set(selected, made);
  return made;
}

/** Why a workload or a Job is not done: the pod that holds it up, or else why it has no such pod. */
export function behindWorkload(workload: Workload, lookup: Lookup, node?: string): Cause[] {
  const selected = selectedBy(workload, lookup, node) ?? [];
  if (lookup.loading) return refusal(workload);
  const { pod, evicted } = survey(workload, selected);
  if (pod && (workload.kind === 'Job' || isInError(pod))) return [...refusal(workload), ...describePod(pod, lookup)];
  const others = pod ? describePod(pod, lookup) : objectEvent(workload, lookup);
  return [...refusal(workload), ...evicted, ...others];
}

/** Why a Service has no ready endpoint, or else its own warning, as from a load balancer that can't be made. */
export function behindService(service: Service, lookup: Lookup): Cause[] {
  const pods = podsOfService(service, lookup);
  if (lookup.loading) return [];
  if (!pods || pods.some(isReady)) return objectEvent(service, lookup);
  const pod = mostTelling(pods);
  if (pod) return describePod(pod, lookup);
  const selector = formatSelector(fromLabelSelector({ matchLabels: service.spec?.selector }));
  return [{ kind: 'Service', reason: 'NoPodMatches', message: `its selector ${selector} matches no pod` }];
}
