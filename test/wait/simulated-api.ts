// What an API server makes of a URL: discovery, paths and selectors.

const BUILT_IN = [
  ['v1', 'Pod'],
  ['v1', 'Service'],
  ['v1', 'Event'],
  ['apps/v1', 'Deployment'],
  ['apps/v1', 'ReplicaSet'],
  ['apps/v1', 'DaemonSet'],
  ['apps/v1', 'ControllerRevision'],
  ['batch/v1', 'Job'],
  ['discovery.k8s.io/v1', 'EndpointSlice'],
  ['apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'Cluster'],
].map(([apiVersion, kind, scope = 'Namespaced']) => ({ apiVersion, kind, scope, hasStatus: true }));
const VERBS = ['get', 'list', 'watch'];
const PATH = /^\/(?:api|apis\/([^/]+))\/([^/]+)(?:\/namespaces\/([^/]+)(?=\/))?(?:\/([^/]+))?(?:\/(.+))?$/;

export const CUSTOM_GROUP = 'example.com';
export const pluralOf = (kind) => `${kind.toLowerCase()}s`;

/** The kinds that a server with these objects serves. */
export function kindsOf(objects) {
  const custom = objects
    .filter(({ kind }) => kind === 'CustomResourceDefinition')
    .map(({ spec: { group, names, scope, versions } }) => ({
      apiVersion: `${group}/v1`,
      kind: names.kind,
      scope,
      hasStatus: Boolean(versions[0].subresources),
    }));
  return [...BUILT_IN, ...custom];
}

/** `/apis`, in its aggregated form. */
export function groupIndex(kinds) {
  const toResource = ({ kind, scope, hasStatus }) => ({
    resource: pluralOf(kind),
    singularResource: kind.toLowerCase(),
    responseKind: { kind },
    scope,
    verbs: VERBS,
    subresources: hasStatus ? [{ subresource: 'status' }] : [],
  });
  const apiVersions = new Set(kinds.map(({ apiVersion }) => apiVersion).filter((each) => each !== 'v1'));
  const items = [...apiVersions].map((apiVersion) => {
    const resources = kinds.filter((each) => each.apiVersion === apiVersion).map(toResource);
    return { metadata: { name: apiVersion.split('/')[0] }, versions: [{ version: 'v1', resources }] };
  });
  return { items };
}

/** The discovery of one group-version, if it has any kind. */
export function resourceList(kinds, apiVersion) {
  const resources = kinds
    .filter((each) => each.apiVersion === apiVersion)
    .flatMap(({ kind, scope, hasStatus }) => {
      const resource = { name: pluralOf(kind), kind, namespaced: scope === 'Namespaced', verbs: VERBS };
      return hasStatus ? [resource, { ...resource, name: `${resource.name}/status` }] : [resource];
    });
  return resources.length > 0 ? { resources } : undefined;
}

/** A selector of `=`, `!=` and `in`, as a test of whatever `valueOf` reads. */
function toTest(selector, valueOf) {
  const terms = (selector?.split(/,(?![^(]*\))/) ?? []).map((term) => {
    const [, key, operator, values] = /^(.+?)(!=|==?| in )\(?(.*?)\)?$/.exec(term);
    return (object) => values.split(',').includes(valueOf(object, key) ?? '') !== (operator === '!=');
  });
  return (object) => terms.every((test) => test(object));
}

export function parseRequest(path) {
  const { pathname, searchParams: query } = new URL(path, 'http://server');
  const [, group, version, namespace, plural, name] = PATH.exec(pathname) ?? [];
  const hasLabels = toTest(query.get('labelSelector'), ({ metadata }, key) => metadata.labels?.[key]);
  const hasFields = toTest(query.get('fieldSelector'), (object, key) =>
    key.split('.').reduce((value, field) => value?.[field], object),
  );
  const isIn = ({ kind, metadata }) =>
    pluralOf(kind) === plural && (!namespace || namespace === metadata.namespace) && (!name || name === metadata.name);
  return {
    pathname,
    query,
    apiVersion: group ? `${group}/${version}` : version,
    namespace,
    plural,
    name,
    isWatch: query.has('watch'),
    isWide: !name && !query.has('labelSelector') && !query.has('fieldSelector'),
    selects: (object) => isIn(object) && hasLabels(object) && hasFields(object),
  };
}

/** Whether the path exists. A kind of Kubernetes' own that is not simulated is served, and empty. */
export function isServed(kinds, { apiVersion, plural, namespace, name }) {
  const scope = kinds.find(({ kind }) => pluralOf(kind) === plural)?.scope;
  if (!scope) return !apiVersion.startsWith(CUSTOM_GROUP);
  return scope === 'Cluster' ? !namespace : Boolean(namespace) || !name;
}
