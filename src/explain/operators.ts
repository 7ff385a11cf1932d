import { evaluateOperator, operatorVersion } from '../checks/cluster-operators.js';
import { PASS, pending, type ObjectResult } from '../checks/shared/result.js';
import { refOf } from '../checks/shared/set.js';
import { conditionsOf } from '../checks/shared/status.js';
import { toBlocker } from '../checks/shared/tally.js';
import type { ClusterOperator, KubeObject } from '../kube/objects.js';
import type { Blocker } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import { oneLine } from '../util/text.js';
import type { Blocking } from './cause.js';
import type { Lookup } from './lookup.js';

/** Leaves room in a blocker's message for where the whole upgrade stands. */
const OPERATOR_MESSAGE = 600;

/** As in "Cluster operators dns, etcd are degraded" and "waiting on dns". Elsewhere "network" is only a word. */
const NAMES_OPERATORS = /(?:operators?:?|(?:waiting|minutes) on) "?([\w-]+(?:, [\w-]+)*)/g;

/** The operators that a ClusterVersion says it is waiting for. */
function namedBy(clusterVersion: KubeObject): Set<string> {
  const lists = conditionsOf(clusterVersion)
    .filter(({ type, status }) => ['Failing', 'Progressing'].includes(type) && status === 'True')
    .flatMap(({ message = '' }) => [...message.matchAll(NAMES_OPERATORS)]);
  return new Set(lists.flatMap(([, names = '']) => names.split(', ')));
}

function standingOf(operator: ClusterOperator): ObjectResult {
  const health = evaluateOperator(operator, false);
  return health === PASS ? pending('Updating', `it is at ${operatorVersion(operator) ?? 'no version'}`) : health;
}

/** The operators that hold up a ClusterVersion: those that it names, then the degraded ones, then itself. */
export function operatorsBehind({ blocker, result, object }: Blocking, lookup: Lookup): Blocker[] {
  const names = namedBy(object!);
  const operators = (lookup.objects<ClusterOperator>({ kind: KINDS.clusterOperator }) ?? [])
    .map((operator) => ({ ref: refOf(operator), result: standingOf(operator) }))
    .sort((a, b) => a.ref.name.localeCompare(b.ref.name));
  const degraded = operators.filter((operator) => operator.result.degraded);
  const named = [...degraded, ...operators].filter(({ ref }) => names.has(ref.name));
  const holding = [...new Set([...named, ...degraded])];
  const [first, ...others] = holding.map(toBlocker);
  if (!first) return [blocker];

  // Until the release has begun, no operator is holding it up.
  if (result.reason === 'StaleStatus' || result.notBegun) return [blocker, first, ...others];
  // `msg` shows the first blocker, so that one also says where the whole upgrade stands.
  const message = `${oneLine(first.message, OPERATOR_MESSAGE)} (ClusterVersion: ${blocker.message})`;
  // An operator writes one line for each of its troubles.
  const [firstTrouble = ''] = holding[0]!.result.message.split('\n');
  return [{ ...first, message, cause: oneLine(firstTrouble, OPERATOR_MESSAGE) }, ...others, blocker];
}
