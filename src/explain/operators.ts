import { judgeOperator, operatorVersion } from '../checks/cluster-operators.js';
import { PASS, pending } from '../checks/shared/check.js';
import { refOf } from '../checks/shared/set.js';
import { toBlocker } from '../checks/shared/tally.js';
import type { Blocker } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import type { ClusterOperator } from '../sources/kube/objects.js';
import { oneLine } from '../util/text.js';
import type { Lookup } from './lookup.js';

/** The operators that hold up a ClusterVersion: those that it names, then the degraded ones. It comes last itself. */
export async function operatorsBehind(blocker: Blocker, lookup: Lookup): Promise<Blocker[]> {
  const operators = (await lookup.list<ClusterOperator>(KINDS.clusterOperator)) ?? [];
  const words = new Set(blocker.message.split(/[^\w-]+/));
  const judged = operators.map((operator) => {
    const health = judgeOperator(operator, false);
    const judgement =
      health === PASS ? pending('Updating', `it is at ${operatorVersion(operator) ?? 'no version'}`) : health;
    return { ref: refOf(operator), judgement, named: words.has(operator.metadata.name) };
  });
  const holding = judged
    .filter(({ named, judgement }) => named || judgement.degraded)
    .sort(
      (a, b) =>
        Number(b.named) - Number(a.named) ||
        Number(b.judgement.degraded ?? false) - Number(a.judgement.degraded ?? false),
    )
    .map(toBlocker);
  // The reply's one line is the first blocker's, so that one also says where the whole upgrade stands.
  if (holding[0]) holding[0].message = `${oneLine(holding[0].message, 600)} (ClusterVersion: ${blocker.message})`;
  return [...holding, blocker];
}
