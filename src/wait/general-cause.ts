import type { Blocker } from '../params/types.js';
import { join, oneLine } from '../util/text.js';

const MAX_LENGTH = 200;
/** A word with a digit in it, or one that ends in the five random letters of a pod's name. */
const PARTICULAR = /\d|-[bcdfghjklmnpqrstvwxz]{5}\b/;

/** The page asks for every open wait's each second, and most blockers have not changed since. */
const known = new WeakMap<Blocker, string>();

function generalize({ name, reason, cause, message }: Blocker): string {
  const isParticular = (word: string): boolean => PARTICULAR.test(word) || word.replace(/^\W+|\W+$/g, '') === name;
  const words = oneLine(cause ?? message).split(' ');
  const text = words.map((word) => (isParticular(word) ? '…' : word)).join(' ');
  return oneLine(text.startsWith(reason) ? text : join(': ', reason, text), MAX_LENGTH);
}

/** A blocker without the names, counts and times that set one host's apart from the next one's. */
export function generalCause(blocker: Blocker): string {
  const text = known.get(blocker) ?? generalize(blocker);
  known.set(blocker, text);
  return text;
}
