import { isMirror } from '../checks/shared/pod.js';
import { KINDS } from '../query/kinds.js';
import type { Event, KubeObject, Pod } from '../sources/kube/objects.js';
import { span } from '../util/text.js';
import type { Lookup } from './lookup.js';

function timeOf({ series, lastTimestamp, eventTime, metadata }: Event): number {
  return Date.parse(series?.lastObservedTime ?? lastTimestamp ?? eventTime ?? metadata.creationTimestamp ?? '') || 0;
}

/** Newest first. Times are in whole seconds, so the order of writing breaks ties. */
async function eventsOf(object: KubeObject, lookup: Lookup): Promise<Event[]> {
  const { kind, metadata } = object;
  const fields = { 'involvedObject.kind': kind, 'involvedObject.name': metadata.name };
  const events = (await lookup.where<Event>(KINDS.event, metadata.namespace ?? 'default', fields)) ?? [];
  // A kubelet files a node's events under its name, and a static pod's under a UID of its own.
  const anyUid = kind === 'Node' || isMirror(object as Pod);
  return events
    .filter(({ involvedObject }) => anyUid || !involvedObject?.uid || involvedObject.uid === metadata.uid)
    .sort((a, b) => timeOf(b) - timeOf(a) || Number(b.metadata.resourceVersion) - Number(a.metadata.resourceVersion));
}

/** The object's latest event that tells why it is stuck: a warning, or a pull that has not ended. */
export async function tellingEvent(object: KubeObject, lookup: Lookup): Promise<string | undefined> {
  const events = await eventsOf(object, lookup);
  const pulled = events.findIndex(({ reason }) => reason === 'Pulled');
  const pulling = ({ reason }: Event, index: number): boolean => reason === 'Pulling' && (pulled < 0 || index < pulled);
  // "Failed: Error: ErrImagePull" and back-offs follow the warning that has the cause.
  const warns = ({ type, message = '' }: Event): boolean =>
    type === 'Warning' && !/^(Error: \w+$|Back-off )/.test(message);
  const event = events.find((each, index) => warns(each) || pulling(each, index));
  if (!event) return undefined;
  const age = span(Date.now() - timeOf(event));
  if (event.reason === 'Pulling') return `it has been ${event.message?.replace(/^Pulling/, 'pulling')} for ${age}`;
  return `event ${event.reason} ${age} ago: ${event.message}`;
}
