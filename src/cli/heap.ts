import { setFlagsFromString } from 'node:v8';

/** Node 20's four collector threads would crowd out the answers for half a second. This way it works in short steps. */
const NODE_20_FLAGS = ['--no-concurrent-marking', '--no-incremental-marking-task', '--no-parallel-scavenge'];

/** Fits the garbage collector to thousands of open waits. docs/performance.md has the load that this was tried under. */
export function tuneHeap(): void {
  // By default the heap may grow to four times what is live before it is collected.
  setFlagsFromString('--heap-growing-percent=25');
  if (process.versions.node.startsWith('20.')) for (const flag of NODE_20_FLAGS) setFlagsFromString(flag);
}
