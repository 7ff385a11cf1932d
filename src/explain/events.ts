import { isMirror } from '../checks/shared/pod.js';
import { KINDS } from '../query/kinds.js';
import type { Event, KubeObject, Pod } from '../kube/objects.js';
import { span } from '../util/text.js';
import type { Lookup } from './lookup.js';

/** Troubles that a pod has left behind once an image is pulled. */
const BEFORE_PULLED = /^(Failed(Mount|AttachVolume|CreatePodSandBox)|NetworkNotReady)$/;

/** Warnings that hold nothing up. */
const HARMLESS = ['MissingClusterDNS', 'DNSConfigForming'];

function timeOf({ series, lastTimestamp, eventTime, metadata }: Event): number {
  return Date.parse(series?.lastObservedTime ?? lastTimestamp ?? eventTime ?? metadata.creationTimestamp ?? '') || 0;
}

/** Newest first. Times are in whole seconds, so the order of writing breaks ties. */
async function eventsOf(object: KubeObject, lookup: Lookup): Promise<Event[]> {
  const { kind, metadata } = object;
  const fields = { 'involvedObject.kind': kind, 'involvedObject.name': metadata.name };
  const events = (await lookup.where<Event>(KINDS.event, metadata.namespace ?? 'default', fields)) ?? [];
  // A kubelet files a node's events under its name, and a static pod's under the hash of its manifest.
  const hash = metadata.annotations?.['kubernetes.io/config.hash'];
  const anyUid = kind === 'Node' || (isMirror(object as Pod) && !hash);
  return events
    .filter(({ involvedObject }) => anyUid || !involvedObject?.uid || [metadata.uid, hash].includes(involvedObject.uid))
    .sort((a, b) => timeOf(b) - timeOf(a) || Number(b.metadata.resourceVersion) - Number(a.metadata.resourceVersion));
}

/** The object's latest event that tells why it is stuck: a warning, or a pull that has not ended. */
export async function tellingEvent(object: KubeObject, lookup: Lookup): Promise<string | undefined> {
  const events = await eventsOf(object, lookup);
  const pulled = events.findIndex(({ reason }) => reason === 'Pulled');
  const pulling = ({ reason }: Event, index: number): boolean => reason === 'Pulling' && (pulled < 0 || index < pulled);
  // "Failed: Error: ErrImagePull" and back-offs follow the warning that has the cause.
  const warns = ({ type, reason = '', message = '' }: Event): boolean =>
    type === 'Warning' && !HARMLESS.includes(reason) && !/^(Error: \w+$|Back-off )/.test(message);
  const isOver = ({ reason = '', message = '' }: Event, index: number): boolean =>
    (reason === 'FailedScheduling' && Boolean((object as Pod).spec?.nodeName)) ||
    (pulled >= 0 && index > pulled && (BEFORE_PULLED.test(reason) || message.startsWith('Failed to pull')));
  const event = events.find((each, index) => (warns(each) && !isOver(each, index)) || pulling(each, index));
  if (!event) return undefined;
  const age = span(Date.now() - timeOf(event));
  if (event.reason === 'Pulling') return `it has been ${event.message?.replace(/^Pulling/, 'pulling')} for ${age}`;
  return `event ${event.reason} ${age} ago: ${event.message}`;
}
