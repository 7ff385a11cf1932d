// Only a few blockers are followed to their causes. A workload's own status does not tell a broken rollout from a slow
// one, so where there are more, one read of the pods in each namespace picks out the broken ones.
import { hasPods, workloadByName } from '../checks/objects/pod-owner.js';
import { isInError } from '../checks/objects/pod-status.js';
import { hasEnded, isReady } from '../checks/objects/pod.js';
import type { Blocker, Finding } from '../checks/result.js';
import type { KubeObject, Pod } from '../kube/objects.js';
import type { Query } from '../kube/query.js';
import { KINDS, type Resource } from '../query/kinds.js';
import { ifSeen } from './causes/cause.js';
import { allIn, type Lookup } from './lookup/lookup.js';

/** How many blockers of one check are followed to their causes. */
export const FOLLOWED = 10;

/** A cluster has too many pods to read them all, and few that are Pending. A pod that can't start stays Pending. */
const PENDING_ANYWHERE = { kind: KINDS.pod, namespace: '*', fieldSelector: 'status.phase=Pending' };

const keyOf = (kind: string, name: string, namespace?: string): string => `${kind} ${namespace}/${name}`;

/** The workload that holds a blocker up: the blocker itself, or the last in the chain of objects that it owns. */
function workloadOf({ object, result }: Pick<Finding, 'object' | 'result'>): KubeObject | undefined {
  if (result.owned) return workloadOf(result.owned[0]!);
  return object && hasPods(object) ? object : undefined;
}

/** A watch gives the same array until a pod changes, so each array is searched only once. */
const searched = new WeakMap<Pod[], string[]>();

/** The workloads that have a pod with an error. A Job's ended pods count, and any other's are leftovers. */
const brokenWorkloads = ifSeen((query: Query<Resource>, lookup: Lookup): string[] => {
  const pods = lookup.objects<Pod>(query);
  const keys =
    searched.get(pods) ??
    pods.flatMap((pod) => {
      const owner = !isReady(pod) && isInError(pod) && workloadByName(pod);
      return owner && (owner.kind === 'Job' || !hasEnded(pod))
        ? keyOf(owner.kind, owner.name, pod.metadata.namespace)
        : [];
    });
  searched.set(pods, keys);
  return keys;
});

export const needsTriage = (blockers: Blocker[]): boolean =>
  blockers.slice(FOLLOWED).some(({ finding }) => workloadOf(finding));

/**
 * The blockers to follow, those that seem broken first. It costs no further request, since the followed blockers find
 * their pods in the same reads. `wasBroken` are blockers that an earlier look has found broken.
 */
export function triage(blockers: Blocker[], lookup: Lookup, wasBroken: Blocker[] = []): Blocker[] {
  if (!needsTriage(blockers)) return blockers.slice(0, FOLLOWED);
  const namespaces = new Set(blockers.flatMap(({ finding }) => workloadOf(finding)?.metadata.namespace ?? []));
  const isSpreadOut = namespaces.size > FOLLOWED;
  const queries = isSpreadOut ? [PENDING_ANYWHERE] : [...namespaces].map((each) => allIn(KINDS.pod, each));
  const broken = new Set(queries.flatMap((query) => brokenWorkloads(query, lookup)));

  function seemsBroken(blocker: Blocker): boolean {
    if (blocker.isBroken || wasBroken.includes(blocker)) return true;
    const workload = workloadOf(blocker.finding);
    return (
      workload !== undefined && broken.has(keyOf(workload.kind, workload.metadata.name, workload.metadata.namespace))
    );
  }
  // The read of the whole cluster serves no blocker, so it takes the place of one.
  return [...new Set([...blockers.filter(seemsBroken), ...blockers])].slice(0, isSpreadOut ? FOLLOWED - 1 : FOLLOWED);
}

/** The blockers with the explanations that some of them have, and the broken ones first. */
export function brokenFirst(blockers: Blocker[], explained: Map<Blocker, Blocker[]>): Blocker[] {
  const groups = blockers.map((blocker) => explained.get(blocker) ?? [blocker]);
  const isBroken = (group: Blocker[]): boolean => group.some((each) => each.isBroken);
  return [...groups.filter(isBroken), ...groups.filter((group) => !isBroken(group))].flat();
}
