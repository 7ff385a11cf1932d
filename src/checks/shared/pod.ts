import type { Selector } from '../../query/selector.js';
import type { ContainerStatus, Pod, Workload } from '../../kube/objects.js';
import { join } from '../../util/text.js';
import { pending, type ObjectResult } from './result.js';
import type { Instance } from './marks.js';
import { conditionOf, fromCondition } from './status.js';

export const containersOf = ({ status }: Pod): ContainerStatus[] => [
  ...(status?.initContainerStatuses ?? []),
  ...(status?.containerStatuses ?? []),
];

export const restartsOf = (pod: Pod): number =>
  containersOf(pod).reduce((sum, { restartCount }) => sum + (restartCount ?? 0), 0);

export const hasEnded = (pod: Pod): boolean => pod.status?.phase === 'Succeeded' || pod.status?.phase === 'Failed';

export const isReady = (pod: Pod): boolean => conditionOf(pod, 'Ready')?.status === 'True' && !hasEnded(pod);

export const isMirror = ({ metadata }: Pod): boolean =>
  metadata.annotations?.['kubernetes.io/config.mirror'] !== undefined ||
  (metadata.ownerReferences ?? []).some(({ kind }) => kind === 'Node');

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

export function describeStart(pod: Pod): string {
  const starts = containersOf(pod).map(({ state }) => state?.running?.startedAt ?? '');
  const started = starts.sort().at(-1) || pod.metadata.creationTimestamp;
  const exit = containersOf(pod).map(lastExit).find(Boolean);
  return join(', ', started && `started ${started}`, `${restartsOf(pod)} restarts`, exit);
}

function lastExit({ lastState }: ContainerStatus): string | undefined {
  const exit = lastState?.terminated;
  return exit && join(' ', `last exit ${exit.exitCode}`, exit.reason && `(${exit.reason})`, exit.message);
}

function containerTrouble(container: ContainerStatus, init: boolean): ObjectResult {
  const { waiting, running, terminated } = container.state ?? {};
  const who = `${init ? 'init container' : 'container'} ${container.name}`;
  const tell = (reason: string, what: string, since?: string): ObjectResult =>
    pending(reason, join('; ', `${who} ${what}`, lastExit(container)), since);
  if (terminated) {
    return tell(
      terminated.reason ?? 'Exited',
      join(': ', `exited with ${terminated.exitCode}`, terminated.message),
      terminated.finishedAt,
    );
  }
  if (running)
    return tell(
      init ? 'Initializing' : 'NotReady',
      init ? 'is still running' : 'is running and not ready',
      running.startedAt,
    );
  return tell(waiting?.reason ?? 'Waiting', join(': ', 'is waiting', waiting?.message));
}

/** Why a pod is not ready, or how it ended, as its status tells it. */
export function podTrouble(pod: Pod): ObjectResult {
  const { status = {}, spec } = pod;
  if (status.reason) return pending(status.reason, status.message ?? `its phase is ${status.phase}`);
  const scheduled = conditionOf(pod, 'PodScheduled');
  if (scheduled?.status === 'False') return fromCondition(scheduled, 'Unschedulable');
  const sidecar = (name: string): boolean =>
    spec?.initContainers?.find((init) => init.name === name)?.restartPolicy === 'Always';
  const init = status.initContainerStatuses?.find(
    ({ name, state, ready }) => state?.terminated?.exitCode !== 0 && !(sidecar(name) && ready),
  );
  if (init) return containerTrouble(init, true);
  const unready = status.containerStatuses?.filter(({ ready }) => !ready) ?? [];
  const main = unready.find(({ state }) => state?.terminated?.exitCode) ?? unready[0];
  if (main) return containerTrouble(main, false);
  const ready = conditionOf(pod, 'Ready');
  if (ready && ready.status !== 'True' && !hasEnded(pod)) return fromCondition(ready, 'NotReady');
  const phase = status.phase ?? 'Pending';
  return pending(phase, spec?.nodeName || phase !== 'Pending' ? `its phase is ${phase}` : 'it is not scheduled yet');
}

/** The selector of a workload's pods. A DeploymentConfig has a plain map. */
export function podSelectorOf({ kind, spec }: Workload): Selector {
  const selector = spec?.selector ?? {};
  const labels = (kind === 'DeploymentConfig' ? selector : (selector.matchLabels ?? {})) as Record<string, string>;
  const equal = Object.entries(labels).map(([key, value]) => ({ key, operator: 'In' as const, values: [value] }));
  return [...equal, ...(kind === 'DeploymentConfig' ? [] : ((selector.matchExpressions ?? []) as Selector))];
}

/** Of pods that a workload's selector matches, whether this one is not another workload's. */
export function isOwnedBy({ metadata }: Pod, { kind, metadata: { name } }: Workload): boolean {
  const owner = metadata.ownerReferences?.find(({ controller }) => controller !== false);
  if (!owner) return true;
  if (owner.kind === kind) return owner.name === name;
  const between = { Deployment: 'ReplicaSet', DeploymentConfig: 'ReplicationController' }[kind];
  return owner.kind === between && owner.name.replace(/-[^-]*$/, '') === name.slice(0, owner.name.lastIndexOf('-'));
}
