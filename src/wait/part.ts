import type { CheckResult, Details } from '../checks/result.js';
import type { Selection } from '../kube/selection/selection.js';
import type { Clock } from '../params/clock.js';
import type { UnavailableError } from '../util/errors.js';

/** A result, and what one wait knows about its age. Times are monotonic. */
export interface Status {
  result: CheckResult;
  /** When the latest successful read began. */
  readAt: number;
  isReading: boolean;
  /** Since when it has been satisfied, with no break and no missed change. */
  heldSince?: number;
  /** Since when the source has refused our credentials. It stays unset if the wait began before the server. */
  refusedSince?: number;
}

/** All that a reply needs, taken at one instant. */
export interface Report extends Details {
  check: string;
  result: CheckResult;
  hostname?: string;
  context?: string;
  children?: Report[];
  /** Gives the result with its causes looked up anew, or nothing if that takes too long. */
  explain?(): Promise<CheckResult | undefined>;
}

/** What a wait waits for: one check, or `all` or `any` of several parts. */
export interface Part {
  /** Starts a read, and repeats it until it succeeds. */
  refresh(): void;
  /** Whether a pass might rest on states from different moments. `confirm` starts the reads that rule that out. */
  needsConfirming(): boolean;
  confirm(): void;
  watch(): void;
  /** The last read has not ended in time. Unless the watches are known to be current, the result becomes unknown. */
  giveUp(): void;
  /** Throws if the request turns out to be bad. */
  status(): Status;
  report(): Report;
  /** What each of its checks reads. */
  selections(): Selection[][];
  close(): void;
}

/** What a part knows of its wait. */
export interface Owner {
  readonly isClosed: boolean;
  readonly clock: Clock;
  onChange(): void;
  /** A check may hold more objects than it did, even if it has no result yet. */
  onGrowth(): void;
}

/** The result while the source can't be seen. */
export function unknownResult(error: UnavailableError, last?: CheckResult): CheckResult {
  return {
    state: 'unknown',
    reason: error.reason,
    headline: 'state unknown',
    message: error.message,
    lastSeen: last,
    passed: 0,
    total: last?.total ?? 0,
    blockers: [],
    blocked: 0,
  };
}
