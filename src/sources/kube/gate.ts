import { backoff, now, sleep, within } from '../../util/async.js';
import { Blind } from '../../util/errors.js';

/** The API server's answer to a request that did not succeed. */
export class ApiError extends Blind {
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

/**
 * Backs off for everything that reads one resource. While the server is down or overloaded, one request at a time
 * goes out, after a pause with jitter or the server's Retry-After, and every other caller shares its fate.
 */
export class Gate {
  private failure?: Error;
  private failures = 0;
  private notBefore = 0;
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
    const pause = Math.max(0, this.notBefore - now());
    const result = sleep(Math.ceil(pause)).then(() => this.record(attempt));
    // A scout that hangs must not keep the others from trying.
    this.scout = within(pause + PATIENCE_MS, Promise.allSettled([result])).then(() => (this.scout = undefined));
    return result;
  }

  private async record<T>(attempt: () => Promise<T>): Promise<T> {
    const began = now();
    try {
      const result = await attempt();
      this.recover(began);
      return result;
    } catch (error) {
      if (error instanceof ApiError && error.status < 500 && error.status !== 429) this.recover(began);
      else if (error instanceof Blind) {
        const asked = error instanceof ApiError ? error.retryAfterMs : 0;
        this.notBefore = Math.max(this.notBefore, now() + Math.max(asked, backoff(this.failures++)));
        this.failure = error;
      }
      throw error;
    }
  }

  /** A request that was already under way when another was told to wait says nothing about now. */
  private recover(began: number): void {
    if (began + 2 < this.notBefore) return;
    this.failure = undefined;
    this.failures = 0;
  }
}
