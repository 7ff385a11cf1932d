import type { Workload } from '../kube/objects.js';
import type { RolloutParams } from '../params/types.js';
import { APPS, findKind, KINDS } from '../query/kinds.js';
import { RequestError } from '../util/errors.js';
import { groupBy } from '../util/objects.js';
import { quote, join } from '../util/text.js';
import type { ObjectCheck } from './check.js';
import { evaluateCrashLoops } from './objects/crash-loop.js';
import { evaluateConfig } from './objects/deployment-config.js';
import { isCurrent, onNodes, podsOf } from './objects/pod-owner.js';
import { whyNotReady } from './objects/pod-status.js';
import { hasEnded, isReady } from './objects/pod.js';
import { evaluateCounts, countsOf, onDelete } from './objects/workload.js';
import { attempt, type Related } from './reader.js';
import { PASS, pending, type ObjectResult } from './result.js';
import { lowerCased } from './set/choice.js';
import { STATUS } from './stale/basis.js';
import { olderStatus } from './stale/generation.js';

/** Whether a workload has rolled out, by its counts and by the pods behind them. */
export function evaluateRollout(
  workload: Workload,
  related: Related,
  params: Partial<RolloutParams> = {},
): ObjectResult {
  const byStatus = evaluateCounts(workload, params.min_pods);
  const counted = workload.kind === 'DeploymentConfig' ? evaluateConfig(workload, byStatus, related) : byStatus;
  const { wanted, updated } = countsOf(workload);
  if (counted.state !== 'satisfied' || wanted === 0) return counted;
  // OnDelete and a partition both leave old pods in place.
  const why = onDelete(workload)
    ? 'OnDelete replaces a pod only when it is deleted'
    : 'the others are below its partition';
  const outdated = updated < wanted && `${updated} of ${wanted} pods are updated; ${why}`;
  if (outdated && params.all_updated) return pending('Updating', outdated);
  // A stale status blocks whatever the pods say, so they are not read for it.
  const result = olderStatus(workload) ?? evaluateCrashLoops(workload, related);
  if (result.state !== 'satisfied') return result;
  if (!outdated) return result === PASS ? counted : result;
  return { ...PASS, note: join('; ', `${workload.kind} ${workload.metadata.name}: ${outdated}`, result.note) };
}

function evaluateNodes(workload: Workload, nodes: string[], related: Related): ObjectResult {
  const live = podsOf(workload, related, onNodes(nodes)).filter(
    (pod) => !pod.metadata.deletionTimestamp && !hasEnded(pod),
  );
  const byNode = groupBy(live, (pod) => pod.spec?.nodeName ?? '');
  const bare = nodes.filter((node) => !byNode.has(node));
  if (bare.length > 0) return { ...pending('NoPodOnNode', `it has no pod on ${bare.join(', ')}`), node: bare[0] };
  for (const node of nodes) {
    const there = byNode.get(node)!;
    if (there.some((pod) => isReady(pod) && isCurrent(pod, workload, related))) continue;
    const pod = there[0]!;
    const { reason, message, loop } = isReady(pod) ? pending('Updating', 'it is not current') : whyNotReady(pod);
    return { ...pending(reason, `pod ${pod.metadata.name} on ${node}: ${message}`), loop, node };
  }
  return PASS;
}

function evaluateOldPods(workload: Workload, related: Related): ObjectResult {
  const terminating = podsOf(workload, related).filter(({ metadata }) => metadata.deletionTimestamp);
  const old = terminating.map(({ metadata }) => metadata.name);
  return old.length > 0 ? pending('OldPodsRemain', `still terminating: ${old.sort().join(', ')}`) : PASS;
}

export function rollout(params: RolloutParams): ObjectCheck<Workload> {
  const kinds = [...APPS, KINDS.deploymentConfig];
  const kind = findKind(kinds, { name: params.kind });
  const known = kinds.map((each) => each.kind).join(', ');
  if (!kind) throw new RequestError(`kind: ${quote(params.kind)} must be one of ${known}`);
  const nodes = lowerCased(params.on_nodes ?? []);
  return {
    kind,
    choose: params,
    noun: '% rolled out',
    basisOf: () => STATUS,
    evaluate(workload, related) {
      const rolledOut = attempt(() => evaluateRollout(workload, related, params));
      if ('state' in rolledOut && rolledOut.state !== 'satisfied') return rolledOut;
      // This asks for its pods even while those of `evaluateRollout` are unread, so that one read serves both.
      const placed = nodes.length > 0 ? evaluateNodes(workload, nodes, related) : PASS;
      if (rolledOut instanceof Error) throw rolledOut;
      const rest = placed === PASS && params.old_pods_gone ? evaluateOldPods(workload, related) : placed;
      return rest === PASS ? rolledOut : rest;
    },
    restsOnAbsence: params.old_pods_gone,
  };
}
