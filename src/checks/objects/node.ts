// A node that dies goes on saying Ready for 40 to 50 s. Its Lease, which the kubelet renews every 10 s, tells sooner.
import type { Lease, Node } from '../../kube/objects.js';
import type { Query } from '../../kube/query.js';
import { KINDS, NODE_LEASES, type Resource } from '../../query/kinds.js';
import { span, timestamp } from '../../util/text.js';
import { ifPermitted, type Related } from '../reader.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import { conditionOf, needCondition } from './status.js';

export const leaseQuery = (node: string): Query<Resource> => ({
  kind: KINDS.lease,
  namespace: NODE_LEASES,
  names: [node],
});

export const livePodsOn = (node: string): Query<Resource> => ({
  kind: KINDS.pod,
  namespace: '*',
  nodes: [node],
  fieldSelector: 'status.phase!=Succeeded,status.phase!=Failed',
});

/** A node that turned Ready during the wait was alive at that time, even if our copy of its Lease is older. */
function aliveAfterRenewalMs(node: Node, lease: Lease, related: Related): number {
  if (!related.hasChangedWhileWatched(node)) return 0;
  // Both times are by the node's clock.
  const turnedReadyAt = Date.parse(conditionOf(node, 'Ready')?.lastTransitionTime ?? '');
  return Math.max(0, turnedReadyAt - Date.parse(lease.spec?.renewTime ?? '')) || 0;
}

function evaluateLease(node: Node, lease: Lease | undefined, related: Related): ObjectResult {
  const halfMs = (lease?.spec?.leaseDurationSeconds ?? 0) * 500;
  if (!lease?.specWrittenAt || !halfMs) return PASS;
  if (!related.isServerPast(lease.specWrittenAt + aliveAfterRenewalMs(node, lease, related) + halfMs)) return PASS;
  const message = `it says Ready, but its kubelet has not renewed its Lease for ${span(halfMs)} or more`;
  return pending('LeaseNotRenewed', message, timestamp(lease.specWrittenAt));
}

/** Whether a node is Ready, and its kubelet still renews its Lease. The check must have `readsLeases`. */
export function evaluateNodeReady(node: Node, related: Related): ObjectResult {
  const ready = needCondition(node, 'Ready');
  if (ready !== PASS) return ready;
  const { name } = node.metadata;
  const atLastRead = evaluateLease(node, related.leaseOf(name), related);
  if (atLastRead === PASS) return PASS;
  // Only a Lease that is overdue is watched, to see it renewed.
  const watched = ifPermitted<Lease>(related, leaseQuery(name));
  return watched ? evaluateLease(node, watched[0], related) : atLastRead;
}
