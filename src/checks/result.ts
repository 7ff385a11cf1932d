import type { KubeObject } from '../kube/objects.js';
import type { Blocker, Matched } from '../params/types.js';

export type State = 'satisfied' | 'pending' | 'failed' | 'unknown';

/** What a check finds about one object, unit, image or port. */
export interface ObjectResult {
  state: State;
  reason: string;
  message: string;
  since?: string;
  /** Advice of the check's own, in place of any for a known cause. */
  hint?: string;
  /** The last lines of its log or journal. */
  log?: string[];
  /** Something that the reply should mention although the object does not block. */
  note?: string;
  /** The object is no member of the set, and only its note counts. */
  leftOut?: boolean;
  /** The workloads that still have a pod on this node. */
  workloads?: Blocker['workloads'];
  /** It is listed with the failed ones, ahead of the rest. */
  degraded?: boolean;
  /** Among blockers that are otherwise alike, a lower digit comes first. Default: 0. */
  order?: number;
  /** It blocks even under `min_passing`. */
  required?: boolean;
}

export const PASS: ObjectResult = { state: 'satisfied', reason: 'Satisfied', message: '' };

/** It does not hold yet. */
export function pending(reason: string, message: string, since?: string): ObjectResult {
  return { state: 'pending', reason, message, since };
}

/** It will not hold, however long the caller waits. */
export function failed(reason: string, message: string, since?: string): ObjectResult {
  return { state: 'failed', reason, message, since };
}

/** What can be seen does not tell whether it holds. */
export function unknown(reason: string, message: string, since?: string): ObjectResult {
  return { state: 'unknown', reason, message, since };
}

/** What a check finds about everything that it was asked about. */
export interface CheckResult {
  state: State;
  reason: string;
  /** The count, as in "2 of 3 nodes ready". */
  headline: string;
  /** The cause, where the first blocker does not tell it. */
  cause?: string;
  passed: number;
  total: number;
  /** The first 100 of `blocked`. */
  blockers: Blocker[];
  blocked: number;
  /** It stands in for a blocker where a selector matches no node, so that this too is followed to its cause. */
  noneMatch?: Blocking;
  /** What was found for `noneMatch`. */
  whyNone?: string;
  /** The blockers may be of several kinds, so a message must say which. */
  mixedKinds?: boolean;
  /** Under `all` and `any`: each check's own result, and which of them decides this one. */
  parts?: PartResult[];
  culprit?: number;
  /** While the source can't be seen: the result from when it last could. */
  lastSeen?: CheckResult;
  /** The first read is still under way. */
  unread?: boolean;
  /** The blockers with their objects, to follow to their causes. Valid until the next observation. */
  blocking?(): Blocking[];
  /** The first 100 objects that pass. Valid until the next observation. */
  passing?(): Matched[];
  /** What only the final reply needs. It may go over every object. Valid until the next observation. */
  details?(this: void): Details;
}

/** A blocker, with what its check had in hand. A missing object has none. */
export interface Blocking {
  blocker: Blocker;
  result: ObjectResult;
  object?: KubeObject;
}

/** Something that should be there and is not. */
export interface Absence {
  ref: Matched;
  result: ObjectResult;
}

export interface PartResult {
  check: string;
  result: CheckResult;
}

export interface Details {
  matched?: Matched[];
  mark?: string;
  notes?: string[];
  ignored?: Matched[];
  /** The API groups that the objects were read from, unless that is the core group. */
  groups?: string[];
}

export function nameOf({ name, namespace }: Matched): string {
  return namespace ? `${namespace}/${name}` : name;
}

/** A result's blockers with their objects. Those of a kind that is not served have none. */
export function blockingOf(result: CheckResult): Blocking[] {
  if (result.blockers.length === 0) return result.noneMatch ? [result.noneMatch] : [];
  return (
    result.blocking?.() ?? result.blockers.map((blocker) => ({ blocker, result: { ...blocker, state: 'pending' } }))
  );
}
