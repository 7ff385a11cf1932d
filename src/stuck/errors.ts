// The errors that `stuck_for` counts: those that have been seen, that are in the way, and that nobody is mending.
import { deployersOf } from '../checks/objects/deployment-config.js';
import { eventsOf, currentPodEvent } from '../checks/objects/events.js';
import {
  controllerOf,
  podsOf,
  hasPods,
  isCurrent,
  isKept,
  onNodes,
  podsOfService,
  agentPods,
} from '../checks/objects/pod-owner.js';
import { errorStateOf } from '../checks/objects/pod-status.js';
import { containersOf, hasEnded } from '../checks/objects/pod.js';
import { conditionOf, typeOf } from '../checks/objects/status.js';
import { replicaFailureOf } from '../checks/objects/workload.js';
import { attempt, type Reader } from '../checks/reader.js';
import type { ObjectResult } from '../checks/result.js';
import type { Service, Pod, ContainerStatus, Workload, KubeObject } from '../kube/objects.js';
import { KINDS } from '../query/kinds.js';
import { kubernetes } from '../util/data.js';
import { UnavailableError } from '../util/errors.js';

export interface PodError {
  /** Stays the same while the error does, whichever reasons the pod's status goes through. */
  id: string;
  /** Which state it is, as in "crash loop". */
  words: string;
  /** How often it has happened, for an error that shows only as one failed attempt after another. */
  failures?: number;
}

/** With these reasons the wait is for a pod to go or be replaced, or for something other than the pods it has. */
const NOT_FOR_PODS = [
  ...['StillExists', 'PodsRemain', 'Terminating', 'StaleStatus', 'OldRevision', 'RolledBack', 'NotRestarted'],
  ...['TooFew', 'NoPodOnNode', 'NoAddress', 'NotStarted', 'OldImage', 'OldEndpoints', 'NotApplied', 'OtherObject'],
];
const MISSING_CONFIG = /(configmap|secrets?) "[^"]+" not found|references non-existent (config|secret) key/;

/** Whether a new pull is under way. The status shows the last pull's error until the new one has ended. */
function isBeingPulled(pod: Pod, { name, state }: ContainerStatus, reader: Reader): boolean {
  if (kubernetes.never_pulled.includes(state?.waiting?.reason ?? '')) return false;
  const own = eventsOf(pod, reader).filter(
    ({ involvedObject }) => involvedObject?.fieldPath?.endsWith(`{${name}}`) ?? true,
  );
  return currentPodEvent(pod, own)?.reason === 'Pulling';
}

/** A missing volume shows only in events. The status says ContainerCreating, as for a pod that is merely slow. */
function lacksVolume(pod: Pod, reader: Reader): boolean {
  const mountsConfig = pod.spec?.volumes?.some(({ configMap, secret, projected }) => configMap ?? secret ?? projected);
  const notSetUp = containersOf(pod).every(({ state, containerID }) => state?.waiting && !containerID);
  if (!mountsConfig || !notSetUp || !pod.spec?.nodeName || pod.status?.phase !== 'Pending') return false;
  const event = currentPodEvent(pod, eventsOf(pod, reader));
  return event?.reason === 'FailedMount' && MISSING_CONFIG.test(event.message ?? '');
}

/** How often the pod's sandbox has failed, unless the kubelet has since gone on to the pod's images. */
function sandboxFailures(pod: Pod, reader: Reader): number {
  if (!pod.spec?.nodeName || containersOf(pod).some(({ state }) => state?.running)) return 0;
  const counts = new Map<string, number>();
  for (const { reason = '', count = 1 } of eventsOf(pod, reader)) {
    if (reason === 'Pulling' || reason === 'Pulled') break;
    if (kubernetes.sandbox_failures.includes(reason)) counts.set(reason, (counts.get(reason) ?? 0) + count);
  }
  // One failure may leave an event of each reason.
  return Math.max(0, ...counts.values());
}

function isNodeComing(pod: Pod, reader: Reader): boolean {
  const verdicts = [...kubernetes.node_is_coming, ...kubernetes.no_node_is_coming];
  const latest = eventsOf(pod, reader).find(({ reason = '' }) => verdicts.includes(reason));
  return kubernetes.node_is_coming.includes(latest?.reason ?? '');
}

/** A pod is not stuck while room is being made for it: by preemption, by its Job's other pods, or by a new node. */
function unschedulable(pod: Pod, reader: Reader): PodError[] {
  if (pod.status?.nominatedNodeName) return [];
  const { namespace, uid } = pod.metadata;
  const owner = controllerOf(pod);
  const [job] =
    owner?.kind === 'Job' ? reader.objects<Workload>({ kind: KINDS.job, namespace, names: [owner.name] }) : [];
  const isJobAtWork = job && podsOf(job, reader).some((each) => each.spec?.nodeName && !hasEnded(each));
  if (isJobAtWork || isNodeComing(pod, reader)) return [];
  // Each pod that the Job completes makes it a new error, with a new clock.
  return [{ id: `${uid} unschedulable ${job?.status?.succeeded}`, words: 'unschedulable' }];
}

function errorsOfPod(pod: Pod, reader: Reader): PodError[] {
  if (pod.metadata.deletionTimestamp || hasEnded(pod)) return [];
  const toError = (words: string, container = ''): PodError => ({
    id: `${pod.metadata.uid} ${container} ${words}`,
    words,
  });
  const scheduled = conditionOf(pod, 'PodScheduled');
  if (scheduled?.status === 'False') return scheduled.reason === 'Unschedulable' ? unschedulable(pod, reader) : [];
  const errors = containersOf(pod).flatMap((container) => {
    const state = errorStateOf(pod, container);
    const isMending = state === 'image pull' && isBeingPulled(pod, container, reader);
    return state && !isMending ? [toError(state, container.name)] : [];
  });
  if (errors.length > 0) return errors;
  if (lacksVolume(pod, reader)) return [toError('missing ConfigMap or Secret')];
  const failures = sandboxFailures(pod, reader);
  return failures > 0 ? [{ ...toError('sandbox creation'), failures }] : [];
}

/** Whether a workload has fewer pods than it wants. A Job lacks none while any of its pods is active. */
function lacksPods({ kind, spec, status = {} }: Workload): boolean {
  if (kind === 'Job') return !status.active && !spec?.suspend;
  if (kind === 'DaemonSet') return (status.currentNumberScheduled ?? 0) < (status.desiredNumberScheduled ?? 0);
  const made = kind === 'StatefulSet' || kind === 'ReplicaSet' ? status.replicas : status.updatedReplicas;
  return (made ?? 0) < (spec?.replicas ?? 1);
}

function isRefused(workload: Workload, reader: Reader): boolean {
  // These controllers report a refusal only in events. The others keep a condition for as long as it lasts.
  if (['Job', 'DaemonSet', 'StatefulSet'].includes(workload.kind)) {
    return eventsOf(workload, reader)[0]?.reason === 'FailedCreate';
  }
  return replicaFailureOf(workload)?.reason === 'FailedCreate';
}

/** The API server refuses the workload's new pods, as a quota, a webhook or Pod Security does. */
function refusal(workload: Workload, reader: Reader): PodError[] {
  if (!lacksPods(workload) || !isRefused(workload, reader)) return [];
  // Under a tight quota a rollout may go on one pod at a time. Each step makes it a new error, with a new clock.
  const { metadata, status = {} } = workload;
  const progress = [status.updatedReplicas, status.updatedNumberScheduled, status.replicas, status.succeeded];
  return [{ id: [metadata.uid, metadata.generation, ...progress].join(' '), words: 'pods refused' }];
}

/**
 * The errors of the pods that a pending object is waiting for. Slow progress is no error. If something about a pod
 * can't be read, `onUnseen` is told, and only that pod is skipped.
 */
export function podErrors(
  object: KubeObject,
  result: ObjectResult,
  reader: Reader,
  onUnseen: (error: UnavailableError) => void,
): PodError[] {
  if (result.owned) return result.owned.flatMap((each) => podErrors(each.object, each.result, reader, onUnseen));
  if (result.state !== 'pending' || NOT_FOR_PODS.includes(result.reason)) return [];
  function ifSeen<T>(find: () => T[]): T[] {
    const found = attempt(find);
    if (!(found instanceof UnavailableError)) return found;
    onUnseen(found);
    return [];
  }
  const errorsOf = (pod: Pod): PodError[] =>
    ifSeen(() => {
      const errors = errorsOfPod(pod, reader);
      const stays =
        errors.length > 0 && (hasPods(object) ? isCurrent(pod, object as Workload, reader) : isKept(pod, reader));
      return stays ? errors : [];
    });

  const { agent, node } = result;
  if (typeOf(object) === 'Pod') return errorsOf(object as Pod);
  if (typeOf(object) === 'Service') {
    // A Service needs only one pod, so it is stuck only if all of its pods have errors.
    const ofEach = ifSeen(() => podsOfService(object as Service, reader) ?? []).map(errorsOf);
    return ofEach.every((errors) => errors.length > 0) ? ofEach.flat() : [];
  }
  if (!hasPods(object))
    return ifSeen(() => (agent ? agentPods(object.metadata.name, agent, reader) : [])).flatMap(errorsOf);
  const workload = object as Workload;
  const pods = ifSeen(() => podsOf(workload, reader, node ? onNodes([node]) : {}));
  const ofDeployers = ifSeen(() => deployersOf(workload, reader)).flatMap((pod) =>
    ifSeen(() => errorsOfPod(pod, reader)),
  );
  return [...pods.flatMap(errorsOf), ...ofDeployers, ...ifSeen(() => refusal(workload, reader))];
}
