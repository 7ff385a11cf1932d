import { setFlagsFromString } from 'node:v8';

// V8's defaults suit a browser on many cores. docs/performance.md has the load that these were chosen under.

/** By default the heap may grow to four times what is live before it is collected. */
const FLAGS = ['--heap-growing-percent=25'];

/**
 * Node 20 collects on four threads, which on a small machine crowd out the answers for half a second. With these it
 * collects in short steps between them. On Node 24 they only cost memory.
 */
const NODE_20_FLAGS = ['--no-concurrent-marking', '--no-incremental-marking-task', '--no-parallel-scavenge'];

/** Fits the garbage collector to thousands of long-lived waits that must each be answered promptly. */
export function tuneHeap(): void {
  const isNode20 = process.versions.node.startsWith('20.');
  for (const flag of [...FLAGS, ...(isNode20 ? NODE_20_FLAGS : [])]) setFlagsFromString(flag);
}
