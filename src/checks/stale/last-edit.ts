// The last resort: if nothing shows that a controller has seen an edit, untild gives it some time to do so.
import type { KubeObject } from '../../kube/objects.js';
import { span } from '../../util/text.js';
import { hasStatus, typeOf } from '../objects/status.js';
import type { Related } from '../reader.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import type { Basis } from './basis.js';
import { hasPresentGeneration } from './generation.js';

const REACTION_MS = 5000;
/** The API server cuts the time of an edit down to a whole second. */
const ROUNDING_MS = 1000;

/** These kinds need no pause: no edit undoes a Job's end, and the other two repeat their spec in their status. */
const NEED_NO_TIME = ['Job.batch', 'ImageStream.image.openshift.io', 'ClusterVersion.config.openshift.io'];

/** The ingress operator writes the new generation before it updates the routers, which this object does not own. */
const OBSERVED_EARLY = 'IngressController.operator.openshift.io';

/** The status of an object that was never edited can only be about its present spec. */
export const wasEdited = ({ metadata }: KubeObject): boolean => (metadata.generation ?? 1) > 1;

/** Whether the state that `id` names, which was written at this time, has stood for `ms`. */
export function hasStood(related: Related, id: string, writtenAt: number, ms: number): boolean {
  // The second test ends the pause where the writer's clock is ahead of this API server's.
  return related.isServerPast(writtenAt + ROUNDING_MS + ms) || related.hasLasted(id, ms);
}

/** A blocker until the spec has stood unchanged for `ms`. */
export function justEdited(object: KubeObject, related: Related, ms = REACTION_MS): ObjectResult | undefined {
  const { specWrittenAt: writtenAt, metadata } = object;
  const id = `${metadata.uid} ${metadata.generation} ${writtenAt}`;
  if (writtenAt === undefined || hasStood(related, id, writtenAt, ms)) return undefined;
  const message = `its spec was written less than ${span(ms)} ago, and its status may be from before that`;
  return pending('JustEdited', message);
}

/** Whether `other` has had its spec written since `object` did, which is how a controller passes an edit on. */
export const isWrittenSince = (other: KubeObject, object: KubeObject): boolean =>
  (other.specWrittenAt ?? 0) >= (object.specWrittenAt ?? 0);

export function timeSinceEdit(object: KubeObject, related: Related, basis: Basis): ObjectResult | undefined {
  const readsStatus = basis.reads === 'status' || basis.reads === 'objections';
  if (!readsStatus || !wasEdited(object) || !hasStatus(object)) return undefined;
  if (typeOf(object) === OBSERVED_EARLY) return justEdited(object, related);
  if (hasPresentGeneration(object, basis) || NEED_NO_TIME.includes(typeOf(object))) return undefined;
  // The rule compares generations itself, so the note below would be untrue. It still gets the pause, since its
  // clause may accept a status that has no generation.
  if (basis.observedWhen?.some(({ comparesGenerations }) => comparesGenerations)) return justEdited(object, related);
  const note = `${object.kind} ${object.metadata.name} keeps no generation, so its status may be older than its last edit`;
  return justEdited(object, related) ?? { ...PASS, note };
}
