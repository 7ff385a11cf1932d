import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { PASS, pending } from '../../src/checks/result.js';
import { StuckClock } from '../../src/stuck/clock.js';
import { podErrors } from '../../src/stuck/errors.js';
import { UnavailableError } from '../../src/util/errors.js';
import { deleting, meta, useLab } from '../checks/support.js';
import { condition, daemonSet, deployment, event, job, pod, statefulSet } from '../lab/objects.js';
import { showing } from '../lab/observe.js';
import { startRelay } from '../lab/relay.js';
import { startUntild } from '../lab/untild.js';
import { readerOf } from '../checks/reader.js';

const WAITING = pending('NotReady', 'not yet');
const PULL = /image pull/;
const CRASH = /crash loop/;

const web = (options) => meta(pod('shop', 'web-1', { labels: { app: 'web' }, node: 'a', ...options }), { uid: 'one' });
const waitingFor = (waiting, options) => web({ phase: 'Pending', waiting, ...options });
const unscheduled = (reason, status) =>
  web({ node: undefined, phase: 'Pending', conditions: [condition('PodScheduled', false, { reason })], status });
const exited = (restartCount, exitCode = 1, spec) =>
  web({
    ready: false,
    spec,
    status: { containerStatuses: [{ name: 'main', restartCount, state: { terminated: { exitCode } } }] },
  });

/** The events of one object, a second apart. Each is a reason and perhaps a message; a Warning's reason starts with "Failed". */
const history = (object, ...events) =>
  events.map(([reason, message], index) =>
    event(object, {
      reason,
      message,
      type: reason.startsWith('Failed') ? 'Warning' : 'Normal',
      at: 1e12 + index * 1000,
    }),
  );

const errors = (object, others = [], result = WAITING) =>
  podErrors(object, result, readerOf(others), () => {}).map(({ words }) => words);
const one = (pattern) => (pattern ? [expect.stringMatching(pattern)] : []);

describe('the error states of stuck_for', () => {
  const mounting = waitingFor('ContainerCreating', {
    spec: { volumes: [{ name: 'etc', configMap: { name: 'app' } }] },
  });
  const noConfigMap = ['FailedMount', 'MountVolume.SetUp failed for volume "etc" : configmap "app" not found'];
  const backingOff = waitingFor('ImagePullBackOff');
  const homeless = unscheduled('Unschedulable');
  const ofSidecar = (each) => ({
    ...each,
    involvedObject: { ...each.involvedObject, fieldPath: 'spec.containers{proxy}' },
  });

  it.each([
    ['a failed pull', waitingFor('ErrImagePull'), [], PULL],
    ['its back-off', backingOff, history(backingOff, ['Pulling'], ['Failed', 'Failed to pull image']), PULL],
    ['a name that is no image', waitingFor('InvalidImageName'), [], PULL],
    ['no new pull that is under way', backingOff, history(backingOff, ['Failed', 'Failed to pull image'], ['Pulling'])],
    ['a crash loop', web({ waiting: 'CrashLoopBackOff' }), [], CRASH],
    ['a second crash', exited(1), [], CRASH],
    ['a loop of exit 0', exited(1, 0), [], CRASH],
    ['no success at the second try', exited(1, 0, { restartPolicy: 'OnFailure' }), []],
    ['a failed hook', waitingFor('PostStartHookError'), [], CRASH],
    ['a container that cannot be made', waitingFor('CreateContainerError'), [], /creation/],
    ['an image that cannot be inspected', waitingFor('ImageInspectError'), [], PULL],
    ['a bad signature', waitingFor('SignatureValidationFailed'), [], PULL],
    ['a name that is no image, beside a pull', waitingFor('InvalidImageName'), history(backingOff, ['Pulling']), PULL],
    ["a failed pull, beside another container's", backingOff, history(backingOff, ['Pulling']).map(ofSidecar), PULL],
    ['no pod that a node is coming for', homeless, history(homeless, ['TriggeredScaleUp'], ['FailedScheduling'])],
    ['one that none is after all', homeless, history(homeless, ['TriggeredScaleUp'], ['NotTriggerScaleUp']), /unsch/],
    ['no first crash', exited(0), []],
    ['no slow start after a crash', web({ ready: false, restarts: 3 }), []],
    ['a missing ConfigMap as env', waitingFor('CreateContainerConfigError'), [], /configuration/],
    ['a missing ConfigMap as a volume', mounting, history(mounting, noConfigMap), /missing ConfigMap/],
    ['no ConfigMap that has since come', mounting, history(mounting, noConfigMap, ['Pulling'])],
    ['no slow volume', mounting, history(mounting, ['FailedMount', 'timed out waiting for the condition'])],
    ['an unschedulable pod', unscheduled('Unschedulable'), [], /unschedulable/],
    ['no pod that others are making room for', unscheduled('Unschedulable', { nominatedNodeName: 'a' }), []],
    ['no gated pod', unscheduled('SchedulingGated'), []],
    ['no pod that is being deleted', deleting(backingOff), []],
  ])('include %s', (_, object, events, expected) => expect(errors(object, events)).toEqual(one(expected)));

  it('include none of a pod that the wait wants gone or replaced', () => {
    for (const reason of ['StillExists', 'OldRevision'])
      expect(errors(backingOff, [], pending(reason, ''))).toEqual([]);
  });

  it('include no failed pull while the events are out of sight', () => {
    const refusal = new UnavailableError('cannot list events');
    const unseen = [];
    const objects = () => {
      throw refusal;
    };
    expect(podErrors(backingOff, WAITING, { objects }, (error) => unseen.push(error))).toEqual([]);
    expect(unseen).toEqual([refusal]);
  });

  it('include none that is not in the way of a Service', () => {
    const service = { apiVersion: 'v1', kind: 'Service', metadata: {}, spec: { selector: { app: 'web' } } };
    expect(errors(service, [homeless], pending('NoEndpoints', ''))).toEqual(one(/unschedulable/));
    expect(errors(service, [homeless], pending('NoAddress', ''))).toEqual([]);
    expect(errors(service, [homeless, web({ phase: 'Pending' })], pending('NoEndpoints', ''))).toEqual([]);
  });

  it("include a Job's unschedulable pod only while none of its others is at work", () => {
    const batch = job('shop', 'web', { state: 'running', spec: { selector: { matchLabels: { app: 'web' } } } });
    const queued = meta(homeless, { ownerReferences: web({ owner: batch }).metadata.ownerReferences });
    expect(errors(batch, [batch, queued, web({ owner: batch })])).toEqual([]);
    expect(errors(batch, [batch, queued, web({ owner: batch, phase: 'Succeeded' })])).toEqual(one(/unschedulable/));
  });

  const revision = (number) => ({ 'deployment.kubernetes.io/revision': number });
  const rolling = meta(deployment('shop', 'web', { annotations: revision('2') }), { generation: 1 });
  const replicaSet = (name, number) => ({
    ...deployment('shop', name, { owner: rolling, annotations: revision(number) }),
    kind: 'ReplicaSet',
  });
  const [older, newer] = [replicaSet('web-old', '1'), replicaSet('web-new', '2')];
  const template = { 'deprecated.daemonset.template.generation': '2' };
  const agents = meta(daemonSet('shop', 'web', { annotations: template }), { generation: 1 });
  const members = meta(statefulSet('shop', 'web', { updated: 0 }), { generation: 1 });
  const broken = (owner, labels) => waitingFor('ErrImagePull', { owner, labels: { app: 'web', ...labels } });

  it.each([
    ["a Deployment's new pod", rolling, broken(newer), PULL],
    ['no old pod of a Deployment', rolling, broken(older)],
    ['no pod while the controller has not seen the spec', meta(rolling, { generation: 2 }), broken(newer)],
    ["a DaemonSet's new pod", agents, broken(agents, { 'pod-template-generation': '2' }), PULL],
    ['no old pod of a DaemonSet', agents, broken(agents, { 'pod-template-generation': '1' })],
    [
      'a pod that a rollback has made current again',
      agents,
      broken(agents, { 'pod-template-generation': '1', 'controller-revision-hash': 'a' }),
      PULL,
    ],
    ["a StatefulSet's new pod", members, broken(members, { 'controller-revision-hash': 'web-2' }), PULL],
    ['no old pod of a StatefulSet', members, broken(members, { 'controller-revision-hash': 'web-1' })],
  ])('include %s, whichever object the wait is for', (_, workload, made, expected) => {
    const service = {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { namespace: 'shop' },
      spec: { selector: { app: 'web' } },
    };
    for (const object of [workload, made, service]) {
      expect(errors(object, [workload, older, newer, made])).toEqual(one(expected));
    }
  });

  it.each([
    ['2', PULL],
    ['1', undefined],
  ])("include a DeploymentConfig's pod of version %s only if that is the latest", (version, expected) => {
    const config = {
      apiVersion: 'apps.openshift.io/v1',
      kind: 'DeploymentConfig',
      metadata: { name: 'web' },
      status: { latestVersion: 2 },
    };
    const annotations = {
      'openshift.io/deployment-config.name': 'web',
      'openshift.io/deployment-config.latest-version': version,
    };
    expect(errors(waitingFor('ErrImagePull', { annotations }), [config])).toEqual(one(expected));
  });

  it('include pods that are refused, until one is made', () => {
    const conditions = [condition('ReplicaFailure', true, { reason: 'FailedCreate' })];
    expect(errors(deployment('shop', 'web', { updated: 0, conditions }))).toEqual(one(/refused/));
    expect(errors(deployment('shop', 'web', { updated: 1, conditions }))).toEqual([]);
    const once = job('shop', 'once', { state: 'running', status: { active: 0 } });
    expect(errors(once, history(once, ['FailedCreate']))).toEqual(one(/refused/));
    expect(errors(once, history(once, ['FailedCreate'], ['SuccessfulCreate']))).toEqual([]);
  });

  it('include no old refusal of a workload that has its pods', () => {
    const slow = [
      daemonSet('shop', 'web', { ready: 0 }),
      statefulSet('shop', 'web', { ready: 0 }),
      job('shop', 'web', { state: 'running' }),
    ];
    for (const workload of slow) expect(errors(workload, history(workload, ['FailedCreate']))).toEqual([]);
  });
});

describe('the clock of stuck_for', () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());

  /** Shows a clock each object for so many seconds. Gives how long the error has lasted by then, if one shows. */
  function lasted(...steps) {
    const clock = new StuckClock();
    for (const [object, seconds, result = WAITING] of steps) {
      clock.update('key', { object, result }, readerOf([]));
      vi.advanceTimersByTime(seconds * 1000);
    }
    return clock.oldest(-Infinity) && (performance.now() - clock.oldest(-Infinity).since) / 1000;
  }
  const crashing = web({ waiting: 'CrashLoopBackOff' });

  it('names the workload, and not the Service that saw its pod a moment earlier', () => {
    const metadata = { name: 'web', namespace: 'shop' };
    const service = { apiVersion: 'v1', kind: 'Service', metadata, spec: { selector: { app: 'web' } } };
    const clock = new StuckClock();
    for (const object of [service, deployment('shop', 'web', { ready: 0 })]) {
      clock.update(object.kind, { object, result: WAITING }, readerOf([crashing]));
      vi.advanceTimersByTime(1);
    }
    expect(clock.oldest(-Infinity).member.object.kind).toBe('Deployment');
  });

  const refused = (updated) =>
    deployment('shop', 'web', {
      replicas: 5,
      updated,
      conditions: [condition('ReplicaFailure', true, { reason: 'FailedCreate' })],
    });

  it.each([
    [
      'runs through states that alternate',
      [
        [waitingFor('ErrImagePull'), 5],
        [waitingFor('ImagePullBackOff'), 10],
      ],
      15,
    ],
    [
      'runs through a brief run',
      [
        [crashing, 10],
        [web(), 5, PASS],
        [exited(2), 1],
      ],
      16,
    ],
    [
      'shows nothing during a run',
      [
        [crashing, 10],
        [web({ ready: false }), 5],
      ],
      undefined,
    ],
    [
      'starts again after a long run',
      [
        [crashing, 10],
        [web({ ready: false }), 90],
        [crashing, 1],
      ],
      1,
    ],
    [
      'starts again with another error',
      [
        [unscheduled('Unschedulable'), 50],
        [waitingFor('ErrImagePull'), 1],
      ],
      1,
    ],
    [
      'starts again with another pod of that name',
      [
        [crashing, 50],
        [meta(crashing, { uid: 'two' }), 1],
      ],
      1,
    ],
    [
      'starts again with each pod that a quota lets in',
      [
        [refused(1), 50],
        [refused(2), 1],
      ],
      1,
    ],
  ])('%s', (_, steps, expected) => expect(lasted(...steps)).toBe(expected));
});

describe('stuck_for on a cluster', () => {
  const lab = useLab();
  let namespace;
  beforeEach(async () => (namespace = await lab.cluster.namespace()));
  const create = (name, options) => lab.cluster.create(pod(namespace, name, options));
  const noImage = { phase: 'Pending', waiting: { reason: 'ErrImagePull', message: 'manifest unknown' } };

  it('fails with the stuck pod first, though a dozen slow ones come before it by name', async () => {
    await Promise.all(Array.from({ length: 12 }, (_, index) => create(`a-${index}`, { phase: 'Pending' })));
    await create('z', noImage);
    const { status, body } = await lab.untild.wait('pods', { namespace, stuck_for: '300ms' });
    expect([status, body.outcome, body.reason, body.blockers.length]).toEqual([424, 'failed', 'Stuck', 13]);
    expect(body.msg).toMatch(/Stuck for 0.3s \(image pull\); \S+z: ErrImagePull: .*no such image/);
  });

  it('fails ready with the stuck workload first, among objects of other kinds', async () => {
    const missing = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'a' } };
    const slow = await create('a', { phase: 'Pending' });
    const workload = await lab.cluster.create(deployment(namespace, 'web', { ready: 0 }));
    await create('web-1', { ...noImage, labels: { app: 'web' } });
    const { status, body } = await lab.untild.wait('ready', {
      namespace,
      objects: [missing, slow, workload],
      stuck_for: 1.5,
    });
    expect([status, body.blockers.map(({ kind }) => kind).toSorted()]).toEqual([424, ['Deployment', 'Pod', 'Widget']]);
    expect(body.msg).toMatch(/\(image pull\); Deployment \S+\/web: .*manifest unknown.*Hint: The registry/);
  });

  it('gives a wait its whole time, though an older one asks the same', async () => {
    await create('z', noImage);
    const { reply } = await lab.open('pods', { namespace, stuck_for: 2 }, /ErrImagePull/);
    await lab.untild.wait('pods', { namespace, stuck_for: 0.5 });
    expect((await lab.untild.wait('pods', { namespace, stuck_for: 0.5 })).body.elapsed).toBeGreaterThanOrEqual(0.5);
    expect((await reply).status).toBe(424);
  });

  it('only leaves the pod uncounted under min_passing, and ends neither any nor fail_fast=false', async () => {
    await create('z', noImage);
    const stuck = { check: 'pods', namespace, name: 'z' };
    const clock = { stuck_for: 0.1, timeout: 1.5 };
    const replies = await Promise.all([
      lab.untild.wait('pods', { namespace, min_passing: 1, ...clock }),
      lab.untild.wait('pods', { namespace, fail_fast: false, ...clock }),
      lab.untild.wait('any', { checks: [stuck, { check: 'job', namespace, name: 'later' }], ...clock }),
      lab.untild.wait('all', { checks: [{ check: 'api-ready' }, stuck], ...clock, timeout: 30 }),
    ]);
    expect(replies.map(({ status }) => status)).toEqual([412, 412, 412, 424]);
  });

  it('does not fail on a watch that has gone silent while the pod recovered', async () => {
    const relay = await startRelay(lab.cluster);
    const untild = await startUntild({ kubeconfig: relay.kubeconfig });
    onTestFinished(() => untild.stop().then(relay.stop));
    await lab.cluster.create(deployment(namespace, 'web', { ready: 0 }));
    const made = await create('web-1', { ...noImage, labels: { app: 'web' } });
    relay.mute({ later: true });
    const reply = untild.wait('rollout', { kind: 'deploy', namespace, stuck_for: 3, timeout: 3.5 });
    await showing(untild, /0 of 1 pods are available/);
    await lab.cluster.setStatus(made, pod(namespace, 'web-1', { phase: 'Pending' }).status);
    expect((await reply).status).toBe(412);
  });

  it('says so when RBAC hides the pods', async () => {
    const rule = { apiGroups: ['apps'], resources: ['deployments'], verbs: ['get', 'list', 'watch'] };
    const kubeconfig = lab.cluster.writeKubeconfig({ token: await lab.cluster.userWith([rule]) });
    const untild = await startUntild({ kubeconfig });
    onTestFinished(() => untild.stop());
    await lab.cluster.create(deployment(namespace, 'web', { ready: 0 }));
    const { status, body } = await untild.wait('rollout', { kind: 'deploy', namespace, stuck_for: 0.1, timeout: 0.5 });
    expect([status, body.msg]).toEqual([412, expect.stringMatching(/stuck_for .*cannot list pods/)]);
  });

  it.each([
    ['check', { stuck_for: 5 }, /^stuck_for: a single read/],
    ['wait', { stuck_for: 'soon' }, /^stuck_for: /],
  ])('is refused on /v1/%s with %j', async (route, params, message) => {
    const { status, body } = await lab.untild[route]('pods', { namespace, ...params });
    expect([status, body.msg]).toEqual([400, expect.stringMatching(message)]);
  });
});
