// Some statuses repeat a part of the spec. Where the two differ, the controller has not caught up.
import type { ClusterVersion, KubeObject, Workload } from '../../kube/objects.js';
import { KINDS } from '../../query/kinds.js';
import { own } from '../../util/text.js';
import { desiredRelease, isRelease } from '../cluster-version.js';
import { conditionOf, typeOf } from '../objects/status.js';
import { templateText } from '../objects/workload.js';
import { ifPermitted, type Related } from '../reader.js';
import { pending, type ObjectResult } from '../result.js';
import { unscaledTarget } from './autoscaler.js';
import type { Basis } from './basis.js';
import { oldEndpoints } from './endpoints.js';
import { olderStatus } from './generation.js';
import { justEdited, wasEdited } from './last-edit.js';
import { oldContainer, unfinishedResize } from './pod.js';

type Comparison = (object: never, related: Related, result: ObjectResult) => ObjectResult | undefined;

type Amounts = Record<string, string>;
type Quota = KubeObject<{ hard?: Amounts }, { hard?: Amounts; used?: Amounts }>;

/** Admission uses the quota's status: it applies the limits that are there, and refuses what is not counted yet. */
function uncountedQuota({ spec, status }: Quota): ObjectResult | undefined {
  for (const resource of Object.keys({ ...spec?.hard, ...status?.hard })) {
    const [wanted = 'none', enforced = 'none'] = [own(spec?.hard, resource), own(status?.hard, resource)];
    // A name with a slash may be that of a kind or a device that the cluster lacks, and is then never counted.
    const isCounted = resource.includes('/') || own(status?.used, resource) !== undefined;
    if (!isCounted) return pending('NotCounted', `its use of ${resource} has not been counted yet`);
    if (wanted !== enforced)
      return pending('NotCounted', `its limit on ${resource} is still ${enforced}, not ${wanted}`);
  }
  return undefined;
}

/** A deadline may have passed before the last edit. The controller keeps that condition under the new generation. */
function abandonedFailure(deployment: Workload, related: Related, { state }: ObjectResult): ObjectResult | undefined {
  if (state !== 'failed' || !wasEdited(deployment)) return undefined;
  const name = /^ReplicaSet "(.+?)" has timed out/.exec(conditionOf(deployment, 'Progressing')?.message ?? '')?.[1];
  const { namespace } = deployment.metadata;
  const timedOut = name && ifPermitted<Workload>(related, { kind: KINDS.replicaSet, namespace, names: [name] })?.[0];
  if (timedOut && templateText(timedOut) !== templateText(deployment)) {
    return pending('Updating', `its template has changed since the ReplicaSet ${name} passed the deadline`);
  }
  // Other edits, such as fewer replicas, may end the failure too.
  return justEdited(deployment, related);
}

/** A ClusterVersion's generation counts only while its status lacks the release or a capability that it asks for. */
function untakenUpdate(object: ClusterVersion): ObjectResult | undefined {
  const { spec, status } = object;
  const { additionalEnabledCapabilities: added = [], baselineCapabilitySet: baseline } = spec?.capabilities ?? {};
  const { enabledCapabilities: enabled = [], knownCapabilities: known = [] } = status?.capabilities ?? {};
  const capabilities = baseline === 'vCurrent' ? known : added;
  const isTaken =
    isRelease(status?.desired, desiredRelease(object)) && capabilities.every((each) => enabled.includes(each));
  return isTaken ? undefined : olderStatus(object);
}

/** These comparisons apply under any rule that reads the status. */
const FOR_ANY_RULE: Record<string, Comparison> = {
  Pod: oldContainer,
  ResourceQuota: uncountedQuota,
  'Deployment.apps': abandonedFailure,
  'ClusterVersion.config.openshift.io': untakenUpdate,
};

/** These apply only under a built-in rule, since a caller's own rule may wait for the very state that they block on. */
const FOR_BUILT_IN_RULES: Record<string, Comparison> = {
  Pod: unfinishedResize,
  Service: oldEndpoints,
  'HorizontalPodAutoscaler.autoscaling': unscaledTarget,
};

export function repeatedSpec(
  object: KubeObject,
  related: Related,
  basis: Basis,
  result: ObjectResult,
): ObjectResult | undefined {
  if (basis.reads !== 'status') return undefined;
  const compareBy = (table: Record<string, Comparison>): ObjectResult | undefined =>
    own(table, typeOf(object))?.(object as never, related, result);
  return compareBy(FOR_ANY_RULE) ?? (basis.isBuiltIn ? compareBy(FOR_BUILT_IN_RULES) : undefined);
}
