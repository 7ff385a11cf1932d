import type { KubeObject } from '../../kube/objects.js';
import type { Query } from '../../kube/selection.js';
import type { Matched, ObjectParams } from '../../params/types.js';
import type { KindName, Resource } from '../../query/kinds.js';
import type { Sources } from '../../wait/sources.js';
import type { Restarts } from './marks.js';
import type { CheckResult, ObjectResult } from './result.js';
import type { Need } from './tally.js';

export interface RelatedOptions {
  /** The check can hold without them, so a refusal to show them does not end the wait. */
  optional?: boolean;
}

/**
 * Gives the objects of another query, such as a workload's pods. They are read only once a check asks for them, and the
 * asking object is evaluated again when they change. Throws an UnavailableError while they can't be seen.
 */
export type Related = <R extends KubeObject>(query: Query, options?: RelatedOptions) => R[];

/** Something that should be there and is not. */
export interface Absence {
  ref: Matched;
  result: ObjectResult;
}

/** A check on a set of Kubernetes objects. ObjectSet does the choosing and counting, and deals with deletion. */
export interface ObjectCheck<O extends KubeObject = KubeObject> {
  kind: Resource | KindName;
  /** The parameters that choose the objects, with the check's own defaults. */
  choose: ObjectParams;
  /** The words after the count, as in "nodes ready". `%` stands for the kind's plural. */
  noun: string;
  /** Undefined leaves the object out of the set. A check that reads a status wraps this in `unlessStale`. */
  evaluate(object: O, related: Related): ObjectResult | undefined;
  /** Narrows the choice in a way that no selector can. */
  filter?(this: void, object: O): boolean;
  /** Throws a RequestError if the request makes no sense for the kind that discovery found. */
  admit?(this: void, resource: Resource): void;
  /** The object to evaluate in place of the chosen one. */
  standIn?(this: void, chosen: KubeObject, related: Related): O | Absence;
  /** The nodes that must each have one of the pods. Only their pods are read, and an empty one blocks with its Absence. */
  slots?: { wanted: Map<string, Absence>; of(object: O): string };
  /** Present in a check that takes marks. */
  restarts?: Restarts<O>;
  /** How a wait for an empty set was asked for. */
  absence?: { forDelete: boolean; missingKindOk: boolean };
  /** A pass says that some related objects are gone, which proves nothing on what may be another cluster. */
  restsOnAbsence?: boolean;
  /** A Job or a run-once pod that was seen to finish keeps its result when it is cleaned up. */
  keepsFinished?: boolean;
  /** Present in a set of a CombinedCheck. With `sharesCount`, the count applies to the whole, and this set may be empty. */
  combined?: { sharesCount: boolean };
}

/** Several sets that must all hold. Their objects are counted together, before `noun`. */
export interface CombinedCheck {
  noun: string;
  sets: ObjectCheck[];
  /** The count that the sets share, if they do. */
  need?: Need;
}

/** A check on a source that can't be watched. */
export interface PollCheck<T = unknown> {
  everyMs: number;
  observe(sources: Sources, signal: AbortSignal): Promise<T>;
  evaluate(observed: T): CheckResult;
}

export type Check = ObjectCheck | CombinedCheck | PollCheck;
