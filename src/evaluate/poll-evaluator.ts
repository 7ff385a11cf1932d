import pWaitFor from 'p-wait-for';
import type { PollCheck, Sources } from '../checks/check.js';
import { isSameObject, type CheckResult } from '../checks/result.js';
import { summarize } from '../explain/summary.js';
import { inOneStep } from '../query/cost.js';
import { coalesce } from '../util/async.js';
import { asError, CLOSED, UnavailableError } from '../util/errors.js';
import { inTurn } from '../util/slices.js';
import type { Evaluator, Listener } from './evaluator.js';

const describe = (seen: CheckResult | Error): string =>
  seen instanceof Error ? seen.message : summarize(seen, { withLog: true });

/** Each poll makes a new result. Whatever passed in the last one too keeps the time since which it has passed. */
function keepTimes(earlier: CheckResult, later: CheckResult): void {
  const before = earlier.details?.().matched;
  for (const match of later.details?.().matched ?? []) {
    match.since = before?.find(({ ref }) => isSameObject(ref, match.ref))?.since ?? match.since;
  }
}

/** A check on a source that can't be watched, such as a URL or a systemd unit. */
export class PollEvaluator implements Evaluator {
  readonly isShareable = true;
  readonly isBusy = false;
  readonly rereadAt = Infinity;
  private latest?: CheckResult | Error;
  private lastSeen?: CheckResult;
  private isPolling = false;
  private readonly closing = new AbortController();
  private readonly signal = this.closing.signal;
  /** Observes the source. Resolves to whether the result has changed. */
  private readonly poll = coalesce(() => this.observe());

  constructor(
    private readonly check: PollCheck,
    private readonly sources: Sources,
    private readonly listener: Pick<Listener, 'onChange'>,
  ) {}

  async refresh(): Promise<void> {
    if (await this.poll()) this.listener.onChange(false);
  }

  watch(): void {
    if (this.isPolling) return;
    this.isPolling = true;
    void this.reportChanges();
  }

  close(): void {
    this.closing.abort(CLOSED);
  }

  result(): CheckResult | UnavailableError {
    if (this.latest instanceof Error && !(this.latest instanceof UnavailableError)) throw this.latest;
    return this.latest!;
  }

  selections(): never[] {
    return [];
  }

  /** A poll has its own time limit, and the check decides what no answer means. So its result is never stale. */
  whyStale(): undefined {
    return undefined;
  }

  private async reportChanges(): Promise<void> {
    // The signal is not handed over, since p-wait-for would leave a listener on it for each pause.
    const hasChanged = async (): Promise<boolean> => this.signal.aborted || (await this.poll());
    while (!this.signal.aborted) {
      await pWaitFor(hasChanged, { interval: this.check.everyMs, before: false });
      this.listener.onChange(false);
    }
  }

  private async observe(): Promise<boolean> {
    const before = this.latest;
    try {
      // Starting a program takes a while, and fifty parts of one wait may each start one.
      const observed = await inTurn(() => this.check.observe(this.sources, this.signal));
      this.latest = inOneStep(() => this.check.evaluate(observed));
      if (this.lastSeen) keepTimes(this.lastSeen, this.latest);
      this.lastSeen = this.latest;
    } catch (error) {
      this.latest = asError(error);
    }
    return !before || describe(before) !== describe(this.latest);
  }
}
