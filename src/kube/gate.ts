import { backoff, now, sleep, within } from '../util/async.js';
import { UnavailableError } from '../util/errors.js';

/** The API server's answer to a request that did not succeed. */
export class ApiError extends UnavailableError {
  constructor(
    message: string,
    readonly status: number,
    readonly retryAfterMs = 0,
  ) {
    super(message, status === 401 ? 'Unauthorized' : status === 403 ? 'Forbidden' : 'Unreachable');
  }
}

export const hasStatus = (error: unknown, ...statuses: number[]): boolean =>
  error instanceof ApiError && statuses.includes(error.status);

/** How long a caller stays for the next attempt, or for its result, before it takes the last failure as its own. */
const PATIENCE_MS = 1100;
/** One odd header, or a date under a wrong clock, must not blind the service for hours. */
const MAX_RETRY_AFTER_MS = 60_000;

/**
 * Backs off for everything that reads one resource. While the server is down or overloaded, one request at a time
 * goes out, after a pause with jitter or the server's Retry-After, and every other caller shares its fate.
 */
export class Gate {
  private failure?: Error;
  private failures = 0;
  private notBefore = 0;
  private era = 0;
  private scout?: Promise<unknown>;

  get failing(): boolean {
    return this.failure !== undefined;
  }

  async pass<T>(attempt: () => Promise<T>): Promise<T> {
    if (!this.failure) return this.record(attempt);
    if (this.notBefore - now() > PATIENCE_MS) throw this.failure;
    if (this.scout) {
      await this.scout;
      if (this.failure) throw this.failure;
      return this.record(attempt);
    }
    const { notBefore } = this;
    const pause = Math.max(0, notBefore - now());
    const result = sleep(Math.ceil(pause)).then(() => {
      // A request that was still under way may have brought a later Retry-After.
      if (this.failure && this.notBefore > notBefore) throw this.failure;
      return this.record(attempt);
    });
    // A scout that hangs must not keep the others from trying.
    this.scout = within(pause + PATIENCE_MS, Promise.allSettled([result])).then(() => (this.scout = undefined));
    return result;
  }

  /** A request that began before the gate last opened or shut says nothing about now, except with Retry-After. */
  private async record<T>(attempt: () => Promise<T>): Promise<T> {
    const { era } = this;
    try {
      const result = await attempt();
      if (era === this.era) this.open();
      return result;
    } catch (error) {
      const asked = error instanceof ApiError ? Math.min(error.retryAfterMs, MAX_RETRY_AFTER_MS) : 0;
      if (error instanceof ApiError && error.status < 500 && error.status !== 429) {
        if (era === this.era) this.open();
      } else if (error instanceof UnavailableError && era === this.era)
        this.shut(error, Math.max(asked, backoff(this.failures++)));
      else if (error instanceof UnavailableError && asked > 0) this.shut(error, asked);
      throw error;
    }
  }

  private open(): void {
    if (this.failure) this.era++;
    this.failure = undefined;
    this.failures = 0;
  }

  private shut(failure: UnavailableError, ms: number): void {
    this.era++;
    this.failure = failure;
    this.notBefore = Math.max(this.notBefore, now() + ms);
  }
}
