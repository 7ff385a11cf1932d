import { setFlagsFromString } from 'node:v8';

/** docs/performance.md has the load that these were chosen under. */
const NODE_20_FLAGS = [
  // By default the heap may grow to four times what is live before it is collected.
  '--heap-growing-percent=25',
  // The collector's four threads would crowd out the answers for half a second. This way it works in short steps.
  '--no-concurrent-marking',
  '--no-incremental-marking-task',
  '--no-parallel-scavenge',
];

/** Fits Node 20's garbage collector to thousands of open waits. Node 24 answers sooner with its own defaults. */
export function tuneHeap(): void {
  if (!process.versions.node.startsWith('20.')) return;
  for (const flag of NODE_20_FLAGS) setFlagsFromString(flag);
}
