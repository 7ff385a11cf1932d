import { attempt } from '../../checks/reader.js';
import type { ContainerRun, Loop } from '../../checks/result.js';
import { UnavailableError } from '../../util/errors.js';

/** One step on the way from a blocker to its root cause. */
export interface Cause {
  /** The kind of the object that it is about. */
  kind: string;
  reason: string;
  /** A phrase that can follow the blocker's own message. */
  message: string;
  /** The cluster's words in `message`. It often says them twice, in a status and in an event, and we say them once. */
  quoted?: string;
  /** It is enough by itself, without the steps that led to it. */
  isRoot?: boolean;
  /** A container whose log may tell the rest. */
  crash?: ContainerRun;
  loop?: Loop;
}

/** Wraps a rule that looks something up, so that it finds no cause while that can't be seen. The other rules go on. */
export function ifSeen<Args extends unknown[], T = Cause>(rule: (...args: Args) => T[]): (...args: Args) => T[] {
  return (...args) => {
    const found = attempt(() => rule(...args));
    return found instanceof UnavailableError ? [] : found;
  };
}
