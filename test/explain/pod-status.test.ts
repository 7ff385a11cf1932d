import { describe, expect, it } from 'vitest';
import { crashOf, whyNotReady, pullError } from '../../src/checks/objects/pod-status.js';
import { describeStart } from '../../src/checks/objects/pod.js';
import { pod } from '../lab/objects.js';

const waiting = (reason) => ({ state: { waiting: { reason } } });
const exited = (exitCode, more) => ({ state: { terminated: { exitCode, ...more } } });
const running = (ready = false) => ({ state: { running: {} }, ready, started: true });
const after = (now, { state }) => ({ ...now, lastState: state, restartCount: 1 });

/** A pod from its containers' statuses, by name. An init container called `proxy` is a sidecar. */
function podOf(mains, inits = {}, { restartPolicy = 'Always', terminationMessagePolicy, phase } = {}) {
  const statuses = (byName) => Object.entries(byName).map(([name, status]) => ({ name, ...status }));
  const spec = {
    restartPolicy,
    containers: Object.keys(mains).map((name) => ({ name, terminationMessagePolicy })),
    initContainers: Object.keys(inits).map((name) => ({
      name,
      restartPolicy: name === 'proxy' ? 'Always' : undefined,
    })),
  };
  const status = { containerStatuses: statuses(mains), initContainerStatuses: statuses(inits) };
  return pod('shop', 'web', { ready: false, phase, spec, status });
}

describe('the container that holds a pod up', () => {
  const once = { restartPolicy: 'Never' };
  it.each([
    [
      'crashes, beside one that waits for it',
      podOf({ a: running(), b: waiting('CrashLoopBackOff') }),
      /^container b keeps/,
    ],
    [
      'has no image, beside one that is being made',
      podOf({ a: waiting('ContainerCreating'), b: waiting('ErrImagePull') }),
      /^container b cannot pull/,
    ],
    [
      'is an init container behind a sidecar that is not ready',
      podOf({ a: waiting('PodInitializing') }, { proxy: running(), setup: exited(2) }),
      /^init container setup exited with 2/,
    ],
    [
      'is a sidecar, when nothing else does',
      podOf({ a: running(true) }, { proxy: running() }),
      /^init container proxy is running and not ready/,
    ],
    [
      'is not the sidecar that was ended after it failed',
      podOf({ a: exited(1) }, { proxy: exited(143) }, { ...once, phase: 'Failed' }),
      /^container a exited with 1/,
    ],
    [
      'runs on after the work has ended',
      podOf({ work: exited(0), mesh: running(true) }, {}, once),
      /^container mesh is still running, though work has/,
    ],
    [
      'failed, beside one that ended well and one that runs on',
      podOf({ a: exited(0), b: running(true), c: exited(1) }, {}, once),
      /^container c exited/,
    ],
  ])('%s', (_, made, expected) => expect(whyNotReady(made).message).toMatch(expected));
});

describe('the run whose log tells why', () => {
  it.each([
    ['the previous one in a back-off', podOf({ a: after(waiting('CrashLoopBackOff'), exited(1)) }), true],
    ['the previous one during a new run', podOf({ a: after(running(), exited(1)) }), true],
    ['the one that has just ended', podOf({ a: after(exited(1), exited(1)) }), false],
    ['one that ended well and should have gone on', podOf({ a: after(waiting('CrashLoopBackOff'), exited(0)) }), true],
    ['none that has completed', podOf({ a: exited(0) }, {}, { restartPolicy: 'Never', phase: 'Succeeded' }), undefined],
    ['none that is merely not ready', podOf({ a: running() }), undefined],
  ])('is %s', (_, made, previous) => expect(crashOf(made)?.previous).toBe(previous));

  it('is kept out of messages when the kubelet copies it into the status', () => {
    const crash = exited(1, { message: 'password=hunter2' });
    for (const status of [crash, after(waiting('CrashLoopBackOff'), crash)]) {
      const made = podOf({ a: status }, {}, { terminationMessagePolicy: 'FallbackToLogsOnError' });
      expect(whyNotReady(made).message + describeStart(made)).not.toContain('password');
      expect(crashOf(made).logInStatus).toBe('password=hunter2');
      expect(whyNotReady(podOf({ a: status })).message).toContain('password=***');
    }
  });
});

it('masks a command that the runtime could not start', () => {
  const state = { waiting: { reason: 'RunContainerError', message: 'exec: "mysql --password hunter2 db": not found' } };
  expect(whyNotReady(podOf({ a: { state } })).message).toContain('exec: "mysql --password *** db": not found');
});

it.each([
  ['PostStartHookError', 'PostStartHookError'],
  // Old kubelets have the hook's output in the reason too.
  ['PostStartHookError: exited with 1: token=hunter2', 'PostStartHookError: exited with 1: token=***'],
])("masks a hook's output where the reason is %j", (reason, shown) => {
  const state = { waiting: { reason, message: 'Exec lifecycle hook failed: token=hunter2 is refused' } };
  expect(whyNotReady(podOf({ a: { state } }))).toMatchObject({
    reason: shown,
    message: 'container a is waiting: Exec lifecycle hook failed: token=*** is refused',
  });
});

const DIGEST = `sha256:${'ab12'.repeat(16)}`;
const BY_DIGEST = `r.example.com/app@${DIGEST}`;
const CRI_O = 'unable to pull image or OCI artifact: pull image err: initializing source docker://';
const NO_MANIFEST = `reading manifest ${DIGEST} in r.example.com/app: manifest unknown`;

it.each([
  ['Back-off pulling image "app:1"', ''],
  [
    'Back-off pulling image "app:1": ErrImagePull: rpc error: code = NotFound desc = failed to pull and unpack image "docker.io/library/app:1": failed to resolve reference "docker.io/library/app:1": docker.io/library/app:1: not found',
    'not found',
  ],
  ['Failed to pull image "app:1": rpc error: code = Unknown desc = pull access denied', 'pull access denied'],
  [
    `Back-off pulling image "${BY_DIGEST}": ErrImagePull: ${CRI_O}${BY_DIGEST}: ${NO_MANIFEST}; artifact err: get manifest: ${NO_MANIFEST}`,
    'manifest unknown',
  ],
  [
    `${CRI_O}r.example.com/app:1: pinging container registry r.example.com: Get "https://r.example.com/v2/": dial tcp 10.0.0.9:443: connect: connection refused; artifact err: get manifest: EOF`,
    'Get "https://r.example.com/v2/": dial tcp 10.0.0.9:443: connect: connection refused',
  ],
  [
    `${CRI_O}${BY_DIGEST}: (Mirrors also failed: [m.example.com/app@${DIGEST}: reading manifest ${DIGEST} in m.example.com/app: unauthorized]): ${BY_DIGEST}: ${NO_MANIFEST}`,
    '(Mirrors also failed: [m.example.com/app: unauthorized]): r.example.com/app: manifest unknown',
  ],
])('takes the wrappers off %s', (message, expected) => expect(pullError(message)).toBe(expected));
