// Is this status about the present spec? Every result about an object comes through here before it may pass or fail.
import type { KubeObject } from '../../kube/objects.js';
import { join } from '../../util/text.js';
import { hasStatus, withBadConditions } from '../objects/status.js';
import type { Related } from '../reader.js';
import { PASS, type ObjectResult } from '../result.js';
import { notAsApplied } from './applied.js';
import type { Basis } from './basis.js';
import { olderGeneration } from './generation.js';
import { timeSinceEdit } from './last-edit.js';
import { ownedObjects, withOwned } from './owned.js';
import { repeatedSpec } from './repeated.js';

/** Gives a blocker, a pass with a note on what it could not tell, or nothing. */
type Evidence = (object: KubeObject, related: Related, basis: Basis, result: ObjectResult) => ObjectResult | undefined;

/** These tests may read other objects or take time, so they run only before a pass or a failure. Strongest first. */
const BEFORE_AN_ANSWER: Evidence[] = [repeatedSpec, ownedObjects, timeSinceEdit];

/** A blocker if the rule's own test shows that the controller has not taken up the spec, or a request, yet. */
function notObserved(
  object: KubeObject,
  { observedWhen = [] }: Basis,
  { state }: ObjectResult,
): ObjectResult | undefined {
  // For an object with no status, the rule's own blocker says more.
  if (state === 'pending' && !hasStatus(object)) return undefined;
  const unmet = observedWhen.map((clause) => clause.require(object, 'StaleStatus')).find((result) => result !== PASS);
  return unmet && withBadConditions(unmet, object);
}

/** Many controllers write a generation only when they succeed, and until then say in other fields what is wrong. */
function withLastWords(stale: ObjectResult, { lastWords = [] }: ObjectResult): ObjectResult {
  const untold = lastWords.filter((text) => !stale.message.includes(text));
  return untold.length > 0 ? { ...stale, message: `${stale.message}; it last said: ${untold.join('; ')}` } : stale;
}

/** The result of `rule`, or in its place a blocker that says why the object's status does not count yet. */
export function unlessStale(
  object: KubeObject,
  related: Related,
  basis: Basis,
  rule: () => ObjectResult | undefined,
): ObjectResult | undefined {
  const notApplied = basis.applied && notAsApplied(object, basis.applied);
  if (notApplied) return notApplied;

  const result = rule();
  if (!result || result.leftOut || result.isOfSpec) return result;
  const older = olderGeneration(object, basis, result) ?? notObserved(object, basis, result);
  if (older) return withLastWords(older, result);
  if (result.state === 'pending') return withOwned(object, related, basis, result);
  if (result.state === 'unknown') return result;

  let { note } = result;
  for (const evidence of BEFORE_AN_ANSWER) {
    const finding = evidence(object, related, basis, result);
    if (finding?.state === 'pending') return finding;
    if (finding?.note) note = join('; ', note, finding.note);
  }
  const answer = note === result.note ? result : { ...result, note };
  return answer.state === 'failed' ? withOwned(object, related, basis, answer) : answer;
}
