import { now } from './async.js';

// Thousands of waits may arrive, wake or end together. Their work is cut into slices, between which the event loop
// gets to its sockets and timers, so that /healthz and the timeouts stay prompt.

const SLICE_MS = 5;
/** Queued work gives way to new connections for this long at most. */
const MAX_GIVE_WAY_MS = 50;

const queue = new Set<() => void>();
/** When this turn's slice ends. Undefined until some work has begun one. */
let sliceEnd: number | undefined;
let lastSliceAt = -Infinity;
let hasNewConnection = false;

/** Whether this turn of the event loop has time left for more work. */
export function hasTime(): boolean {
  if (sliceEnd === undefined) beginSlice(SLICE_MS);
  return now() < sliceEnd!;
}

/** Runs a task now or, if this turn's time is used up, in a later turn. A task that is queued is not queued twice. */
export function schedule(task: () => void): void {
  if (queue.size === 0 && hasTime()) task();
  else queue.add(task);
}

/** Resolves when it is the caller's turn to work, which is never before this turn's sockets have been read. */
export function turn(): Promise<void> {
  if (sliceEnd === undefined) beginSlice(SLICE_MS);
  return new Promise((resolve) => queue.add(resolve));
}

/** Node accepts one connection in each turn. So while they keep coming, turns must be short, or the last waits long. */
export function giveWayToConnections(): void {
  hasNewConnection = true;
}

function beginSlice(ms: number): void {
  sliceEnd = now() + ms;
  setImmediate(() => void nextSlice());
}

async function nextSlice(): Promise<void> {
  const givesWay = hasNewConnection && now() - lastSliceAt < MAX_GIVE_WAY_MS;
  hasNewConnection = false;
  sliceEnd = undefined;
  if (queue.size === 0) return;
  if (givesWay) return beginSlice(0);

  lastSliceAt = now();
  for (const task of queue) {
    if (!hasTime()) return;
    queue.delete(task);
    task();
    // What the task's promises go on to do runs before this, and so counts toward the slice.
    await new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));
  }
}
