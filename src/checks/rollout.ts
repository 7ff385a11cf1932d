import type { RolloutParams } from '../params/types.js';
import { findKind, KINDS } from '../query/kinds.js';
import { selects } from '../query/selector.js';
import type { Pod, Workload } from '../kube/objects.js';
import { RequestError } from '../util/errors.js';
import { join, quote } from '../util/text.js';
import { PASS, pending, type ObjectResult, type ObjectCheck } from './shared/check.js';
import { lowerCased } from './shared/choice.js';
import { hasEnded, isOwnedBy, isReady, podSelectorOf, podTrouble } from './shared/pod.js';
import { conditionOf, fromCondition, only } from './shared/status.js';

const WORKLOADS = [KINDS.deployment, KINDS.daemonSet, KINDS.statefulSet, KINDS.deploymentConfig];
const REVISION = 'controller-revision-hash';

const partitionOf = ({ spec }: Workload): number => spec?.updateStrategy?.rollingUpdate?.partition ?? 0;
const onDelete = ({ spec }: Workload): boolean => spec?.updateStrategy?.type === 'OnDelete';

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

function judgeCounts(workload: Workload, minPods: number): ObjectResult {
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

/** Asked only once the counts are complete, which for a Deployment leaves no old pod running. */
function isCurrent(pod: Pod, workload: Workload, siblings: Pod[]): boolean {
  const revision = pod.metadata.labels?.[REVISION];
  if (onDelete(workload)) return true;
  if (workload.kind === 'StatefulSet') {
    const ordinal = Number(/\d+$/.exec(pod.metadata.name)?.[0]) - (workload.spec?.ordinals?.start ?? 0);
    return !revision || ordinal < partitionOf(workload) || revision === workload.status?.updateRevision;
  }
  const generationOf = ({ metadata }: Pod): number => Number(metadata.labels?.['pod-template-generation']);
  const generation = Number(workload.metadata.annotations?.['deprecated.daemonset.template.generation']);
  if (workload.kind !== 'DaemonSet' || !(generationOf(pod) < generation)) return true;
  // After a template is changed back, a pod of an older generation is current again.
  const newest = siblings.reduce((a, b) => (generationOf(b) > generationOf(a) ? b : a));
  return revision !== undefined && revision === newest.metadata.labels?.[REVISION];
}

function judgePods(workload: Workload, pods: Pod[], nodes: string[], oldPodsGone: boolean): ObjectResult {
  const byNode = new Map<string | undefined, Pod[]>();
  for (const pod of pods.filter(({ metadata }) => !metadata.deletionTimestamp)) {
    if (!byNode.get(pod.spec?.nodeName)?.push(pod)) byNode.set(pod.spec?.nodeName, [pod]);
  }
  const bare = nodes.filter((node) => !byNode.has(node));
  if (bare.length > 0) return pending('NoPodOnNode', `it has no pod on ${bare.join(', ')}`);
  for (const node of nodes) {
    const there = byNode.get(node)!;
    if (there.some((pod) => isReady(pod) && isCurrent(pod, workload, pods))) continue;
    const pod = there[0]!;
    const { reason, message } = isReady(pod) ? pending('Updating', 'it is not current') : podTrouble(pod);
    return pending(reason, `pod ${pod.metadata.name} on ${node}: ${message}`);
  }
  const old = oldPodsGone
    ? pods.filter(({ metadata }) => metadata.deletionTimestamp).map(({ metadata }) => metadata.name)
    : [];
  return old.length > 0 ? pending('OldPodsRemain', `still terminating: ${old.sort().join(', ')}`) : PASS;
}

export function rollout(params: RolloutParams): ObjectCheck<Workload, Pod> {
  const kind = findKind(WORKLOADS, { name: params.kind });
  if (!kind)
    throw new RequestError(
      `kind: ${quote(params.kind)} must be one of ${WORKLOADS.map((each) => each.kind).join(', ')}`,
    );
  const nodes = lowerCased(params.on_nodes ?? []);
  return {
    kind,
    choose: params,
    noun: '% rolled out',
    reads: only(),
    judge(workload, podsIn) {
      const counted = judgeCounts(workload, params.min_pods ?? (kind === KINDS.daemonSet ? 1 : 0));
      if (counted !== PASS || (nodes.length === 0 && !params.old_pods_gone)) return counted;
      const selector = podSelectorOf(workload);
      const pods = podsIn(workload.metadata.namespace!).filter(
        (pod) =>
          selects(selector, pod.metadata.labels) &&
          isOwnedBy(pod, workload) &&
          (!hasEnded(pod) || pod.metadata.deletionTimestamp),
      );
      return judgePods(workload, pods, nodes, params.old_pods_gone);
    },
    related: {
      query: { kind: KINDS.pod, namespace: params.namespace, selector: [] },
      groupOf: ({ metadata }) => metadata.namespace!,
    },
  };
}
