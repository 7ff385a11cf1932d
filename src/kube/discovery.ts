import { apiRoot, apiVersionOf, findKind, type KindName, type Resource } from '../query/kinds.js';
import { coalesce } from '../util/async.js';
import { UnavailableError } from '../util/errors.js';
import { quote, suggest } from '../util/text.js';
import type { Client } from './client.js';

const AGGREGATED = ['v2', 'v2beta1'].map(
  (v) => `application/json;g=apidiscovery.k8s.io;v=${v};as=APIGroupDiscoveryList`,
);
const ACCEPT = [...AGGREGATED, 'application/json'].join(',');

interface Listed {
  name?: string;
  kind?: string;
  namespaced?: boolean;
  singularName?: string;
  resource?: string;
  responseKind?: { kind: string };
  scope?: string;
  singularResource?: string;
  shortNames?: string[];
  verbs?: string[];
}

/** `/api` or `/apis`: aggregated from Kubernetes 1.27 (`items`), and only an index before that. */
interface Index {
  items?: {
    metadata?: { name?: string };
    versions?: { version: string; freshness?: string; resources?: Listed[] }[];
  }[];
  groups?: { name: string; versions: { version: string }[]; preferredVersion?: { version: string } }[];
  versions?: string[];
}

/** `resources` is absent where the group's own server did not answer. */
interface GroupVersion {
  group: string;
  version: string;
  resources?: Listed[];
}

/** A kind that the server does not serve. `certain` if no part of the server that might hold it is out of sight. */
export interface Unserved {
  message: string;
  certain: boolean;
}

function toResources({ group, version, resources = [] }: GroupVersion): Resource[] {
  return resources
    .filter(({ name, verbs }) => !name?.includes('/') && (verbs?.includes('list') || verbs?.includes('get')))
    .map((listed) => ({
      group,
      version,
      plural: listed.resource ?? listed.name!,
      kind: listed.responseKind?.kind ?? listed.kind ?? '',
      namespaced: listed.namespaced ?? listed.scope === 'Namespaced',
      watchable: listed.verbs!.includes('watch'),
      aliases: [listed.singularResource ?? listed.singularName ?? '', ...(listed.shortNames ?? [])],
    }));
}

/** What kinds a server has. A kind that was found is remembered; one that was not is asked for again. */
export class Discovery {
  private resources: Resource[] = [];
  private broken: string[] = [];
  private readonly refresh = coalesce(() => this.read());

  constructor(private readonly client: Client) {}

  /** With `suspect`, what is remembered has just led to a 404. */
  async resolve(kind: KindName, suspect: boolean): Promise<Resource | Unserved> {
    const remembered = suspect ? undefined : findKind(this.resources, kind);
    if (remembered) return remembered;
    await this.refresh();
    return findKind(this.resources, kind) ?? this.unserved(kind);
  }

  private unserved({ name, apiVersion }: KindName): Unserved {
    const [word = '', ...rest] = name.toLowerCase().split('.');
    const group = apiVersion?.replace(/\/?[^/]*$/, '') ?? (rest.length > 0 ? rest.join('.') : undefined);
    const inGroup = (other: string): boolean => group === undefined || `.${group}`.endsWith(`.${other}`);
    const message = `the server does not serve ${quote(name)}${apiVersion ? ` in ${apiVersion}` : ''}`;
    const moved = findKind(this.resources, { name: word });
    if (moved) {
      // The same objects may be served under another version, or have moved out of `extensions`.
      const same = inGroup(moved.group) || group === 'extensions';
      return {
        message: `${message}; it has ${moved.kind} in ${apiVersionOf(moved)}`,
        certain: !same && !this.broken.some(inGroup),
      };
    }
    const broken = this.broken.filter(inGroup);
    if (broken.length > 0)
      return { message: `${message}, unless in ${broken.join(', ')}, which does not answer`, certain: false };
    const like = suggest(word, [...new Set(this.resources.map(({ kind }) => kind.toLowerCase()))]);
    return { message: like.endsWith('?') ? `${message}; ${like}` : message, certain: true };
  }

  private async read(): Promise<void> {
    const indexes = await Promise.all(
      ['/api', '/apis'].map((path) => this.client.json<Index>({ path, action: `get ${path}`, accept: ACCEPT })),
    );
    const found = (await Promise.all(indexes.map((index) => this.expand(index)))).flat();
    this.resources = found.flatMap(toResources);
    this.broken = [...new Set(found.filter(({ resources }) => !resources).map(({ group }) => group))];
    if (this.resources.length === 0) throw new UnavailableError('cannot get /api: the answer lists no kinds');
  }

  private async expand({ items, groups = [], versions = [] }: Index): Promise<GroupVersion[]> {
    if (items) {
      return items.flatMap(({ metadata, versions: served = [] }) =>
        served.map(({ version, freshness, resources = [] }) => ({
          group: metadata?.name ?? '',
          version,
          resources: freshness === 'Stale' ? undefined : resources,
        })),
      );
    }
    const places = groups.flatMap(({ name, versions: served, preferredVersion }) =>
      [...new Set([preferredVersion ?? [], served].flat().map(({ version }) => version))].map((version) => [
        name,
        version,
      ]),
    );
    return Promise.all(
      [...versions.map((version) => ['', version]), ...places].map(async ([group = '', version = '']) => {
        const path = apiRoot(group ? `${group}/${version}` : version);
        // One broken aggregated API must not spoil, or hold up, the rest.
        const call = { path, action: `get ${path}`, signal: AbortSignal.timeout(1500) };
        const list = await this.client.json<{ resources?: Listed[] }>(call).catch(() => undefined);
        return { group, version, resources: list && (list.resources ?? []) };
      }),
    );
  }
}
