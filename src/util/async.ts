import { setTimeout } from 'node:timers/promises';
import pTimeout from 'p-timeout';

/** Milliseconds on the monotonic clock. Every duration in the service is measured with it. */
export const now = (): number => performance.now();

/** Resolves after `ms`, or as soon as `signal` aborts. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return setTimeout(ms, undefined, { signal }).catch(() => {});
}

/** Between half of `ms` and all of it, so that retries don't march in step. */
export function jitter(ms: number): number {
  return ms * (0.5 + Math.random() / 2);
}

const FIRST_BACKOFF_MS = 100;
/** Short enough that a server's return is seen within 2 s. */
const MAX_BACKOFF_MS = 1000;

/** The pause after so many failures in a row. */
export function backoffMs(failures: number): number {
  return jitter(Math.min(MAX_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** failures));
}

/** What `work` gives, or undefined if it takes longer than `ms`. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return pTimeout(work, { milliseconds: ms, message: false });
}

/**
 * Lets callers share runs of `work`, one at a time. Each caller gets a run that starts after its call,
 * never the one under way: that one may have read its answer before the caller changed something.
 */
export function coalesce<T>(work: () => Promise<T>): () => Promise<T> {
  let running: Promise<T> | undefined;
  let queued: Promise<T> | undefined;
  const start = (): Promise<T> => {
    queued = undefined;
    running = work().finally(() => (running = undefined));
    return running;
  };
  // Even the first run starts a moment later, so that callers who come in the same instant share it.
  return () => (queued ??= (running ?? Promise.resolve()).then(start, start));
}
