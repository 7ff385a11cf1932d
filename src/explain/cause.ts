import type { Crash } from '../checks/shared/pod-trouble.js';
import type { ObjectResult } from '../checks/shared/result.js';
import type { KubeObject } from '../kube/objects.js';
import type { Blocker } from '../params/types.js';

/** A blocker, with what its check had in hand. A missing object has none. */
export interface Blocking {
  blocker: Blocker;
  result: ObjectResult;
  object?: KubeObject;
}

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
  crash?: Crash;
}
