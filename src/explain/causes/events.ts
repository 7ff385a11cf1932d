import { timeOf, currentPodEvent, eventsOf, isWarning } from '../../checks/objects/events.js';
import { pullError } from '../../checks/objects/pod-status.js';
import { conditionOf } from '../../checks/objects/status.js';
import type { Reader } from '../../checks/reader.js';
import type { Claim, Event, KubeObject, Node, Pod } from '../../kube/objects.js';
import { kubernetes } from '../../util/data.js';
import { maskLog } from '../../util/mask.js';
import { join, span, timestamp } from '../../util/text.js';
import type { Lookup } from '../lookup/lookup.js';
import { ifSeen, type Cause } from './cause.js';

/** A pull gets no advice before it has taken this long. */
const SLOW_PULL_MS = 20_000;

/** A kubelet may send a warning this long before its node's status shows the problem. */
const WARNS_AHEAD_MS = 60_000;

const isFailedPull = ({ message = '' }: Event): boolean => message.startsWith('Failed to pull image');

/** An open wait's line is not rewritten as time passes, so only a reply gives the event's age. */
function toCause(object: KubeObject, event: Event | undefined, lookup: Lookup): Cause[] {
  if (!event) return [];
  const { reason = '', message = '' } = event;
  const age = !lookup.live && `${span(Date.now() - timeOf(event))} ago`;
  const text = join(': ', join(' ', 'event', reason, age), message);
  return [{ kind: object.kind, reason, message: text, quoted: message.replace(/^Error: /, '') || undefined }];
}

export const podEvent = ifSeen((pod: Pod, lookup: Lookup) => {
  const event = currentPodEvent(pod, eventsOf(pod, lookup));
  if (event?.reason === 'Pulling') {
    const began = timestamp(timeOf(event));
    const howLong = lookup.live ? `since ${began}` : `for ${span(Date.now() - timeOf(event))}`;
    const what = event.message?.replace(/^Pulling/, 'pulling');
    const untilSlowMs = timeOf(event) + SLOW_PULL_MS - Date.now();
    if (untilSlowMs > 0) lookup.repeatIn?.(untilSlowMs);
    return [
      { kind: 'Pod', reason: untilSlowMs > 0 ? 'PullStarted' : 'Pulling', message: `it has been ${what} ${howLong}` },
    ];
  }
  if (event && isFailedPull(event)) {
    const error = pullError(event.message!);
    return [{ kind: 'Pod', reason: 'ErrImagePull', message: `the last pull failed: ${error}`, quoted: error }];
  }
  if (event && kubernetes.events_quoting_containers.includes(event.reason ?? '')) {
    return toCause(pod, { ...event, message: maskLog(event.message ?? '') }, lookup);
  }
  return toCause(pod, event, lookup);
});

/** Since when a node's warnings can be about its present state. */
function unreadySince(node: Node): number {
  const ready = conditionOf(node, 'Ready');
  // A kubelet that has gone quiet was well until its last report, whatever it warned of before.
  if (ready?.status !== 'False' && ready?.lastHeartbeatTime) return Date.parse(ready.lastHeartbeatTime);
  return Date.parse(ready?.lastTransitionTime ?? '') - WARNS_AHEAD_MS || 0;
}

export const nodeEvent = ifSeen((node: Node, lookup: Lookup) => {
  const began = unreadySince(node);
  const event = eventsOf(node, lookup).find((each) => isWarning(each) && timeOf(each) >= began);
  return toCause(node, event, lookup);
});

/** Why a claim is not bound. Most of the reasons come as Normal events, such as WaitForFirstConsumer. */
export const claimEvent = ifSeen((claim: Claim, lookup: Lookup) => {
  if (claim.status?.phase === 'Bound') return objectEvent(claim, lookup);
  const events = eventsOf(claim, lookup);
  // A provisioner announces each new attempt, which must not hide how the last one failed.
  return toCause(claim, events.find(isWarning) ?? events[0], lookup);
});

/** The warning that is the object's latest event. A later Normal event means that its controller has got past it. */
function currentWarning(object: KubeObject, reader: Reader): Event | undefined {
  const events = eventsOf(object, reader);
  // Within one second the order of events says little.
  return events.find((event) => isWarning(event) && timeOf(event) === timeOf(events[0]!));
}

export const objectEvent = ifSeen((object: KubeObject, lookup: Lookup) => {
  return toCause(object, currentWarning(object, lookup), lookup);
});
