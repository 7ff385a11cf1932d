import type { Event, KubeObject, Pod } from '../../kube/objects.js';
import { KINDS } from '../../query/kinds.js';
import { kubernetes } from '../../util/data.js';
import type { Reader } from '../reader.js';
import { isMirror, containersOf } from './pod.js';
import { conditionOf, typeOf } from './status.js';

export function timeOf({ series, lastTimestamp, eventTime, metadata }: Event): number {
  return Date.parse(series?.lastObservedTime ?? lastTimestamp ?? eventTime ?? metadata.creationTimestamp ?? '') || 0;
}

/** Times are in whole seconds, so the order of writing breaks ties. */
function newestFirst(a: Event, b: Event): number {
  const written = ({ metadata }: Event): string => metadata.resourceVersion ?? '';
  return timeOf(b) - timeOf(a) || written(b).localeCompare(written(a), 'en', { numeric: true });
}

/** The object's events, newest first, without those of an earlier object of the same name. */
export function eventsOf(object: KubeObject, reader: Reader): Event[] {
  const { name, namespace = 'default', uid, annotations } = object.metadata;
  const events = reader.objects<Event>({
    kind: KINDS.event,
    namespace,
    fieldSelector: `involvedObject.kind=${object.kind}`,
    about: [name],
  });
  // A kubelet files a node's events under its name, and a static pod's under the hash of its manifest.
  const hash = annotations?.['kubernetes.io/config.hash'];
  const anyUid = !uid || object.kind === 'Node' || (isMirror(object as Pod) && !hash);
  // Another API group may have a kind of this name, as Volcano has Job. A UID tells them apart, where there is one.
  const isOfKind = ({ involvedObject: { apiVersion = object.apiVersion } = {} }: Event): boolean =>
    Boolean(uid) || typeOf({ apiVersion, kind: object.kind }) === typeOf(object);
  return events
    .filter(isOfKind)
    .filter(({ involvedObject }) => anyUid || !involvedObject?.uid || [uid, hash].includes(involvedObject.uid))
    .sort(newestFirst);
}

export const isWarning = ({ type, reason = '' }: Event): boolean =>
  type === 'Warning' && !kubernetes.harmless_warnings.includes(reason);

/** After the warning that says what is wrong with a volume, older kubelets send one that only reports a timeout. */
const isMountTimeout = ({ message = '' }: Event): boolean => /^Unable to (attach or )?mount volumes/.test(message);

/**
 * A readiness probe that failed in a run that has ended, or any probe that found its container gone, is the effect of a
 * crash. A failed liveness or startup probe may be its cause.
 */
function isOfEndedRun(event: Event, pod: Pod): boolean {
  const starts = containersOf(pod).flatMap(({ ready, state }) => (ready ? [] : (state?.running?.startedAt ?? [])));
  const isOfThisRun = starts.some((start) => Date.parse(start) <= timeOf(event));
  return !isOfThisRun && /^Readiness probe|probe errored/.test(event.message ?? '');
}

/** Of a pod's events, the latest that still applies: a warning, or a pull that has not ended. */
export function currentPodEvent(pod: Pod, events: Event[]): Event | undefined {
  // The loop goes from new to old. These record what the newer events have shown.
  let pulledSince = false;
  let backedOffSince = false;
  const lacksSandbox = conditionOf(pod, 'PodReadyToStartContainers')?.status === 'False';
  let setUpSince = !lacksSandbox && containersOf(pod).some(({ containerID }) => containerID);
  // The PodScheduled condition has the scheduler's latest verdict, and its events may be older.
  const schedulerHasSpoken = Boolean(pod.spec?.nodeName) || conditionOf(pod, 'PodScheduled') !== undefined;
  const namesVolume = events.some(
    (event) => kubernetes.setup_warnings.includes(event.reason ?? '') && !isMountTimeout(event),
  );

  for (const event of events) {
    const { reason = '', message = '' } = event;
    if (reason === 'Pulling' && !pulledSince && !backedOffSince) return event;
    if (reason === 'Pulled') pulledSince = true;
    if (reason === 'Pulled' || reason === 'Pulling') setUpSince = true;
    // "Error: ErrImagePull" and back-offs only follow the warning that has the cause.
    const isEcho = /^(Error: \w+$|Back-off )/.test(message);
    if (isEcho) backedOffSince = true;
    if (isEcho || !isWarning(event)) continue;
    if (reason === 'FailedScheduling' && schedulerHasSpoken) continue;
    if (kubernetes.setup_warnings.includes(reason) && setUpSince) continue;
    // "Failed" means that the kubelet could not pull or make a container. A later "Pulled" is a new attempt.
    if (reason === 'Failed' && pulledSince) continue;
    if (isMountTimeout(event) && namesVolume) continue;
    if (reason === 'Unhealthy' && isOfEndedRun(event, pod)) continue;
    return event;
  }
  return undefined;
}
