import { now } from './async.js';

// Thousands of waits may arrive, wake or end together. Their work is cut into slices, between which the event loop
// gets to its sockets and timers, so that /healthz and the timeouts stay prompt.

const SLICE_MS = 5;
/** Background work gives way to new connections for this long at most. */
const MAX_GIVE_WAY_MS = 50;

/** More tasks than this at once are a crowd. The parts of one `all` are fewer, so their reads go out together. */
const FEW = 64;

type Task = () => void;

/** Work that leads to an answer. */
const urgent = new Set<Task>();
/** Work that can stand a delay: opening a wait, or looking up a cause. */
const background = new Set<Task>();
/** When this turn's slice ends. Undefined until some work has begun one. */
let sliceEnd: number | undefined;
let lastBackgroundAt = -Infinity;
let hasNewConnection = false;
let letThrough = 0;

/** Whether this turn of the event loop has time left for more work. */
export function hasTime(): boolean {
  return now() < currentSliceEnd();
}

/** Whether so much work is queued that whatever decides nothing should be put off. */
export const isCrowded = (): boolean => urgent.size + background.size > FEW;

/** Runs a task now or, if this turn's time is used up, in a later turn. A task that is queued is not queued twice. */
export function schedule(task: Task): void {
  if (urgent.size === 0 && hasTime()) task();
  else urgent.add(task);
}

/** Runs a task after this turn's sockets have been read, and after what leads to answers. */
export function scheduleInBackground(task: Task): void {
  background.add(task);
  currentSliceEnd();
}

export function backgroundTurn(): Promise<void> {
  return new Promise((resolve) => scheduleInBackground(resolve));
}

/** Runs `work` as `schedule` does, and resolves to its result. */
export function inTurn<T>(work: () => T | Promise<T>): Promise<T> {
  return new Promise((resolve) => schedule(() => resolve(new Promise((done) => done(work())))));
}

/** Resolves at once or, if this turn's time is used up, in a later turn. */
export const giveWay = (): Promise<void> => inTurn(() => {});

/**
 * Await this before work that thousands of callers may start at once. `hasTime` can't hold those back, since they all
 * ask before any has used time. So the first few in each turn go ahead, and the others wait in the queue.
 */
export function turnInCrowd(): Promise<void> | undefined {
  currentSliceEnd();
  return ++letThrough <= FEW ? undefined : new Promise((resolve) => urgent.add(resolve));
}

/** Node accepts one connection in each turn. While they keep coming, background work pauses to keep the turns short. */
export function giveWayToConnections(): void {
  hasNewConnection = true;
}

/** Begins a slice if this turn has none. Every slice is followed by another look at the queues. */
function currentSliceEnd(): number {
  if (sliceEnd === undefined) {
    sliceEnd = now() + SLICE_MS;
    setImmediate(() => void nextSlice());
  }
  return sliceEnd;
}

async function nextSlice(): Promise<void> {
  // Background work is never put off for ever, whether by connections or by urgent work.
  const isOverdue = now() - lastBackgroundAt >= MAX_GIVE_WAY_MS;
  let queues = [urgent, background];
  if (isOverdue) queues = [background, urgent];
  else if (hasNewConnection) queues = [urgent];
  hasNewConnection = false;
  letThrough = 0;
  sliceEnd = undefined;
  if (urgent.size + background.size > 0) currentSliceEnd();

  for (const queue of queues) {
    for (const task of queue) {
      if (!hasTime()) return;
      if (queue === background) lastBackgroundAt = now();
      queue.delete(task);
      task();
      // This lets the task's promises run on first, so that their work counts toward the slice.
      await new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));
    }
  }
}
