import { apiRoot, apiVersionOf, type Resource } from '../../query/kinds.js';
import { messageOf, RequestError, UnavailableError } from '../../util/errors.js';
import { readLines } from '../../util/streams.js';
import { join } from '../../util/text.js';
import { cannot, parseObject, type Call, type Client } from './client.js';
import { ApiError, isHttpStatus, TooLargeError } from './errors.js';
import type { KubeObject } from '../objects.js';
import { trim } from './trim.js';

/** Parsing a page of this size holds up other callers for a few milliseconds only. */
const PAGE_BYTES = 2 << 20;
/** A page that turns out larger than this is dropped, and asked for again with fewer objects. */
const MAX_PAGE_BYTES = 16 << 20;
const MAX_PAGE_OBJECTS = 1000;
const FIRST_PAGE_OBJECTS = 200;
const FIRST_PAGE_BULKY_OBJECTS = 8;
/** The server is asked to end each watch after a set time. One that is silent for this much longer has hung. */
const WATCH_GRACE_MS = 900;
const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';
const METADATA_ONLY_EVENTS = METADATA_ONLY.replace('MetadataList', 'Metadata');
const EVENT_TYPES = ['ADDED', 'MODIFIED', 'DELETED', 'BOOKMARK'];

/** The objects that the server is asked for. */
export interface Scope {
  resource: Resource;
  /** Absent for all namespaces, and for kinds that have none. */
  namespace?: string;
  name?: string;
  labelSelector?: string;
  fieldSelector?: string;
  /** The objects come without their spec and status. */
  metadataOnly?: boolean;
}

/** Objects as they all stood at one resourceVersion. */
export interface Snapshot<T = KubeObject> {
  items: Map<string, T>;
  version?: bigint;
}

export interface WatchEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: KubeObject;
  version: bigint;
}

/** Passes on an open watch's events. Resolves when the server ends it cleanly, and rejects if it breaks. */
export type ReadEvents = (onEvent: (event: WatchEvent) => void) => Promise<void>;

interface Page {
  metadata?: { resourceVersion?: string; continue?: string };
  items?: KubeObject[] | null;
}

interface ListOptions {
  signal: AbortSignal;
  metadataOnly?: boolean;
  onPage?(): void;
}

export const keyOf = ({ metadata }: KubeObject): string => `${metadata.namespace ?? ''}/${metadata.name}`;

/** A resourceVersion as a number that can be ordered. Some aggregated APIs have none, or opaque ones. */
export function parseVersion(resourceVersion = ''): bigint | undefined {
  return /^\d+$/.test(resourceVersion) ? BigInt(resourceVersion) : undefined;
}

/** A term of a field selector. */
export const fieldEquals = (field: string, value: string): string => `${field}=${value.replace(/[\\,=]/g, '\\$&')}`;

/** Whether objects of this kind are often near the limit of 1 MB, as Helm's releases are. */
export const isBulky = ({ group, kind }: Resource): boolean => group === '' && ['Secret', 'ConfigMap'].includes(kind);

/** GET, list and watch on one scope. No read accepts an API server's cached copy, which may be old. */
export class Collection {
  private readonly path: string;
  private readonly apiVersion: string;

  constructor(
    private readonly client: Client,
    readonly scope: Scope,
  ) {
    const { resource, namespace } = scope;
    this.apiVersion = apiVersionOf(resource);
    const inNamespace = namespace ? `/namespaces/${encodeURIComponent(namespace)}` : '';
    this.path = `${apiRoot(this.apiVersion)}${inNamespace}/${encodeURIComponent(resource.plural)}`;
  }

  /** The part of this collection that has one name. */
  named(name: string): Collection {
    return new Collection(this.client, { ...this.scope, name });
  }

  /** Whether the scope is one object that has a URL of its own. */
  get isSingle(): boolean {
    const { resource, namespace, name, labelSelector, fieldSelector } = this.scope;
    const isLocated = namespace !== undefined || !resource.namespaced;
    return name !== undefined && isLocated && !labelSelector && !fieldSelector;
  }

  /** The scope's one object. Undefined on a 404, which may also mean that the whole kind is missing. */
  async get(signal: AbortSignal): Promise<KubeObject | undefined> {
    const path = `${this.path}/${encodeURIComponent(this.scope.name!)}`;
    try {
      return this.receive(await this.client.json({ ...this.call('get', {}, signal), path }));
    } catch (error) {
      if (isHttpStatus(error, 404)) return undefined;
      throw error;
    }
  }

  /** Lists every object, and stores what `keep` returns for it. Small objects come in longer pages than large ones. */
  async list<T>(keep: (object: KubeObject, key: string) => T, options: ListOptions): Promise<Snapshot<T>> {
    const { signal } = options;
    const metadataOnly = Boolean(options.metadataOnly || this.scope.metadataOnly);
    const items = new Map<string, T>();
    const firstLimit = this.firstPageSize(metadataOnly);
    let limit = firstLimit;
    let token: string | undefined;
    let expiredTokens = 0;

    for (;;) {
      // If the continue token has expired twice, it would again, so the third try asks for everything in one page.
      const isPaged = expiredTokens < 2;
      const call = this.call('list', { limit: isPaged ? limit : undefined, continue: token }, signal);
      if (isPaged && limit > 1) call.maxBytes = MAX_PAGE_BYTES;
      try {
        const { objects, metadata, bytes } = await this.page(call, metadataOnly);
        options.onPage?.();
        for (const object of objects) items.set(keyOf(object), keep(object, keyOf(object)));
        token = metadata?.continue;
        if (!token) return { items, version: parseVersion(metadata?.resourceVersion) };
        if (objects.length > 0) limit = Math.min(MAX_PAGE_OBJECTS, Math.ceil((objects.length * PAGE_BYTES) / bytes));
      } catch (error) {
        if (error instanceof TooLargeError && call.maxBytes) {
          limit = Math.ceil((limit * PAGE_BYTES) / MAX_PAGE_BYTES);
        } else if (token && isHttpStatus(error, 410)) {
          expiredTokens++;
          token = undefined;
          limit = Math.min(limit, firstLimit);
          items.clear();
        } else throw error;
      }
    }
  }

  /** The first page only. */
  async sample<T extends KubeObject>(limit: number, signal: AbortSignal): Promise<T[]> {
    const { objects } = await this.page(this.call('list', { limit }, signal), this.scope.metadataOnly);
    return objects as T[];
  }

  /** Opens a watch on the changes after a version. */
  async watch(after: bigint, durationMs: number, signal: AbortSignal): Promise<ReadEvents> {
    const query = {
      watch: 'true',
      resourceVersion: String(after),
      allowWatchBookmarks: 'true',
      timeoutSeconds: durationMs / 1000,
    };
    const call = this.call('watch', query, signal);
    const accept = this.scope.metadataOnly ? METADATA_ONLY_EVENTS : undefined;
    const body = await this.client.stream({ ...call, accept, idleMs: durationMs + WATCH_GRACE_MS });
    // If the body fails before the caller reads it, `readLines` still throws that error.
    body.on('error', () => {});
    return (onEvent) => readLines(body, (line) => onEvent(this.parseEvent(line, call)));
  }

  /** Tests whether the scope can be read and, with `andWatched`, watched. A given `read` is used to list it. */
  async works(andWatched: boolean, signal: AbortSignal, read?: () => Promise<bigint | undefined>): Promise<boolean> {
    const done = new AbortController();
    try {
      if (this.isSingle && !andWatched) return await this.get(signal).then(() => true);
      const version = read ? await read() : (await this.list(() => undefined, { signal })).version;
      if (andWatched && version && this.scope.resource.watchable) await this.watch(version, 1000, done.signal);
      return true;
    } catch {
      return false;
    } finally {
      done.abort();
    }
  }

  private firstPageSize(metadataOnly: boolean): number {
    if (metadataOnly) return MAX_PAGE_OBJECTS;
    return isBulky(this.scope.resource) ? FIRST_PAGE_BULKY_OBJECTS : FIRST_PAGE_OBJECTS;
  }

  private parseEvent(line: string, call: Call): WatchEvent {
    const { type, object } = parseObject(line, call) as { type: string; object?: KubeObject & Record<string, unknown> };
    if (type === 'ERROR') throw new ApiError(`${cannot(call)}: ${String(object?.message)}`, Number(object?.code));
    const version = parseVersion(object?.metadata?.resourceVersion);
    if (!EVENT_TYPES.includes(type) || version === undefined) {
      throw new UnavailableError(`${cannot(call)}: an event has no type or no resourceVersion`);
    }
    return { type: type as WatchEvent['type'], object: this.receive(object!), version };
  }

  private async page(call: Call, metadataOnly?: boolean): Promise<Page & { objects: KubeObject[]; bytes: number }> {
    const accept = metadataOnly ? METADATA_ONLY : undefined;
    const { text } = await this.client.text({ ...call, accept }).catch((error: unknown) => {
      const isBadSelector = this.scope.fieldSelector && isHttpStatus(error, 400);
      throw isBadSelector ? new RequestError(`field_selector: ${messageOf(error)}`) : error;
    });
    const { items, metadata } = parseObject(text, call) as Page;
    // Some other server's 200 must not read as "there are none".
    if (items === undefined) throw new UnavailableError(`${cannot(call)}: the answer is not a list`);
    return { metadata, objects: (items ?? []).map((object) => this.receive(object)), bytes: text.length };
  }

  private call(verb: Call['verb'], extra: Record<string, string | number | undefined>, signal: AbortSignal): Call {
    const { resource, namespace, name, labelSelector } = this.scope;
    const fieldSelector = join(',', name && fieldEquals('metadata.name', name), this.scope.fieldSelector) || undefined;
    const query = Object.entries({ labelSelector, fieldSelector, ...extra })
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => `${key}=${encodeURIComponent(value!)}`);
    const what = join('.', resource.plural, resource.group);
    const where = namespace ? `in namespace ${namespace}` : resource.namespaced && 'in all namespaces';
    // Watches have a lane of their own, since a server or a proxy may refuse them and still answer reads.
    const lane = verb === 'watch' ? `watch ${what}` : what;
    const isWide = !fieldSelector && !labelSelector;
    return { path: `${this.path}?${query.join('&')}`, verb, subject: join(' ', what, where), lane, isWide, signal };
  }

  /** Every object passes through here before anything else sees it. */
  private receive(object: KubeObject): KubeObject {
    const { kind, plural } = this.scope.resource;
    if (!object.metadata) throw new UnavailableError(`cannot read ${plural}: the answer is not a Kubernetes object`);
    // Items of a list come without these.
    object.apiVersion = this.apiVersion;
    object.kind = kind;
    return trim(object);
  }
}
