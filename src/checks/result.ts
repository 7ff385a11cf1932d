import type { KubeObject, Pod } from '../kube/objects.js';
import type { Blocker as ShownBlocker, Matched } from '../params/types.js';
import type { Resource } from '../query/kinds.js';
import { join } from '../util/text.js';

export type State = 'satisfied' | 'pending' | 'failed' | 'unknown';

/** A container that fails again and again. The kubelet gives another reason at each turn, but the cause is the same. */
export interface Loop {
  type: 'crash' | 'pull';
  /** The container with its exit code, or the image. */
  causeKey: string;
  isBackingOff: boolean;
  /** Why the last pull failed. */
  error?: string;
}

/** One run of a container: one that crashed, or one that is still going and keeps its pod from being ready. */
export interface ContainerRun {
  /** Differs from run to run. */
  id: string;
  pod: Pod;
  container: string;
  /** The kubelet has started or planned another run since, so the log must be asked for as `previous`. */
  previous: boolean;
  /** Set while the container runs: whether this is the present run, whose log may still grow, or the one before. */
  run?: 'present' | 'previous';
  /** The end of its log, if the kubelet has put that in the pod's status. */
  logInStatus?: string;
}

/** An object that holds up its owner, and why. */
export interface Owned {
  object: KubeObject;
  result: ObjectResult;
}

/** What a check finds about one object, unit, image or port. */
export interface ObjectResult extends Pick<ShownBlocker, 'reason' | 'message' | 'since' | 'log' | 'workloads'> {
  state: State;
  /** The check's own advice. It replaces any hint for a known cause. */
  hint?: string;
  /** Something that the reply should mention although the object does not block. */
  note?: string;
  /** The object is no member of the set, and only its note counts. */
  leftOut?: boolean;
  /** The controller's own words among `message`. They may be the only sign of why its status stays behind. */
  lastWords?: string[];
  /** It rests on the spec alone, as a pause does, so it holds however old the status is. */
  isOfSpec?: boolean;
  /** It is broken, whatever its reason is. So it is listed ahead of those that are only slow. */
  degraded?: boolean;
  /** Among blockers that are otherwise alike, a lower digit comes first. Default: 0. */
  order?: number;
  /** It blocks even under `min_passing`. */
  required?: boolean;
  loop?: Loop;
  /** The error that a unit's restart loop began with, if its last run has another. `log` begins with it too. */
  firstError?: string;
  /** What `log` holds, if that is no container's output. */
  logLabel?: string;
  /** An entry of `rules` with which the object might pass. */
  suggestion?: Record<string, string>;

  // The other fields tell `stuck_for` and the causes where to look next.
  /** The node of `on_nodes` that has no pod of the workload, or whose pod is the one in the way. */
  node?: string;
  /** The DaemonSet, as NAMESPACE/NAME, whose pod on this node should have done the work. */
  agent?: string;
  /** The objects that it owns and that are not ready. Its message names the first. */
  owned?: Owned[];
  /** The crash before the container's present run. */
  crash?: ContainerRun;
  /** The kind of an object that is missing from its namespace. */
  missing?: Resource;
  /** The cluster has not begun to install the wanted release. */
  notBegun?: boolean;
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

/** A result, with what it is about. */
export interface Finding {
  ref: Matched;
  result: ObjectResult;
  /** Undefined for an object that is missing, and for what is no Kubernetes object. */
  object?: KubeObject;
}

/** One thing in the way. Callers get only the fields that `toShown` picks. */
export interface Blocker extends ShownBlocker, Pick<ObjectResult, 'loop' | 'firstError' | 'logLabel'> {
  finding: Finding;
  /** Stays the same for as long as the cause does, although the message changes with each count and retry. */
  causeKey: string;
  /** It or one of its causes is an error, so it is listed ahead of those that are only slow. */
  isBroken: boolean;
  /** The parts of `message`, once causes have been added to it. */
  clauses?: string[];
}

/** What a check finds about everything that it was asked about. */
export interface CheckResult {
  state: State;
  reason: string;
  /** The count, as in "2 of 3 nodes ready". */
  headline: string;
  /** What is wrong, where `reason` is the check's own and not that of its first blocker. */
  message?: string;
  /** Whatever else is said before the first blocker, such as a note. */
  remark?: string;
  passed: number;
  total: number;
  /** The first 100 of `blocked`. */
  blockers: Blocker[];
  blocked: number;
  /** Where a selector matches no node, this is followed to its cause as a blocker would be. */
  noneMatch?: Blocker;
  /** The blockers may be of several kinds, so a message must say which. */
  mixedKinds?: boolean;
  /** Under `all` and `any`: each check's own result, and which of them decides this one. */
  parts?: PartResult[];
  culprit?: number;
  /** While the source can't be seen: the result from when it last could. */
  lastSeen?: CheckResult;
  /** The first read is still under way. */
  unread?: boolean;
  /** What only the final reply needs. It may go over every object, and is valid until the result changes. */
  details?(this: void): Details;
}

export interface PartResult {
  check: string;
  result: CheckResult;
}

export interface Details {
  /** The first 100 objects that pass, each with the monotonic time since which it has. */
  matched?: { ref: Matched; since: number }[];
  mark?: string;
  notes?: string[];
  ignored?: Matched[];
  /** The API groups that the objects were read from, unless that is the core group. */
  groups?: string[];
}

export function withRemark(result: CheckResult, ...remarks: (string | undefined)[]): CheckResult {
  return { ...result, remark: join('; ', result.remark, ...remarks) || undefined };
}

export const isSameObject = (one: Matched, other: Matched): boolean =>
  one.name === other.name && one.kind === other.kind && one.namespace === other.namespace;
