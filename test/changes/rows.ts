// Every kind that kube-apiserver serves: the changes that a controller has to complete, or why there are none.
import { daemonSet, deployment, job, pod, statefulSet } from '../lab/objects.js';
import { imageName } from '../lab/node/registry.js';

export const [OLD, NEW] = ['app:1', 'app:2'].map(imageName);

const object = (apiVersion, kind, name, fields) => ({ apiVersion, kind, metadata: { name }, ...fields });
const QUICK = { terminationGracePeriodSeconds: 0 };
const withImage = (image) => ({ containers: [{ name: 'main', image }] });

const workload = (build, spec) => (name) => build(undefined, name, { image: OLD, status: null, podSpec: QUICK, spec });
const replicaSet = (name) => ({ ...workload(deployment)(name), kind: 'ReplicaSet' });
const replicator = (name) => {
  const { template } = workload(deployment)(name).spec;
  return object('v1', 'ReplicationController', name, { spec: { selector: { app: name }, template } });
};
const once = (spec) => (name) => {
  const containers = [{ name: 'main', image: OLD, command: ['true'] }];
  return job(undefined, name, { status: null, podSpec: { containers }, spec });
};

const PORTS = [
  { name: 'http', containerPort: 8080 },
  { name: 'admin', containerPort: 9090 },
];
const server = (name, labels) =>
  pod(undefined, name, {
    labels,
    status: null,
    spec: {
      ...QUICK,
      containers: [{ name: 'main', image: OLD, ports: PORTS, resources: { requests: { cpu: '50m' } } }],
    },
  });

/** What the rows share: two pods for the Services, a target at zero, and two roles to aggregate. */
export const FIXTURES = [
  server('blue', { shop: 'web', colour: 'blue' }),
  server('green', { shop: 'web', colour: 'green' }),
  workload(deployment, { replicas: 0 })('idle'),
  ...['pods', 'nodes'].map((resource) => ({
    ...object('rbac.authorization.k8s.io/v1', 'ClusterRole'),
    metadata: { name: `read-${resource}`, labels: { reads: resource } },
    rules: [{ apiGroups: [''], resources: [resource], verbs: ['get'] }],
  })),
];

const service =
  (selector = { colour: 'blue' }, targetPort = 8080) =>
  (name) =>
    object('v1', 'Service', name, { spec: { selector, ports: [{ name: 'web', port: 80, targetPort }] } });
const ports = (...list) => ({ spec: { ports: list } });

const target = (name) => ({ apiVersion: 'apps/v1', kind: 'Deployment', name });
const autoscaler =
  (spec, apiVersion = 'autoscaling/v2') =>
  (name) =>
    object(apiVersion, 'HorizontalPodAutoscaler', name, {
      spec: { scaleTargetRef: target(name), minReplicas: 1, maxReplicas: 2, ...spec },
    });
const scaled = (replicas, suffix = '') => ({ needs: (name) => workload(deployment, { replicas })(name + suffix) });

const quota = (name) => object('v1', 'ResourceQuota', name, { spec: { hard: { pods: '200' } } });
const budget = (name) =>
  object('policy/v1', 'PodDisruptionBudget', name, {
    spec: { minAvailable: 1, selector: { matchLabels: { colour: 'blue' } } },
  });

const SMALL = { accessModes: ['ReadWriteOnce'] };
const volume = (name) =>
  object('v1', 'PersistentVolume', name, {
    spec: { ...SMALL, storageClassName: name, capacity: { storage: '1Mi' }, hostPath: { path: '/run' } },
  });
const claim = (name) =>
  object('v1', 'PersistentVolumeClaim', name, {
    spec: { ...SMALL, storageClassName: name, resources: { requests: { storage: '1Mi' } } },
  });

const aggregating = (...resources) => ({
  aggregationRule: { clusterRoleSelectors: resources.map((reads) => ({ matchLabels: { reads } })) },
});
const role =
  (...resources) =>
  (name) =>
    object('rbac.authorization.k8s.io/v1', 'ClusterRole', name, aggregating(...resources));

const token = (name) => ({
  ...object('v1', 'Secret', name, { type: 'kubernetes.io/service-account-token' }),
  metadata: { name, annotations: { 'kubernetes.io/service-account.name': 'default' } },
});

const policy = (name) =>
  object('admissionregistration.k8s.io/v1', 'ValidatingAdmissionPolicy', name, {
    spec: {
      matchConstraints: {
        resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
      },
      validations: [{ expression: 'true' }],
    },
  });

const scalable = (make) => ({
  new: { make },
  replicas: { make, patch: { spec: { replicas: 0 } } },
  minReadySeconds: { make, patch: { spec: { minReadySeconds: 1 } } },
});
const retemplated = (make) => ({ template: { make, patch: { spec: { template: { spec: withImage(NEW) } } } } });

/**
 * `make` gives the object, from a name. With a `patch` the object is there and ready beforehand, and without one it is
 * new. `needs` gives another object that is ready beforehand. With `isUnready`, the object is not ready until the patch.
 * With `byTime`, nothing but the time since the edit holds the wait.
 */
export const ROWS = {
  Deployment: {
    ...scalable(workload(deployment)),
    ...retemplated(workload(deployment)),
    paused: { make: workload(deployment, { paused: true }), isUnready: true, patch: { spec: { paused: false } } },
  },
  StatefulSet: {
    ...scalable(workload(statefulSet)),
    ...retemplated(workload(statefulSet)),
    ordinals: { make: workload(statefulSet), patch: { spec: { ordinals: { start: 3 } } } },
    updateStrategy: {
      make: workload(statefulSet),
      patch: { spec: { updateStrategy: { rollingUpdate: { partition: 1 } } } },
    },
  },
  DaemonSet: {
    new: { make: workload(daemonSet) },
    ...retemplated(workload(daemonSet)),
    minReadySeconds: { make: workload(daemonSet), patch: { spec: { minReadySeconds: 1 } } },
  },
  ReplicaSet: scalable(replicaSet),
  ReplicationController: scalable(replicator),
  Job: {
    new: { make: once() },
    suspend: { make: once({ suspend: true }), isUnready: true, patch: { spec: { suspend: false } } },
    parallelism: {
      make: once({ parallelism: 0, completions: 1 }),
      isUnready: true,
      patch: { spec: { parallelism: 1 } },
    },
  },
  Pod: {
    new: { make: (name) => server(name) },
    image: { make: (name) => server(name), patch: { spec: withImage(NEW) } },
    resources: {
      make: (name) => server(name),
      subresource: 'resize',
      patch: { spec: { containers: [{ name: 'main', resources: { requests: { cpu: '60m' } } }] } },
    },
  },
  Service: {
    new: { make: service() },
    selector: { make: service(), patch: { spec: { selector: { colour: 'green' } } } },
    'a narrower selector': { make: service({ shop: 'web' }), patch: { spec: { selector: { colour: 'green' } } } },
    'a wider selector': {
      make: service({ shop: 'web', colour: 'blue' }),
      patch: { spec: { selector: { colour: null } } },
      byTime: true,
    },
    targetPort: { make: service(), patch: ports({ port: 80, targetPort: 9090 }) },
    'a named targetPort': { make: service(undefined, 'http'), patch: ports({ port: 80, targetPort: 'admin' }) },
    "a port's name": { make: service(), patch: ports({ port: 80, name: 'other' }) },
    protocol: { make: service(), patch: ports({ port: 80, protocol: 'UDP' }) },
    'another port': { make: service(), patch: ports({ port: 81, name: 'second' }) },
  },
  HorizontalPodAutoscaler: {
    new: { make: autoscaler(), ...scaled(1) },
    'new, in autoscaling/v1': { make: autoscaler({}, 'autoscaling/v1'), ...scaled(1) },
    'new, above its target': { make: autoscaler({ minReplicas: 2 }), ...scaled(undefined) },
    minReplicas: { make: autoscaler(), ...scaled(1), patch: { spec: { minReplicas: 2 } } },
    maxReplicas: { make: autoscaler(), ...scaled(2), patch: { spec: { maxReplicas: 1 } } },
    scaleTargetRef: {
      make: autoscaler({ scaleTargetRef: target('idle'), maxReplicas: 1 }),
      ...scaled(2),
      patch: (name) => ({ spec: { scaleTargetRef: target(name) } }),
    },
  },
  ResourceQuota: {
    new: { make: quota },
    'a limit': { make: quota, patch: { spec: { hard: { pods: '300' } } } },
    'another limit': { make: quota, patch: { spec: { hard: { secrets: '300' } } } },
  },
  PodDisruptionBudget: {
    new: { make: budget },
    minAvailable: { make: budget, patch: { spec: { minAvailable: 0 } } },
    selector: { make: budget, patch: { spec: { selector: { matchLabels: { colour: 'green' } } } } },
  },
  Namespace: { new: { make: (name) => object('v1', 'Namespace', name) } },
  PersistentVolume: { new: { make: volume } },
  PersistentVolumeClaim: { new: { make: claim, needs: volume } },
  ClusterRole: {
    new: { make: role('pods') },
    'another selector': { make: role('pods'), patch: aggregating('pods', 'nodes') },
    'a selector less': { make: role('pods', 'nodes'), patch: aggregating('pods') },
  },
  Secret: { "new, for a ServiceAccount's token": { make: token } },
  ServiceCIDR: {
    new: { make: (name) => object('networking.k8s.io/v1', 'ServiceCIDR', name, { spec: { cidrs: ['10.97.0.0/24'] } }) },
  },
  ValidatingAdmissionPolicy: {
    new: { make: policy },
    validations: { make: policy, patch: { spec: { validations: [{ expression: '1 < 2' }] } } },
  },
};

/** The kinds without a row, under the reason. */
export const WITHOUT_ROW = {
  'It takes effect as it is stored, and no controller adds to it': [
    ...['CSIDriver', 'ClusterRoleBinding', 'ConfigMap', 'DeviceClass', 'IngressClass', 'LimitRange', 'NetworkPolicy'],
    ...['PodTemplate', 'PriorityClass', 'ResourceClaimTemplate', 'Role', 'RoleBinding', 'RuntimeClass'],
    ...['ServiceAccount', 'StorageClass', 'ValidatingAdmissionPolicyBinding', 'VolumeAttributesClass'],
  ],
  'A controller writes it as its own output': [
    ...['CSINode', 'CSIStorageCapacity', 'ComponentStatus', 'ControllerRevision', 'EndpointSlice', 'Endpoints'],
    ...['Event', 'IPAddress', 'Lease', 'ResourceSlice'],
  ],
  'kube-apiserver completes it itself, so nothing can be frozen while it answers': [
    ...['APIService', 'CustomResourceDefinition', 'FlowSchema', 'PriorityLevelConfiguration'],
  ],
  'Its controller is no part of Kubernetes': ['Ingress', 'VolumeAttachment'],
  'A person or another program has to approve it first': ['CertificateSigningRequest'],
  'Nothing happens to it until its schedule is due, or a pod asks for it': ['CronJob', 'ResourceClaim'],
  'It has no status, and goes by its Service': ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'],
  'It has a test of its own, with the Lease': ['Node'],
};
