import { now } from '../util/async.js';
import { inKey, RequestError } from '../util/errors.js';
import { span } from '../util/text.js';
import { parseDuration, parseTime } from './time.js';
import type { WaitParams } from './types.js';

const DEFAULT_MS = 5 * 60_000;
const MAX_MS = 24 * 3_600_000;

export interface Clock {
  /** When the request came, on the monotonic clock. Time that it spent in a queue counts. */
  arrivedAt: number;
  /** How long the wait may take from then. 0 is a single read. */
  limitMs: number;
  stableMs: number;
  /** 0 if no error ends the wait early. */
  stuckMs: number;
  failFast: boolean;
}

/** `deadline` becomes a duration here, so a later change of the wall clock can't move the wait's end. */
export function readClock(
  { timeout, deadline, stable_for, stuck_for, fail_fast }: WaitParams,
  isSingleRead: boolean,
  arrivedAt = now(),
): Clock {
  const stableMs = inKey('stable_for', () => parseDuration(stable_for ?? 0));
  const stuckMs = inKey('stuck_for', () => parseDuration(stuck_for ?? 0));
  if (isSingleRead) {
    if (stuckMs > 0)
      throw new RequestError('stuck_for: a single read cannot show how long an error lasts; use /v1/wait');
    if (stableMs > 0) throw new RequestError('stable_for: a single read cannot show stability; use /v1/wait');
    return { arrivedAt, limitMs: 0, stableMs, stuckMs, failFast: fail_fast };
  }
  const wallClockAtArrival = Date.now() - (now() - arrivedAt);
  const untilDeadline =
    deadline === undefined ? Infinity : inKey('deadline', () => parseTime(deadline)) - wallClockAtArrival;
  let timeoutMs = deadline === undefined ? DEFAULT_MS : Infinity;
  if (timeout !== undefined) {
    timeoutMs = inKey('timeout', () => parseDuration(timeout));
    if (timeoutMs > MAX_MS) throw new RequestError('timeout: is over the limit of 24h; a bare number is in seconds');
  }
  const limitMs = Math.max(0, Math.min(timeoutMs, untilDeadline));
  if (limitMs > MAX_MS)
    throw new RequestError('deadline: is more than 24h away; give an earlier one, or add a timeout');
  if (stableMs > 0 && stableMs >= Math.min(timeoutMs, MAX_MS)) {
    throw new RequestError(
      `stable_for: must be shorter than timeout (${span(Math.min(timeoutMs, MAX_MS))}); raise timeout`,
    );
  }
  return { arrivedAt, limitMs, stableMs, stuckMs, failFast: fail_fast };
}
