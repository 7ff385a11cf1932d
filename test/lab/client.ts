import { Agent } from 'node:https';
import { eventually } from './eventually.js';
import { request } from './http.js';

/** An admin client of one API server: `{ api, create, pathOf, read, patch, setStatus, remove, disconnect }`. */
export function createClient({ server, ca, token }) {
  const connect = () => new Agent({ ca, keepAlive: true, maxSockets: 32 });
  let agent = connect();

  /** Resolves to the reply's JSON, or its text. A refusal throws an error with `status` and `body`. */
  async function api(method, path, body, { contentType, headers, token: bearer = token, signal } = {}) {
    const reply = await request(server + path, {
      method,
      body,
      agent,
      signal,
      headers: {
        authorization: `Bearer ${bearer}`,
        'content-type': contentType ?? (method === 'PATCH' ? 'application/merge-patch+json' : 'application/json'),
        ...headers,
      },
    });
    if (reply.status < 300) return reply.body;
    const error = new Error(`${method} ${path}: ${reply.status} ${reply.body.message ?? reply.text}`);
    throw Object.assign(error, { status: reply.status, body: reply.body });
  }

  const kinds = new Map();
  async function discover(root, kind) {
    const { resources } = await api('GET', root);
    const resource = resources.find((each) => each.kind === kind && !each.name.includes('/'));
    return resource && { ...resource, hasStatus: resources.some(({ name }) => name === `${resource.name}/status`) };
  }

  async function locate({ apiVersion, kind, metadata }) {
    if (!apiVersion || !kind) throw new Error(`${metadata?.name} has no apiVersion or kind, as in a list's items.`);
    const root = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
    const key = `${apiVersion} ${kind}`;
    if (!kinds.has(key)) {
      kinds.set(key, await eventually(() => discover(root, kind), { what: `${key} to be served`, timeout: 15_000 }));
    }
    const { name, namespaced, hasStatus } = kinds.get(key);
    const collection = `${root}${namespaced ? `/namespaces/${metadata.namespace ?? 'default'}` : ''}/${name}`;
    return { collection, path: `${collection}/${metadata.name}`, hasStatus };
  }

  async function setStatus(object, status) {
    const { path, hasStatus } = await locate(object);
    return api('PATCH', hasStatus ? `${path}/status` : path, { status });
  }

  async function create(object) {
    const { collection, hasStatus } = await locate(object);
    const created = await api('POST', collection, object);
    // A new CRD is served a moment later, and of all kinds only a Node keeps the status it is created with.
    if (object.kind === 'CustomResourceDefinition') await served(created.spec);
    return object.status && hasStatus && object.kind !== 'Node' ? setStatus(created, object.status) : created;
  }

  async function served({ group, names, versions }) {
    for (const { name } of versions.filter((version) => version.served)) {
      const root = `/apis/${group}/${name}`;
      const isListed = async () => (await api('GET', '/apis')).groups.some((each) => each.name === group);
      await eventually(
        async () => (await discover(root, names.kind)) && (await isListed()) && api('GET', `${root}/${names.plural}`),
        { what: `${names.kind} to be served` },
      );
      kinds.delete(`${group}/${name} ${names.kind}`);
    }
  }

  return {
    api,
    create,
    setStatus,
    pathOf: async (object) => (await locate(object)).path,
    read: async (object) => api('GET', (await locate(object)).path),
    patch: async (object, changes) => api('PATCH', (await locate(object)).path, changes),
    async remove(object, { gracePeriodSeconds = 0, propagationPolicy = 'Background' } = {}) {
      const query = new URLSearchParams({ gracePeriodSeconds, propagationPolicy });
      return api('DELETE', `${(await locate(object)).path}?${query}`);
    },
    /** Closes the kept connections. */
    disconnect() {
      agent.destroy();
      agent = connect();
    },
  };
}
