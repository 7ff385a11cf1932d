import { setFlagsFromString } from 'node:v8';

/** V8's defaults suit a browser on many cores. docs/performance.md has the load that these were chosen under. */
const FLAGS = [
  // By default the heap may grow to four times what is live before it is collected.
  '--heap-growing-percent=15',
  // Marking then goes on beside the answers, on one thread, instead of crowding them out.
  '--no-incremental-marking-task',
  '--concurrent-marking-max-worker-num=1',
];

/** Fits the garbage collector to thousands of long-lived waits that must each be answered promptly. */
export function tuneHeap(): void {
  for (const flag of FLAGS) setFlagsFromString(flag);
}
