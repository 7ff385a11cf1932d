import { hasEnded, isMirror, isReady } from '../checks/shared/pod.js';
import { fieldEquals } from '../kube/collection.js';
import type { DisruptionBudget, KubeObject, Node, Pod } from '../kube/objects.js';
import { KINDS } from '../query/kinds.js';
import { fromLabelSelector, selects, type LabelSelector } from '../query/selector.js';
import type { Cause } from './cause.js';
import type { Lookup } from './lookup.js';

/** How many of a pool's cordoned nodes are looked at. */
const POOL_NODES = 3;

/** A drain leaves these pods alone, or deletes them without asking a budget. */
function needsNoEviction(pod: Pod): boolean {
  const ofDaemonSet = pod.metadata.ownerReferences?.some(({ kind }) => kind === 'DaemonSet') ?? false;
  return ofDaemonSet || isMirror(pod) || hasEnded(pod) || pod.status?.phase === 'Pending';
}

/** The budgets that allow no eviction now, in one namespace or in all. */
function spentBudgets(namespace: string | undefined, lookup: Lookup): DisruptionBudget[] {
  const budgets = lookup.objects<DisruptionBudget>({ kind: KINDS.disruptionBudget, namespace }) ?? [];
  return budgets.filter(({ status }) => !status?.disruptionsAllowed);
}

function holds({ metadata, spec, status }: DisruptionBudget, pod: Pod): boolean {
  if (metadata.namespace !== pod.metadata.namespace || !spec?.selector) return false;
  if (needsNoEviction(pod) || pod.metadata.deletionTimestamp) return false;
  // A pod that is not ready may be evicted while enough others are, or always if the budget says so.
  const { currentHealthy = 0, desiredHealthy = 0 } = status ?? {};
  const enoughOthers = desiredHealthy > 0 && currentHealthy >= desiredHealthy;
  if (!isReady(pod) && (enoughOthers || spec.unhealthyPodEvictionPolicy === 'AlwaysAllow')) return false;
  return selects(fromLabelSelector(spec.selector), pod.metadata.labels);
}

function toCause({ kind, metadata, status }: DisruptionBudget, pod: Pod): Cause {
  const budget = `disruption budget ${metadata.namespace}/${metadata.name}`;
  const counts = `${status?.currentHealthy ?? 0} healthy, ${status?.desiredHealthy ?? 0} needed`;
  const message = `${budget} (${counts}) keeps pod ${pod.metadata.name} on cordoned node ${pod.spec?.nodeName}`;
  return { kind, reason: 'NoDisruptionAllowed', message };
}

/** The budget that keeps this pod from being evicted, if its node is being drained. */
export function budgetsHolding(pod: Pod, lookup: Lookup): Cause[] {
  const nodeName = pod.spec?.nodeName;
  if (!nodeName) return [];
  const budget = spentBudgets(pod.metadata.namespace, lookup).find((each) => holds(each, pod));
  if (!budget) return [];
  const [node] = lookup.objects<Node>({ kind: KINDS.node, names: [nodeName] }) ?? [];
  return node?.spec?.unschedulable ? [toCause(budget, pod)] : [];
}

/** The first budget that keeps a pod on this node, if it is cordoned. */
export function budgetsOnNode(node: Node, lookup: Lookup): Cause[] {
  if (!node.spec?.unschedulable) return [];
  const budgets = spentBudgets(undefined, lookup);
  if (budgets.length === 0) return [];
  // Many queries by `nodes` would come to share one watch, and here that would be on every pod of the cluster.
  const fieldSelector = fieldEquals('spec.nodeName', node.metadata.name);
  for (const pod of lookup.objects<Pod>({ kind: KINDS.pod, fieldSelector }) ?? []) {
    const budget = budgets.find((each) => holds(each, pod));
    if (budget) return [toCause(budget, pod)];
  }
  return [];
}

/** A MachineConfigPool drains its nodes a few at a time, and stands still while one of them can't be drained. */
export function budgetsOnPool(pool: KubeObject, lookup: Lookup): Cause[] {
  const { nodeSelector } = (pool.spec ?? {}) as { nodeSelector?: LabelSelector };
  if (!nodeSelector) return [];
  const cordoned = lookup.objects<Node>({
    kind: KINDS.node,
    selector: fromLabelSelector(nodeSelector),
    fieldSelector: 'spec.unschedulable=true',
  });
  return (cordoned ?? []).slice(0, POOL_NODES).flatMap((node) => budgetsOnNode(node, lookup));
}
