// The states that a simulated pod can be in: what is true of each, and how it shows in the pod's status and events.

const ago = (seconds) => new Date(Date.now() - seconds * 1000).toISOString().replace(/\.\d+Z$/, 'Z');
const exit = (exitCode) => ({
  terminated: { exitCode, reason: exitCode ? 'Error' : 'Completed', startedAt: ago(4), finishedAt: ago(1) },
});
const waiting = (reason) => ({ state: { waiting: { reason } } });
const running = () => ({
  ready: true,
  started: true,
  containerID: 'cri://1',
  state: { running: { startedAt: ago(0) } },
});
const crashed = (exitCode) => ({ containerID: 'cri://1', restartCount: 4, lastState: exit(exitCode) });
const refused = (reason) => ({
  error: 'start',
  containers: () => [waiting(reason)],
  event: ['Warning', 'Failed', `Error: ${reason}`],
});
const PULLING = ['Normal', 'Pulling', 'Pulling image "app"'];

/** A run of a crash loop is over after this long, which is sooner than the run before it was. */
export const BRIEF_RUN_MS = 2000;

/**
 * `error` names the trouble, if there is one that nobody is mending. `showsReady` is the pod's own word, and only the
 * state `ready` truly is. A state with `after` is always reached through that other one. One with no `containers` has
 * no node.
 */
export const POD_STATES = {
  ready: { showsReady: true, containers: () => [running()], event: ['Normal', 'Pulled', 'Pulled image "app"'] },
  starting: { containers: () => [waiting('ContainerCreating')], event: PULLING },
  crashLoop: {
    error: 'start',
    hasCrashed: true,
    containers: () => [{ ...crashed(1), ...waiting('CrashLoopBackOff') }],
  },
  exitsZero: { error: 'start', hasCrashed: true, containers: () => [{ ...crashed(0), state: exit(0) }] },
  briefRun: { error: 'start', hasCrashed: true, showsReady: true, containers: () => [{ ...crashed(1), ...running() }] },
  pullFails: { ...refused('ImagePullBackOff'), error: 'image', needsEvents: true },
  pullsAgain: { after: 'pullFails', containers: () => [waiting('ImagePullBackOff')], event: PULLING },
  badNameBesidePull: {
    error: 'image',
    containers: () => [waiting('InvalidImageName'), waiting('ContainerCreating')],
    event: PULLING,
  },
  notInspected: { ...refused('ImageInspectError'), error: 'image' },
  badSignature: { ...refused('SignatureValidationFailed'), error: 'image' },
  notCreated: refused('CreateContainerError'),
  hookFails: refused('PostStartHookError'),
  unschedulable: {
    error: 'unschedulable',
    needsEvents: true,
    event: ['Normal', 'NotTriggerScaleUp', "pod didn't trigger scale-up"],
  },
  scalingUp: { after: 'unschedulable', event: ['Normal', 'TriggeredScaleUp', 'pod triggered scale-up: [{a 1->2}]'] },
};

/** The spec and status of a pod in this state. */
export function podIn(state, nodeName) {
  const { containers, showsReady, hasCrashed } = POD_STATES[state];
  const statuses = (containers?.() ?? []).map((each, index) => ({
    name: `c${index}`,
    image: `image-${index}`,
    ready: false,
    restartCount: 0,
    ...each,
  }));
  const conditions = containers
    ? [
        { type: 'PodScheduled', status: 'True' },
        { type: 'Ready', status: showsReady ? 'True' : 'False' },
      ]
    : [{ type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message: '0/2 nodes are available' }];
  return {
    spec: { nodeName, restartPolicy: 'Always', containers: statuses.map(({ name, image }) => ({ name, image })) },
    status: { phase: showsReady || hasCrashed ? 'Running' : 'Pending', conditions, containerStatuses: statuses },
  };
}

/** The fields of the event that comes with this state, if one does. */
export function eventIn(state) {
  const [type, reason, message] = POD_STATES[state].event ?? [];
  return type && { type, reason, message, lastTimestamp: ago(0) };
}
