// What OpenShift's nodes are doing, by the annotations that the machine-config daemon keeps on them.
import { poolOf } from '../../checks/machine-config-pool.js';
import { needCondition } from '../../checks/objects/status.js';
import { PASS } from '../../checks/result.js';
import type { KubeObject, Node } from '../../kube/objects.js';
import { KINDS } from '../../query/kinds.js';
import { fromLabelSelector, type LabelSelector } from '../../query/selector.js';
import { join } from '../../util/text.js';
import type { Lookup } from '../lookup/lookup.js';
import { budgetsOnNode } from './budgets.js';
import { ifSeen, type Cause } from './cause.js';

const NODES_NAMED = 3;

const daemonSays = ({ metadata }: Node, key: string): string =>
  metadata.annotations?.[`machineconfiguration.openshift.io/${key}`] ?? '';

/** Why a node is not in normal service, if it is not. That is a root cause if the node is down or degraded. */
export function machineState(node: Node): Cause | undefined {
  const is = (reason: string, words: string, isRoot = false): Cause => {
    return { kind: 'Node', reason, message: `node ${node.metadata.name} is ${words}`, isRoot };
  };
  const state = daemonSays(node, 'state');
  if (state === 'Degraded' || state === 'Unreconcilable') {
    const why = daemonSays(node, 'reason');
    return { ...is(state, join(': ', state.toLowerCase(), why), true), quoted: why || undefined };
  }
  const isUpdating = daemonSays(node, 'desiredConfig') !== daemonSays(node, 'currentConfig');
  const ready = needCondition(node, 'Ready');
  if (ready !== PASS) {
    const words = `${isUpdating ? 'rebooting for its update, and ' : ''}not Ready: ${ready.message}`;
    return is(ready.reason, words, true);
  }
  if (!isUpdating) return node.spec?.unschedulable ? is('Cordoned', 'cordoned') : undefined;
  if (state === 'Rebooting') return is('Rebooting', 'rebooting');
  const asked = daemonSays(node, 'desiredDrain');
  const isDraining = asked.startsWith('drain-') && asked !== daemonSays(node, 'lastAppliedDrain');
  return isDraining ? is('Draining', 'draining') : is('Updating', 'updating');
}

/** The first few of these nodes that are not in normal service, each with the budget that holds its drain. */
export function busyMachines(nodes: Node[], lookup: Lookup): Cause[] {
  const busy = nodes
    .flatMap((node) => [machineState(node) ?? []].flat().map((state) => ({ node, state })))
    .sort((a, b) => Number(b.state.isRoot) - Number(a.state.isRoot) || a.state.message.localeCompare(b.state.message));
  const causes = busy.slice(0, NODES_NAMED).flatMap(({ node, state }) => [state, ...budgetsOnNode(node, lookup)]);
  const more = busy.length - NODES_NAMED;
  return more > 0 ? [...causes, { kind: 'Node', reason: 'More', message: `${more} more nodes are busy` }] : causes;
}

/** A pool updates its nodes a few at a time, and stands still while one of them does. */
export const behindPool = ifSeen((pool: KubeObject, lookup: Lookup) => {
  const { nodeSelector } = (pool.spec ?? {}) as { nodeSelector?: LabelSelector };
  if (!nodeSelector) return [];
  const selected = lookup.objects<Node>({ kind: KINDS.node, selector: fromLabelSelector(nodeSelector) });
  // An infra node has the worker's label too, and belongs to one pool only.
  const own = selected.filter((node) =>
    [pool.metadata.name, undefined].includes(poolOf(daemonSays(node, 'desiredConfig'))),
  );
  return busyMachines(own, lookup);
});
