// Judging one object, or building one reply, blocks all other waits. So besides each expression's own limit, all the
// expressions in one such step share this one.
import { RequestError } from '../util/errors.js';

const LIMIT_MS = 100;
/** A JSONPath is charged for the values that it visits and not by the clock, so a busy machine can't make it fail. */
export const MS_PER_VALUE = LIMIT_MS / 500_000;
export const MS_PER_CHARACTER = LIMIT_MS / (8 * 2 ** 20);

let leftMs = Infinity;

export function inOneStep<T>(work: () => T): T {
  const outer = leftMs;
  leftMs = LIMIT_MS;
  try {
    return work();
  } finally {
    leftMs = outer;
  }
}

export function charge(ms: number): void {
  leftMs -= ms;
  if (leftMs >= 0) return;
  const message = `the expressions and fields together take more than ${LIMIT_MS} ms on one object or for the reply`;
  throw new RequestError(`${message}; use fewer or narrower ones`, 400, 'ExpressionTooCostly');
}
