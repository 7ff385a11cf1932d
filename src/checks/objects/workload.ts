import type { Condition, Workload } from '../../kube/objects.js';
import { isRecord, join } from '../../util/text.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import { conditionOf, fromCondition, ifTrue } from './status.js';

interface Counts {
  wanted: number;
  updated: number;
  available: number;
  /** Old and new pods together. */
  present: number;
}

const FAILED_ROLLOUT = ['ProgressDeadlineExceeded', 'RolloutCancelled'];

export const partitionOf = ({ spec }: Workload): number => spec?.updateStrategy?.rollingUpdate?.partition ?? 0;
export const onDelete = ({ spec }: Workload): boolean => spec?.updateStrategy?.type === 'OnDelete';

/** Why the API server refuses to make or delete the workload's pods, as a quota or an admission rule does. */
export const replicaFailureOf = (workload: Workload): Condition | undefined => ifTrue(workload, 'ReplicaFailure');

/**
 * A pod template as text that can be compared. Servers differ in the order of fields, and in writing those that are
 * null. A Deployment adds a label with a hash to the template of each ReplicaSet.
 */
export function templateText(workload?: { spec?: { template?: unknown } }): string {
  const sorted = (record: object): object =>
    Object.fromEntries(Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1)));
  return JSON.stringify(workload?.spec?.template, (key, value: unknown) => {
    if (key === 'pod-template-hash') return undefined;
    return isRecord(value) ? sorted(value) : (value ?? undefined);
  });
}

export function countsOf({ kind, spec, status = {} }: Workload): Counts {
  if (kind === 'DaemonSet') {
    const wanted = status.desiredNumberScheduled ?? 0;
    const updated = status.updatedNumberScheduled ?? 0;
    return { wanted, updated, available: status.numberAvailable ?? 0, present: wanted };
  }
  let updated = status.updatedReplicas;
  let available = status.availableReplicas;
  // These have no revisions, so each of their pods is current.
  if (kind === 'ReplicaSet' || kind === 'ReplicationController') updated = status.replicas;
  if (kind === 'StatefulSet') {
    // Kubernetes 1.10 counts the pods of a settled StatefulSet only as current, and not as updated.
    if (status.currentRevision === status.updateRevision) updated ??= status.currentReplicas;
    // availableReplicas came with minReadySeconds, in 1.22.
    if (!spec?.minReadySeconds) available ??= status.readyReplicas;
  }
  // A DeploymentConfig under `test` keeps no pods once its rollout has ended.
  const wanted = spec?.test ? 0 : (spec?.replicas ?? (kind === 'DeploymentConfig' ? 0 : 1));
  return { wanted, updated: updated ?? 0, available: available ?? 0, present: status.replicas ?? 0 };
}

/** What a rollout still lacks, by the workload's own counts. */
function shortfall(workload: Workload, { wanted, updated, available, present }: Counts): ObjectResult | undefined {
  const { kind, spec, status } = workload;
  const toUpdate = onDelete(workload) ? 0 : Math.max(0, wanted - partitionOf(workload));
  if (updated < toUpdate) return pending('Updating', `${updated} of ${toUpdate} pods are updated`);
  if (present > wanted) return pending('OldPodsRemain', `${present} pods remain, and it wants ${wanted}`);
  if (available < wanted) return pending('PodsUnavailable', `${available} of ${wanted} pods are available`);
  const unpartitioned = kind === 'StatefulSet' && !onDelete(workload) && !spec?.updateStrategy?.rollingUpdate;
  if (unpartitioned && status?.currentRevision !== status?.updateRevision) {
    return pending('Updating', `it is not yet at ${status?.updateRevision}`);
  }
  return undefined;
}

/** Whether a workload has rolled out, by its status alone. A DaemonSet that selects no node has not, by default. */
export function evaluateCounts(workload: Workload, minPods = workload.kind === 'DaemonSet' ? 1 : 0): ObjectResult {
  const { kind, spec } = workload;
  const progress = conditionOf(workload, 'Progressing');
  if (progress && FAILED_ROLLOUT.includes(progress.reason ?? '')) {
    return { ...fromCondition(progress, ''), state: 'failed' };
  }
  const counts = countsOf(workload);
  if (counts.wanted < minPods) {
    const wants = kind === 'DaemonSet' && counts.wanted === 0 ? 'it selects no node' : `it wants ${counts.wanted} pods`;
    return pending('TooFew', `${wants}, and min_pods is ${minPods}`);
  }

  // A DeploymentConfig's counts are complete while its hooks still run, and under `test` they tell nothing until then.
  const isDeploying =
    kind === 'DeploymentConfig' && progress && progress.reason !== 'NewReplicationControllerAvailable';
  const short = isDeploying && spec?.test ? undefined : shortfall(workload, counts);
  if (short) {
    const paused = spec?.paused && 'the rollout is paused';
    return { ...short, message: join('; ', short.message, paused, replicaFailureOf(workload)?.message) };
  }
  if (isDeploying) return fromCondition(progress, 'Updating');
  // A DeploymentConfig that is scaled to zero says Available=False for good.
  const available = conditionOf(workload, 'Available');
  if (available?.status === 'False' && counts.wanted > 0) return fromCondition(available, 'NotAvailable');
  return PASS;
}
