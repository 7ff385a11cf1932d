import type { Container, ContainerStatus, Exit, Pod } from '../../kube/objects.js';
import { maskLog } from '../../util/mask.js';
import { join } from '../../util/text.js';
import { ifInUse, type Instance, type Marks, type Restarts } from '../set/marks.js';
import { conditionOf } from './status.js';

export const containersOf = ({ status }: Pod): ContainerStatus[] => [
  ...(status?.initContainerStatuses ?? []),
  ...(status?.containerStatuses ?? []),
];

export const restartsOf = (pod: Pod): number =>
  containersOf(pod).reduce((sum, { restartCount }) => sum + (restartCount ?? 0), 0);

export const hasEnded = (pod: Pod): boolean => pod.status?.phase === 'Succeeded' || pod.status?.phase === 'Failed';

/** Whether a container is started again after it has ended well. From Kubernetes 1.35 on it may have its own policy. */
export const restartsAlways = (spec: Pod['spec'], container?: Pick<Container, 'restartPolicy'>): boolean =>
  (container?.restartPolicy ?? spec?.restartPolicy ?? 'Always') === 'Always';

/** Whether a pod has work to finish. Any other is meant to go on running. */
export const runsOnce = ({ spec }: Pod): boolean =>
  !(spec?.containers ?? [undefined]).some((container) => restartsAlways(spec, container));

export const isReady = (pod: Pod): boolean => conditionOf(pod, 'Ready')?.status === 'True' && !hasEnded(pod);

/** Only this annotation makes a mirror pod. kubectl evicts a pod that merely has a Node as its owner. */
export const isMirror = ({ metadata }: Pod): boolean =>
  metadata.annotations?.['kubernetes.io/config.mirror'] !== undefined;

/**
 * A pod's UID and restart count, and then its containers, once all of them have started. The containers decide: a
 * mirror pod can be made anew around containers that never stopped, and can keep its UID and count while they are
 * replaced.
 */
export function podInstance(pod: Pod): Instance {
  const { uid } = pod.metadata;
  const restarts = restartsOf(pod);
  const containers = pod.status?.containerStatuses ?? [];
  const ids = [`${uid} ${restarts}`];
  if (containers.length === 0 || !containers.every((each) => each.containerID && startOf(each))) return ids;

  const idBy = (start: (container: ContainerStatus) => string | undefined): string => {
    const runs = containers.map((each) => `${each.containerID} ${each.restartCount} ${start(each)}`);
    return join(' ', !isMirror(pod) && uid, `${runs.join()} ${restarts}`);
  };
  // Marks from version 0.1.0 have a start time only for the containers that were running.
  return [...ids, ...new Set([idBy(startOf), idBy(({ state }) => state?.running?.startedAt)])];
}

/** When the container that `containerID` names started, whether or not it still runs. */
function startOf({ state, lastState }: ContainerStatus): string | undefined {
  return (state?.running ?? state?.terminated ?? lastState?.terminated)?.startedAt;
}

/** How a mark tells the runs of a pod apart. */
export function podRestarts(marks: Marks): Restarts<Pod> | undefined {
  return ifInUse({
    marks,
    instance: podInstance,
    startedAt: describeStart,
    isFirstRun: (pod) => restartsOf(pod) === 0,
  });
}

export function describeStart(pod: Pod): string {
  const starts = containersOf(pod).map(({ state }) => state?.running?.startedAt ?? '');
  const started = starts.sort().at(-1) || pod.metadata.creationTimestamp;
  const exit = containersOf(pod)
    .map((container) => lastExit(pod, container))
    .find(Boolean);
  return join(', ', started && `started ${started}`, `${restartsOf(pod)} restarts`, exit);
}

export const specOf = ({ spec }: Pod, { name }: ContainerStatus): Container | undefined =>
  [...(spec?.initContainers ?? []), ...(spec?.containers ?? [])].find((container) => container.name === name);

/** Under this policy the kubelet copies the end of a failed container's log into its status. */
export function messageIsLog(pod: Pod, container: ContainerStatus, exit: Exit): boolean {
  const neverRan = exit.reason === 'StartError' || exit.reason === 'ContainerCannotRun';
  return specOf(pod, container)?.terminationMessagePolicy === 'FallbackToLogsOnError' && !neverRan;
}

/** Its termination message, or the limit that it ran into. A log is left out, since not every caller may read one. */
export function exitMessage(pod: Pod, container: ContainerStatus, exit: Exit): string | undefined {
  if (exit.reason !== 'OOMKilled') return messageIsLog(pod, container, exit) ? undefined : maskLog(exit.message ?? '');
  const limit = specOf(pod, container)?.resources?.limits?.memory;
  return limit && `at its memory limit of ${limit}`;
}

export function lastExit(pod: Pod, container: ContainerStatus): string | undefined {
  const exit = container.lastState?.terminated;
  if (!exit) return undefined;
  return join(' ', `last exit ${exit.exitCode}`, exit.reason && `(${exit.reason})`, exitMessage(pod, container, exit));
}
