import pWaitFor from 'p-wait-for';
import type { PollCheck } from '../checks/shared/check.js';
import { type Notify, type Probe, type CheckResult } from '../checks/shared/result.js';
import { summary } from '../explain/summary.js';
import type { Sources } from './sources.js';
import { coalesce } from '../util/async.js';
import { asError, UnavailableError } from '../util/errors.js';

/** A check on a source that can't be watched: observed at each look, and again after each pause. */
export class PollProbe implements Probe {
  private latest?: CheckResult | Error;
  private polling = false;
  private readonly life = new AbortController();
  private readonly poll = coalesce(() => this.observe());

  constructor(
    private readonly check: PollCheck,
    private readonly sources: Sources,
    private readonly notify: Notify,
  ) {}

  async look(): Promise<void> {
    const seen = await this.poll();
    if (!this.polling) {
      this.polling = true;
      // The signal is not handed over: p-wait-for would leave a listener on it for each pause.
      const closed = async (): Promise<boolean> => this.life.signal.aborted || (await this.poll(), false);
      void pWaitFor(closed, { interval: this.check.everyMs, before: false });
    }
    if (seen instanceof Error && !(seen instanceof UnavailableError)) throw seen;
  }

  verdict(): CheckResult | UnavailableError {
    if (this.latest instanceof Error && !(this.latest instanceof UnavailableError)) throw this.latest;
    return this.latest!;
  }

  close(): void {
    this.life.abort();
  }

  private async observe(): Promise<CheckResult | Error> {
    const before = this.latest;
    try {
      this.latest = this.check.evaluate(await this.check.observe(this.sources, this.life.signal));
    } catch (error) {
      this.latest = asError(error);
    }
    const tell = (seen?: CheckResult | Error): string | undefined =>
      seen instanceof Error ? seen.message : seen && summary(seen);
    if (tell(before) !== tell(this.latest)) this.notify(false);
    return this.latest;
  }
}
