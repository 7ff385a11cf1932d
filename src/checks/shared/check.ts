import type { KubeObject } from '../../kube/objects.js';
import type { Query } from '../../kube/view.js';
import type { Matched, ObjectParams } from '../../params/types.js';
import type { KindName, Resource } from '../../query/kinds.js';
import type { Sources } from '../../wait/sources.js';
import type { Restarts } from './marks.js';
import type { CheckResult, ObjectResult } from './result.js';

/** The related objects of one group. Throws UnavailableError while they can't be seen. */
export type Related<R> = (group: string) => R[];

/** Something that should be there and is not. */
export interface Absence {
  ref: Matched;
  result: ObjectResult;
}

/** A check on a set of Kubernetes objects. ObjectSet does the choosing and counting, and deals with deletion. */
export interface ObjectCheck<O extends KubeObject = KubeObject, R extends KubeObject = KubeObject> {
  kind: Resource | KindName;
  /** The parameters that choose the objects, with the check's own defaults. */
  choose: ObjectParams;
  /** The words after the count, as in "nodes ready". `%` stands for the kind's plural. */
  noun: string;
  /** Undefined leaves the object out of the set. A check that reads a status wraps this in `unlessStale`. */
  evaluate(object: O, related: Related<R>): ObjectResult | undefined;
  /** Narrows the choice in a way that no selector can. */
  filter?(this: void, object: O): boolean;
  /** Throws a RequestError if the request makes no sense for the kind that discovery found. */
  admit?(this: void, resource: Resource): void;
  /** Other objects that `evaluate` may ask for. They are observed only once it does. */
  related?: {
    query: Query;
    groupOf(object: R): string;
    /** The check can hold without them, so a refusal to show them does not end the wait. */
    optional?: boolean;
  };
  /** The object to evaluate in place of the chosen one. */
  standIn?(this: void, chosen: KubeObject, related: Related<R>): O | Absence;
  /** Slots that the objects must fill, such as one pod on each node. An empty slot blocks with its Absence. */
  slots?: { wanted: Map<string, Absence>; of(object: O): string };
  /** Present in a check that takes marks. */
  restarts?: Restarts<O>;
  /** How a wait for an empty set was asked for. */
  absence?: { forDelete: boolean; missingKindOk: boolean };
}

/** A check on a source that can't be watched. */
export interface PollCheck<T = unknown> {
  everyMs: number;
  observe(sources: Sources, signal: AbortSignal): Promise<T>;
  evaluate(observed: T): CheckResult;
}

export type Check = ObjectCheck | PollCheck;
