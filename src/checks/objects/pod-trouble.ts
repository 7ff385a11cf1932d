import type { ContainerStatus, Pod } from '../../kube/objects.js';
import { maskLog } from '../../util/mask.js';
import { join } from '../../util/text.js';
import { containersOf, exitMessage, hasEnded, lastExit, messageIsLog, restartsAlways, specOf } from './pod.js';
import { pending, type ObjectResult } from '../result.js';
import { conditionOf, fromCondition } from './status.js';

export const PULL_ERRORS = ['ErrImagePull', 'ImagePullBackOff'];

const OLD_CRASH_MS = 60_000;

/** A container that waits for one of these is merely slow. */
const STARTING = ['ContainerCreating', 'PodInitializing'];

/**
 * Each error that the kubelet gives as a container's reason for waiting (pkg/kubelet: images/types.go,
 * kuberuntime/kuberuntime_container.go and container/sync_result.go; and cri-api's errors.go), under the state that it
 * belongs to. One trouble may go back and forth between the reasons of a state.
 */
const ERROR_STATES = {
  'image pull': [
    ...PULL_ERRORS,
    ...[
      'ImageInspectError',
      'InvalidImageName',
      'ErrImageNeverPull',
      'RegistryUnavailable',
      'SignatureValidationFailed',
    ],
  ],
  'container configuration': ['CreateContainerConfigError'],
  'container creation': ['CreateContainerError', 'PreCreateHookError'],
  'crash loop': ['CrashLoopBackOff', 'RunContainerError', 'PreStartHookError', 'PostStartHookError'],
};

/** Why a pull failed. The kubelet and the runtime each wrap the registry's answer, and each repeats the image. */
export function pullError(message: string): string {
  return message
    .replace(/^Back-off pulling image "[^"]*"(: \w+: )?/, '')
    .replace(/rpc error: code = \w+ desc = /g, '')
    .replace(/failed to (pull|pull and unpack|resolve) (image|reference) "[^"]*": /gi, '')
    .replace(/^\S+: not found$/, 'not found');
}

function whyWaiting(pod: Pod, container: ContainerStatus): string {
  const { reason = '', message = '' } = container.state?.waiting ?? {};
  // After an edit, the status goes on naming the image of the last run.
  const image = specOf(pod, container)?.image ?? container.image;
  if (PULL_ERRORS.includes(reason)) return join(': ', `cannot pull image "${image}"`, pullError(message));
  // The kubelet's message only repeats the names, with the length of the back-off.
  if (reason === 'CrashLoopBackOff') return 'keeps crashing';
  // The message may quote the container's command, or what its hook printed.
  return join(': ', 'is waiting', maskLog(message));
}

function containerTrouble(pod: Pod, container: ContainerStatus): ObjectResult {
  const { waiting, running, terminated } = container.state ?? {};
  const isInit = pod.status?.initContainerStatuses?.includes(container) ?? false;
  const who = `${isInit ? 'init container' : 'container'} ${container.name}`;
  if (terminated) {
    const exited = `${who} exited with ${terminated.exitCode}${container.restartCount ? ' again' : ''}`;
    const message = join(': ', exited, exitMessage(pod, container, terminated));
    return pending(terminated.reason ?? 'Exited', message, terminated.finishedAt);
  }
  const tell = (reason: string, what: string): ObjectResult =>
    pending(reason, join('; ', `${who} ${what}`, lastExit(pod, container)), running?.startedAt);
  // Old kubelets put the error's text after its reason, so that is masked too.
  if (!running) return tell(maskLog(waiting?.reason ?? 'Waiting'), whyWaiting(pod, container));
  return isInit && !isSidecar(pod, container)
    ? tell('Initializing', 'is still running')
    : tell('NotReady', 'is running and not ready');
}

export const isSidecar = (pod: Pod, container: ContainerStatus): boolean =>
  specOf(pod, container)?.restartPolicy === 'Always';

/** It has ended well, and will not be started again. */
const isDone = (pod: Pod, container: ContainerStatus): boolean =>
  container.state?.terminated?.exitCode === 0 && !restartsAlways(pod.spec, specOf(pod, container));

/** The error state that a container is in, if any. */
export function errorStateOf(pod: Pod, container: ContainerStatus): keyof typeof ERROR_STATES | undefined {
  const { waiting, terminated } = container.state ?? {};
  if (terminated) {
    // A newer kubelet shows the exit itself for much of a back-off.
    const isPlainInit = pod.status?.initContainerStatuses?.includes(container) && !isSidecar(pod, container);
    const hasFinished = isPlainInit ? terminated.exitCode === 0 : isDone(pod, container);
    return container.restartCount && !hasFinished ? 'crash loop' : undefined;
  }
  // Old kubelets put the error's text after its reason.
  const [reason = ''] = waiting?.reason?.split(':') ?? [];
  const states = Object.keys(ERROR_STATES) as (keyof typeof ERROR_STATES)[];
  return states.find((state) => ERROR_STATES[state].includes(reason));
}

function hasError({ state }: ContainerStatus): boolean {
  const reason = state?.waiting?.reason;
  return Boolean(state?.terminated?.exitCode) || (reason !== undefined && !STARTING.includes(reason));
}

/** The container that holds the pod up. The others may only be waiting for it. */
function blockingContainer(pod: Pod): ContainerStatus | undefined {
  const { initContainerStatuses: inits = [], containerStatuses: mains = [] } = pod.status ?? {};
  // The next container starts once a sidecar has started, and the kubelet ends sidecars when the pod is over.
  const holdsUpTheRest = (init: ContainerStatus): boolean =>
    isSidecar(pod, init) ? !(init.started ?? init.ready) && !hasEnded(pod) : init.state?.terminated?.exitCode !== 0;
  const sidecars = hasEnded(pod) ? [] : inits.filter((init) => isSidecar(pod, init));
  const unready = [...mains, ...sidecars].filter(({ ready }) => !ready);
  const unfinished = hasEnded(pod) ? unready : unready.filter((container) => !isDone(pod, container));
  return inits.find(holdsUpTheRest) ?? unfinished.find(hasError) ?? unfinished[0];
}

/** A pod whose work is done, and that a second container keeps from ending. */
function leftRunning(pod: Pod): ObjectResult | undefined {
  const mains = pod.status?.containerStatuses ?? [];
  const done = mains.find((container) => isDone(pod, container));
  const running = mains.find(({ state }) => state?.running);
  if (!done || !running || mains.some(hasError)) return undefined;
  const message = `container ${running.name} is still running, though ${done.name} has completed`;
  return pending('StillRunning', message, done.state?.terminated?.finishedAt);
}

/** Why a pod is not ready, or how it ended, as its status tells it. */
export function podTrouble(pod: Pod): ObjectResult {
  const { status = {}, spec } = pod;
  if (status.reason) return pending(status.reason, status.message ?? `its phase is ${status.phase}`);
  const scheduled = conditionOf(pod, 'PodScheduled');
  if (scheduled?.status === 'False') {
    // The scheduler goes on to say that what it tried next did not help either.
    const message = scheduled.message?.replace(
      / (no new claims to deallocate|preemption: 0\/|(?<=\. )not found).*/,
      '',
    );
    return fromCondition({ ...scheduled, message }, 'Unschedulable');
  }
  const container = blockingContainer(pod);
  const trouble = leftRunning(pod) ?? (container && containerTrouble(pod, container));
  if (trouble) return trouble;
  const ready = conditionOf(pod, 'Ready');
  if (ready && ready.status !== 'True' && !hasEnded(pod)) return fromCondition(ready, 'NotReady');
  const phase = status.phase ?? 'Pending';
  return pending(phase, spec?.nodeName || phase !== 'Pending' ? `its phase is ${phase}` : 'it is not scheduled yet');
}

/** Whether something has gone wrong with a pod that is not ready, where another may be merely slow. */
export function isInError(pod: Pod): boolean {
  const crashed = ({ ready, lastState }: ContainerStatus): boolean =>
    !ready && Boolean(lastState?.terminated?.exitCode);
  const unschedulable = conditionOf(pod, 'PodScheduled')?.status === 'False';
  return unschedulable || containersOf(pod).some((container) => hasError(container) || crashed(container));
}

/** One run of a container that ended when it should not have, or that goes on and holds its pod up. */
export interface Crash {
  /** Differs from run to run. */
  id: string;
  pod: Pod;
  container: string;
  /** The kubelet has moved on from that run, as it has in a crash loop. */
  previous: boolean;
  /** While the container runs: whether this is that run, whose log may still grow, or the one before. */
  run?: 'present' | 'previous';
  /** The end of its log, if the kubelet has put that in the pod's status. */
  logInStatus?: string;
}

/** The last crash of the container that holds the pod up or, in a pod that is ready again, of any container. */
export function crashOf(
  pod: Pod,
  container = blockingContainer(pod) ?? containersOf(pod).find(({ lastState }) => lastState?.terminated),
): Crash | undefined {
  const exit = container?.state?.terminated ?? container?.lastState?.terminated;
  // A container that is started again was not meant to end, whatever its exit code.
  if (!container || !exit || (exit.exitCode === 0 && (hasEnded(pod) || isDone(pod, container)))) return undefined;
  return {
    id: [pod.metadata.uid, container.name, exit.containerID ?? exit.finishedAt].join(' '),
    pod,
    container: container.name,
    previous: !container.state?.terminated,
    run: container.state?.running && 'previous',
    logInStatus: messageIsLog(pod, container, exit) ? exit.message : undefined,
  };
}

/** The run whose log tells why a pod is not ready: the last crash, unless the container has long been running since. */
export function tellingRun(pod: Pod): Crash | undefined {
  const crash = crashOf(pod);
  const container = blockingContainer(pod);
  const startedAt = container?.state?.running?.startedAt;
  if (!startedAt || (crash && Date.now() - Date.parse(startedAt) < OLD_CRASH_MS)) return crash;
  return {
    id: `${pod.metadata.uid} ${container.name} ${startedAt}`,
    pod,
    container: container.name,
    previous: false,
    run: 'present',
  };
}
