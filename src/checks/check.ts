import type { Kubelet } from '../host/kubelet.js';
import type { Network } from '../host/net.js';
import type * as reads from '../host/reads.js';
import type { Runtimes } from '../host/runtime.js';
import type { Health } from '../kube/api/health.js';
import type { Login } from '../kube/api/login.js';
import type { KubeObject } from '../kube/objects.js';
import type { Query } from '../kube/query.js';
import type { ObjectParams, Matched } from '../params/types.js';
import type { KindName, Resource } from '../query/kinds.js';
import type { Related } from './reader.js';
import type { CheckResult, ObjectResult, Finding } from './result.js';
import type { Restarts } from './set/marks.js';
import type { Need } from './set/count.js';
import type { Basis } from './stale/basis.js';

/** A check on a set of Kubernetes objects. ObjectSet does the choosing and counting, and deals with deletion. */
export interface ObjectCheck<O extends KubeObject = KubeObject> {
  kind: Resource | KindName;
  /** The parameters that choose the objects, with the check's own defaults. */
  choose: ObjectParams;
  /** The words after the count, as in "nodes ready". `%` stands for the kind's plural. */
  noun: string;
  /** Undefined leaves the object out of the set. */
  evaluate(object: O, related: Related): ObjectResult | undefined;
  /** What `evaluate` rests on. Its result counts only if that is about the object's present spec. */
  basisOf(object: O): Basis;
  /** The objects are nodes, and their Leases are read with them. */
  readsLeases?: boolean;
  /** Narrows the choice in a way that no selector can. */
  filter?(this: void, object: O): boolean;
  /** The result of an object that `where` rules out. By default it is left out of the set. */
  unmatched?: ObjectResult;
  /** Throws a RequestError if the request makes no sense for the kind that discovery found. */
  admit?(this: void, resource: Resource): void;
  /** Loads what it takes to evaluate that kind. */
  prepare?(this: void, resource: Resource): Promise<void>;
  /** The optional queries that `evaluate` is going to make, so that they are read together with the objects. */
  readAhead?(resource: Resource, namespace?: string): Query[];
  /** Whether the caller has asked to ignore the object of this name. It is known only once the kind is. */
  ignores?(this: void, name: string): boolean;
  /** The named objects that may have finished and been cleaned up before the wait, and how to tell. */
  gone?: { names: string[]; evaluate(ref: Matched, related: Related): ObjectResult };
  /** The object to evaluate in place of the chosen one. */
  standIn?(this: void, chosen: KubeObject, related: Related): O | Finding;
  /** The nodes that must each have one of the pods. Only their pods are read. */
  onNodes?: string[];
  /** Present in a check that takes marks. */
  restarts?: Restarts<O>;
  /** How a wait for an empty set was asked for. */
  absence?: { forDelete: boolean; missingKindOk: boolean };
  /** A pass says that related objects are gone. That proves nothing if the context may now be another cluster. */
  restsOnAbsence?: boolean;
  /** Whether this Job or run-once pod, which was seen to finish, keeps its result when it is cleaned up. */
  keepsFinished?(object: O): boolean;
}

/** Several sets of objects, as `ready` has. They are counted together, and `noun` follows that count. */
export interface CombinedCheck {
  noun: string;
  sets: ObjectCheck[];
  /** One count for all the sets. Without it, each set must meet its own. */
  need?: Need;
  /** Adds what can be said only of the whole. */
  finish(this: void, result: CheckResult): CheckResult;
}

export type Excerpt = Pick<ObjectResult, 'log' | 'firstError' | 'hint'>;

type HostReads = typeof reads;

/** Everything that a polled check can observe. */
export interface Sources extends HostReads {
  network: Network;
  runtimes: Runtimes;
  kubelet: Kubelet;
  /** The end of a log or a journal, if this wait may show one, and a unit's first error. It never rejects. */
  excerpt(read: () => Promise<string>, readFirstRun?: () => Promise<string>): Promise<Excerpt>;
  /** A text in the form of a log, if this wait may show one. Even an untrusted caller may see one that is public. */
  linesOf(text: string, options: { isPublic: boolean }): string[] | undefined;
  loginIn(kubeconfig: string): Login;
  readHealth(signal: AbortSignal): Promise<Health>;
  readGroup(apiVersion: string, signal: AbortSignal): Promise<string | undefined>;
}

/** A check on a source that can't be watched. */
export interface PollCheck<T = unknown> {
  everyMs: number;
  observe(sources: Sources, signal: AbortSignal): Promise<T>;
  evaluate(observed: T): CheckResult;
}

export type Check = ObjectCheck | CombinedCheck | PollCheck;
