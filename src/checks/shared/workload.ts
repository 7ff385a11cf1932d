import type { Workload } from '../../kube/objects.js';
import { join } from '../../util/text.js';
import { PASS, pending, type ObjectResult } from './result.js';
import { conditionOf, fromCondition } from './status.js';

export const partitionOf = ({ spec }: Workload): number => spec?.updateStrategy?.rollingUpdate?.partition ?? 0;
export const onDelete = ({ spec }: Workload): boolean => spec?.updateStrategy?.type === 'OnDelete';

function countsOf({
  kind,
  spec,
  status = {},
}: Workload): Record<'wanted' | 'updated' | 'available' | 'present', number> {
  if (kind === 'DaemonSet') {
    const wanted = status.desiredNumberScheduled ?? 0;
    return {
      wanted,
      updated: status.updatedNumberScheduled ?? 0,
      available: status.numberAvailable ?? 0,
      present: wanted,
    };
  }
  // A StatefulSet has availableReplicas only since it has minReadySeconds.
  const ready = kind === 'StatefulSet' && !spec?.minReadySeconds ? status.readyReplicas : undefined;
  const wanted = spec?.replicas ?? (kind === 'DeploymentConfig' ? 0 : 1);
  return {
    wanted,
    updated: status.updatedReplicas ?? 0,
    available: status.availableReplicas ?? ready ?? 0,
    present: status.replicas ?? 0,
  };
}

export function evaluateCounts(workload: Workload, minPods: number): ObjectResult {
  const { kind, spec, status } = workload;
  const progress = conditionOf(workload, 'Progressing');
  if (progress?.reason === 'ProgressDeadlineExceeded' || progress?.reason === 'RolloutCancelled') {
    return { ...fromCondition(progress, ''), state: 'failed' };
  }
  const { wanted, updated, available, present } = countsOf(workload);
  if (wanted < minPods) {
    const message = kind === 'DaemonSet' && wanted === 0 ? 'it selects no node' : `it wants ${wanted} pods`;
    return pending('TooFew', `${message}, and min_pods is ${minPods}`);
  }
  const refusal = conditionOf(workload, 'ReplicaFailure');
  const waiting = (reason: string, message: string): ObjectResult =>
    pending(
      reason,
      join('; ', message, spec?.paused && 'the rollout is paused', refusal?.status === 'True' && refusal.message),
    );
  const toUpdate = onDelete(workload) ? 0 : Math.max(0, wanted - partitionOf(workload));
  if (kind === 'DeploymentConfig' && !status?.latestVersion)
    return waiting('NotStarted', 'it has never been rolled out');
  if (updated < toUpdate) return waiting('Updating', `${updated} of ${toUpdate} pods are updated`);
  if (present > wanted) return waiting('OldPodsRemain', `${present} pods remain, and it wants ${wanted}`);
  if (available < wanted) return waiting('PodsUnavailable', `${available} of ${wanted} pods are available`);
  const unpartitioned = kind === 'StatefulSet' && !onDelete(workload) && !spec?.updateStrategy?.rollingUpdate;
  if (unpartitioned && status?.currentRevision !== status?.updateRevision)
    return waiting('Updating', `it is not yet at ${status?.updateRevision}`);
  // A DeploymentConfig's counts are complete while its hooks still run.
  if (kind === 'DeploymentConfig' && progress && progress.reason !== 'NewReplicationControllerAvailable')
    return fromCondition(progress, 'Updating');
  return PASS;
}
