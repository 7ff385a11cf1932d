// Why a DeploymentConfig's rollout makes no progress, where its own pods don't show that.
import { deployersOf, latestRollout } from '../../checks/objects/deployment-config.js';
import { isWarning, timeOf } from '../../checks/objects/events.js';
import { pullError } from '../../checks/objects/pod-status.js';
import { hasEnded, isReady } from '../../checks/objects/pod.js';
import type { Event, KubeObject, Pod, Workload } from '../../kube/objects.js';
import { KINDS } from '../../query/kinds.js';
import type { Lookup } from '../lookup/lookup.js';
import { ifSeen } from './cause.js';
import { describePod } from './pods.js';

/** A ReplicationController names each pod after itself. */
const rolloutOfPod = (event: KubeObject): string | undefined =>
  (event as Event).involvedObject?.name?.replace(/-\w{5}$/, '');

const isHook = ({ metadata }: Pod): boolean => !metadata.name.endsWith('-deploy');

/** A failed rollout's pods are deleted, and only their events still say that the image could not be pulled. */
const failedPull = ifSeen((config: Workload, lookup: Lookup) => {
  const events = lookup.objects<Event>({
    kind: KINDS.event,
    namespace: config.metadata.namespace,
    fieldSelector: 'reason=Failed,involvedObject.kind=Pod',
    derived: { field: rolloutOfPod, values: [latestRollout(config)] },
  });
  const [pull] = events
    .filter((event) => isWarning(event) && event.message?.startsWith('Failed to pull image'))
    .sort((a, b) => timeOf(b) - timeOf(a));
  return pull ? [{ kind: 'Pod', reason: 'ErrImagePull', message: `its pull failed: ${pullError(pull.message!)}` }] : [];
});

/** The deployer or hook pod that does not run, or that has failed. The deployer fails whenever anything else does. */
export const behindDeployers = ifSeen((config: Workload, lookup: Lookup) => {
  const pods = deployersOf(config, lookup).toSorted((a, b) => Number(isHook(b)) - Number(isHook(a)));
  const waiting = pods.find((pod) => !hasEnded(pod) && !isReady(pod));
  if (waiting) return describePod(waiting, lookup);
  // The rollout may go on past a hook that fails, so that counts only once the deployer has failed too.
  const failed = pods.filter(({ status }) => status?.phase === 'Failed');
  if (failed.every(isHook)) return [];
  const pull = failedPull(config, lookup);
  return pull.length > 0 ? pull : describePod(failed[0]!, lookup);
});
