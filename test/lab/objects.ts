// Builders of small, valid objects for `cluster.create`. Each is healthy unless told otherwise. All but `event` and
// `crd` take `labels`, `annotations`, `finalizers` and `owner`, and `spec` and `status` for fields to add or replace.
import { randomBytes } from 'node:crypto';

const IMAGE = 'registry.example.com/lab/app:1';

/** A time as Kubernetes writes it, in whole seconds. */
export const timestamp = (time = Date.now()) => new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');

/** A status condition. `status` is a boolean or `'Unknown'`. */
export function condition(type, status, { reason, message, since, ...rest } = {}) {
  const text = typeof status === 'boolean' ? (status ? 'True' : 'False') : status;
  return { type, status: text, reason, message, lastTransitionTime: timestamp(since), ...rest };
}

function ownerReference({ apiVersion, kind, metadata: { name, uid } }) {
  return { apiVersion, kind, name, uid, controller: true };
}

function build(apiVersion, kind, namespace, name, options, spec, status) {
  const { labels, annotations, finalizers, owner } = options;
  return {
    apiVersion,
    kind,
    metadata: { name, namespace, labels, annotations, finalizers, ownerReferences: owner && [ownerReference(owner)] },
    spec: { ...spec, ...options.spec },
    status: options.status === null ? undefined : { ...status, ...options.status },
  };
}

const KUBELET_SAYS = {
  true: { reason: 'KubeletReady', message: 'kubelet is posting ready status' },
  false: { reason: 'KubeletNotReady', message: 'container runtime is down' },
  Unknown: { reason: 'NodeStatusUnknown', message: 'Kubelet stopped posting node status.' },
};

/**
 * A Node. `ready` is true, false, `'Unknown'`, or null for no Ready condition; `conditions` are added to it. Each of
 * `images` is a name, a list of names, or a whole entry.
 */
export function node(name, options = {}) {
  const { ready = true, heartbeat, since, conditions = [], taints, unschedulable, images = [] } = options;
  const { runtime = 'containerd://1.7.0', bootID = 'boot-1', kubeletVersion = 'v1.34.3' } = options;
  const { reason = KUBELET_SAYS[ready]?.reason, message = KUBELET_SAYS[ready]?.message } = options;
  const readiness = condition('Ready', ready, { reason, message, since, lastHeartbeatTime: timestamp(heartbeat) });
  const status = {
    conditions: ready === null ? conditions : [readiness, ...conditions],
    images: images.map((image) => (image.names ? image : { names: [image].flat(), sizeBytes: 1_000_000 })),
    nodeInfo: { containerRuntimeVersion: runtime, bootID, kubeletVersion },
  };
  return build('v1', 'Node', undefined, name, options, { taints, unschedulable }, status);
}

function containerState({ phase, waiting, startedAt }) {
  if (waiting) return { waiting: typeof waiting === 'string' ? { reason: waiting } : waiting };
  if (phase === 'Pending') return { waiting: { reason: 'ContainerCreating' } };
  if (phase === 'Succeeded') return { terminated: { exitCode: 0, reason: 'Completed', startedAt } };
  if (phase === 'Failed') return { terminated: { exitCode: 1, reason: 'Error', startedAt } };
  return { running: { startedAt } };
}

/** A Pod with one container, `main`. `waiting` is a reason or `{ reason, message }`; `owner` is a created object. */
export function pod(namespace, name, options = {}) {
  const { node: nodeName, phase = 'Running', restarts = 0, image = IMAGE, waiting, since, conditions = [] } = options;
  const { ready = phase === 'Running' && !waiting } = options;
  const startedAt = timestamp(options.startedAt);
  const state = containerState({ phase, waiting, startedAt });
  const status = {
    phase,
    startTime: startedAt,
    conditions: [condition('Ready', ready, { since }), ...conditions],
    containerStatuses: [{ name: 'main', image, imageID: '', ready, restartCount: restarts, state }],
  };
  return build('v1', 'Pod', namespace, name, options, { nodeName, containers: [{ name: 'main', image }] }, status);
}

function podsOf(name, { image = IMAGE, podLabels = { app: name }, podSpec }) {
  return {
    selector: { matchLabels: podLabels },
    template: { metadata: { labels: podLabels }, spec: { containers: [{ name: 'main', image }], ...podSpec } },
  };
}

/** A Deployment of pods labelled `app=<name>`, with `ready` and `updated` of its `replicas`. */
export function deployment(namespace, name, options = {}) {
  const { replicas = 1, ready = replicas, updated = replicas, observedGeneration = 1, conditions } = options;
  const counts = { replicas, updatedReplicas: updated, readyReplicas: ready, availableReplicas: ready };
  const spec = { replicas, ...podsOf(name, options) };
  return build('apps/v1', 'Deployment', namespace, name, options, spec, { observedGeneration, conditions, ...counts });
}

/** A DaemonSet of pods labelled `app=<name>`, with `ready` and `updated` of the `desired`. */
export function daemonSet(namespace, name, options = {}) {
  const { desired = 1, ready = desired, updated = desired, observedGeneration = 1 } = options;
  return build('apps/v1', 'DaemonSet', namespace, name, options, podsOf(name, options), {
    observedGeneration,
    desiredNumberScheduled: desired,
    currentNumberScheduled: desired,
    updatedNumberScheduled: updated,
    numberMisscheduled: 0,
    numberReady: ready,
    numberAvailable: ready,
    numberUnavailable: desired - ready,
  });
}

/** A StatefulSet of pods labelled `app=<name>`, with `ready` and `updated` of its `replicas`. */
export function statefulSet(namespace, name, options = {}) {
  const { replicas = 1, ready = replicas, updated = replicas, observedGeneration = 1 } = options;
  const spec = { replicas, serviceName: name, ...podsOf(name, options) };
  return build('apps/v1', 'StatefulSet', namespace, name, options, spec, {
    observedGeneration,
    replicas,
    readyReplicas: ready,
    availableReplicas: ready,
    updatedReplicas: updated,
    currentReplicas: updated === replicas ? replicas : replicas - updated,
    currentRevision: `${name}-1`,
    updateRevision: `${name}-${updated === replicas ? 1 : 2}`,
  });
}

function jobStatus({ state = 'complete', reason, message }) {
  const startTime = timestamp();
  if (state === 'running') return { startTime, active: 1 };
  // The API server accepts a final condition only beside the one that announces it.
  const both = (types, details) => types.map((type) => condition(type, true, details));
  if (state === 'failed') {
    const details = { reason: reason ?? 'BackoffLimitExceeded', message };
    return { startTime, active: 0, failed: 1, conditions: both(['FailureTarget', 'Failed'], details) };
  }
  const conditions = both(['SuccessCriteriaMet', 'Complete'], { reason, message });
  return { startTime, completionTime: startTime, active: 0, succeeded: 1, conditions };
}

/** A Job whose `state` is `'complete'`, `'running'` or `'failed'`. */
export function job(namespace, name, options = {}) {
  const { template } = podsOf(name, { ...options, podSpec: { restartPolicy: 'Never', ...options.podSpec } });
  return build('batch/v1', 'Job', namespace, name, options, { template }, jobStatus(options));
}

/** An Event about `object`, last seen `at`. Other options are fields of the Event. */
export function event(object, { type = 'Warning', reason = 'Failed', at, first = at, fieldPath, ...fields } = {}) {
  const { name, namespace, uid } = object.metadata;
  return {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: { name: `${name}.${randomBytes(8).toString('hex')}`, namespace: namespace ?? 'default' },
    involvedObject: { apiVersion: object.apiVersion, kind: object.kind, name, namespace, uid, fieldPath },
    type,
    reason,
    count: 1,
    source: { component: 'kubelet' },
    firstTimestamp: timestamp(first),
    lastTimestamp: timestamp(at),
    ...fields,
  };
}

/** A CustomResourceDefinition that keeps any fields and has a status subresource. */
export function crd(group, kind, options = {}) {
  const { plural = `${kind.toLowerCase()}s`, scope = 'Namespaced', shortNames, version = 'v1' } = options;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope,
      names: { kind, plural, shortNames },
      versions: [{ name: version, served: true, storage: true, schema, subresources: { status: {} } }],
    },
  };
}

/** Adds OpenShift's kinds as CRDs in their real groups, and resolves once they are served. */
export async function installOpenShiftKinds(cluster) {
  const definitions = [
    crd('config.openshift.io', 'ClusterVersion', { scope: 'Cluster' }),
    crd('config.openshift.io', 'ClusterOperator', { scope: 'Cluster', shortNames: ['co'] }),
    crd('machineconfiguration.openshift.io', 'MachineConfigPool', { scope: 'Cluster', shortNames: ['mcp'] }),
    crd('apps.openshift.io', 'DeploymentConfig', { shortNames: ['dc'] }),
  ];
  await Promise.all(definitions.map((definition) => cluster.create(definition)));
}
