// Tells one trouble from another. The words of a blocker change with each count and retry, while its trouble stays.
import type { Blocker, Matched } from '../params/types.js';

/** The turns of a crash loop, in the words of checks/objects/pod-trouble.ts and crash-loop.ts. */
const CRASH = /container (\S+) (?:exited with|(?:keeps crashing|has been restarted|is running).*?; last exit) (\d+)/;
/** A pull goes back and forth between ErrImagePull and ImagePullBackOff. */
const PULL = /cannot pull image "[^"]*"/;
/** A word with a digit in it, or one that ends in the five random letters of a pod's name. */
export const PARTICULAR = /\d|-[bcdfghjklmnpqrstvwxz]{5}\b/;

export const objectKey = ({ kind, namespace = '', name }: Matched): string => [kind, namespace, name].join(' ');

/** The container that crashes and its exit code, at any turn of its loop. */
export const crashLoopOf = ({ message }: Blocker): string | undefined => CRASH.exec(message)?.slice(1).join(' exit ');

/** The same for two blockers if the same object is in the way for the same cause. */
export function troubleKey(blocker: Blocker): string {
  const { reason, message, cause = message } = blocker;
  const known = crashLoopOf(blocker) ?? PULL.exec(message)?.[0];
  const words = known ? [known] : [reason, ...cause.split(' ').filter((word) => !PARTICULAR.test(word))];
  return [objectKey(blocker), ...words].join(' ');
}

/** Of two blockers with one key, the one to show: the later, unless only the earlier says that it keeps happening. */
export function moreTelling(earlier: Blocker, later: Blocker): Blocker {
  const backsOff = ({ reason, message }: Blocker): boolean => (reason + message).includes('BackOff');
  return backsOff(earlier) && !backsOff(later) ? earlier : later;
}
