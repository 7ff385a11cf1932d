import { describe, expect, it } from 'vitest';
import { condition, daemonSet, deployment, job, node, pod, statefulSet } from '../lab/objects.js';
import { applyRule, deleting, evaluate, meta } from './support.js';

const PASSES = 'satisfied Satisfied';
const HIDDEN = (kind) => ({ hidden: kind });
const object = (apiVersion, kind, fields, metadata) => ({
  apiVersion,
  kind,
  metadata: { name: 'a', namespace: 'x', generation: 2, ...metadata },
  ...fields,
});

/** Each row has a title, an object, its result, and the related objects or the kinds that RBAC hides. */
function table(title, rows) {
  describe(title, () => {
    it.each(rows)('%s', async (_title, subject, expected, others, options) => {
      const { state, reason } = await applyRule(subject, others, options);
      expect(`${state} ${reason}`).toBe(expected);
    });
  });
}

const once = (phase) => pod('x', 'a', { phase, spec: { restartPolicy: 'Never' } });
const withConditions = (apiVersion, kind, ...conditions) => object(apiVersion, kind, { status: { conditions } });
const counts = (availableReplicas) => ({
  spec: { replicas: 2 },
  status: { observedGeneration: 2, replicas: 2, availableReplicas },
});
const CRD = ['apiextensions.k8s.io/v1', 'CustomResourceDefinition'];
const active = object('v1', 'Namespace', { status: { phase: 'Active' } });
const account = (name) => object('v1', 'ServiceAccount', {}, { name, namespace: 'a' });

table('built-in kinds', [
  ['a Deployment', deployment('x', 'a'), PASSES],
  ['one that is unavailable', deployment('x', 'a', { ready: 0 }), 'pending PodsUnavailable'],
  ['one that has just changed', meta(deployment('x', 'a'), { generation: 2 }), 'pending StaleStatus'],
  ['a StatefulSet half updated', statefulSet('x', 'a', { replicas: 2, updated: 1 }), 'pending Updating'],
  ['a DaemonSet on no node', daemonSet('x', 'a', { desired: 0 }), 'pending TooFew'],
  ['a ReplicaSet', object('apps/v1', 'ReplicaSet', counts(2)), PASSES],
  [
    'a ReplicationController short of a pod',
    object('v1', 'ReplicationController', counts(1)),
    'pending PodsUnavailable',
  ],
  ['a Job', job('x', 'a'), PASSES],
  ['one that failed', job('x', 'a', { state: 'failed' }), 'failed BackoffLimitExceeded'],
  ['a pod', pod('x', 'a'), PASSES],
  ['a run-once pod that is only ready', once('Running'), 'pending Running'],
  ['one that succeeded', once('Succeeded'), PASSES],
  ['one that failed', once('Failed'), 'failed Error'],
  ['a node', node('a', { ready: false }), 'pending KubeletNotReady'],
  ['a CRD', withConditions(...CRD, condition('Established', true)), PASSES],
  ['a new CRD', object(...CRD), 'pending ConditionMissing'],
  [
    'an APIService',
    withConditions('apiregistration.k8s.io/v1', 'APIService', condition('Available', false)),
    'pending NotAvailable',
  ],
  ['a Namespace', active, PASSES, [account('default')]],
  ['one without its default ServiceAccount', active, 'pending NoServiceAccount', [account('builder')]],
  ['one whose ServiceAccounts are hidden', active, PASSES, [HIDDEN('ServiceAccount')]],
  ['one that is going', object('v1', 'Namespace', { status: { phase: 'Terminating' } }), 'pending NotActive'],
  ['an Ingress', object('networking.k8s.io/v1', 'Ingress', { status: { loadBalancer: { ingress: [{}] } } }), PASSES],
  [
    'one with no address',
    object('networking.k8s.io/v1', 'Ingress', { status: { loadBalancer: {} } }),
    'pending NoAddress',
  ],
  ['a CronJob', object('batch/v1', 'CronJob', { status: {} }), PASSES],
  ['an ImageStream', object('image.openshift.io/v1', 'ImageStream', { status: { tags: [] } }), PASSES],
  ['a kind that is named like a built-in one', object('serving.knative.dev/v1', 'Service'), 'pending NoReadySignal'],
]);

const service = (spec, status) =>
  object('v1', 'Service', { spec: { selector: { app: 'web' }, ports: [{ port: 443 }], ...spec }, status });
const BY_NAME = { ports: [{ name: 'web', port: 443, targetPort: 'http' }] };
const slice = (conditions, name = 'a') =>
  object(
    'discovery.k8s.io/v1',
    'EndpointSlice',
    { endpoints: conditions && [{ conditions }] },
    { labels: { 'kubernetes.io/service-name': name } },
  );
const endpoints = (subset) => object('v1', 'Endpoints', { subsets: [subset] });
const READY = slice({ ready: true });
const NO_ENDPOINTS = 'pending NoEndpoints';
const atZero = deployment('x', 'web', { replicas: 0 });

table('a Service', [
  ['with a ready endpoint', service(), PASSES, [READY]],
  ['with none', service(), NO_ENDPOINTS, [slice(null)]],
  ['with only another Service’s', service(), NO_ENDPOINTS, [slice({ ready: true }, 'b')]],
  ['with one that is not ready', service(), NO_ENDPOINTS, [slice({ ready: false })]],
  ['that publishes a pod that is not ready', service(), NO_ENDPOINTS, [slice({ ready: true, serving: false })]],
  ['on a server without slices', service(), PASSES, [endpoints({ addresses: [{}] })]],
  ['there, not ready', service(), NO_ENDPOINTS, [endpoints({ notReadyAddresses: [{}] })]],
  ['whose slices are hidden', service(), PASSES, [HIDDEN('EndpointSlice'), endpoints({ addresses: [{}] })]],
  ['whose targetPort no pod has', service(BY_NAME), 'pending NoSuchPort', [{ ...READY, ports: null }]],
  ['whose targetPort a pod has', service(BY_NAME), PASSES, [{ ...READY, ports: [{ name: 'web' }] }]],
  ['with an unready pod, beside a workload at zero', service(), NO_ENDPOINTS, [slice({ ready: false }), atZero]],
  ['or with one that has no address yet', service(), NO_ENDPOINTS, [pod('x', 'p', { labels: { app: 'web' } }), atZero]],
  ['whose workload wants no pods', service(), PASSES, [atZero]],
  ['whose other workload wants some', service(), NO_ENDPOINTS, [atZero, statefulSet('x', 'web')]],
  ['whose other workloads are hidden', service(), NO_ENDPOINTS, [atZero, HIDDEN('StatefulSet')]],
  [
    'whose DaemonSet has no status yet',
    service(),
    NO_ENDPOINTS,
    [meta(daemonSet('x', 'web', { status: null }), { generation: 1 })],
  ],
  ['with a wrong selector, beside a workload at zero', service({ selector: { app: 'wbe' } }), NO_ENDPOINTS, [atZero]],
  ['without a selector', service({ selector: undefined }), PASSES],
  ['of type ExternalName', service({ type: 'ExternalName' }), PASSES],
  ['a LoadBalancer with no address', service({ type: 'LoadBalancer' }), 'pending NoAddress', [READY]],
  ['and with one', service({ type: 'LoadBalancer' }, { loadBalancer: { ingress: [{}] } }), PASSES, [READY]],
]);

const claim = (phase, metadata) =>
  object('v1', 'PersistentVolumeClaim', { spec: { storageClassName: 'a' }, status: { phase } }, metadata);
const storageClass = (volumeBindingMode) => object('storage.k8s.io/v1', 'StorageClass', { volumeBindingMode });
const LATE = storageClass('WaitForFirstConsumer');
const user = (claimName, phase) =>
  pod('x', 'p', { phase, spec: { volumes: [{ name: 'v', persistentVolumeClaim: { claimName } }] } });
const NOT_BOUND = 'pending NotBound';

const growing = (storage, status) =>
  object('v1', 'PersistentVolumeClaim', {
    spec: { resources: { requests: { storage } } },
    status: { phase: 'Bound', capacity: { storage: '10Gi' }, ...status },
  });
const ON_NODE = { conditions: [condition('FileSystemResizePending', true)] };

table('a claim', [
  ['with more than it asks for', growing('10G'), PASSES],
  ['with less', growing('10241Mi'), 'pending Resizing'],
  [
    'that cannot grow',
    growing('100Gi', { allocatedResourceStatuses: { storage: 'ControllerResizeInfeasible' } }),
    'pending ControllerResizeInfeasible',
  ],
  ['that grows once it is mounted', growing('1Ti', ON_NODE), PASSES],
  ['and is mounted', growing('1Ti', ON_NODE), 'pending Resizing', [user('a', 'Running')]],
  ['and may be mounted by a hidden pod', growing('1Ti', ON_NODE), 'pending Resizing', [HIDDEN('Pod')]],
  ['bound', claim('Bound'), PASSES],
  ['lost', claim('Lost'), 'failed Lost'],
  ['that binds at once', claim('Pending'), NOT_BOUND, [storageClass('Immediate')]],
  ['of no such class', claim('Pending'), NOT_BOUND],
  ['of a hidden class', claim('Pending'), NOT_BOUND, [HIDDEN('StorageClass')]],
  ['that no pod uses', claim('Pending'), PASSES, [LATE, user('b'), user('a', 'Succeeded')]],
  ['that a pod waits for', claim('Pending'), NOT_BOUND, [LATE, user('a', 'Pending')]],
  [
    'that has its node',
    claim('Pending', { annotations: { 'volume.kubernetes.io/selected-node': 'n' } }),
    NOT_BOUND,
    [LATE],
  ],
]);

const hook = (clientConfig, annotations) =>
  object(
    'admissionregistration.k8s.io/v1',
    'ValidatingWebhookConfiguration',
    { webhooks: [{ name: 'w', clientConfig }] },
    { annotations },
  );
const TARGET = { service: { namespace: 'x', name: 'a' } };
const caBundle = btoa('-----BEGIN CERTIFICATE-----');
const converted = (...conditions) =>
  object(...CRD, {
    spec: { conversion: { webhook: { clientConfig: { ...TARGET, caBundle } } } },
    status: { conditions: [condition('Established', true), ...conditions] },
  });

table('a webhook', [
  ['with a placeholder for its CA', hook({ ...TARGET, caBundle: 'Cg==' }), 'pending NoCA', [service(), READY]],
  [
    'on a port that its Service lacks',
    hook({ ...TARGET, caBundle }),
    'pending NoSuchPort',
    [service({ ports: [{ port: 9443 }] }), READY],
  ],
  ['that converts a CRD', converted(), PASSES, [service(), READY]],
  ['without its Service', converted(), 'pending NoService'],
  ['whose Service is hidden', converted(), PASSES, [HIDDEN('Service')]],
  ['of a CRD whose names are taken', converted(condition('NamesAccepted', false)), 'pending NamesNotAccepted'],
  ['that can be called', hook({ ...TARGET, caBundle }), PASSES, [service(), READY]],
  ['with no CA', hook(TARGET), 'pending NoCA', [service(), READY]],
  ['with no Service', hook({ ...TARGET, caBundle }), 'pending NoService'],
  ['whose workload is at zero', hook({ ...TARGET, caBundle }), NO_ENDPOINTS, [service(), atZero]],
  ['at a URL', hook({ url: 'https://example.com' }), PASSES],
  [
    'at a URL, before its CA is injected',
    hook({ url: 'https://example.com' }, { 'cert-manager.io/inject-ca-from': 'a/b' }),
    'pending NoCA',
  ],
]);

const GATEWAY_API = 'gateway.networking.k8s.io/v1';
const at = (observedGeneration, type, status = true) => condition(type, status, { observedGeneration });
const parent = (name, ...conditions) => ({ parentRef: { name, namespace: 'x' }, conditions });
const route = (...parents) =>
  object(GATEWAY_API, 'HTTPRoute', { spec: { parentRefs: [{ kind: 'Gateway', name: 'g' }] }, status: { parents } });
const gateway = (programmed, ...conditions) =>
  object(GATEWAY_API, 'Gateway', {
    status: { conditions: [at(2, 'Accepted'), programmed], listeners: [{ name: 'l', conditions }] },
  });
const anyKind = (each) => ({ ...each, apiVersion: 'example.com/v1', kind: 'Widget' });
const ancestor = (name, ...conditions) => ({ ancestorRef: { name }, conditions });
const policy = (ancestors, ...conditions) => object('example.com/v1', 'Widget', { status: { ancestors, conditions } });
const openShiftRoute = (...ingress) =>
  object('route.openshift.io/v1', 'Route', { spec: { host: 'h' }, status: { ingress } });
const router = (admitted, host = 'h') => ({ host, routerName: 'r', conditions: [condition('Admitted', admitted)] });

table('routes and gateways', [
  ['an accepted route', route(parent('g', at(2, 'Accepted'), at(2, 'ResolvedRefs'))), PASSES],
  [
    'beside a parent that it has left',
    route(parent('old', at(1, 'Accepted', false)), parent('g', at(2, 'Accepted'))),
    PASSES,
  ],
  [
    'whose port and section the status leaves out',
    { ...route(parent('g', at(2, 'Accepted'))), spec: { parentRefs: [{ name: 'g', port: 80, sectionName: 'web' }] } },
    PASSES,
  ],
  ['accepted only by that one', route(parent('old', at(2, 'Accepted'))), 'pending NotAccepted'],
  ['accepted before its last change', route(parent('g', at(1, 'Accepted'))), 'pending StaleStatus'],
  [
    'with a missing backend',
    route(parent('g', at(2, 'Accepted'), at(2, 'ResolvedRefs', false))),
    'pending NotAccepted',
  ],
  [
    'beside an entry that only reports on a policy',
    route(parent('g', at(1, 'kuadrant.io/AuthPolicyAffected')), parent('g', at(2, 'Accepted'))),
    PASSES,
  ],
  ['with only such an entry', route(parent('g', at(2, 'kuadrant.io/AuthPolicyAffected'))), 'pending ConditionMissing'],
  [
    'beside the entry of a former controller',
    route(parent('g', at(1, 'Accepted', false)), parent('g', at(2, 'Accepted'))),
    PASSES,
  ],
  [
    'refused by one of two controllers',
    route(parent('g', at(2, 'Accepted')), parent('g', at(2, 'Accepted', false))),
    'pending NotAccepted',
  ],
  ['a route of any kind', anyKind(route(parent('g', at(2, 'Accepted')))), PASSES],
  ['that only another parent has accepted', anyKind(route(parent('old', at(2, 'Accepted')))), 'pending NotAccepted'],
  ['a policy of any kind', policy([ancestor('g', at(2, 'Accepted'))]), PASSES],
  [
    'that one ancestor has not seen',
    policy([ancestor('g', at(2, 'Accepted')), ancestor('h', at(1, 'Accepted'))]),
    'pending StaleStatus',
  ],
  ['that is accepted, and degraded', policy([ancestor('g', at(2, 'Accepted'))], at(2, 'Degraded')), 'pending Degraded'],
  [
    'that is Ready, and refused',
    policy([ancestor('g', at(2, 'Accepted', false))], at(2, 'Ready')),
    'pending NotAccepted',
  ],
  ['with no ancestor', policy([]), 'pending NoReadySignal'],
  ['whose ancestors are something else', policy(['g']), 'pending NoReadySignal'],
  ['a programmed Gateway', gateway(at(2, 'Programmed'), at(2, 'Conflicted', false)), PASSES],
  [
    'one that no controller has seen',
    gateway(condition('Programmed', 'Unknown', { reason: 'Pending' })),
    'pending Pending',
  ],
  ['one with a conflicted listener', gateway(at(2, 'Programmed'), at(2, 'Conflicted')), 'pending NotAccepted'],
  ['a policy that nobody has seen', object(GATEWAY_API, 'BackendTLSPolicy'), 'pending NotAccepted'],
  ['an admitted Route', openShiftRoute(router(true)), PASSES],
  ['admitted under its old host', openShiftRoute(router(true, 'old')), 'pending NotAdmitted'],
  ['refused by one router', openShiftRoute(router(true), router(false)), 'pending NotAccepted'],
]);

const OLM = 'operators.coreos.com/v1alpha1';
const csv = (phase, name = 'a', status) =>
  object(OLM, 'ClusterServiceVersion', { status: { phase, ...status } }, { name });
const subscription = (status) =>
  object(OLM, 'Subscription', { status: { state: 'AtLatestKnown', currentCSV: 'a', installedCSV: 'a', ...status } });
const onOffer = subscription({
  state: 'UpgradePending',
  currentCSV: 'b',
  conditions: [condition('InstallPlanPending', true, { reason: 'RequiresApproval' })],
});
const unresolved = (name, requires = 'subscription a requires at least one of c/olm/stable/a or @existing/x//a') => {
  const message = `constraints not satisfiable: ${requires}, clusterserviceversion ${name} exists and is not referenced by a subscription`;
  return subscription({ conditions: [condition('ResolutionFailed', true, { message })] });
};
const toNewer = (name) =>
  `subscription ${name} requires at least one of c/olm/stable/a, c/olm/stable/b or @existing/x//a`;
const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();
const reached = (seconds, status) => subscription({ lastUpdated: inSeconds(seconds), ...status });
const firstPlan = reached(3600, { installPlanGeneration: 1 });

table('a Subscription', [
  ['a Subscription whose CSV is absent', subscription(), 'pending NotInstalled'],
  [
    'on a new channel',
    subscription({ conditions: [condition('BundleUnpacking', true)] }),
    'pending BundleUnpacking',
    [csv('Succeeded')],
  ],
  ['with a newer version on offer', onOffer, PASSES, [csv('Succeeded')]],
  ['and an installed one that is being replaced', onOffer, 'pending NotInstalled', [csv('Replacing')]],
  ['a Subscription', subscription(), PASSES, [csv('Succeeded')]],
  ['whose CSV is installing', subscription(), 'pending NotInstalled', [csv('Installing')]],
  ['whose CSV is hidden', subscription(), PASSES, [HIDDEN('ClusterServiceVersion')]],
  ['that is upgrading', subscription({ state: 'UpgradePending', currentCSV: 'b' }), 'pending NotInstalled'],
  [
    'that cannot be resolved',
    subscription({ conditions: [condition('ResolutionFailed', true)] }),
    'pending ResolutionFailed',
  ],
  ['with a failure about a CSV that is gone', unresolved('old'), PASSES, [csv('Succeeded')]],
  [
    'or about one that is still there',
    unresolved('old'),
    'pending ResolutionFailed',
    [csv('Succeeded'), csv('Replacing', 'old')],
  ],
  ['that broke off an upgrade', unresolved('old', toNewer('a')), 'pending ResolutionFailed', [csv('Succeeded')]],
  ["or another Subscription's upgrade", unresolved('old', toNewer('other')), PASSES, [csv('Succeeded')]],
  ['or about CSVs that are hidden', unresolved('old'), 'pending ResolutionFailed', [HIDDEN('ClusterServiceVersion')]],
  ['whose failure would hide that of its CSV', unresolved('a'), 'pending NotInstalled', [csv('Failed')]],
  ['that has just reached a version', reached(3600), 'pending NotInstalled', [csv('Succeeded')]],
  [
    'and needs approval for the next',
    { ...reached(3600), spec: { installPlanApproval: 'Manual' } },
    PASSES,
    [csv('Succeeded')],
  ],
  ['that has stayed at that version', reached(-60), PASSES, [csv('Succeeded')]],
  [
    'whose operator has only just come up',
    reached(-60),
    'pending NotInstalled',
    [csv('Succeeded', 'a', { lastTransitionTime: inSeconds(3600) })],
  ],
  ["that began at its channel's newest version", firstPlan, PASSES, [csv('Succeeded')]],
  ['or at an older one', { ...firstPlan, spec: { startingCSV: 'a' } }, 'pending NotInstalled', [csv('Succeeded')]],
]);

it.each([
  [[], 'its namespace has no OperatorGroup; its state is not set'],
  [['b'], 'its state is not set'],
  [['c', 'b'], 'its namespace has the OperatorGroups b, c, and OLM needs just one; its state is not set'],
])('a Subscription names the OperatorGroups %j if they are in its way', async (names, expected) => {
  const groups = names.map((name) => object('operators.coreos.com/v1', 'OperatorGroup', {}, { name }));
  expect((await applyRule(object(OLM, 'Subscription'), groups)).message).toBe(`${expected}, with nothing installed`);
});

const widget = (status) => object('example.com/v1', 'Widget', { status });
const readyAnd = (...others) => widget({ conditions: [at(2, 'Ready'), ...others] });
const definition = (properties) =>
  object(
    ...CRD,
    { spec: { versions: [{ name: 'v1', schema: { openAPIV3Schema: { properties } } }] } },
    { name: 'widgets.example.com' },
  );
const NO_SUBRESOURCE = { hasStatusSubresource: false };
const NO_SIGNAL = 'pending NoReadySignal';

table('a custom kind', [
  ['Ready', readyAnd(at(2, 'Degraded', false), at(2, 'NoErrors')), PASSES],
  ['not Ready', widget({ conditions: [at(2, 'Ready', false)] }), 'pending NotReady'],
  ['Ready before its last change', widget({ conditions: [at(1, 'Ready')] }), 'pending StaleStatus'],
  [
    'or with such a status',
    widget({ observedGeneration: 1, conditions: [condition('Ready', true)] }),
    'pending StaleStatus',
  ],
  ['Ready but Degraded', readyAnd(at(2, 'Degraded')), 'pending Degraded'],
  ['Ready but Paused', readyAnd(at(2, 'Paused')), 'pending Paused'],
  ['Ready but Reconciling', readyAnd(at(2, 'Reconciling')), 'pending Reconciling'],
  ['Ready but not Synced', readyAnd(at(2, 'Synced', false)), 'pending Synced'],
  [
    'Ready and done progressing',
    readyAnd(condition('Progressing', true, { reason: 'NewReplicaSetAvailable' })),
    PASSES,
  ],
  ['Ready in a bad phase', widget({ phase: 'Failed', conditions: [at(2, 'Ready')] }), 'pending NotSettled'],
  ['Stalled', widget({ observedGeneration: 1, conditions: [at(2, 'Stalled')] }), 'failed Stalled'],
  [
    'Stalled before its last change',
    widget({ observedGeneration: 1, conditions: [condition('Stalled', true)] }),
    'pending StaleStatus',
  ],
  ['that no operator has seen', widget(), NO_SIGNAL],
  ['that is only Available', widget({ conditions: [at(2, 'Available')] }), NO_SIGNAL],
  ['that has only a phase', widget({ phase: 'Running' }), NO_SIGNAL],
  ['with no status', widget(), PASSES, [definition({ spec: {} })], NO_SUBRESOURCE],
  ['with a status only in its schema', widget(), NO_SIGNAL, [definition({ status: {} })], NO_SUBRESOURCE],
  ['whose status can hold nothing', widget(), PASSES, [definition({ status: { type: 'object' } })]],
  ['or has a field', widget(), NO_SIGNAL, [definition({ status: { type: 'object', properties: { a: {} } } })]],
  ['with a status but no subresource', widget({ phase: 'Running' }), NO_SIGNAL, [], NO_SUBRESOURCE],
]);

it('lists what a status without Ready has, keeps its other values back, and suggests a rule', async () => {
  const { message, suggestion } = await applyRule(
    widget({ phase: 'Up', password: 'hunter2', conditions: [at(2, 'Available')] }),
  );
  expect(message).toBe('it has no Ready condition; its status has Available=True, phase=Up, password');
  expect(suggestion).toEqual({ 'widgets.example.com': 'condition=Available' });
});

it('notes a status that may be older than the last edit, and pods that OnDelete has left', async () => {
  expect((await applyRule(widget({ conditions: [condition('Ready', true)] }))).note).toMatch(
    /may be older than its last edit/,
  );
  expect((await applyRule(readyAnd())).note).toBeUndefined();
  const db = statefulSet('x', 'db', { replicas: 2, updated: 0, spec: { updateStrategy: { type: 'OnDelete' } } });
  expect(await applyRule(db)).toMatchObject({
    state: 'satisfied',
    note: expect.stringContaining('0 of 2 pods are updated'),
  });
  expect(evaluate('rollout', { kind: 'sts', all_updated: true }, [db]).reason).toBe('Updating');
});

describe('node-drained', () => {
  const owner = (kind, name, apiVersion = 'apps/v1') => ({ owner: { apiVersion, kind, metadata: { name } } });
  const on = (name, options) => pod('x', name, { node: 'a', ...options });
  const drain = (pods, unschedulable = true) =>
    evaluate('node-drained', { name: 'a' }, [node('a', { unschedulable })], pods);
  const staying = [
    on('agent', owner('DaemonSet', 'agent')),
    on('mirror', { annotations: { 'kubernetes.io/config.mirror': 'x' } }),
    on('done', { phase: 'Succeeded' }),
    on('elsewhere', { node: 'b' }),
  ];

  it.each([
    ['only pods that stay', drain(staying), /^1 of 1 nodes drained$/],
    ['no cordon', drain([], false), /a: NotCordoned/],
    ['no node', evaluate('node-drained', { name: 'a' }, []), /a: NotFound/],
    ['a bare pod', drain([...staying, on('bare')]), /PodsRemain: it still runs x\/bare \(which has no controller\)$/],
    ['a terminating pod', drain([deleting(on('p'))]), /PodsRemain: it still runs x\/p \(terminating\)$/],
  ])('%s', (_title, { line }, expected) => expect(line).toMatch(expected));

  it('lists the workloads that a drain will evict', () => {
    const web = { ...owner('ReplicaSet', 'web-5d8f'), labels: { 'pod-template-hash': '5d8f' } };
    const pods = [
      on('w1', web),
      on('w2', web),
      on('db-0', owner('StatefulSet', 'db')),
      on('j', owner('Job', 'j', 'batch/v1')),
    ];
    expect(drain([...pods, ...staying], false).blockers[0].workloads).toEqual([
      { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web', namespace: 'x' },
      { apiVersion: 'apps/v1', kind: 'StatefulSet', name: 'db', namespace: 'x' },
    ]);
  });
});
