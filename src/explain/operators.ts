import { evaluateOperator, operatorVersion } from '../checks/cluster-operators.js';
import { NOT_BEGUN } from '../checks/cluster-version.js';
import { PASS, pending } from '../checks/shared/result.js';
import { refOf } from '../checks/shared/set.js';
import { toBlocker } from '../checks/shared/tally.js';
import type { Blocker } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import type { ClusterOperator } from '../kube/objects.js';
import { oneLine } from '../util/text.js';
import type { Lookup } from './lookup.js';

/** As in "Cluster operators dns, etcd are degraded" and "waiting on dns". Elsewhere "network" is only a word. */
function namedIn(message: string): Set<string> {
  const lists = message.matchAll(/(?:operators?:?|(?:waiting|minutes) on) "?([\w-]+(?:, [\w-]+)*)/g);
  return new Set([...lists].flatMap(([, names]) => names!.split(', ')));
}

/** The operators that hold up a ClusterVersion: those that it names, then the degraded ones, then itself. */
export async function operatorsBehind(blocker: Blocker, lookup: Lookup): Promise<Blocker[]> {
  const operators = (await lookup.list<ClusterOperator>(KINDS.clusterOperator)) ?? [];
  const names = namedIn(blocker.message);
  const judged = operators.map((operator) => {
    const health = evaluateOperator(operator, false);
    const result =
      health === PASS ? pending('Updating', `it is at ${operatorVersion(operator) ?? 'no version'}`) : health;
    return { ref: refOf(operator), result, named: names.has(operator.metadata.name) };
  });
  const holding = judged
    .filter(({ named, result }) => named || result.degraded)
    .sort(
      (a, b) =>
        Number(b.named) - Number(a.named) || Number(b.result.degraded ?? false) - Number(a.result.degraded ?? false),
    )
    .map(toBlocker);
  // Until the release has begun, no operator is holding it up.
  if (blocker.reason === 'StaleStatus' || blocker.message.includes(NOT_BEGUN)) return [blocker, ...holding];
  // The reply's one line is the first blocker's, so that one also says where the whole upgrade stands.
  if (holding[0]) holding[0].message = `${oneLine(holding[0].message, 600)} (ClusterVersion: ${blocker.message})`;
  return [...holding, blocker];
}
