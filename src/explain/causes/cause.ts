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
  /** The part of `message` that the cluster wrote. A status and an event often repeat it, and it is shown once. */
  quoted?: string;
  /** It explains the blocker by itself, so a short message can leave out the steps that led to it. */
  isRoot?: boolean;
  /** A container whose log may tell the rest. */
  crash?: ContainerRun;
  loop?: Loop;
}

/** Wraps a function that looks for causes. While its objects can't be read, it finds none, and the others go on. */
export function ifSeen<Args extends unknown[], T = Cause>(rule: (...args: Args) => T[]): (...args: Args) => T[] {
  return (...args) => {
    const found = attempt(() => rule(...args));
    return found instanceof UnavailableError ? [] : found;
  };
}
