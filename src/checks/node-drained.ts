import type { Node, Pod } from '../kube/objects.js';
import type { NodeDrainedParams, WorkloadName } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import { join } from '../util/text.js';
import type { ObjectCheck } from './shared/check.js';
import { expectedNodes } from './shared/choice.js';
import { hasEnded, isMirror } from './shared/pod.js';
import { nameOf, PASS, pending } from './shared/result.js';

const PODS_NAMED = 5;
const NOT_ENDED = 'status.phase!=Succeeded,status.phase!=Failed';
/** The owners that replace an evicted pod and can say when they have. */
const REPLACES_PODS = /^(apps\/v1 (Replica|Stateful)Set|v1 ReplicationController)$/;

type Owner = NonNullable<Pod['metadata']['ownerReferences']>[number];

const ownerOf = ({ metadata }: Pod): Owner | undefined => metadata.ownerReferences?.find((each) => each.controller);

/** As with `kubectl drain --ignore-daemonsets`, the others stay on a drained node. */
const mustLeave = (pod: Pod): boolean => !hasEnded(pod) && !isMirror(pod) && ownerOf(pod)?.kind !== 'DaemonSet';

function workloadOf(pod: Pod): WorkloadName | undefined {
  const { namespace, labels, annotations } = pod.metadata;
  const { apiVersion = '', kind = '', name = '' } = ownerOf(pod) ?? {};
  if (!REPLACES_PODS.test(`${apiVersion} ${kind}`)) return undefined;
  // A Deployment names each of its ReplicaSets after itself and this hash.
  const suffix = `-${labels?.['pod-template-hash']}`;
  if (kind === 'ReplicaSet' && name.endsWith(suffix)) {
    return { apiVersion, kind: 'Deployment', name: name.slice(0, -suffix.length), namespace };
  }
  const config = annotations?.['openshift.io/deployment-config.name'];
  if (config) return { apiVersion: 'apps.openshift.io/v1', kind: 'DeploymentConfig', name: config, namespace };
  return { apiVersion, kind, name, namespace };
}

function workloadsOf(pods: Pod[]): WorkloadName[] {
  const workloads = pods.flatMap((pod) => workloadOf(pod) ?? []);
  return [...new Map(workloads.map((each) => [JSON.stringify(each), each])).values()];
}

function describePod(pod: Pod): string {
  const name = nameOf({ kind: 'Pod', ...pod.metadata });
  if (pod.metadata.deletionTimestamp) return `${name} (terminating)`;
  return ownerOf(pod) ? name : `${name} (which has no controller)`;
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
    evaluate({ metadata, spec }, related) {
      const query = { kind: KINDS.pod, namespace: '*', nodes: [metadata.name], fieldSelector: NOT_ENDED };
      const left = related<Pod>(query).filter(mustLeave);
      const workloads = workloadsOf(left);
      const remaining = left.length > 0 && describePods(left);
      if (!spec?.unschedulable)
        return { ...pending('NotCordoned', join('; ', 'it is not cordoned', remaining)), workloads };
      return remaining ? { ...pending('PodsRemain', remaining), workloads, mustGo: true } : PASS;
    },
  };
}
