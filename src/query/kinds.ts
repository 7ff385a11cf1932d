import { distributions, kubernetes } from '../util/data.js';

/** A kind, and where the API server keeps it. */
export interface Resource {
  group: string;
  version: string;
  plural: string;
  kind: string;
  namespaced: boolean;
  watchable: boolean;
  /** Whether it has a `status` subresource. Only discovery says. */
  hasStatusSubresource?: boolean;
  /** Its singular and short names. */
  aliases: string[];
  /** Words that stand for several kinds, such as `all`. */
  categories?: string[];
}

/** A kind as a caller wrote it. */
export interface KindName {
  name: string;
  apiVersion?: string;
}

export const apiVersionOf = ({ group, version }: Resource): string => (group ? `${group}/${version}` : version);

export const apiRoot = (apiVersion: string): string => `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;

/** Whether kube-apiserver itself serves this group. No CRD can have a group without a dot. */
export const isBuiltInGroup = (group: string): boolean =>
  !group.includes('.') || kubernetes.built_in_groups.includes(group);

function known(group: string, kind: string, namespaced: boolean, ...aliases: string[]): Resource {
  return { group, version: 'v1', plural: `${kind.toLowerCase()}s`, kind, namespaced, watchable: true, aliases };
}

/** The kinds that checks are written for. They need no discovery. */
export const KINDS = {
  node: known('', 'Node', false, 'no'),
  pod: known('', 'Pod', true, 'po'),
  secret: known('', 'Secret', true),
  serviceAccount: known('', 'ServiceAccount', true, 'sa'),
  event: known('', 'Event', true, 'ev'),
  claim: known('', 'PersistentVolumeClaim', true, 'pvc'),
  replicaSet: known('apps', 'ReplicaSet', true, 'rs'),
  replicationController: known('', 'ReplicationController', true, 'rc'),
  disruptionBudget: known('policy', 'PodDisruptionBudget', true, 'pdb'),
  certificateRequest: known('certificates.k8s.io', 'CertificateSigningRequest', false, 'csr'),
  endpoints: { ...known('', 'Endpoints', true, 'ep'), plural: 'endpoints' },
  service: known('', 'Service', true, 'svc'),
  endpointSlice: known('discovery.k8s.io', 'EndpointSlice', true),
  storageClass: { ...known('storage.k8s.io', 'StorageClass', false, 'sc'), plural: 'storageclasses' },
  clusterRole: known('rbac.authorization.k8s.io', 'ClusterRole', false),
  lease: known('coordination.k8s.io', 'Lease', true),
  job: known('batch', 'Job', true),
  deployment: known('apps', 'Deployment', true, 'deploy'),
  daemonSet: known('apps', 'DaemonSet', true, 'ds'),
  statefulSet: known('apps', 'StatefulSet', true, 'sts'),
  deploymentConfig: known('apps.openshift.io', 'DeploymentConfig', true, 'dc'),
  clusterVersion: known('config.openshift.io', 'ClusterVersion', false),
  clusterOperator: known('config.openshift.io', 'ClusterOperator', false, 'co'),
  machineConfig: known('machineconfiguration.openshift.io', 'MachineConfig', false, 'mc'),
  machineConfigPool: known('machineconfiguration.openshift.io', 'MachineConfigPool', false, 'mcp'),
};

/** The workloads that people and operators write. */
export const APPS = [KINDS.deployment, KINDS.statefulSet, KINDS.daemonSet];
/** The kinds that stand between a pod and a Deployment or a DeploymentConfig. Each has one revision's pods. */
export const REPLICATORS = [KINDS.replicaSet, KINDS.replicationController];
const WORKLOADS = [...APPS, ...REPLICATORS, KINDS.deploymentConfig, KINDS.job];

/** The kind of an object or of a reference, if it is one that has pods. */
export function workloadKindOf({ apiVersion, kind }: { apiVersion?: string; kind: string }): Resource | undefined {
  const [group] = apiVersion?.split('/') ?? [];
  // Old servers name the group `extensions` in an owner reference.
  const isInGroup = (each: Resource): boolean => !group || ['extensions', each.group || each.version].includes(group);
  return WORKLOADS.find((each) => each.kind === kind && isInGroup(each));
}

/** The namespace in which each node has a Lease under its own name. */
export const NODE_LEASES = 'kube-node-lease';

/** A group that ends like a domain is not completed to a longer one, since its own CRD may not be installed yet. */
const WHOLE_DOMAIN = /\.(com|dev|io|net|org|sh)$/;

/**
 * Finds a kind as kubectl does: `NAME`, `NAME.GROUP`, `NAME.VERSION.GROUP`, or failing those by the start of its group,
 * as in `ksvc.serving`. The first match wins, and a full name beats a short one.
 */
export function findKind(resources: Resource[], { name, apiVersion }: KindName): Resource | undefined {
  const [word = '', ...rest] = name.toLowerCase().split('.');
  const place = rest.join('.');
  const named = [
    ...resources.filter(({ plural, kind }) => word === plural || word === kind.toLowerCase()),
    ...resources.filter(({ aliases }) => aliases.includes(word)),
  ].filter((resource) => apiVersion === undefined || apiVersion === apiVersionOf(resource));
  if (rest.length === 0) return named[0];
  return (
    named.find(({ group, version }) => [group, version, `${version}.${group}`].includes(place)) ??
    named.find(({ group }) => group.startsWith(`${place}.`) && !WHOLE_DOMAIN.test(place))
  );
}

function fits(pattern: string, text: string): boolean {
  const [start = '', end] = pattern.split('*');
  return end === undefined ? text === start : text.startsWith(start) && text.slice(start.length).endsWith(end);
}

/** Whether a kind matches NAME.GROUP, where each half may have one `*`, as in `providerconfigs.*`. */
export function matchesPattern(pattern: string, { plural, kind, group }: Resource): boolean {
  const [name = '', ...labels] = pattern.toLowerCase().split('.');
  return fits(labels.join('.'), group) && (fits(name, plural) || fits(name, kind.toLowerCase()));
}

/** The kinds in a category, each at the server's preferred version. */
export function findCategory(resources: Resource[], { name, apiVersion }: KindName): Resource[] {
  const members = apiVersion ? [] : resources.filter(({ categories }) => categories?.includes(name.toLowerCase()));
  return members.filter(
    (each) => each === members.find(({ group, kind }) => group === each.group && kind === each.kind),
  );
}

/** Every server has these at v1, and no other group can take their names. */
const ALWAYS_SERVED = Object.values(KINDS).filter(({ group }) => ['', 'apps', 'batch'].includes(group));

const OPENSHIFT_3_KINDS = Object.entries(distributions.openshift_3_kinds);

/** A kind as a caller wrote it, resolved at once where that needs no discovery. */
export function kindNamed(name: string, apiVersion?: string): Resource | KindName {
  const moved = apiVersion === 'v1' && OPENSHIFT_3_KINDS.find(([, kinds]) => kinds.includes(name));
  if (moved) return { name, apiVersion: `${moved[0]}.openshift.io/v1` };
  return findKind(ALWAYS_SERVED, { name, apiVersion }) ?? { name, apiVersion };
}
