import type { Selection } from '../kube/selection/selection.js';
import { now } from '../util/async.js';
import type { Evaluator } from './evaluator.js';

// A result that rests on several watches may join states that never existed together, since one watch can lag behind
// another. It is of one instant if every selection is known up to the version of the latest change in any of them.

function latestChange(selections: Selection[]): bigint | undefined {
  let latest: bigint | undefined;
  for (const { changedAt } of selections) {
    if (changedAt !== undefined && (latest === undefined || changedAt > latest)) latest = changedAt;
  }
  return latest;
}

/** The result rests on something that was read too long ago, such as a Lease that may have lapsed since. */
const isReadDue = ({ rereadAt }: Evaluator): boolean => rereadAt <= now();

export function isOfOneInstant(evaluator: Evaluator): boolean {
  if (evaluator.isBusy || isReadDue(evaluator)) return false;
  const selections = evaluator.selections();
  const latest = latestChange(selections);
  return latest === undefined ? selections.length <= 1 : selections.every((selection) => selection.isKnownAt(latest));
}

/** Reads only the selections that are not known up to the latest change. So a pod's change costs no list of pods. */
export async function confirmInstant(evaluator: Evaluator): Promise<void> {
  const selections = evaluator.selections();
  const latest = latestChange(selections);
  if (latest === undefined || isReadDue(evaluator)) return evaluator.refresh();

  const behind = new Set(selections.filter((selection) => !selection.isKnownAt(latest)));
  await evaluator.refresh(behind);
  // resourceVersions rise across all kinds in one etcd, so a new list is normally past `latest`. If it is not, the
  // kinds are in separate stores, and the other selections must be read again too.
  if ([...behind].every((selection) => selection.isKnownAt(latest))) return;
  await evaluator.refresh(new Set(selections.filter((selection) => !behind.has(selection))));
}
