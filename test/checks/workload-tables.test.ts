import { describe, expect, it } from 'vitest';
import { condition, daemonSet, deployment, job, pod, statefulSet } from '../lab/objects.js';
import { deleting, evaluate, meta } from './support.js';

const PASSES = 'satisfied Satisfied';
const at1 = (object) => meta(object, { generation: 1 });
const deploy = (options) => at1(deployment('x', 'w', options));
const ds = (options) => at1(daemonSet('x', 'w', options));
const sts = (options, rollingUpdate = { partition: 0 }) =>
  at1(statefulSet('x', 'w', { spec: { updateStrategy: { type: 'RollingUpdate', rollingUpdate } }, ...options }));
const progressing = (reason) => [condition('Progressing', reason !== 'ProgressDeadlineExceeded', { reason })];
const dc = (reason, status = { latestVersion: 1 }) => ({
  ...deploy({ conditions: progressing(reason), status, spec: { selector: { app: 'w' } } }),
  apiVersion: 'apps.openshift.io/v1',
  kind: 'DeploymentConfig',
});
const ON_DELETE = { updateStrategy: { type: 'OnDelete' } };
const member = (name, options = {}) =>
  pod('x', name, { node: 'n1', ...options, labels: { app: 'w', ...options.labels } });
const owner = (kind, name) => ({ apiVersion: 'apps/v1', kind, metadata: { name } });
const brief = ({ state, reason }) => `${state} ${reason}`;

describe('rollout', () => {
  const generation2 = { annotations: { 'deprecated.daemonset.template.generation': '2' } };
  const of = (generation, hash) => ({ 'pod-template-generation': generation, 'controller-revision-hash': hash });
  it.each([
    ['a complete Deployment', deploy({ replicas: 3 }), PASSES],
    ['scaled to zero', deploy({ replicas: 0 }), PASSES],
    ['scaled to zero under min_pods', deploy({ replicas: 0 }), 'pending TooFew', { min_pods: 1 }],
    ['not all updated', deploy({ replicas: 3, updated: 2 }), 'pending Updating'],
    ['an old pod remains', deploy({ replicas: 3, status: { replicas: 4 } }), 'pending OldPodsRemain'],
    ['not all available', deploy({ replicas: 3, ready: 2 }), 'pending PodsUnavailable'],
    ['an older generation', meta(deploy(), { generation: 2 }), 'pending StaleStatus'],
    ['no status at all', deploy({ replicas: 0, status: null }), 'pending StaleStatus'],
    [
      'a passed deadline',
      deploy({ ready: 0, conditions: progressing('ProgressDeadlineExceeded') }),
      'failed ProgressDeadlineExceeded',
    ],
    [
      'a deadline of an older generation',
      meta(deploy({ conditions: progressing('ProgressDeadlineExceeded') }), { generation: 2 }),
      'pending StaleStatus',
    ],
    [
      'complete counts beside Available=False',
      deploy({ conditions: [condition('Available', false, { reason: 'MinimumReplicasUnavailable' })] }),
      'pending MinimumReplicasUnavailable',
    ],
    [
      'Available=False with no pods wanted',
      deploy({ replicas: 0, conditions: [condition('Available', false)] }),
      PASSES,
    ],
    ['settled on Kubernetes 1.10', sts({ replicas: 3, status: { updatedReplicas: undefined } }), PASSES],
    [
      'rolling back on Kubernetes 1.10',
      sts({ replicas: 3, status: { updatedReplicas: undefined, currentReplicas: 2 } }),
      'pending Updating',
    ],
    [
      'about to update on any version',
      sts({ replicas: 3, updated: 0, status: { updatedReplicas: undefined } }),
      'pending Updating',
    ],
    ['a complete DaemonSet', ds({ desired: 2 }), PASSES],
    ['a DaemonSet half updated', ds({ desired: 2, updated: 1 }), 'pending Updating'],
    ['OnDelete leaves old pods be', ds({ desired: 2, updated: 0, spec: ON_DELETE }), PASSES],
    ['but they must be available', ds({ desired: 2, ready: 1, spec: ON_DELETE }), 'pending PodsUnavailable'],
    ['a StatefulSet half updated', sts({ replicas: 3, updated: 1 }), 'pending Updating'],
    ['up to its partition', sts({ replicas: 3, updated: 1 }, { partition: 2 }), PASSES],
    ['a partition above its size', sts({ replicas: 3, updated: 0 }, { partition: 5 }), PASSES],
    ['before availableReplicas existed', sts({ status: { availableReplicas: undefined } }), PASSES],
    [
      'ready, within minReadySeconds',
      sts({ spec: { minReadySeconds: 5 }, status: { availableReplicas: undefined } }),
      'pending PodsUnavailable',
    ],
    ['a complete DeploymentConfig', dc('NewReplicationControllerAvailable'), PASSES],
    ['one whose hooks still run', dc('ReplicationControllerUpdated'), 'pending ReplicationControllerUpdated'],
    ['one never rolled out', dc(undefined, {}), 'pending NotStarted'],
    ['one cancelled', dc('RolloutCancelled'), 'failed RolloutCancelled'],
    ['on its node', ds(), PASSES, { on_nodes: 'N1' }, [member('p')]],
    ['not on every node', ds(), 'pending NoPodOnNode', { on_nodes: 'n1,n2' }, [member('p')]],
    ['not ready there', ds(), 'pending NotReady', { on_nodes: 'n1' }, [member('p', { ready: false })]],
    ['terminating there', ds(), 'pending NoPodOnNode', { on_nodes: 'n1' }, [deleting(member('p'))]],
    [
      'another workload’s pod there',
      ds(),
      'pending NoPodOnNode',
      { on_nodes: 'n1' },
      [member('p', { owner: owner('DaemonSet', 'other') })],
    ],
    [
      'an old pod there',
      ds(generation2),
      'pending Updating',
      { on_nodes: 'n1' },
      [member('p', { labels: of('1', 'a') }), member('q', { node: 'n2', labels: of('2', 'b') })],
    ],
    ['a template changed back', ds(generation2), PASSES, { on_nodes: 'n1' }, [member('p', { labels: of('1', 'a') })]],
    [
      'its own ReplicaSet’s pod terminating',
      deploy(),
      'pending OldPodsRemain',
      { old_pods_gone: true },
      [deleting(member('p', { owner: owner('ReplicaSet', 'w-5d8f') }))],
    ],
    [
      'a namesake’s pod terminating',
      deploy(),
      PASSES,
      { old_pods_gone: true },
      [deleting(member('p', { owner: owner('ReplicaSet', 'w-canary-5d8f') }))],
    ],
  ])('%s', (_title, workload, expected, params, pods) => {
    expect(brief(evaluate('rollout', { kind: workload.kind, ...params }, [workload], pods))).toBe(expected);
  });

  it('refuses other kinds', () =>
    expect(() => evaluate('rollout', { kind: 'job' }, [])).toThrow(/kind: "job" must be one of Deployment/));
});

describe('pods', () => {
  const ended = (phase, options) => member('b', { phase, ...options });
  const init = (state, ready = false) => ({
    phase: 'Pending',
    status: { initContainerStatuses: [{ name: 'setup', state, ready }] },
  });
  it.each([
    ['ready', {}, [member('a')], PASSES],
    ['running is not ready', {}, [member('a', { ready: false })], 'pending NotReady'],
    ['running', { state: 'Running' }, [member('a', { ready: false })], PASSES],
    [
      'a back-off is not failed',
      {},
      [member('a', { waiting: 'CrashLoopBackOff', restarts: 9 })],
      'pending CrashLoopBackOff',
    ],
    ['unless it passes max_restarts', { max_restarts: 8 }, [member('a', { restarts: 9 })], 'failed TooManyRestarts'],
    ['max_restarts is allowed', { max_restarts: 0 }, [member('a')], PASSES],
    ['an ended pod is left out', {}, [member('a'), ended('Failed')], PASSES],
    ['only ended pods', {}, [ended('Succeeded')], 'pending TooFew'],
    ['a named one that ended', { name: 'b' }, [ended('Succeeded')], 'failed Completed'],
    [
      'a StatefulSet’s comes back',
      { name: 'b' },
      [ended('Failed', { owner: owner('StatefulSet', 'w') })],
      'pending Error',
    ],
    [
      'a mirror pod comes back',
      { name: 'b' },
      [ended('Failed', { annotations: { 'kubernetes.io/config.mirror': 'x' } })],
      'pending Error',
    ],
    ['succeeded', { state: 'succeeded' }, [ended('Succeeded')], PASSES],
    ['not succeeded yet', { state: 'succeeded' }, [member('a')], 'pending Running'],
    ['will never succeed', { state: 'succeeded' }, [ended('Failed')], 'failed Error'],
    ['only pods on the nodes', { on_nodes: 'n1' }, [member('a'), member('b', { node: 'n2', ready: false })], PASSES],
    ['each node needs one', { on_nodes: 'n1,n2' }, [member('a')], 'pending NoPodOnNode'],
    ['also under min_passing', { on_nodes: 'n1,n2', min_passing: 1 }, [member('a')], 'pending NoPodOnNode'],
    ['a slow init container', {}, [member('a', init({ running: {} }))], 'pending Initializing'],
    ['evicted', { name: 'b' }, [ended('Failed', { status: { reason: 'Evicted' } })], 'failed Evicted'],
    [
      'a status of an older spec',
      {},
      [meta(member('a', { status: { observedGeneration: 1 } }), { generation: 2 })],
      'pending StaleStatus',
    ],
  ])('%s', (_title, params, pods, expected) => expect(brief(evaluate('pods', params, pods))).toBe(expected));
});

it('says that a Failed pod was left out', () => {
  const failed = member('b', { phase: 'Failed' });
  expect(evaluate('pods', { state: 'running' }, [member('a'), failed])).toMatchObject({
    state: 'satisfied',
    line: '1 of 1 pods running: the Failed pod b was left out (Error)',
  });
  expect(evaluate('pods', {}, [failed]).line).toMatch(/TooFew: none match; the Failed pod b was left out/);
});

it.each([
  ['pods', pod('x', 'a', { phase: 'Succeeded' })],
  ['pods', pod('x', 'a', { phase: 'Failed' })],
  ['job', job('x', 'a', { state: 'failed' })],
])('with exact_count=0, %s waits for one that has ended to go', (check, ended) => {
  expect(evaluate(check, { exact_count: 0 }, [ended])).toMatchObject({ state: 'pending', reason: 'TooMany' });
});

describe('job', () => {
  it.each([
    [{ state: 'complete' }, PASSES],
    [{ state: 'running' }, 'pending NotComplete'],
    [{ state: 'running', status: { succeeded: 1, failed: 3 } }, 'pending NotComplete'],
    [{ state: 'running', spec: { suspend: true } }, 'pending Suspended'],
    [{ state: 'failed' }, 'failed BackoffLimitExceeded'],
  ])('%j', (options, expected) => expect(brief(evaluate('job', {}, [job('x', 'j', options)]))).toBe(expected));
});

describe('resource', () => {
  const thing = (status, generation = 2) => ({
    apiVersion: 'example.com/v1',
    kind: 'Thing',
    metadata: { name: 't', generation },
    spec: { size: 3 },
    status,
  });
  const ready = (status, extra) => thing({ conditions: [condition('Ready', status, extra)] });
  const CEL_READY = 'self.status.conditions.exists(c, c.type == "Ready" && c.status == "True")';
  it.each([
    ['existence', {}, thing(), PASSES],
    ['existence ignores a stale status', { for: 'create' }, thing({ observedGeneration: 1 }), PASSES],
    ['a condition, in any case', { for: 'condition=ready' }, ready(true), PASSES],
    ['a condition’s own reason', { for: 'condition=Ready' }, ready(false, { reason: 'NoQuota' }), 'pending NoQuota'],
    ['a wanted False', { for: 'condition=Ready=false' }, ready(false), PASSES],
    ['absent is not False', { for: 'condition=Ready=false' }, thing({}), 'pending ConditionMissing'],
    [
      'conditions that are no list',
      { for: 'condition=Ready' },
      thing({ conditions: { Ready: true } }),
      'pending ConditionMissing',
    ],
    ['a stale condition', { for: 'condition=Ready' }, ready(true, { observedGeneration: 1 }), 'pending StaleStatus'],
    [
      'a stale condition through CEL',
      { until: CEL_READY },
      ready(true, { observedGeneration: 1 }),
      'pending StaleStatus',
    ],
    [
      'another condition that is stale',
      { until: CEL_READY },
      thing({
        conditions: [
          condition('Ready', true, { observedGeneration: 2 }),
          condition('Old', true, { observedGeneration: 1 }),
        ],
      }),
      PASSES,
    ],
    [
      'which counts where nothing else has a generation',
      { until: CEL_READY },
      thing({ conditions: [condition('Ready', true), condition('Old', true, { observedGeneration: 1 })] }),
      'pending StaleStatus',
    ],
    [
      'a stale status does not fail',
      { fail_when: 'self.status.bad' },
      thing({ bad: true, observedGeneration: '1' }),
      'pending StaleStatus',
    ],
    ['a path’s value', { for: 'jsonpath={.spec.size}=3' }, thing(), PASSES],
    ['with no braces', { for: 'jsonpath=.spec.size=4' }, thing(), 'pending ValueMismatch'],
    [
      'with a shell’s quotes',
      { for: `jsonpath='{.status.conditions[?(@.type=="Ready")].status}'=True` },
      ready(true),
      PASSES,
    ],
    ['a path that is not there', { for: 'jsonpath={.status.ip}' }, thing({ ip: null }), 'pending FieldMissing'],
    ['several values', { for: 'jsonpath={.status.ips[*]}=a' }, thing({ ips: ['a', 'b'] }), 'pending ExpressionError'],
    [
      'every for must hold',
      { for: ['condition=Ready', 'jsonpath={.spec.size}=4'] },
      ready(true),
      'pending ValueMismatch',
    ],
    ['until', { until: 'self.status.size + 1 > self.spec.size' }, thing({ size: 3 }), PASSES],
    ['until, not yet there', { until: 'self.status.size > 1' }, thing(), 'pending FieldMissing'],
    ['until, not a boolean', { until: 'self.spec.size' }, thing(), 'pending ExpressionError'],
    ['fail_when wins', { for: 'condition=Ready', fail_when: 'self.spec.size == 3' }, ready(true), 'failed FailWhen'],
    ['fail_when, not yet there', { fail_when: 'self.status.error != ""' }, thing({}), PASSES],
    ['fail_when that can’t be evaluated', { fail_when: 'self.spec.size > "2"' }, thing(), 'pending ExpressionError'],
    ['not deleted', { for: 'delete' }, thing(), 'pending StillExists'],
    ['being deleted', { for: 'delete' }, deleting(thing()), 'pending Terminating'],
  ])('%s', (_title, params, object, expected) =>
    expect(brief(evaluate('resource', { kind: 'Thing', ...params }, [object]))).toBe(expected),
  );

  describe('with conditions further down in the status', () => {
    const parent = (observedGeneration) => ({ conditions: [condition('Accepted', true, { observedGeneration })] });
    const route = (...generations) => thing({ parents: generations.map(parent), phase: 'Up' });
    const path = (parents) => `jsonpath={${parents}.conditions[?(@.type=="Accepted")].status}=True`;
    const ALL_ACCEPT = 'self.status.parents.all(p, p.conditions.exists(c, c.type == "Accepted" && c.status == "True"))';
    it.each([
      [{ for: path('.status.parents[0]') }, route(1), 'pending StaleStatus'],
      [{ for: path('.status.parents[0]') }, route(2), PASSES],
      [{ for: path('.status.parents[0]') }, route(2, 1), PASSES],
      [{ for: path('.status.parents[-1]') }, route(2, 1), 'pending StaleStatus'],
      [{ for: path('.status.parents[*]') }, route(1), 'pending StaleStatus'],
      [{ for: path('.') }, route(1), 'pending StaleStatus'],
      [{ for: 'jsonpath={.status.phase}=Up' }, route(1), PASSES],
      [{ until: ALL_ACCEPT }, route(2, 1), 'pending StaleStatus'],
      [{ until: ALL_ACCEPT }, route(2, 2), PASSES],
      [{ where: ALL_ACCEPT }, route(1), 'pending StaleStatus'],
      [{ where: `!${ALL_ACCEPT}`, for: 'delete' }, route(1), 'pending StaleStatus'],
      [{ fail_when: ALL_ACCEPT }, route(1), 'pending StaleStatus'],
      [{ until: 'self.status.sync.status == "True"' }, thing({ sync: parent(1).conditions[0] }), 'pending StaleStatus'],
    ])('%j %#', (params, object, expected) =>
      expect(brief(evaluate('resource', { kind: 'Thing', ...params }, [object]))).toBe(expected),
    );

    it('says where they are', () => {
      const { reason, line } = evaluate('resource', { kind: 'Thing', for: 'condition=Accepted' }, [route(2)]);
      expect(reason).toBe('ConditionMissing');
      const suggested = /for=(\S+)/.exec(line)[1];
      expect(suggested).toBe(path('.status.parents[0]'));
    });
  });

  it.each([
    [
      'a failing condition beside a missing field',
      { for: 'jsonpath={.status.installedCSV}' },
      thing({
        conditions: [
          condition('CatalogSourcesUnhealthy', false, { message: 'all healthy' }),
          condition('ResolutionFailed', true, { message: 'no operators found' }),
        ],
      }),
      /installedCSV} is not there; ResolutionFailed=True: no operators found$/,
    ],
    [
      'a current failure beside a stale status',
      { for: 'condition=Ready' },
      thing({
        observedGeneration: 1,
        conditions: [condition('Ready', false, { observedGeneration: 2, message: 'bad path' })],
      }),
      /StaleStatus: .*generation 2; Ready=False: bad path$/,
    ],
    [
      'no failure of an older generation',
      { for: 'condition=Ready' },
      ready(false, { observedGeneration: 1, message: 'bad path' }),
      /StaleStatus: .*generation 2$/,
    ],
    ['a failure only once', { for: 'condition=Ready' }, ready(false, { message: 'bad path' }), /NotReady: bad path$/],
    [
      'a list that is null',
      { until: 'self.status.endpoints.exists(e, e.ready)' },
      thing({ endpoints: null }),
      /FieldMissing: .*: status.endpoints is null$/,
    ],
  ])('names %s', (_title, params, object, line) =>
    expect(evaluate('resource', { kind: 'Thing', ...params }, [object]).line).toMatch(line),
  );

  it('shows the values that an expression read', () => {
    expect(evaluate('resource', { kind: 'Thing', until: 'self.spec.size == 5' }, [thing()]).line).toContain(
      'spec.size is 3',
    );
  });

  it.each([
    [{ for: 'ready' }, /for: "ready" must be create, delete, condition/],
    [{ for: 'condition=Ready=' }, /for: /],
    [{ for: 'jsonpath={.a}=' }, /nothing after "="/],
    [{ for: ['delete', 'create'] }, /for: delete cannot be given/],
    [{ for: 'delete', min_count: 2 }, /min_count: cannot be given with for=delete/],
    [{ for: 'delete', kind: 'pod' }, /namespace: is required with for=delete/],
    [{ kind: 'deploy/web' }, /kind: .*the name goes in "name"/],
  ])('refuses %j', (params, message) =>
    expect(() => evaluate('resource', { kind: 'Thing', ...params }, [])).toThrow(message),
  );
});
