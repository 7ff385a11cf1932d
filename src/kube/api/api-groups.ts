import type { V1APIGroup, V1APIResource } from '@kubernetes/client-node';
import { apiRoot, type Resource } from '../../query/kinds.js';
import { now } from '../../util/async.js';
import type { Client } from './client.js';

const AGGREGATED = ['v2', 'v2beta1'].map(
  (version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`,
);
const ACCEPT = [...AGGREGATED, 'application/json'].join(',');
/** A group counts as broken if it is silent for this long plus twice the time that `/apis` took. */
const GROUP_MS = 1500;

/** A resource as either form of discovery lists it. The library has a type only for the older form. */
interface ListedResource extends Partial<V1APIResource> {
  resource?: string;
  responseKind?: { kind: string };
  scope?: string;
  singularResource?: string;
  subresources?: { subresource: string }[];
}

/** `/apis`: aggregated from Kubernetes 1.27 (`items`), and only an index before that (`groups`). */
interface Index {
  items?: {
    metadata?: { name?: string };
    versions?: { version: string; freshness?: string; resources?: ListedResource[] }[];
  }[];
  groups?: V1APIGroup[];
}

export interface GroupVersion {
  group: string;
  version: string;
  /** For a broken group, these are the kinds from its last answer, if the API server remembers them. */
  resources: Resource[];
  /** Its own server, an aggregated API, does not answer. */
  isBroken: boolean;
}

function toResources(group: string, version: string, listed: ListedResource[]): Resource[] {
  const names = new Set(listed.map(({ name }) => name));
  return listed
    .filter(({ name, verbs }) => !name?.includes('/') && (verbs?.includes('list') || verbs?.includes('get')))
    .map((each) => ({
      group,
      version,
      plural: each.resource ?? each.name!,
      kind: each.responseKind?.kind ?? each.kind ?? '',
      namespaced: each.namespaced ?? each.scope === 'Namespaced',
      watchable: each.verbs!.includes('watch'),
      hasStatusSubresource:
        names.has(`${each.name}/status`) ||
        (each.subresources ?? []).some(({ subresource }) => subresource === 'status'),
      aliases: [each.singularResource ?? each.singularName ?? '', ...(each.shortNames ?? [])],
      categories: each.categories,
    }));
}

/** The kinds of one group-version. The core group is `""`. */
export async function readResources(
  client: Client,
  group: string,
  version: string,
  idleMs?: number,
): Promise<Resource[]> {
  const path = apiRoot(group ? `${group}/${version}` : version);
  const { resources = [] } = await client.json<{ resources?: ListedResource[] }>({ path, verb: 'get', idleMs });
  return toResources(group, version, resources);
}

/** The versions of one group, in the server's order of preference. */
export async function readVersions(client: Client, group: string): Promise<string[]> {
  const { versions } = await client.json<{ versions: { version: string }[] }>({ path: `/apis/${group}`, verb: 'get' });
  return versions.map(({ version }) => version);
}

/** Every group but the core one, in the server's order of preference. */
export async function readGroups(client: Client): Promise<GroupVersion[]> {
  const began = now();
  const { items, groups = [] } = await client.json<Index>({ path: '/apis', verb: 'get', accept: ACCEPT });
  if (items) {
    return items.flatMap(({ metadata: { name: group = '' } = {}, versions = [] }) =>
      versions.map(({ version, freshness, resources = [] }) => ({
        group,
        version,
        resources: toResources(group, version, resources),
        isBroken: freshness === 'Stale',
      })),
    );
  }

  const idleMs = Math.ceil(GROUP_MS + 2 * (now() - began));
  const reads = groups.flatMap(({ name: group, versions, preferredVersion }) => {
    const preferredFirst = new Set([preferredVersion ?? [], versions].flat().map(({ version }) => version));
    return [...preferredFirst].map((version) =>
      readResources(client, group, version, idleMs).then(
        (resources) => ({ group, version, resources, isBroken: false }),
        // One broken aggregated API must not spoil the rest.
        () => ({ group, version, resources: [], isBroken: true }),
      ),
    );
  });
  return Promise.all(reads);
}
