/** A kind, and where the API server keeps it. */
export interface Resource {
  group: string;
  version: string;
  plural: string;
  kind: string;
  namespaced: boolean;
  watchable: boolean;
  /** Whether it has a `status` subresource. Only discovery says. */
  hasStatus?: boolean;
  /** Its singular and short names. */
  aliases: string[];
}

/** A kind as a caller wrote it. */
export interface KindName {
  name: string;
  apiVersion?: string;
}

export const apiVersionOf = ({ group, version }: Resource): string => (group ? `${group}/${version}` : version);

export const apiRoot = (apiVersion: string): string => `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;

/** Kubernetes' own groups under k8s.io. CRDs such as the Gateway API's use that domain too. */
const BUILT_IN_GROUPS = [
  ...['admissionregistration', 'apiextensions', 'apiregistration', 'authentication', 'authorization', 'certificates'],
  ...['coordination', 'discovery', 'events', 'flowcontrol.apiserver', 'internal.apiserver', 'networking', 'node'],
  ...['rbac.authorization', 'resource', 'scheduling', 'settings', 'storage', 'storagemigration'],
].map((name) => `${name}.k8s.io`);

/** Whether kube-apiserver itself serves this group. No CRD can have a group without a dot. */
export const isBuiltInGroup = (group: string): boolean => !group.includes('.') || BUILT_IN_GROUPS.includes(group);

function known(group: string, kind: string, namespaced: boolean, ...aliases: string[]): Resource {
  return { group, version: 'v1', plural: `${kind.toLowerCase()}s`, kind, namespaced, watchable: true, aliases };
}

/** The kinds that checks are written for. They need no discovery. */
export const KINDS = {
  node: known('', 'Node', false, 'no'),
  pod: known('', 'Pod', true, 'po'),
  secret: known('', 'Secret', true),
  event: known('', 'Event', true, 'ev'),
  claim: known('', 'PersistentVolumeClaim', true, 'pvc'),
  replicaSet: known('apps', 'ReplicaSet', true, 'rs'),
  disruptionBudget: known('policy', 'PodDisruptionBudget', true, 'pdb'),
  certificateRequest: known('certificates.k8s.io', 'CertificateSigningRequest', false, 'csr'),
  endpoints: { ...known('', 'Endpoints', true, 'ep'), plural: 'endpoints' },
  service: known('', 'Service', true, 'svc'),
  endpointSlice: known('discovery.k8s.io', 'EndpointSlice', true),
  storageClass: { ...known('storage.k8s.io', 'StorageClass', false, 'sc'), plural: 'storageclasses' },
  lease: known('coordination.k8s.io', 'Lease', true),
  job: known('batch', 'Job', true),
  deployment: known('apps', 'Deployment', true, 'deploy'),
  daemonSet: known('apps', 'DaemonSet', true, 'ds'),
  statefulSet: known('apps', 'StatefulSet', true, 'sts'),
  deploymentConfig: known('apps.openshift.io', 'DeploymentConfig', true, 'dc'),
  clusterVersion: known('config.openshift.io', 'ClusterVersion', false),
  clusterOperator: known('config.openshift.io', 'ClusterOperator', false, 'co'),
  machineConfigPool: known('machineconfiguration.openshift.io', 'MachineConfigPool', false, 'mcp'),
};

/** Finds a kind as kubectl does: `NAME`, `NAME.GROUP` or `NAME.VERSION.GROUP`; the first wins, short names last. */
export function findKind(resources: Resource[], { name, apiVersion }: KindName): Resource | undefined {
  const [word = '', ...rest] = name.toLowerCase().split('.');
  const place = rest.join('.');
  const candidates = resources.filter(
    (resource) =>
      (apiVersion === undefined || apiVersion === apiVersionOf(resource)) &&
      (rest.length === 0 ||
        [resource.group, resource.version, `${resource.version}.${resource.group}`].includes(place)),
  );
  return (
    candidates.find(({ plural, kind }) => word === plural || word === kind.toLowerCase()) ??
    candidates.find(({ aliases }) => aliases.includes(word))
  );
}

/** Every server has these at v1, and no other group can take their names. */
const ALWAYS_SERVED = Object.values(KINDS).filter(({ group }) => ['', 'apps', 'batch'].includes(group));

/** A kind as a caller wrote it, resolved at once where that needs no discovery. */
export function kindNamed(name: string, apiVersion?: string): Resource | KindName {
  return findKind(ALWAYS_SERVED, { name, apiVersion }) ?? { name, apiVersion };
}
