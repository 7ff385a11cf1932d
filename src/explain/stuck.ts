import { PULL_ERRORS } from '../checks/shared/pod-trouble.js';
import { containersOf, hasEnded } from '../checks/shared/pod.js';
import type { ObjectResult } from '../checks/shared/result.js';
import { conditionOf } from '../checks/shared/status.js';
import type { ContainerStatus, KubeObject, Pod, Service, Workload } from '../kube/objects.js';
import { KINDS, type Resource } from '../query/kinds.js';
import { currentPodEvent, eventsOf } from './events.js';
import type { Reader } from './lookup.js';
import { agentPods } from './pods.js';
import { hasPods, podsOf, podsOfService } from './workloads.js';

/** An error state that `stuck_for` counts. */
export interface PodError {
  /** The same for as long as it is the same trouble, whichever reasons the pod's status goes through. */
  id: string;
  /** Which state it is, as in "crash loop". */
  words: string;
}

/** With these reasons the wait is for the pod to go or be replaced, so its errors are not in the way. */
const TO_BE_REPLACED = ['StillExists', 'Terminating', 'StaleStatus', 'OldRevision', 'RolledBack', 'NotRestarted'];

const IMAGE_ERRORS = [...PULL_ERRORS, 'InvalidImageName', 'ErrImageNeverPull', 'RegistryUnavailable'];
const START_ERRORS = ['CrashLoopBackOff', 'RunContainerError'];
const MISSING_CONFIG = /(configmap|secrets?) "[^"]+" not found|references non-existent (config|secret) key/;
const DEPLOYMENT_REVISION = 'deployment.kubernetes.io/revision';

function containerError(pod: Pod, container: ContainerStatus, reader: Reader): string | undefined {
  const { waiting, terminated } = container.state ?? {};
  const reason = waiting?.reason ?? '';
  if (IMAGE_ERRORS.includes(reason)) {
    // The status keeps the last error while the next pull is under way, however well that is going.
    return currentPodEvent(pod, reader)?.reason === 'Pulling' ? undefined : 'image pull';
  }
  // A newer kubelet shows the exit itself for much of a back-off.
  const crashedAgain = Boolean(terminated?.exitCode) && Boolean(container.restartCount);
  if (START_ERRORS.includes(reason) || crashedAgain) return 'crash loop';
  return reason === 'CreateContainerConfigError' ? 'container configuration' : undefined;
}

/** A volume's trouble shows only in events. The status says ContainerCreating, as for a pod that is merely slow. */
function lacksVolume(pod: Pod, reader: Reader): boolean {
  const mountsConfig = pod.spec?.volumes?.some(({ configMap, secret, projected }) => configMap ?? secret ?? projected);
  const notSetUp = containersOf(pod).every(({ state, containerID }) => state?.waiting && !containerID);
  if (!mountsConfig || !notSetUp || !pod.spec?.nodeName || pod.status?.phase !== 'Pending') return false;
  const event = currentPodEvent(pod, reader);
  return event?.reason === 'FailedMount' && MISSING_CONFIG.test(event.message ?? '');
}

function errorsOfPod(pod: Pod, reader: Reader): PodError[] {
  if (pod.metadata.deletionTimestamp || hasEnded(pod)) return [];
  const toError = (words: string, container = ''): PodError => ({
    id: `${pod.metadata.uid} ${container} ${words}`,
    words,
  });
  const scheduled = conditionOf(pod, 'PodScheduled');
  if (scheduled?.status === 'False') {
    // A nominated pod has a node, which other pods are leaving for it.
    return scheduled.reason === 'Unschedulable' && !pod.status?.nominatedNodeName ? [toError('unschedulable')] : [];
  }
  const errors = containersOf(pod).flatMap((container) => {
    const words = containerError(pod, container, reader);
    return words ? [toError(words, container.name)] : [];
  });
  return errors.length === 0 && lacksVolume(pod, reader) ? [toError('missing ConfigMap or Secret')] : errors;
}

function controllerOf({ metadata }: KubeObject): { kind: string; name: string } | undefined {
  return metadata.ownerReferences?.find(({ controller }) => controller !== false);
}

/** Whether a pod is of its workload's latest revision. One that can't be shown to be is not. */
function isCurrent(pod: Pod, reader: Reader): boolean {
  const { namespace, labels = {}, annotations = {} } = pod.metadata;
  const settled = (kind: Resource, name: string): Workload | undefined => {
    const [workload] = reader.objects<Workload>({ kind, namespace, names: [name] }) ?? [];
    // Until its controller has seen the latest spec, the revision that it shows may be an old one.
    return workload?.status?.observedGeneration === workload?.metadata.generation ? workload : undefined;
  };
  const owner = controllerOf(pod);

  if (owner?.kind === 'ReplicaSet') {
    const [replicaSet] = reader.objects({ kind: KINDS.replicaSet, namespace, names: [owner.name] }) ?? [];
    const above = replicaSet && controllerOf(replicaSet);
    if (above?.kind !== 'Deployment') return replicaSet !== undefined;
    const latest = settled(KINDS.deployment, above.name)?.metadata.annotations?.[DEPLOYMENT_REVISION];
    return latest !== undefined && latest === replicaSet!.metadata.annotations?.[DEPLOYMENT_REVISION];
  }
  if (owner?.kind === 'StatefulSet') {
    const latest = settled(KINDS.statefulSet, owner.name)?.status?.updateRevision;
    return latest !== undefined && latest === labels['controller-revision-hash'];
  }
  if (owner?.kind === 'DaemonSet') {
    const daemonSet = settled(KINDS.daemonSet, owner.name);
    const latest = daemonSet?.metadata.annotations?.['deprecated.daemonset.template.generation'];
    return latest !== undefined && latest === labels['pod-template-generation'];
  }
  const config = annotations['openshift.io/deployment-config.name'];
  if (!config) return true;
  const latest = settled(KINDS.deploymentConfig, config)?.status?.latestVersion;
  return String(latest) === annotations['openshift.io/deployment-config.latest-version'];
}

/** Whether a workload has fewer pods than it wants. A Job with any pod at work is getting on. */
function lacksPods({ kind, spec, status = {} }: Workload): boolean {
  if (kind === 'Job') return !status.active && !spec?.suspend;
  if (kind === 'DaemonSet') return (status.currentNumberScheduled ?? 0) < (status.desiredNumberScheduled ?? 0);
  const made = kind === 'StatefulSet' || kind === 'ReplicaSet' ? status.replicas : status.updatedReplicas;
  return (made ?? 0) < (spec?.replicas ?? 1);
}

function isRefused(workload: Workload, reader: Reader): boolean {
  // These controllers say it only in events. The others keep a condition, which they remove once it is over.
  if (['Job', 'DaemonSet', 'StatefulSet'].includes(workload.kind)) {
    return eventsOf(workload, reader)[0]?.reason === 'FailedCreate';
  }
  const failure = conditionOf(workload, 'ReplicaFailure');
  return failure?.status === 'True' && failure.reason === 'FailedCreate';
}

/** The API server refuses the workload's new pods, as a quota, a webhook or Pod Security does. */
function refusal(workload: Workload, reader: Reader): PodError[] {
  if (!lacksPods(workload) || !isRefused(workload, reader)) return [];
  // Under a tight quota a rollout may go on one pod at a time. Each step makes it a new error, with a new clock.
  const { metadata, status = {} } = workload;
  const progress = [status.updatedReplicas, status.updatedNumberScheduled, status.replicas, status.succeeded];
  return [{ id: [metadata.uid, metadata.generation, ...progress].join(' '), words: 'pods refused' }];
}

function podsBehind(object: KubeObject, { agent, podNode }: ObjectResult, reader: Reader): Pod[] {
  const type = `${object.apiVersion} ${object.kind}`;
  if (type === 'v1 Pod') return [object as Pod];
  if (type === 'v1 Service') return podsOfService(object as Service, reader) ?? [];
  if (hasPods(object)) return podsOf(object as Workload, reader, podNode) ?? [];
  return agent ? (agentPods(object.metadata.name, agent, reader) ?? []) : [];
}

/** The errors of the pods that a pending object is waiting for. Slow progress is no error. */
export function podErrors(object: KubeObject, result: ObjectResult, reader: Reader): PodError[] {
  if (result.state !== 'pending' || result.mustGo || TO_BE_REPLACED.includes(result.reason)) return [];
  const ofPods = podsBehind(object, result, reader).flatMap((pod) => {
    const errors = errorsOfPod(pod, reader);
    return errors.length > 0 && isCurrent(pod, reader) ? errors : [];
  });
  return hasPods(object) ? [...ofPods, ...refusal(object as Workload, reader)] : ofPods;
}
