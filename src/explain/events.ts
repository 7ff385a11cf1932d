import { containersOf, isMirror } from '../checks/shared/pod.js';
import { pullError } from '../checks/shared/pod-trouble.js';
import { conditionOf } from '../checks/shared/status.js';
import type { Claim, Event, KubeObject, Node, Pod } from '../kube/objects.js';
import { KINDS } from '../query/kinds.js';
import { join, span } from '../util/text.js';
import type { Cause } from './cause.js';
import type { Lookup, Reader } from './lookup.js';

/** Troubles that a pod has left behind once the kubelet has gone on to its images. */
const SETUP_TROUBLES = ['FailedMount', 'FailedAttachVolume', 'FailedCreatePodSandBox', 'NetworkNotReady'];

/** Warnings that hold nothing up. A healthy kubelet gives several of them each time that it starts. */
const HARMLESS = [
  'CgroupV1',
  'CheckLimitsForResolvConf',
  'DNSConfigForming',
  'InvalidDiskCapacity',
  'MissingClusterDNS',
  'PossibleMemoryBackedVolumesOnDisk',
  'ProbeWarning',
  'Rebooted',
];

/** A kubelet may warn this long before it reports the trouble in its node's status. */
const WARNS_AHEAD_MS = 60_000;

function timeOf({ series, lastTimestamp, eventTime, metadata }: Event): number {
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
  const anyUid = object.kind === 'Node' || (isMirror(object as Pod) && !hash);
  return (events ?? [])
    .filter(({ involvedObject }) => anyUid || !involvedObject?.uid || [uid, hash].includes(involvedObject.uid))
    .sort(newestFirst);
}

const isWarning = ({ type, reason = '' }: Event): boolean => type === 'Warning' && !HARMLESS.includes(reason);

const isFailedPull = ({ message = '' }: Event): boolean => message.startsWith('Failed to pull image');

/** Older kubelets follow the warning that says what is wrong with a volume by one that only says that time ran out. */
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

/** A live line stays on show until something changes, so it must not hold an age. */
function toCause(object: KubeObject, event: Event | undefined, lookup: Lookup): Cause[] {
  if (!event) return [];
  const { reason = '', message = '' } = event;
  const age = !lookup.live && `${span(Date.now() - timeOf(event))} ago`;
  const text = join(': ', join(' ', 'event', reason, age), message);
  return [{ kind: object.kind, reason, message: text, quoted: message.replace(/^Error: /, '') || undefined }];
}

/** The pod's latest event that still applies: a warning, or a pull that has not ended. */
export function currentPodEvent(pod: Pod, reader: Reader): Event | undefined {
  // What the events that are newer than the one in hand have shown.
  let pulledSince = false;
  let backedOffSince = false;
  let setUpSince = containersOf(pod).some(({ containerID }) => containerID);
  // The scheduler keeps its latest word in this condition, and its events may be older.
  const schedulerHasSpoken = Boolean(pod.spec?.nodeName) || conditionOf(pod, 'PodScheduled') !== undefined;
  const events = eventsOf(pod, reader);
  const namesVolume = events.some((event) => SETUP_TROUBLES.includes(event.reason ?? '') && !isMountTimeout(event));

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
    if (SETUP_TROUBLES.includes(reason) && setUpSince) continue;
    // "Failed" is a container that could not be pulled or made, and each new attempt begins with "Pulled".
    if (reason === 'Failed' && pulledSince) continue;
    if (isMountTimeout(event) && namesVolume) continue;
    if (reason === 'Unhealthy' && isOfEndedRun(event, pod)) continue;
    return event;
  }
  return undefined;
}

export function podEvent(pod: Pod, lookup: Lookup): Cause[] {
  const event = currentPodEvent(pod, lookup);
  if (event?.reason === 'Pulling') {
    const began = new Date(timeOf(event)).toISOString().replace(/\.\d+Z$/, 'Z');
    const howLong = lookup.live ? `since ${began}` : `for ${span(Date.now() - timeOf(event))}`;
    const what = event.message?.replace(/^Pulling/, 'pulling');
    return [{ kind: 'Pod', reason: 'Pulling', message: `it has been ${what} ${howLong}` }];
  }
  if (event && isFailedPull(event)) {
    const error = pullError(event.message!);
    return [{ kind: 'Pod', reason: 'ErrImagePull', message: `the last pull failed: ${error}`, quoted: error }];
  }
  return toCause(pod, event, lookup);
}

/** The time from which a node's warnings belong to its present trouble. */
function troubleBegan(node: Node): number {
  const ready = conditionOf(node, 'Ready');
  // A kubelet that has gone quiet was well until its last report, whatever it warned of before.
  if (ready?.status !== 'False' && ready?.lastHeartbeatTime) return Date.parse(ready.lastHeartbeatTime);
  return Date.parse(ready?.lastTransitionTime ?? '') - WARNS_AHEAD_MS || 0;
}

export function nodeEvent(node: Node, lookup: Lookup): Cause[] {
  const began = troubleBegan(node);
  const event = eventsOf(node, lookup).find((each) => isWarning(each) && timeOf(each) >= began);
  return toCause(node, event, lookup);
}

/** Why a claim is not bound. Most of the reasons come as Normal events, such as WaitForFirstConsumer. */
export function claimEvent(claim: Claim, lookup: Lookup): Cause[] {
  if (claim.status?.phase === 'Bound') return objectEvent(claim, lookup);
  const events = eventsOf(claim, lookup);
  // A provisioner announces each new attempt, which must not hide how the last one failed.
  return toCause(claim, events.find(isWarning) ?? events[0], lookup);
}

/** The warning that is the object's latest event. A later Normal event means that its controller has got past it. */
function currentWarning(object: KubeObject, reader: Reader): Event | undefined {
  const events = eventsOf(object, reader);
  // Within one second the order of events says little.
  return events.find((event) => isWarning(event) && timeOf(event) === timeOf(events[0]!));
}

export function objectEvent(object: KubeObject, lookup: Lookup): Cause[] {
  return toCause(object, currentWarning(object, lookup), lookup);
}
