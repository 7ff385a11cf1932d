import type { RolloutParams } from '../params/types.js';
import { findKind, KINDS } from '../query/kinds.js';
import type { Pod, Workload } from '../kube/objects.js';
import { RequestError } from '../util/errors.js';
import { quote } from '../util/text.js';
import type { ObjectCheck, Related } from './shared/check.js';
import { PASS, pending, type ObjectResult } from './shared/result.js';
import { lowerCased } from './shared/choice.js';
import { hasEnded, isOwnedBy, isReady, podSelectorOf } from './shared/pod.js';
import { podTrouble } from './shared/pod-trouble.js';
import { unlessStale } from './shared/status.js';
import { evaluateCounts, onDelete, partitionOf } from './shared/workload.js';

const WORKLOADS = [KINDS.deployment, KINDS.daemonSet, KINDS.statefulSet, KINDS.deploymentConfig];
const REVISION = 'controller-revision-hash';

/** The workload's pods, on some nodes or on all. An ended pod counts only while it is being deleted. */
function podsOf(workload: Workload, related: Related, nodes?: string[]): Pod[] {
  const { namespace } = workload.metadata;
  const pods = related<Pod>({ kind: KINDS.pod, namespace, nodes, selector: podSelectorOf(workload) });
  return pods.filter((pod) => isOwnedBy(pod, workload) && (!hasEnded(pod) || pod.metadata.deletionTimestamp));
}

/** Asked only once the counts are complete, which for a Deployment leaves no old pod running. */
function isCurrent(pod: Pod, workload: Workload, related: Related): boolean {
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
  const newest = podsOf(workload, related).reduce((a, b) => (generationOf(b) > generationOf(a) ? b : a), pod);
  return revision !== undefined && revision === newest.metadata.labels?.[REVISION];
}

function evaluateNodes(workload: Workload, nodes: string[], related: Related): ObjectResult {
  const byNode = new Map<string | undefined, Pod[]>();
  for (const pod of podsOf(workload, related, nodes).filter(({ metadata }) => !metadata.deletionTimestamp)) {
    const node = pod.spec?.nodeName;
    byNode.set(node, [...(byNode.get(node) ?? []), pod]);
  }
  const bare = nodes.filter((node) => !byNode.has(node));
  if (bare.length > 0) return { ...pending('NoPodOnNode', `it has no pod on ${bare.join(', ')}`), emptyNode: bare[0] };
  for (const node of nodes) {
    const there = byNode.get(node)!;
    if (there.some((pod) => isReady(pod) && isCurrent(pod, workload, related))) continue;
    const pod = there[0]!;
    const { reason, message } = isReady(pod) ? pending('Updating', 'it is not current') : podTrouble(pod);
    return { ...pending(reason, `pod ${pod.metadata.name} on ${node}: ${message}`), podNode: node };
  }
  return PASS;
}

function evaluateOldPods(workload: Workload, related: Related): ObjectResult {
  const terminating = podsOf(workload, related).filter(({ metadata }) => metadata.deletionTimestamp);
  const old = terminating.map(({ metadata }) => metadata.name);
  return old.length > 0 ? pending('OldPodsRemain', `still terminating: ${old.sort().join(', ')}`) : PASS;
}

export function rollout(params: RolloutParams): ObjectCheck<Workload> {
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
    evaluate: unlessStale([], (workload, related) => {
      const counted = evaluateCounts(workload, params.min_pods);
      if (counted !== PASS) return counted;
      const placed = nodes.length > 0 ? evaluateNodes(workload, nodes, related) : PASS;
      if (placed !== PASS || !params.old_pods_gone) return placed;
      return evaluateOldPods(workload, related);
    }),
    restsOnAbsence: params.old_pods_gone,
  };
}
