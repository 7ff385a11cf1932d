import type { CheckResult } from '../checks/shared/result.js';
import type { Selection } from '../kube/selection.js';
import { now } from '../util/async.js';
import { UnavailableError } from '../util/errors.js';
import { EvaluatorWrapper } from './evaluator-wrapper.js';
import type { Evaluator, Listener } from './evaluator.js';

const RETRY_MS = 1000;

/**
 * One wait's `stuck_for`. An error that has lasted that long makes the result `failed`, but only once a read that began
 * after that time still shows it. The inner evaluator may be older than the wait, so the time counts from the wait's
 * start at the earliest.
 */
export class StuckEvaluator extends EvaluatorWrapper {
  private readonly started = now();
  /** When the latest successful read of everything began. */
  private readAt = -Infinity;
  private isConfirming = false;
  private timer?: NodeJS.Timeout;

  constructor(
    protected readonly inner: Evaluator,
    private readonly stuckMs: number,
    private readonly signal: AbortSignal,
    private readonly listener: Listener,
  ) {
    super();
    signal.addEventListener('abort', () => clearTimeout(this.timer));
  }

  override async refresh(only?: Set<Selection>): Promise<void> {
    const began = now();
    await super.refresh(only);
    if (!only) this.readAt = Math.max(this.readAt, began);
  }

  result(): CheckResult | UnavailableError {
    const result = this.inner.result();
    clearTimeout(this.timer);
    if (result instanceof UnavailableError || !result.stuck) return result;
    const due = Math.max(result.stuck.since, this.started) + this.stuckMs;
    if (this.readAt >= due) return result.stuck.toFailure(this.stuckMs);
    this.confirmIn(due - now());
    return result;
  }

  private confirmIn(ms: number): void {
    if (this.isConfirming || this.signal.aborted) return;
    clearTimeout(this.timer);
    // A timer may fire a fraction of a millisecond early.
    this.timer = setTimeout(() => void this.confirm(), Math.ceil(Math.max(0, ms)) + 1);
  }

  private async confirm(): Promise<void> {
    this.isConfirming = true;
    const isRead = await this.refresh().then(
      () => true,
      () => false,
    );
    this.isConfirming = false;
    if (!isRead) this.confirmIn(RETRY_MS);
    else if (!this.signal.aborted) this.listener(false);
  }
}
