/** Milliseconds on the monotonic clock. Every duration in the service is measured with it. */
export const now = (): number => performance.now();

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Between half of `ms` and all of it, so that retries don't march in step. */
export function jitter(ms: number): number {
  return ms * (0.5 + Math.random() / 2);
}

/** The pause after so many failures in a row. Its cap lets a server's return be seen within 2 s. */
export function backoff(failures: number): number {
  return jitter(Math.min(1000, 100 * 2 ** failures));
}

/** What `work` gives, or undefined if it takes longer than `ms`. */
export async function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  let timer: NodeJS.Timeout | undefined;
  try {
    return await Promise.race([
      work,
      new Promise<undefined>((resolve) => (timer = setTimeout(resolve, ms, undefined))),
    ]);
  } finally {
    clearTimeout(timer);
  }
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
  return () => queued ?? (running ? (queued = running.then(start, start)) : start());
}

let turns: Promise<void> = Promise.resolve();

/** Resolves for one caller in each turn of the event loop, so that long jobs let I/O in between their slices. */
export function nextTurn(): Promise<void> {
  turns = turns.then(() => new Promise((resolve) => setImmediate(resolve)));
  return turns;
}
