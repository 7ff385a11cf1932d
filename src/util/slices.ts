import { now } from './async.js';

/** How long tasks may run before the event loop gets to its sockets and timers again. */
const SLICE_MS = 5;

const queue = new Set<() => void>();
let sliceEnd: number | undefined;

/** Whether this turn of the event loop has time left for more work. */
export function hasTime(): boolean {
  if (sliceEnd === undefined) {
    sliceEnd = now() + SLICE_MS;
    setImmediate(nextSlice);
  }
  return now() < sliceEnd;
}

/**
 * Runs a task now or, if this turn's time is used up, in a later turn. That keeps /healthz and the timers going when
 * thousands of waits wake together. A task that is already queued is not queued twice.
 */
export function schedule(task: () => void): void {
  if (queue.size === 0 && hasTime()) task();
  else queue.add(task);
}

function nextSlice(): void {
  sliceEnd = undefined;
  for (const task of queue) {
    if (!hasTime()) return;
    queue.delete(task);
    task();
  }
}
