import { controllerOf } from '../../checks/objects/pod-owner.js';
import { hasEnded, isMirror, isReady } from '../../checks/objects/pod.js';
import { fieldEquals } from '../../kube/api/collection.js';
import type { DisruptionBudget, Node, Pod } from '../../kube/objects.js';
import { KINDS } from '../../query/kinds.js';
import { fromLabelSelector, selects } from '../../query/selector.js';
import { atServedVersion, type Lookup } from '../lookup/lookup.js';
import { ifSeen, type Cause } from './cause.js';

/** A drain leaves these pods alone, or deletes them without asking a budget. */
function needsNoEviction(pod: Pod): boolean {
  const ofDaemonSet = controllerOf(pod)?.kind === 'DaemonSet';
  return ofDaemonSet || isMirror(pod) || hasEnded(pod) || pod.status?.phase === 'Pending';
}

const budgetsIn = (namespace: string | undefined, lookup: Lookup): DisruptionBudget[] =>
  atServedVersion<DisruptionBudget>(lookup, { kind: KINDS.disruptionBudget, namespace });

function covers({ metadata, spec }: DisruptionBudget, pod: Pod): boolean {
  if (metadata.namespace !== pod.metadata.namespace || !spec?.selector) return false;
  return selects(fromLabelSelector(spec.selector), pod.metadata.labels);
}

function forbidsEviction({ spec, status }: DisruptionBudget, pod: Pod): boolean {
  // A pod that is not ready may be evicted while enough others are, or always if the budget says so.
  const { disruptionsAllowed, currentHealthy = 0, desiredHealthy = 0 } = status ?? {};
  const enoughOthers = desiredHealthy > 0 && currentHealthy >= desiredHealthy;
  return !disruptionsAllowed && (isReady(pod) || !(enoughOthers || spec?.unhealthyPodEvictionPolicy === 'AlwaysAllow'));
}

/** Why the API server refuses to evict a pod, if it does. */
function holding(pod: Pod, all: DisruptionBudget[]): Cause[] {
  if (needsNoEviction(pod) || pod.metadata.deletionTimestamp) return [];
  const budgets = all.filter((each) => covers(each, pod));
  const names = budgets.map(({ metadata }) => `${metadata.namespace}/${metadata.name}`).join(' and ');
  const where = `pod ${pod.metadata.name} on cordoned node ${pod.spec?.nodeName}`;
  const [budget, second] = budgets;
  if (second)
    return [
      { kind: second.kind, reason: 'SeveralBudgets', message: `disruption budgets ${names} all select ${where}` },
    ];
  if (!budget || !forbidsEviction(budget, pod)) return [];
  const counts = `${budget.status?.currentHealthy ?? 0} healthy, ${budget.status?.desiredHealthy ?? 0} needed`;
  return [
    {
      kind: budget.kind,
      reason: 'NoDisruptionAllowed',
      message: `disruption budget ${names} (${counts}) keeps ${where}`,
    },
  ];
}

/** The budget that keeps this pod from being evicted, if its node is being drained. */
export const budgetsHolding = ifSeen((pod: Pod, lookup: Lookup) => {
  const nodeName = pod.spec?.nodeName;
  if (!nodeName) return [];
  const causes = holding(pod, budgetsIn(pod.metadata.namespace, lookup));
  if (causes.length === 0) return [];
  const [node] = lookup.objects<Node>({ kind: KINDS.node, names: [nodeName] });
  return node?.spec?.unschedulable ? causes : [];
});

/** The first budget that keeps a pod on this node, if it is cordoned. */
export const budgetsOnNode = ifSeen((node: Node, lookup: Lookup) => {
  if (!node.spec?.unschedulable) return [];
  const budgets = budgetsIn('*', lookup);
  if (budgets.length === 0) return [];
  // This uses a field selector, since many queries by `nodes` would share one watch on every pod of the cluster.
  const fieldSelector = fieldEquals('spec.nodeName', node.metadata.name);
  for (const pod of lookup.objects<Pod>({ kind: KINDS.pod, namespace: '*', fieldSelector })) {
    const causes = holding(pod, budgets);
    if (causes.length > 0) return causes;
  }
  return [];
});
