import type { CheckResult, Details } from '../checks/shared/result.js';
import { backoffMs, now } from '../util/async.js';
import { asError, NOT_READ_YET, UnavailableError } from '../util/errors.js';
import type { Evaluator, OpenEvaluator } from './evaluator.js';
import { confirmInstant, isOfOneInstant } from './instant.js';

/** Without `stable_for`, a pass is confirmed by a read that finds no unseen change, or by this many that all agree. */
const MAX_CONFIRMING_READS = 3;
const NO_ANSWER = new UnavailableError('the first read has had no answer');

/** One validated check. */
export interface CheckPlan {
  check: string;
  open: OpenEvaluator;
  hostname?: string;
  /** The cluster that it reads, if any. */
  cluster?: { name?: string };
}

/** A result, and what one wait knows about its age. Times are monotonic. */
export interface Status {
  result: CheckResult;
  /** When the latest successful read began. */
  readAt: number;
  isReading: boolean;
  /** Since when it has been satisfied, with no break and no missed change. */
  heldSince?: number;
  /** Since when the source has done nothing but refuse our credentials. */
  refusedSince?: number;
}

/** All that a reply needs, taken at one instant. */
export interface Report extends Details {
  check: string;
  result: CheckResult;
  hostname?: string;
  context?: string;
  children?: Report[];
}

/** What a wait waits for: one check, or `all` or `any` of several parts. */
export interface Part {
  /** Starts a read, and repeats it until it succeeds. */
  refresh(): void;
  /** Whether a pass may join states that never existed together. `confirm` then starts the reads that settle it. */
  needsConfirming(): boolean;
  confirm(): void;
  watch(): void;
  /** Time is up for the last read. Whatever it would have had to confirm becomes unknown. */
  giveUp(): void;
  /** Throws if the request turns out to be bad. */
  status(): Status;
  report(): Report;
}

/** What a part knows of its wait. */
export interface Owner {
  signal: AbortSignal;
  /** Every state counts, as under `stable_for`. */
  needsEveryState: boolean;
  onChange(): void;
}

/** The result while the source can't be seen. */
export function unknownResult(error: UnavailableError, last?: CheckResult): CheckResult {
  return {
    state: 'unknown',
    reason: error.reason,
    headline: 'state unknown',
    cause: `${error.reason}: ${error.message}`,
    lastSeen: last,
    passed: 0,
    total: last?.total ?? 0,
    blockers: [],
    blocked: 0,
  };
}

const NOT_READ: CheckResult = { ...unknownResult(NOT_READ_YET), unread: true };

/**
 * One check of one wait. Its evaluator may be shared and may lag, so it is believed only after a read that began after
 * the request.
 */
export class CheckPart implements Part {
  private evaluator: Evaluator;
  private readonly current: Status = { result: NOT_READ, readAt: -Infinity, isReading: false };
  /** Why the last read failed. Until the first one ends, it is NOT_READ_YET. */
  private failure?: Error = NOT_READ_YET;
  private failures = 0;
  private lastSeen?: CheckResult;
  private confirmingReads = 0;
  private isReadUnderWay = false;
  private needsAnotherRead = false;
  private retry?: NodeJS.Timeout;

  constructor(
    private readonly plan: CheckPlan,
    private readonly owner: Owner,
  ) {
    this.evaluator = this.open();
  }

  refresh(): void {
    this.failures = 0;
    void this.read(false);
  }

  needsConfirming(): boolean {
    return !isOfOneInstant(this.evaluator);
  }

  confirm(): void {
    void this.read(true);
  }

  watch(): void {
    if (this.current.readAt > -Infinity) this.evaluator.watch();
  }

  giveUp(): void {
    if (!this.current.isReading) return;
    if (this.failure === NOT_READ_YET) this.failure = this.evaluator.whyStale() ?? NO_ANSWER;
    else if (this.current.result.state !== 'unknown') this.failure ??= this.evaluator.whyStale();
    this.update(false);
  }

  status(): Status {
    if (this.failure && !(this.failure instanceof UnavailableError)) throw this.failure;
    return this.current;
  }

  report(): Report {
    const { check, hostname, cluster } = this.plan;
    const { result } = this.current;
    return { check, hostname, context: cluster?.name, result, ...result.details?.() };
  }

  private open(): Evaluator {
    return this.plan.open(this.owner.signal, (missed) => {
      if (this.failure) return;
      this.update(missed);
      this.owner.onChange();
    });
  }

  private async read(onlyConfirm: boolean): Promise<void> {
    clearTimeout(this.retry);
    // The read that is under way began too early to serve this call.
    this.needsAnotherRead = this.isReadUnderWay;
    if (this.isReadUnderWay) return;

    const began = now();
    this.current.isReading = true;
    this.isReadUnderWay = true;
    let failure: Error | undefined;
    try {
      await (onlyConfirm ? confirmInstant(this.evaluator) : this.refreshEvaluator());
    } catch (error) {
      failure = asError(error);
    }
    this.isReadUnderWay = false;
    if (this.owner.signal.aborted) return;

    this.failure = failure;
    if (!failure) this.current.readAt = began;
    if (this.current.heldSince !== undefined) this.confirmingReads++;
    // A server that can't be reached may answer the very next try, so the read is not over. A refusal is an answer.
    this.current.isReading = failure instanceof UnavailableError && failure.reason === 'Unreachable';
    if (this.needsAnotherRead) this.refresh();
    else if (failure) this.retryLater();
    this.update(false);
    this.owner.onChange();
  }

  private async refreshEvaluator(): Promise<void> {
    await this.evaluator.refresh();
    // It remembers a Job that may have been cleaned up before this wait began, so this wait needs one of its own.
    while (this.current.readAt === -Infinity && !this.evaluator.isShareable) {
      this.owner.signal.throwIfAborted();
      this.evaluator = this.open();
      await this.evaluator.refresh();
    }
  }

  private retryLater(): void {
    const { signal } = this.owner;
    if (!this.retry) signal.addEventListener('abort', () => clearTimeout(this.retry));
    this.retry = setTimeout(() => void this.read(false), backoffMs(this.failures++));
  }

  private update(missed: boolean): void {
    const { current } = this;
    let seen: CheckResult | Error;
    try {
      seen = this.failure ?? this.evaluator.result();
    } catch (error) {
      this.failure = asError(error);
      return;
    }
    if (seen instanceof UnavailableError) current.result = unknownResult(seen, this.lastSeen);
    else if (!(seen instanceof Error)) current.result = this.lastSeen = seen;

    const isRefused = seen instanceof UnavailableError && seen.refused;
    current.refusedSince = isRefused ? (current.refusedSince ?? now()) : undefined;

    if (current.result.state !== 'satisfied') {
      current.heldSince = undefined;
      this.confirmingReads = 0;
      return;
    }
    // Objects that change faster than a lagging watch tells must not put off a plain pass for ever.
    const restarts = missed && (this.owner.needsEveryState || this.confirmingReads < MAX_CONFIRMING_READS - 1);
    if (restarts || current.heldSince === undefined) current.heldSince = now();
  }
}
