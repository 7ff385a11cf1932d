import { isOwnedBy, revisionOf, selectedBy, podsOfService, isCurrent } from '../../checks/objects/pod-owner.js';
import { isInError, runToShow } from '../../checks/objects/pod-status.js';
import { hasEnded, isReady } from '../../checks/objects/pod.js';
import { replicaFailureOf } from '../../checks/objects/workload.js';
import type { KubeObject, Pod, Service, Workload } from '../../kube/objects.js';
import { formatSelector, fromLabelSelector } from '../../query/selector.js';
import type { Lookup } from '../lookup/lookup.js';
import { ifSeen, type Cause } from './cause.js';
import { behindDeployers } from './deployers.js';
import { objectEvent } from './events.js';
import { describePod } from './pods.js';

/** An evicted pod that was made this long before the workload's newest one is a leftover, and explains nothing. */
const RECENT_MS = 10 * 60_000;

const createdAt = ({ metadata }: Pod): number => Date.parse(metadata.creationTimestamp ?? '') || 0;

/** Timestamps sort as text, which spares parsing them. Names break ties, so that the same pod is shown each time. */
function newestFirst({ metadata: a }: Pod, { metadata: b }: Pod): number {
  if (a.creationTimestamp === b.creationTimestamp) return a.name < b.name ? -1 : 1;
  return (a.creationTimestamp ?? '') > (b.creationTimestamp ?? '') ? -1 : 1;
}

/** Picks one of the pods that are not ready: one of the newest revision, and if possible one with an error. */
function podToShow(pods: Pod[]): Pod | undefined {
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

interface Survey {
  workloadUid?: string;
  /** The pod that holds the workload up. */
  pod?: Pod;
  evicted: Cause[];
}

/** Each host may have a wait on one DaemonSet. Those waits get the same array of pods, so it is searched only once. */
const surveys = new WeakMap<Pod[], Survey>();

function survey(workload: Workload, selected: Pod[], lookup: Lookup): Survey {
  const known = surveys.get(selected);
  if (known && known.workloadUid === workload.metadata.uid) return known;
  // A Job's failed pods tell why it fails. Another workload's are leftovers.
  const matters = (pod: Pod): boolean => (workload.kind === 'Job' ? pod.status?.phase !== 'Succeeded' : !hasEnded(pod));
  const pods = selected.filter((pod) => isOwnedBy(pod, workload, lookup));
  const pod = podToShow(pods.filter((each) => !isReady(each) && matters(each)));
  const made = { workloadUid: workload.metadata.uid, pod, evicted: evictions(pods) };
  if (workload.kind === 'DaemonSet') surveys.set(selected, made);
  return made;
}

/** A StatefulSet updates nothing while a pod is not ready. So a broken pod stays even after its template is mended. */
function abandoned(pod: Pod, workload: Workload, lookup: Lookup): Cause[] {
  if (workload.kind !== 'StatefulSet' || pod.metadata.deletionTimestamp || isCurrent(pod, workload, lookup)) return [];
  const message = `pod ${pod.metadata.name} is of the abandoned revision ${revisionOf(pod)}`;
  const crash = runToShow(pod);
  return revisionOf(pod) ? [{ kind: 'Pod', reason: 'AbandonedRevision', message, isRoot: true, crash }] : [];
}

const podsBehind = ifSeen((workload: Workload, lookup: Lookup, node?: string) => {
  const { pod, evicted } = survey(workload, selectedBy(workload, lookup, { nodes: node ? [node] : undefined }), lookup);
  if (pod && (workload.kind === 'Job' || isInError(pod)))
    return [...abandoned(pod, workload, lookup), ...describePod(pod, lookup)];
  return [...evicted, ...(pod ? describePod(pod, lookup) : [])];
});

/** Falls back on the object's own warning if its pods gave no cause, and are not still being read. */
const orOwnEvent = (causes: Cause[], object: KubeObject, lookup: Lookup): Cause[] =>
  causes.length > 0 || lookup.loading ? causes : objectEvent(object, lookup);

/** Why a workload or a Job is not done: the pod that holds it up, or else why it has no such pod. */
export function behindWorkload(workload: Workload, lookup: Lookup, node?: string): Cause[] {
  const pods = [...behindDeployers(workload, lookup), ...podsBehind(workload, lookup, node)];
  const { reason = '', message } = replicaFailureOf(workload) ?? {};
  const refusal = message ? [{ kind: workload.kind, reason, message }] : [];
  return [...refusal, ...orOwnEvent(pods, workload, lookup)];
}

const unreadyBehind = ifSeen((service: Service, lookup: Lookup) => {
  const pods = podsOfService(service, lookup);
  if (!pods || pods.some(isReady)) return [];
  const pod = podToShow(pods);
  if (pod) return describePod(pod, lookup);
  const selector = formatSelector(fromLabelSelector({ matchLabels: service.spec?.selector }));
  return [{ kind: 'Service', reason: 'NoPodMatches', message: `its selector ${selector} matches no pod` }];
});

/** Why a Service has no ready endpoint, or else its own warning, as from a load balancer that can't be made. */
export function behindService(service: Service, lookup: Lookup): Cause[] {
  return orOwnEvent(unreadyBehind(service, lookup), service, lookup);
}
