// The limits of a request that depend on the cluster. They can be checked only as its objects are read.
import type { Selection } from '../kube/selection/selection.js';
import { RequestError } from '../util/errors.js';

const MAX_MATCHED = 50_000;
/** A read is one query, such as that for a workload's pods. Each holds about 10 KB of memory. */
const MAX_READS = 6000;

/** The largest check is not counted, since one check alone may cover the whole cluster. */
const besideLargest = (counts: number[]): number => counts.reduce((sum, count) => sum + count) - Math.max(...counts);

/** Refuses an `all` or `any` that holds too many objects or reads. `checks` has the selections of each check. */
export function refuseOverload(checks: Selection[][]): void {
  const matched = checks.map((selections) => selections.reduce((sum, { objects }) => sum + objects.size, 0));
  const reads = checks.map((selections) => selections.length);
  if (besideLargest(matched) <= MAX_MATCHED && besideLargest(reads) <= MAX_READS) return;
  const limits = `${MAX_MATCHED} matching objects, and ${MAX_READS} reads such as that of one workload's pods`;
  throw new RequestError(`beside its largest check, a request may have only ${limits}; split the wait into several`);
}
