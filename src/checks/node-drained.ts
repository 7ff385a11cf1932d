import type { Node, Pod } from '../kube/objects.js';
import type { NodeDrainedParams, WorkloadName } from '../params/types.js';
import { KINDS, workloadKindOf } from '../query/kinds.js';
import { nameOf } from '../util/blocker-text.js';
import { join, someOf } from '../util/text.js';
import type { ObjectCheck } from './check.js';
import { livePodsOn } from './objects/node.js';
import { controllerOf, workloadByName } from './objects/pod-owner.js';
import { hasEnded, isMirror } from './objects/pod.js';
import { PASS, pending } from './result.js';
import { expectedNodes } from './set/choice.js';
import { NO_STATUS } from './stale/basis.js';

const PODS_NAMED = 5;

/** As with `kubectl drain --ignore-daemonsets`, ended pods, mirror pods and a DaemonSet's pods may stay. */
const mustLeave = (pod: Pod): boolean => !hasEnded(pod) && !isMirror(pod) && controllerOf(pod)?.kind !== 'DaemonSet';

/** The workloads that replace these pods once they are evicted. Jobs are left out, since they have no rollout. */
function workloadsOf(pods: Pod[]): WorkloadName[] {
  const workloads = pods.flatMap((pod) => {
    const { apiVersion = '', kind = '', name = '' } = workloadByName(pod) ?? {};
    const replacesPods = workloadKindOf({ apiVersion, kind }) && kind !== 'Job';
    return replacesPods ? { apiVersion, kind, name, namespace: pod.metadata.namespace } : [];
  });
  return [...new Map(workloads.map((each) => [JSON.stringify(each), each])).values()];
}

function describePod(pod: Pod): string {
  const name = nameOf({ kind: 'Pod', ...pod.metadata });
  if (pod.metadata.deletionTimestamp) return `${name} (terminating)`;
  return controllerOf(pod) ? name : `${name} (which has no controller)`;
}

export function nodeDrained(params: NodeDrainedParams): ObjectCheck<Node> {
  return {
    kind: KINDS.node,
    choose: expectedNodes(params),
    noun: 'nodes drained',
    restsOnAbsence: true,
    basisOf: () => NO_STATUS,
    evaluate({ metadata, spec }, related) {
      const left = related.objects<Pod>(livePodsOn(metadata.name)).filter(mustLeave);
      const workloads = workloadsOf(left);
      const remaining = left.length > 0 && `it still runs ${someOf(left.map(describePod).sort(), PODS_NAMED)}`;
      if (!spec?.unschedulable)
        return { ...pending('NotCordoned', join('; ', 'it is not cordoned', remaining)), workloads };
      return remaining ? { ...pending('PodsRemain', remaining), workloads } : PASS;
    },
  };
}
