import { toBlocker, withClauses } from '../../checks/blocker.js';
import { evaluateOperator, NOT_ITS_TURN, operatorVersion } from '../../checks/cluster-operators.js';
import { conditionsOf } from '../../checks/objects/status.js';
import { PASS, pending, type Blocker, type ObjectResult } from '../../checks/result.js';
import { refOf } from '../../checks/set/set.js';
import type { ClusterOperator, KubeObject, Node } from '../../kube/objects.js';
import { KINDS } from '../../query/kinds.js';
import { kubernetes } from '../../util/data.js';
import { NAMED_NODE, shorten } from '../../util/shorten.js';
import { oneLine } from '../../util/text.js';
import type { Lookup } from '../lookup/lookup.js';
import { ifSeen } from './cause.js';
import { busyMachines, machineState } from './machines.js';

/** Leaves room in a blocker's message for where the whole upgrade stands. */
const OPERATOR_MESSAGE = 600;

/** Finds the names in "Cluster operators dns, etcd are degraded" and "waiting on dns", but no stray "network". */
const NAMES_OPERATORS = /(?:operators?:?|(?:waiting|minutes) on) "?([\w-]+(?:, [\w-]+)*)/g;

const CONTROL_PLANE_LABELS = ['node-role.kubernetes.io/master', 'node-role.kubernetes.io/control-plane'];
const NODES_LISTED = 3;

/** The start of a dumped Go structure, such as etcd's list of members. */
const DUMP = /:? (\[\{|&?[\w.]+\{).*/;

/** The line that best names the cause. An operator's message has one line for each of its conditions. */
function mainLine(message: string): string {
  const lines = message.split('\n');
  const [best] = kubernetes.root_conditions.flatMap((type) => lines.filter((line) => line.startsWith(`${type}: `)));
  return oneLine((best ?? lines.find((line) => NAMED_NODE.test(line)) ?? lines[0]!).replace(DUMP, ''));
}

/** The operators that a ClusterVersion says it is waiting for. */
function namedBy(clusterVersion: KubeObject): Set<string> {
  const lists = conditionsOf(clusterVersion)
    .filter(({ type, status }) => ['Failing', 'Progressing'].includes(type) && status === 'True')
    .flatMap(({ message = '' }) => [...message.matchAll(NAMES_OPERATORS)]);
  return new Set(lists.flatMap(([, names = '']) => names.split(', ')));
}

function standingOf(operator: ClusterOperator): ObjectResult {
  const health = evaluateOperator(operator, false);
  if (health !== PASS) return health;
  return { ...pending('Updating', `it is at ${operatorVersion(operator) ?? 'no version'}`), order: NOT_ITS_TURN };
}

const isControlPlane = ({ metadata: { labels = {} } }: Node): boolean =>
  CONTROL_PLANE_LABELS.some((label) => label in labels);

/** The nodes that are down or degraded, and that this operator may suffer from. The control plane's come first. */
function brokenNodesUnder(operator: string, lookup: Lookup): Blocker[] {
  const nodes = ifSeen(() => lookup.objects<Node>({ kind: KINDS.node }))();
  return nodes
    .filter(
      (node) =>
        (isControlPlane(node) || kubernetes.operators_on_workers.includes(operator)) && machineState(node)?.isRoot,
    )
    .sort(
      (a, b) => Number(isControlPlane(b)) - Number(isControlPlane(a)) || a.metadata.name.localeCompare(b.metadata.name),
    )
    .slice(0, NODES_LISTED)
    .map((node) => toBlocker({ ref: refOf(node), result: { ...machineState(node)!, state: 'pending' } }));
}

const updatingNodes = ifSeen((lookup: Lookup) => busyMachines(lookup.objects<Node>({ kind: KINDS.node }), lookup));

/** The broken nodes that may affect an operator, and then the operator with the line that names its cause. */
export function behindOperator(blocker: Blocker, lookup: Lookup): Blocker[] {
  const { result } = blocker.finding;
  if (result.order === NOT_ITS_TURN) return [blocker];
  const nodes = brokenNodesUnder(blocker.name, lookup);
  // This operator says only that it is updating the nodes, so the nodes have to show what is slow.
  const updating = blocker.name === 'machine-config' && nodes.length === 0 ? updatingNodes(lookup) : [];
  const work = updating.map(({ message }) => message);
  return [...nodes, withClauses(blocker, work, { cause: work.join('; ') || mainLine(result.message) })];
}

/** What holds up a ClusterVersion: the operators that it names, the degraded ones, those at work, and then itself. */
export function operatorsBehind(blocker: Blocker, lookup: Lookup): Blocker[] {
  const { result, object } = blocker.finding;
  const names = namedBy(object!);
  const operators = lookup
    .objects<ClusterOperator>({ kind: KINDS.clusterOperator })
    .map((operator) => ({ ref: refOf(operator), result: standingOf(operator) }))
    .sort((a, b) => a.result.order! - b.result.order! || a.ref.name.localeCompare(b.ref.name));
  const degraded = operators.filter((operator) => operator.result.degraded);
  const named = [...degraded, ...operators].filter(({ ref }) => names.has(ref.name));
  const unsettled = operators.filter((operator) => operator.result.order !== NOT_ITS_TURN);
  const [leading, ...rest] = new Set([...named, ...degraded, ...unsettled]);
  if (!leading) return [blocker];

  const others = rest.map(toBlocker);
  // Until the release has begun, no operator is holding it up.
  if (result.reason === 'StaleStatus' || result.notBegun) return [blocker, toBlocker(leading), ...others];
  const [first, ...after] = behindOperator(toBlocker(leading), lookup) as [Blocker];
  // `msg` shows the first blocker, so that one also says where the whole upgrade stands.
  const message = `${shorten(first.message, OPERATOR_MESSAGE)} (ClusterVersion: ${blocker.message})`;
  return [{ ...first, message, cause: first.cause ?? first.message }, ...after, ...others, blocker];
}
