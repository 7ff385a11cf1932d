// No other wait is served while one object is judged, or while one reply is put together. Each expression has a limit
// of its own, and this is the limit on all that run in one such step.
import { RequestError } from '../util/errors.js';

const LIMIT_MS = 100;
/** Paths are charged by what they go over, and not by the clock, so a busy machine fails none. */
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
