import { evaluateJob } from '../../checks/job.js';
import { ownedBy } from '../../checks/objects/owned.js';
import { isInError } from '../../checks/objects/pod-status.js';
import { isReady } from '../../checks/objects/pod.js';
import { evaluateCounts } from '../../checks/objects/workload.js';
import type { KubeObject, Pod, Workload } from '../../kube/objects.js';
import { APPS, KINDS, isBuiltInGroup, type Resource } from '../../query/kinds.js';
import type { Lookup } from '../lookup/lookup.js';
import { ifSeen, type Cause } from './cause.js';
import { describePod } from './pods.js';
import { behindWorkload } from './workloads.js';

const behindOwnWorkload = ifSeen((owner: KubeObject, kind: Resource, lookup: Lookup) => {
  for (const workload of ownedBy<Workload>(owner, kind, lookup)) {
    const result = kind === KINDS.job ? evaluateJob(workload) : evaluateCounts(workload, 0);
    if (result.state === 'satisfied') continue;
    const message = `its ${workload.kind} ${workload.metadata.name}: ${result.message}`;
    return [{ kind: workload.kind, reason: result.reason, message }, ...behindWorkload(workload, lookup)];
  }
  return [];
});

const behindOwnPod = ifSeen((owner: KubeObject, lookup: Lookup) => {
  const unready = ownedBy<Pod>(owner, KINDS.pod, lookup).filter(
    (pod) => !isReady(pod) && pod.status?.phase !== 'Succeeded',
  );
  const pod = unready.find(isInError) ?? unready[0];
  return pod ? describePod(pod, lookup) : [];
});

/** The first workload or pod of a custom resource that is not ready, and why. */
export function behindCustom(object: KubeObject, lookup: Lookup): Cause[] {
  if (isBuiltInGroup(object.apiVersion.split('/')[0]!)) return [];
  for (const kind of [...APPS, KINDS.replicaSet, KINDS.job]) {
    const causes = behindOwnWorkload(object, kind, lookup);
    if (causes.length > 0) return causes;
  }
  // Finding the pods of an object without a namespace would take all pods of the cluster.
  return object.metadata.namespace && !lookup.loading ? behindOwnPod(object, lookup) : [];
}
