import { setFlagsFromString } from 'node:v8';

/** By default the heap may grow to four times what is live before it is collected. */
const FOR_ALL = ['--heap-growing-percent=25'];
/** Node 20's four collector threads would crowd out the answers for half a second. This way it works in short steps. */
const FOR_NODE_20 = ['--no-concurrent-marking', '--no-incremental-marking-task', '--no-parallel-scavenge'];
/** Later Nodes let the young generation grow to 128 MB. An open wait outlives it anyway, so it stays as it starts. */
const FOR_LATER_NODES = ['--semi-space-growth-factor=1'];

/** Fits the garbage collector to thousands of open waits. docs/performance.md has the load that this was tried under. */
export function tuneHeap(): void {
  const own = process.versions.node.startsWith('20.') ? FOR_NODE_20 : FOR_LATER_NODES;
  for (const flag of [...FOR_ALL, ...own]) setFlagsFromString(flag);
}
