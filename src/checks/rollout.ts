import type { RolloutParams } from '../params/types.js';
import { findKind, KINDS } from '../query/kinds.js';
import { selects } from '../query/selector.js';
import type { Pod, Workload } from '../kube/objects.js';
import { RequestError } from '../util/errors.js';
import { quote } from '../util/text.js';
import type { ObjectCheck } from './shared/check.js';
import { PASS, pending, type ObjectResult } from './shared/result.js';
import { lowerCased } from './shared/choice.js';
import { hasEnded, isOwnedBy, isReady, podSelectorOf } from './shared/pod.js';
import { podTrouble } from './shared/pod-trouble.js';
import { unlessStale } from './shared/status.js';
import { evaluateCounts, onDelete, partitionOf } from './shared/workload.js';

const WORKLOADS = [KINDS.deployment, KINDS.daemonSet, KINDS.statefulSet, KINDS.deploymentConfig];
const REVISION = 'controller-revision-hash';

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

function evaluatePods(workload: Workload, pods: Pod[], nodes: string[], oldPodsGone: boolean): ObjectResult {
  const byNode = new Map<string | undefined, Pod[]>();
  for (const pod of pods.filter(({ metadata }) => !metadata.deletionTimestamp)) {
    const node = pod.spec?.nodeName;
    byNode.set(node, [...(byNode.get(node) ?? []), pod]);
  }
  const bare = nodes.filter((node) => !byNode.has(node));
  if (bare.length > 0) return { ...pending('NoPodOnNode', `it has no pod on ${bare.join(', ')}`), emptyNode: bare[0] };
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
    evaluate: unlessStale([], (workload, podsIn) => {
      const counted = evaluateCounts(workload, params.min_pods ?? (kind === KINDS.daemonSet ? 1 : 0));
      if (counted !== PASS || (nodes.length === 0 && !params.old_pods_gone)) return counted;
      const selector = podSelectorOf(workload);
      const pods = podsIn(workload.metadata.namespace!).filter(
        (pod) =>
          selects(selector, pod.metadata.labels) &&
          isOwnedBy(pod, workload) &&
          (!hasEnded(pod) || pod.metadata.deletionTimestamp),
      );
      return evaluatePods(workload, pods, nodes, params.old_pods_gone);
    }),
    related: {
      query: { kind: KINDS.pod, namespace: params.namespace, selector: [] },
      groupOf: ({ metadata }) => metadata.namespace!,
    },
  };
}
