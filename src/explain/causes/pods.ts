import { agentPods } from '../../checks/objects/pod-owner.js';
import { crashOf, whyNotReady, runToShow } from '../../checks/objects/pod-status.js';
import { hasEnded, isReady } from '../../checks/objects/pod.js';
import { conditionOf } from '../../checks/objects/status.js';
import type { ObjectResult } from '../../checks/result.js';
import type { Claim, Pod, Workload } from '../../kube/objects.js';
import { KINDS } from '../../query/kinds.js';
import { join } from '../../util/text.js';
import type { Lookup } from '../lookup/lookup.js';
import { ifSeen, type Cause } from './cause.js';
import { claimEvent, podEvent } from './events.js';
import { behindNodeNamed } from './nodes.js';
import { behindTaints } from './taints.js';

/** The first of the pod's claims that is not bound, and why. The scheduler does not say which one it is. */
const unboundClaim = ifSeen((pod: Pod, lookup: Lookup) => {
  const { name: podName, namespace } = pod.metadata;
  const names = (pod.spec?.volumes ?? []).flatMap((volume) => {
    if (volume.ephemeral) return [`${podName}-${volume.name}`];
    return volume.persistentVolumeClaim ? [volume.persistentVolumeClaim.claimName] : [];
  });
  if (names.length === 0) return [];
  const claims = lookup.objects<Claim>({ kind: KINDS.claim, namespace, names });
  const claim = claims.find(({ status }) => status?.phase !== 'Bound');
  if (!claim) return [];
  const standing = `claim ${claim.metadata.name} is ${claim.status?.phase ?? 'Pending'}`;
  const [event] = claimEvent(claim, lookup);
  return [
    {
      kind: claim.kind,
      reason: event?.reason ?? 'Pending',
      message: join(': ', standing, event?.quoted),
      isRoot: true,
    },
  ];
});

/** What the pod asks of a node, where the scheduler says only that no node has it. */
function unmetDemands({ spec }: Pod, schedulerSays: string): Cause[] {
  const demands: string[] = [];
  const labels = Object.entries(spec?.nodeSelector ?? {}).map(([key, value]) => `${key}=${value}`);
  if (labels.length > 0 && /affinity\/selector|node selector|node affinity/.test(schedulerSays)) {
    demands.push(`its nodeSelector is ${labels.join()}`);
  }
  for (const [, resource = ''] of schedulerSays.matchAll(/Insufficient ([\w./-]*\w)/g)) {
    const amounts = (spec?.containers ?? []).flatMap(({ resources }) => resources?.requests?.[resource] ?? []);
    if (amounts.length > 0) demands.push(`it requests ${resource}=${amounts.join('+')}`);
  }
  return demands.map((message) => ({ kind: 'Pod', reason: 'Unschedulable', message }));
}

/** What a pod's own status does not tell: its node, its claims and its events. */
export function behindPod(pod: Pod, lookup: Lookup): Cause[] {
  const nodeName = pod.spec?.nodeName;
  if (!nodeName) {
    const schedulerSays = conditionOf(pod, 'PodScheduled')?.message ?? '';
    const obstacles = [...unmetDemands(pod, schedulerSays), ...behindTaints(pod, schedulerSays, lookup)];
    return [...obstacles, ...unboundClaim(pod, lookup), ...podEvent(pod, lookup)];
  }
  if (hasEnded(pod) && !pod.metadata.deletionTimestamp) return [];
  // A ready pod has got past whatever it was warned of.
  const events = isReady(pod) && !pod.metadata.deletionTimestamp ? [] : podEvent(pod, lookup);
  return [...behindNodeNamed(nodeName, lookup, pod), ...events];
}

/** The crash of a pod that is itself the blocker. If the pod is ready again, it matters only if it failed the wait. */
export function crashCause(pod: Pod, result: ObjectResult): Cause[] {
  const crash = isReady(pod) ? crashOf(pod) : runToShow(pod);
  if (!crash || (isReady(pod) && result.state !== 'failed')) return [];
  if (isReady(pod)) return [{ kind: 'Pod', reason: result.reason, message: result.message, crash }];
  const { reason, message, loop } = whyNotReady(pod);
  return [{ kind: 'Pod', reason, message, crash, loop }];
}

/** The causes for a pod that holds up another object: why the pod is not ready, and what is behind that. */
export function describePod(pod: Pod, lookup: Lookup): Cause[] {
  const who = join(' on ', `pod ${pod.metadata.name}`, pod.spec?.nodeName);
  if (isReady(pod))
    return [{ kind: 'Pod', reason: 'Ready', message: `${who}: it is ready` }, ...behindPod(pod, lookup)];
  const { reason, message, loop } = whyNotReady(pod);
  const own = {
    kind: 'Pod',
    reason,
    message: `${who}: ${reason}: ${message}`,
    quoted: message,
    crash: runToShow(pod),
    loop,
  };
  return [own, ...behindPod(pod, lookup)];
}

/** Why the DaemonSet `agent` has not done its work on a node. */
export const agentOn = ifSeen((node: string, agent: string, lookup: Lookup) => {
  const pods = agentPods(node, agent, lookup);
  if (pods[0]) return describePod(pods[0], lookup);

  const [namespace, name = ''] = agent.split('/');
  const daemonSets = lookup.objects<Workload>({ kind: KINDS.daemonSet, namespace, names: [name] });
  const message = daemonSets.length > 0 ? `DaemonSet ${agent} has no pod on it` : `there is no DaemonSet ${agent}`;
  return [{ kind: 'DaemonSet', reason: 'NoPodOnNode', message }];
});
