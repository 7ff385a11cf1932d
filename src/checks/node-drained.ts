import type { Node, Pod } from '../kube/objects.js';
import type { NodeDrainedParams, WorkloadName } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import { nameOf } from '../util/blocker-text.js';
import { join } from '../util/text.js';
import type { ObjectCheck } from './check.js';
import { controllerOf, workloadByName } from './objects/pod-owner.js';
import { hasEnded, isMirror } from './objects/pod.js';
import { PASS, pending } from './result.js';
import { expectedNodes } from './set/choice.js';
import { NO_STATUS } from './stale/basis.js';

const PODS_NAMED = 5;
const NOT_ENDED = 'status.phase!=Succeeded,status.phase!=Failed';
/** The workloads that replace an evicted pod and can say when they have. */
const REPLACES_PODS =
  /^(apps(\.openshift\.io)?\/v1 (Deployment(Config)?|(Replica|Stateful)Set)|v1 ReplicationController)$/;

/** As with `kubectl drain --ignore-daemonsets`, the others stay on a drained node. */
const mustLeave = (pod: Pod): boolean => !hasEnded(pod) && !isMirror(pod) && controllerOf(pod)?.kind !== 'DaemonSet';

function workloadsOf(pods: Pod[]): WorkloadName[] {
  const workloads = pods.flatMap((pod) => {
    const { apiVersion = '', kind = '', name = '' } = workloadByName(pod) ?? {};
    return REPLACES_PODS.test(`${apiVersion} ${kind}`)
      ? { apiVersion, kind, name, namespace: pod.metadata.namespace }
      : [];
  });
  return [...new Map(workloads.map((each) => [JSON.stringify(each), each])).values()];
}

function describePod(pod: Pod): string {
  const name = nameOf({ kind: 'Pod', ...pod.metadata });
  if (pod.metadata.deletionTimestamp) return `${name} (terminating)`;
  return controllerOf(pod) ? name : `${name} (which has no controller)`;
}

function describePods(pods: Pod[]): string {
  const named = pods.map(describePod).sort().slice(0, PODS_NAMED);
  const more = pods.length - named.length;
  return join(' and ', `it still runs ${named.join(', ')}`, more > 0 && `${more} more`);
}

export function nodeDrained(params: NodeDrainedParams): ObjectCheck<Node> {
  return {
    kind: KINDS.node,
    choose: expectedNodes(params),
    noun: 'nodes drained',
    restsOnAbsence: true,
    basisOf: () => NO_STATUS,
    evaluate({ metadata, spec }, related) {
      const query = { kind: KINDS.pod, namespace: '*', nodes: [metadata.name], fieldSelector: NOT_ENDED };
      const left = related.objects<Pod>(query).filter(mustLeave);
      const workloads = workloadsOf(left);
      const remaining = left.length > 0 && describePods(left);
      if (!spec?.unschedulable)
        return { ...pending('NotCordoned', join('; ', 'it is not cordoned', remaining)), workloads };
      return remaining ? { ...pending('PodsRemain', remaining), workloads } : PASS;
    },
  };
}
