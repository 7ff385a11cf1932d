// Judging one object, or building one reply, blocks all other waits. So besides each expression's own limit, all the
// expressions in one such step share this one.
import { RequestError } from '../util/errors.js';

const LIMIT_MS = 100;
/** A JSONPath is charged for the values that it visits and not by the clock, so a busy machine can't make it fail. */
export const MS_PER_VALUE = LIMIT_MS / 500_000;
export const MS_PER_CHARACTER = LIMIT_MS / (8 * 2 ** 20);
/** The objects that one object owns are judged in its step, and there may be thousands. */
const OWNED_LIMIT_MS = 2000;

let limitMs = LIMIT_MS;
let leftMs = Infinity;

export function inOneStep<T>(work: () => T, ms = LIMIT_MS): T {
  const outer = { limitMs, leftMs };
  limitMs = leftMs = ms;
  try {
    return work();
  } finally {
    ({ limitMs, leftMs } = outer);
  }
}

/** Lets `work` judge owned objects. Those that they own in turn share the same limit. */
export const amongOwned = <T>(work: () => T): T =>
  limitMs === OWNED_LIMIT_MS ? work() : inOneStep(work, OWNED_LIMIT_MS);

export function charge(ms: number): void {
  leftMs -= ms;
  if (leftMs >= 0) return;
  const message = `the expressions and fields together take more than ${limitMs} ms on one object or for the reply`;
  throw new RequestError(`${message}; use fewer or narrower ones`, 400, 'ExpressionTooCostly');
}
