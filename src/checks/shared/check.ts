import type { State, CheckResult } from './result.js';
import type { Matched, ObjectParams } from '../../params/types.js';
import type { KindName, Resource } from '../../query/kinds.js';
import type { KubeObject } from '../../kube/objects.js';
import type { Query } from '../../kube/view.js';
import type { Sources } from '../../wait/sources.js';
import type { Life, Marks } from './marks.js';

/** What a check makes of one thing. */
export interface ObjectResult {
  state: State;
  reason: string;
  message: string;
  since?: string;
  /** It is listed with the failed ones, ahead of the rest. */
  degraded?: boolean;
  /** It blocks even under `min_passing`. */
  required?: boolean;
}

export const PASS: ObjectResult = { state: 'satisfied', reason: 'Satisfied', message: '' };

const judgement =
  (state: State) =>
  (reason: string, message: string, since?: string): ObjectResult => ({ state, reason, message, since });

export const pending = judgement('pending');
export const failed = judgement('failed');
export const unknown = judgement('unknown');

/** The related objects of one group. Throws UnavailableError while they can't be seen. */
export type Related<R> = (group: string) => R[];

/** Something that should be there and is not. */
export interface Absence {
  ref: Matched;
  judgement: ObjectResult;
}

/** A check on a set of Kubernetes objects. Choosing, counting, deletion and stale statuses are handled for it. */
export interface ObjectCheck<O extends KubeObject = KubeObject, R extends KubeObject = KubeObject> {
  kind: Resource | KindName;
  /** The choosers, with the check's own defaults. */
  choose: ObjectParams;
  /** The words after the count, as in "nodes ready". `%` stands for the kind's plural. */
  noun: string;
  /** Undefined leaves the object out of the set. */
  judge(object: O, related: Related<R>): ObjectResult | undefined;
  /** A further chooser. */
  keeps?(this: void, object: O): boolean;
  /** Whether the judgement rests on a condition, which then must not be stale. Absent for mere existence. */
  reads?(condition: string, object: O): boolean;
  /** Other objects that `judge` may ask for. They are observed only once it does. */
  related?: {
    query: Query;
    groupOf(object: R): string;
    /** The check can hold without them, so a refusal to show them does not end the wait. */
    optional?: boolean;
  };
  /** The object to judge in place of the chosen one. */
  standIn?(this: void, chosen: KubeObject, related: Related<R>): O | Absence;
  /** Places that the set must fill, besides its names. */
  places?: { wanted: Map<string, Absence>; of(object: O): string };
  marks?: Marks;
  life?(object: O): Life;
  /** When the object's present life began, in words. */
  born?(object: O): string | undefined;
  /** The set must be empty. */
  gone?: boolean;
  missingKindOk?: boolean;
  /** The paths that the check's own expressions read. */
  paths?: [key: string, path: string][];
  /** For explaining: the DaemonSet whose pod on a node should have done the work. */
  agent?: string;
}

/** A check on a source that can't be watched. */
export interface PollCheck<T = unknown> {
  everyMs: number;
  observe(sources: Sources, signal: AbortSignal): Promise<T>;
  judge(observed: T): CheckResult;
}

export type Check = ObjectCheck | PollCheck;
