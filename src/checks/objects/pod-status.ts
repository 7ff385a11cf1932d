import type { ContainerStatus, Pod } from '../../kube/objects.js';
import { kubernetes } from '../../util/data.js';
import { maskLog } from '../../util/mask.js';
import { join } from '../../util/text.js';
import { containersOf, exitMessage, hasEnded, lastExit, messageIsLog, restartsAlways, specOf } from './pod.js';
import { pending, type ContainerRun, type Loop, type ObjectResult } from '../result.js';
import { conditionOf, fromCondition } from './status.js';

const PULL_ERRORS = ['ErrImagePull', 'ImagePullBackOff'];

const OLD_CRASH_MS = 60_000;

const PULL_WRAPPERS = kubernetes.pull_wrappers.map((pattern) => new RegExp(pattern, 'gis'));

/** Why a pull failed. The kubelet and the runtime each wrap the registry's answer, and each repeats the image. */
export function pullError(message: string): string {
  return PULL_WRAPPERS.reduce((text, wrapper) => text.replace(wrapper, ''), message);
}

/** The loop of a container whose last run ended with this code, if it has had a run. */
export function crashLoop(container: string, exitCode: number | undefined, isBackingOff = false): Loop | undefined {
  return exitCode === undefined
    ? undefined
    : { type: 'crash', causeKey: `crash ${container} ${exitCode}`, isBackingOff };
}

function whyContainerNotReady(pod: Pod, container: ContainerStatus): ObjectResult {
  const { name, state: { waiting, running, terminated } = {}, lastState } = container;
  const isInit = pod.status?.initContainerStatuses?.includes(container) ?? false;
  const who = `${isInit ? 'init container' : 'container'} ${name}`;
  if (terminated) {
    const { reason = 'Exited', exitCode, finishedAt } = terminated;
    const exited = `${who} exited with ${exitCode}${container.restartCount ? ' again' : ''}`;
    const message = join(': ', exited, exitMessage(pod, container, terminated));
    return { ...pending(reason, message, finishedAt), loop: crashLoop(name, exitCode) };
  }
  const result = (reason: string, what: string, loop?: Loop): ObjectResult => ({
    ...pending(reason, join('; ', `${who} ${what}`, lastExit(pod, container)), running?.startedAt),
    loop,
  });
  const lastCode = lastState?.terminated?.exitCode;
  if (running && isInit && !isSidecar(pod, container)) return result('Initializing', 'is still running');
  if (running) return result('NotReady', 'is running and not ready', crashLoop(name, lastCode));

  const { reason = 'Waiting', message = '' } = waiting ?? {};
  // The kubelet's message only repeats the names, with the length of the back-off.
  if (reason === 'CrashLoopBackOff') return result(reason, 'keeps crashing', crashLoop(name, lastCode, true));
  if (PULL_ERRORS.includes(reason)) {
    // After an edit, the status goes on naming the image of the last run.
    const image = specOf(pod, container)?.image ?? container.image;
    const error = pullError(message);
    const loop: Loop = { type: 'pull', causeKey: `pull ${image}`, error, isBackingOff: reason === 'ImagePullBackOff' };
    return result(reason, join(': ', `cannot pull image "${image}"`, error), loop);
  }
  // The message may quote the container's command, or what its hook printed. Old kubelets put that in the reason too.
  return result(maskLog(reason), join(': ', 'is waiting', maskLog(message)));
}

export const isSidecar = (pod: Pod, container: ContainerStatus): boolean =>
  specOf(pod, container)?.restartPolicy === 'Always';

/** It has ended well, and will not be started again. */
const isDone = (pod: Pod, container: ContainerStatus): boolean =>
  container.state?.terminated?.exitCode === 0 && !restartsAlways(pod.spec, specOf(pod, container));

/** The error state that a container is in, if any. */
export function errorStateOf(pod: Pod, container: ContainerStatus): string | undefined {
  const { waiting, terminated } = container.state ?? {};
  if (terminated) {
    // A newer kubelet shows the exit itself for much of a back-off.
    const isPlainInit = pod.status?.initContainerStatuses?.includes(container) && !isSidecar(pod, container);
    const hasFinished = isPlainInit ? terminated.exitCode === 0 : isDone(pod, container);
    return container.restartCount && !hasFinished ? 'crash loop' : undefined;
  }
  // Old kubelets put the error's text after its reason.
  const [reason = ''] = waiting?.reason?.split(':') ?? [];
  return Object.entries(kubernetes.error_states).find(([, reasons]) => reasons.includes(reason))?.[0];
}

function hasError({ state }: ContainerStatus): boolean {
  const reason = state?.waiting?.reason;
  return (
    Boolean(state?.terminated?.exitCode) || (reason !== undefined && !kubernetes.starting_reasons.includes(reason))
  );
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
export function whyNotReady(pod: Pod): ObjectResult {
  const { status = {}, spec } = pod;
  if (status.reason) return pending(status.reason, status.message ?? `its phase is ${status.phase}`);
  const scheduled = conditionOf(pod, 'PodScheduled');
  if (scheduled?.status === 'False') {
    // The scheduler adds that preemption did not help either, which is left out.
    const message = scheduled.message?.replace(
      / (no new claims to deallocate|preemption: 0\/|(?<=\. )not found).*/,
      '',
    );
    return fromCondition({ ...scheduled, message }, 'Unschedulable');
  }
  const container = blockingContainer(pod);
  const blocker = leftRunning(pod) ?? (container && whyContainerNotReady(pod, container));
  if (blocker) return blocker;
  const ready = conditionOf(pod, 'Ready');
  if (ready && ready.status !== 'True' && !hasEnded(pod)) return fromCondition(ready, 'NotReady');
  const phase = status.phase ?? 'Pending';
  return pending(phase, spec?.nodeName || phase !== 'Pending' ? `its phase is ${phase}` : 'it is not scheduled yet');
}

/** Whether a pod that is not ready has an error, as opposed to being merely slow. */
export function isInError(pod: Pod): boolean {
  const crashed = ({ ready, lastState }: ContainerStatus): boolean =>
    !ready && Boolean(lastState?.terminated?.exitCode);
  const unschedulable = conditionOf(pod, 'PodScheduled')?.status === 'False';
  return unschedulable || containersOf(pod).some((container) => hasError(container) || crashed(container));
}

/** The last crash of the container that holds the pod up or, in a pod that is ready again, of any container. */
export function crashOf(
  pod: Pod,
  container = blockingContainer(pod) ?? containersOf(pod).find(({ lastState }) => lastState?.terminated),
): ContainerRun | undefined {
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
export function runToShow(pod: Pod): ContainerRun | undefined {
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
