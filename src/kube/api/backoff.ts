import { backoffMs, now, sleep, within } from '../../util/async.js';
import { UnavailableError } from '../../util/errors.js';
import { ApiError, TooLargeError } from './errors.js';

/** A caller waits this long for the next trial request, or for its result. Then it gets the last failure. */
const PATIENCE_MS = 1100;
/** One odd header, or a date under a wrong clock, must not stop all reads for hours. */
const MAX_RETRY_AFTER_MS = 60_000;

/** Runs a request once there is room for it. */
type Queue = <T>(request: () => Promise<T>) => Promise<T>;

/** Whether the error says that the server is down or overloaded. A 403 or a 404 comes from a healthy one. */
function isOutage(error: unknown): error is UnavailableError {
  if (error instanceof ApiError) return error.status >= 500 || error.status === 429;
  return error instanceof UnavailableError && !(error instanceof TooLargeError);
}

/**
 * Paces the requests for one resource. While the server is down or overloaded, one trial request at a time goes out,
 * after a pause with jitter or the server's Retry-After. The other callers follow if it succeeds, and fail if it fails.
 */
export class Backoff {
  private failure?: UnavailableError;
  private failures = 0;
  private notBefore = 0;
  /** Rises at each pause and recovery. The result of a request that was sent before the latest one is ignored. */
  private generation = 0;
  private trialRequest?: Promise<unknown>;

  constructor(private readonly queue: Queue) {}

  get isFailing(): boolean {
    return this.failure !== undefined;
  }

  async run<T>(request: () => Promise<T>): Promise<T> {
    if (!this.failure) return this.send(request);
    if (this.notBefore - now() > PATIENCE_MS) throw this.failure;
    if (!this.trialRequest) return this.sendTrial(request);
    await this.trialRequest;
    if (this.failure) throw this.failure;
    return this.send(request);
  }

  private sendTrial<T>(request: () => Promise<T>): Promise<T> {
    const { notBefore } = this;
    const pauseMs = Math.ceil(Math.max(0, notBefore - now()));
    const result = sleep(pauseMs).then(() => {
      // A request that was still under way may have brought a later Retry-After.
      if (this.failure && this.notBefore > notBefore) throw this.failure;
      return this.send(request);
    });
    // A trial that hangs must not keep the others from trying.
    this.trialRequest = within(pauseMs + PATIENCE_MS, Promise.allSettled([result])).then(() => {
      this.trialRequest = undefined;
    });
    return result;
  }

  private send<T>(request: () => Promise<T>): Promise<T> {
    const queuedIn = this.generation;
    return this.queue(async () => {
      const { generation } = this;
      if (this.failure && generation !== queuedIn) throw this.failure;
      try {
        const result = await request();
        if (generation === this.generation) this.recover();
        return result;
      } catch (error) {
        this.recordFailure(error, generation === this.generation);
        throw error;
      }
    });
  }

  private recordFailure(error: unknown, isCurrent: boolean): void {
    if (!isOutage(error)) {
      if (error instanceof ApiError && isCurrent) this.recover();
      return;
    }
    const retryAfterMs = error instanceof ApiError ? Math.min(error.retryAfterMs, MAX_RETRY_AFTER_MS) : 0;
    if (isCurrent) this.pause(error, Math.max(retryAfterMs, backoffMs(this.failures++)));
    else if (retryAfterMs > 0) this.pause(error, retryAfterMs);
  }

  private recover(): void {
    if (this.failure) this.generation++;
    this.failure = undefined;
    this.failures = 0;
  }

  private pause(failure: UnavailableError, ms: number): void {
    this.generation++;
    this.failure = failure;
    this.notBefore = Math.max(this.notBefore, now() + ms);
  }
}
