import { describe, expect, it } from 'vitest';
import { trim } from '../../src/kube/api/trim.js';
import { readIdentities } from '../../src/params/manifests/read.js';
import { isOtherVersion } from '../../src/query/image.js';
import { podErrors } from '../../src/stuck/errors.js';
import { applyRule, evaluate, meta } from '../checks/support.js';
import { readerOf } from '../checks/reader.js';
import { pool } from '../incidents/reports.js';
import { condition, daemonSet, deployment, node, pod, statefulSet, timestamp } from '../lab/objects.js';

const PASSES = 'satisfied Satisfied';
const JUST_EDITED = 'pending JustEdited';
const STALE = 'pending StaleStatus';
const [A, B] = ['a', 'b'].map((digit) => `sha256:${digit.repeat(64)}`);

const START = Date.now();
/** The object at generation 2, with its spec written this many seconds ago. Less than 0 stays recent in a slow run. */
const edited = (object, seconds) => ({ ...meta(object, { generation: 2 }), specWrittenAt: START - seconds * 1000 });
const NOW = -3600;

const object = (apiVersion, kind, fields, metadata) => ({
  apiVersion,
  kind,
  metadata: { name: 'a', namespace: 'x', uid: 'a', ...metadata },
  ...fields,
});

/** `others` are the related objects, or the names of kinds that RBAC hides. */
function table(title, rows) {
  describe(title, () => {
    it.each(rows)('%s', async (_title, subject, expected, others = []) => {
      const entries = others.map((each) => (typeof each === 'string' ? { hidden: each } : each));
      const { state, reason } = await applyRule(subject, entries);
      expect(`${state} ${reason}`).toBe(expected);
    });
  });
}

const at = (observedGeneration, type, status = true) => condition(type, status, { observedGeneration });
const widget = (...conditions) => object('example.com/v1', 'Widget', { status: { conditions } });
const undated = widget(at(undefined, 'Ready'));
const current = edited(widget(at(2, 'Ready')), 60);
const owner = { owner: current };

table('generations', [
  ['only another condition has one', edited(widget(at(undefined, 'Ready'), at(1, 'Synced')), 60), STALE],
  ['and has caught up', edited(widget(at(undefined, 'Ready'), at(2, 'Synced'), at(1, 'Created')), NOW), PASSES],
  ['a status that is null', edited({ ...widget(), status: null }, 60), 'pending NoReadySignal'],
  ['an old failure', edited(widget(at(1, 'Ready'), at(undefined, 'Stalled')), 60), STALE],
  ['a new failure', edited(widget(at(2, 'Ready', false), at(undefined, 'Stalled')), NOW), 'failed Stalled'],
  [
    "a listener's old approval",
    edited(
      object('gateway.networking.k8s.io/v1', 'Gateway', {
        status: {
          conditions: [at(2, 'Accepted'), at(2, 'Programmed')],
          listeners: [{ conditions: [at(1, 'Accepted')] }],
        },
      }),
      60,
    ),
    STALE,
  ],
]);

const subscription = object('operators.coreos.com/v1alpha1', 'Subscription', {
  status: { state: 'AtLatestKnown', installedCSV: 'a' },
});
const csv = object('operators.coreos.com/v1alpha1', 'ClusterServiceVersion', { status: { phase: 'Succeeded' } });

table('the time since an edit', [
  ['holds a pass with no generation', edited(undated, NOW), JUST_EDITED],
  ['and a failure', edited(widget(at(undefined, 'Stalled')), NOW), JUST_EDITED],
  ['costs nothing for an older edit', edited(undated, 7), PASSES],
  ['or a new object', { ...meta(undated, { generation: 1 }), specWrittenAt: START }, PASSES],
  ['or on a server that keeps no times', meta(undated, { generation: 2 }), PASSES],
  ['or a kind that only has to exist', edited(object('batch/v1', 'CronJob', { status: { active: [] } }), NOW), PASSES],
  ['holds a Subscription on a new channel', edited(subscription, NOW), JUST_EDITED, [csv]],
  ['until OLM has had its turn', edited(subscription, 7), PASSES, [csv]],
]);

const halfway = (updateStrategy) =>
  statefulSet('x', 'db', { ...owner, replicas: 2, updated: 1, spec: { updateStrategy } });

table('what a custom object owns', [
  ['a StatefulSet that is behind', current, STALE, [meta(statefulSet('x', 'db', owner), { generation: 2 })]],
  ['a Deployment that rolls out', current, 'pending Updating', [deployment('x', 'web', { ...owner, updated: 0 })]],
  ['an old pod that its operator has yet to delete', current, 'pending Updating', [halfway({ type: 'OnDelete' })]],
  ['or that is below a partition', current, 'pending Updating', [halfway({ rollingUpdate: { partition: 1 } })]],
  ['one that has rolled out', current, PASSES, [deployment('x', 'web', owner)]],
  ["another's", current, PASSES, [deployment('x', 'web', { ready: 0 })]],
  ['a DaemonSet that wants no pods', current, PASSES, [daemonSet('x', 'agent', { ...owner, desired: 0 })]],
  ['hidden workloads', current, PASSES, ['Deployment']],
  [
    'beside one in sight',
    current,
    'pending PodsUnavailable',
    ['Deployment', daemonSet('x', 'a', { ...owner, ready: 0 })],
  ],
  [
    'a failure of its own',
    widget(at(1, 'Stalled')),
    'failed Stalled',
    [deployment('x', 'web', { ...owner, ready: 0 })],
  ],
]);

const timedOut = deployment('x', 'web', {
  image: 'app:1',
  ready: 0,
  observedGeneration: 2,
  conditions: [
    condition('Progressing', false, {
      reason: 'ProgressDeadlineExceeded',
      message: 'ReplicaSet "web-1" has timed out progressing.',
    }),
  ],
});
const replicaSet = (image) => ({
  ...deployment('x', 'web-1', { image, podLabels: { 'pod-template-hash': '1', app: 'web' } }),
  kind: 'ReplicaSet',
});
const FAILED = 'failed ProgressDeadlineExceeded';

table('a passed deadline', [
  ['of the present template', edited(timedOut, 60), FAILED, [replicaSet('app:1')]],
  ['of an abandoned one', edited(timedOut, 60), 'pending Updating', [replicaSet('app:2')]],
  ['just after another edit', edited(timedOut, NOW), JUST_EDITED, [replicaSet('app:1')]],
  ['with hidden ReplicaSets', edited(timedOut, 60), FAILED, ['ReplicaSet']],
]);

const running = (wanted, reported, options) => {
  const made = pod('x', 'a', { image: reported, node: 'n', startedAt: START - 600_000, ...options });
  return { ...made, spec: { ...made.spec, containers: [{ name: 'main', image: wanted }] } };
};
const OLD_IMAGE = 'pending OldImage';
const withPolicies = (restartPolicy, own, phase) =>
  pod('x', 'a', { phase, spec: { restartPolicy, containers: [{ name: 'main', restartPolicy: own }] } });

table('a pod', [
  ['with a new image', edited(running('app:2', 'docker.io/library/app:1'), 60), OLD_IMAGE],
  ['of another name', edited(running('absent', 'app:1'), 60), OLD_IMAGE],
  ['in another registry', edited(running('b.example/app:1', 'a.example/app:1'), 60), OLD_IMAGE],
  ['that runs it', edited(running('app:2', 'docker.io/library/app:2'), 60), PASSES],
  ['that was never edited, under another tag', meta(running('app:2', 'app:1'), { generation: 1 }), PASSES],
  [
    'whose node lists both tags',
    edited(running('app:2', 'app:1'), 60),
    PASSES,
    [node('n', { images: [['app:1', 'app:2']] })],
  ],
  ['that has restarted since', edited(running('app:2', 'app:1', { restarts: 1, startedAt: START }), 60), PASSES],
  [
    'on a server whose pods have no generation',
    { ...meta(running('app:2', 'app:1'), { creationTimestamp: timestamp(START - 600_000) }), specWrittenAt: START },
    OLD_IMAGE,
  ],
  [
    'whose resize waits',
    pod('x', 'a', { conditions: [condition('PodResizePending', true)] }),
    'pending PodResizePending',
  ],
  [
    'or is under way',
    pod('x', 'a', { conditions: [condition('PodResizeInProgress', true)] }),
    'pending PodResizeInProgress',
  ],
  ['as older servers say it', pod('x', 'a', { status: { resize: 'Deferred' } }), 'pending PodResizePending'],
  ['whose container always restarts', withPolicies('Never', 'Always', 'Running'), PASSES],
  ['whose container has finished for good', withPolicies('Always', 'Never', 'Succeeded'), PASSES],
  ['or has not yet', withPolicies('Always', 'Never', 'Running'), 'pending Running'],
]);

const autoscaler = (kind, currentReplicas) =>
  object('autoscaling/v2', 'HorizontalPodAutoscaler', {
    spec: { scaleTargetRef: { kind, name: 'web' }, minReplicas: 5, maxReplicas: 9 },
    status: { currentReplicas, conditions: [condition('AbleToScale', true)] },
  });

table('an autoscaler', [
  ['whose target has its minimum', autoscaler('Deployment', 2), PASSES, [deployment('x', 'web', { replicas: 5 })]],
  ['whose target is at zero', autoscaler('Deployment'), PASSES, [deployment('x', 'web', { replicas: 0 })]],
  ['whose target is missing', autoscaler('Deployment', 5), 'pending NoTarget'],
  ['whose target is hidden', autoscaler('Deployment', 2), 'pending NotScaled', ['Deployment']],
  ['of a custom kind', autoscaler('Rollout', 2), 'pending NotScaled'],
  ['that has its minimum', autoscaler('Rollout', 5), PASSES],
  ['that is at zero', autoscaler('Rollout'), PASSES],
]);

const CUSTOM = 'count/widgets.example.com';
const quota = (hard, used) => object('v1', 'ResourceQuota', { spec: { hard }, status: { hard, used } });
const claim = (currentVolumeAttributesClassName) =>
  object('v1', 'PersistentVolumeClaim', {
    spec: { volumeAttributesClassName: 'fast' },
    status: { phase: 'Bound', currentVolumeAttributesClassName },
  });

table('quotas and claims', [
  ['a quota that has not counted its pods', quota({ pods: '1' }), 'pending NotCounted'],
  ['one on a kind that is not served', quota({ pods: '1', [CUSTOM]: '1' }, { pods: '0' }), PASSES],
  ['a claim with a new class of attributes', claim('slow'), 'pending Modifying'],
  ['that has it', claim('fast'), PASSES],
]);

const MCO = 'machineconfiguration.openshift.io';
const config = (metadata) => object(`${MCO}/v1`, 'MachineConfig', {}, { labels: { role: 'worker' }, ...metadata });
function selecting(name, { sources = ['a'], writtenAgo = 10, ...options } = {}) {
  const made = pool(name, options);
  made.spec.machineConfigSelector = { matchLabels: { role: 'worker' } };
  made.spec.configuration.source = sources.map((each) => ({ name: each }));
  return { ...made, specWrittenAt: START - writtenAgo * 1000 };
}
const REFUSED = { conditions: [condition('RenderDegraded', true)] };

table('a MachineConfig', [
  ['that no pool selects', config({ labels: {} }), 'pending NoPool', [selecting('worker')]],
  ['that is not rendered', config(), 'pending NotRendered', [selecting('worker', { sources: [] })]],
  [
    'that one of two pools has',
    config(),
    'pending Updating',
    [selecting('worker'), selecting('infra', { updatedMachineCount: 1 })],
  ],
  ['that each pool has', config(), PASSES, [selecting('worker'), selecting('infra')]],
  ['that was edited since', edited(config(), 7), JUST_EDITED, [selecting('worker')]],
  ['and was rendered again', edited(config(), 20), PASSES, [selecting('worker')]],
  ['or made no difference', edited(config(), 40), PASSES, [selecting('worker', { writtenAgo: 99 })]],
  [
    'or was refused',
    edited(config(), 40),
    'pending RenderDegraded',
    [selecting('worker', { writtenAgo: 99, ...REFUSED })],
  ],
  ["that is a pool's own", config({ ownerReferences: [{ kind: 'MachineConfigPool', controller: true }] }), PASSES],
]);

it("keeps the time of the spec's last write, and not that of a status or a label", () => {
  const entry = (seconds, field, subresource) => ({
    time: timestamp(seconds * 1000),
    subresource,
    fieldsV1: { [field]: {} },
  });
  const managedFields = [
    entry(2, 'f:spec'),
    entry(1, 'f:spec'),
    entry(3, 'f:metadata'),
    entry(4, 'f:status', 'status'),
  ];
  expect(trim(meta(widget(), { managedFields })).specWrittenAt).toBe(2000);
});

it.each([
  ['app:2', 'app:1', true],
  ['app', 'app:1', true],
  ['app:2', `mirror.example/team/app:1@${A}`, true],
  [`app:1@${A}`, 'app:1', true],
  [`app@${A}`, `app@${B}`, true],
  ['app:2', 'mirror.example/team/app:2', false],
  ['app:2', `app:2@${A}`, false],
  ['app:2', `app@${A}`, false],
  [`app:2@${A}`, `mirror.example/app@${A}`, false],
  ['app:2', 'other:1', false],
])('a manifest with %s, and a cluster with %s, differ: %s', (wanted, present, differ) => {
  expect(isOtherVersion(wanted, present)).toBe(differ);
});

describe('what is kept of what was applied', () => {
  const web = meta(deployment('x', 'web', { image: 'app:2' }), { uid: 'one' });
  const images = { main: 'app:2' };
  const cronJob = object('batch/v1', 'CronJob', { spec: { jobTemplate: { spec: web.spec } } });
  it.each([
    ['an exported manifest', web, { images }],
    ["a task's result", { result: web }, { uid: 'one', images }],
    ['what k8s_info found', { resources: [web] }, { uid: 'one' }],
    ['a CronJob', cronJob, { images }],
    ['a pod', pod('x', 'a', { image: 'app:2' }), { images }],
    ['an image that a trigger fills in', deployment('x', 'web', { image: ' ' }), {}],
    ['a later manifest of the same object', [deployment('x', 'web', { image: 'app:1' }), web], { images }],
  ])('%s', (_title, given, kept) => {
    const identities = readIdentities(given);
    expect(identities.map(({ uid, images }) => ({ uid, images }))).toEqual([kept]);
    expect(readIdentities(identities)).toEqual(identities);
  });

  it('refuses more containers than a real install has', () => {
    const containers = Array(10_001).fill({ name: 'main', image: 'app:1' });
    expect(() => readIdentities(pod('x', 'a', { spec: { containers } }))).toThrow(/more than 10000 containers/);
  });
});

it('names the new image when its pull fails', () => {
  const pulling = running('app:2', 'app:1', { waiting: 'ErrImagePull' });
  expect(evaluate('pods', {}, [pulling]).line).toContain('cannot pull image "app:2"');
});

describe('stuck_for passes over a crashing pod', () => {
  const crashing = (namespace, name, options) =>
    pod(namespace, name, { node: 'n', waiting: 'CrashLoopBackOff', ...options });
  function errors(check, params, subject, others = []) {
    const { result } = evaluate(check, params, [subject]).blockers[0].finding;
    return podErrors(subject, result, readerOf(others), () => {}).length;
  }

  it('that static-pod wants replaced by one with another image', () => {
    const params = { name: 'etcd', namespace: 'x', on_nodes: 'n' };
    const old = crashing('x', 'etcd-n', { image: 'etcd:1' });
    expect(['etcd:1', 'etcd:2'].map((image) => errors('static-pod', { ...params, image }, old))).toEqual([1, 0]);
  });

  it("of OpenShift's sync, under node-annotations on another annotation", () => {
    const sync = meta(daemonSet('openshift-node', 'sync'), { uid: 'sync' });
    const others = [sync, crashing('openshift-node', 'sync-1', { owner: sync })];
    const errorsFor = (params) => errors('node-annotations', { name: 'n', ...params }, node('n'), others);
    expect([errorsFor({}), errorsFor({ annotation: 'example.com/joined' })]).toEqual([1, 0]);
  });
});
