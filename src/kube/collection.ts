import { apiRoot, apiVersionOf, type Resource } from '../query/kinds.js';
import { UnavailableError, messageOf, RequestError } from '../util/errors.js';
import { parseObject, type Call, type Client } from './client.js';
import { ApiError, hasStatus } from './gate.js';
import type { KubeObject } from './objects.js';
import { trim } from './trim.js';

/** Small enough that parsing one page holds up other callers for a few milliseconds only. */
const PAGE = 200;
const METADATA_PAGE = 1000;
const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';
/** The server ends each watch after this. One that outlives it by `WATCH_GRACE_MS` has gone silent. */
export const WATCH_MS = 20_000;
const WATCH_GRACE_MS = 5000;

export interface Scope {
  resource: Resource;
  /** Absent for all of them. */
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
}

export interface WatchEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: KubeObject;
}

interface Page {
  metadata?: { resourceVersion?: string; continue?: string };
  items?: KubeObject[] | null;
}

export const keyOf = ({ metadata }: KubeObject): string => `${metadata.namespace ?? ''}/${metadata.name}`;

/** A resourceVersion as a place in the history of one kind; NaN where a server's versions can't be ordered. */
export function revision(version: string | undefined): number {
  return /^\d{1,15}$/.test(version ?? '') ? Number(version) : NaN;
}

/** The reads of one scope. Each is consistent: none takes what an API server happens to have cached. */
export class Collection {
  private readonly path: string;
  private readonly apiVersion: string;

  constructor(
    private readonly client: Client,
    readonly scope: Scope,
  ) {
    const { resource, namespace } = scope;
    this.apiVersion = apiVersionOf(resource);
    const place = namespace ? `/namespaces/${encodeURIComponent(namespace)}` : '';
    this.path = `${apiRoot(this.apiVersion)}${place}/${encodeURIComponent(resource.plural)}`;
  }

  /** One object, or its absence, with the revision from which that is known to hold. */
  async get(name: string, signal?: AbortSignal): Promise<{ object?: KubeObject; revision: number }> {
    try {
      const call = { ...this.call('get', {}, signal), path: `${this.path}/${encodeURIComponent(name)}` };
      const object = this.admit(await this.client.json(call));
      return { object, revision: revision(object.metadata.resourceVersion) };
    } catch (error) {
      if (!hasStatus(error, 404)) throw error;
    }
    // A 404 carries no revision, and may also mean that the whole kind is missing. A list tells both.
    const fieldSelector = `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}`;
    const page = await this.page(this.call('list', { fieldSelector }, signal));
    const found = page.items?.find(({ metadata }) => metadata.name === name);
    return { object: found && this.admit(found), revision: revision(page.metadata?.resourceVersion) };
  }

  /** Everything at one revision, by key, as `keep` leaves it. */
  async list<T>(
    keep: (object: KubeObject, key: string) => T,
    { signal, metadataOnly = false }: { signal?: AbortSignal; metadataOnly?: boolean },
  ): Promise<{ items: Map<string, T>; revision: number }> {
    const items = new Map<string, T>();
    let limit = metadataOnly ? METADATA_PAGE : PAGE;
    for (let next: string | undefined, expired = 0; ;) {
      const call = this.call('list', { limit: limit || undefined, continue: next }, signal);
      let page: Page;
      try {
        page = await this.page({ ...call, urgent: true, accept: metadataOnly ? METADATA_ONLY : undefined });
      } catch (error) {
        if (!next || !hasStatus(error, 410)) throw error;
        // The token has expired. Start again, and the second time without pages.
        if (++expired > 1) limit = 0;
        items.clear();
        next = undefined;
        continue;
      }
      for (const object of page.items ?? []) items.set(keyOf(object), keep(this.admit(object), keyOf(object)));
      next = page.metadata?.continue;
      if (!next) return { items, revision: revision(page.metadata?.resourceVersion) };
    }
  }

  /** The first page only, for explaining. */
  async sample<T extends KubeObject>(limit: number, signal: AbortSignal, metadataOnly = false): Promise<T[]> {
    const page = await this.page({
      ...this.call('list', { limit }, signal),
      accept: metadataOnly ? METADATA_ONLY : undefined,
    });
    return (page.items ?? []).map((object) => this.admit(object) as T);
  }

  /** Follows changes after a revision. Resolves when the server ends the watch cleanly, and rejects otherwise. */
  async watch(
    from: number,
    signal: AbortSignal,
    onOpen: () => void,
    onEvent: (event: WatchEvent) => void,
  ): Promise<void> {
    const query = {
      watch: 'true',
      resourceVersion: from,
      allowWatchBookmarks: 'true',
      timeoutSeconds: WATCH_MS / 1000,
    };
    const call = this.call('watch', query, signal);
    const began = performance.now();
    // A lane of its own, since a server or a proxy may refuse watches and still answer reads.
    const response = await this.client.stream({
      ...call,
      lane: `watch ${this.path}`,
      idleMs: WATCH_MS + WATCH_GRACE_MS,
    });
    const silence = setTimeout(
      () => {
        response.destroy(new Error('the watch went silent'));
      },
      WATCH_MS + WATCH_GRACE_MS - Math.min(performance.now() - began, 2000),
    );
    onOpen();
    try {
      let rest = '';
      for await (const chunk of response.setEncoding('utf8')) {
        const lines = (rest + (chunk as string)).split('\n');
        rest = lines.pop()!;
        for (const line of lines) if (line.trim()) onEvent(this.event(line, call.action));
      }
      if (rest.trim()) throw new Error('the stream ended inside a line');
    } catch (error) {
      throw error instanceof UnavailableError
        ? error
        : new UnavailableError(`cannot ${call.action}: ${messageOf(error)}`);
    } finally {
      clearTimeout(silence);
    }
  }

  private event(line: string, action: string): WatchEvent {
    const { type, object } = parseObject(line, action) as {
      type: string;
      object?: KubeObject & Record<string, unknown>;
    };
    if (type === 'ERROR') throw new ApiError(`cannot ${action}: ${String(object?.message)}`, Number(object?.code));
    if (
      !/^(ADDED|MODIFIED|DELETED|BOOKMARK)$/.test(type) ||
      Number.isNaN(revision(object?.metadata?.resourceVersion))
    ) {
      throw new UnavailableError(`cannot ${action}: an event has no type or no resourceVersion`);
    }
    return { type: type as WatchEvent['type'], object: this.admit(object!) };
  }

  private async page(call: Call): Promise<Page> {
    let page: Page;
    try {
      page = await this.client.json<Page>({ ...call, idleMs: 20_000 });
    } catch (error) {
      if (this.scope.fieldSelector && hasStatus(error, 400))
        throw new RequestError(`field_selector: ${messageOf(error)}`);
      throw error;
    }
    // Some other server's 200 must not read as "there are none".
    if (page.items === undefined) throw new UnavailableError(`cannot ${call.action}: the answer is not a list`);
    return page;
  }

  private call(verb: string, extra: Record<string, string | number | undefined>, signal?: AbortSignal): Call {
    const { resource, namespace, labelSelector, fieldSelector } = this.scope;
    const pairs = Object.entries({ labelSelector, fieldSelector, ...extra }).filter(([, value]) => value !== undefined);
    const query = pairs.map(([key, value]) => `${key}=${encodeURIComponent(value!)}`).join('&');
    const what = resource.group ? `${resource.plural}.${resource.group}` : resource.plural;
    const where = namespace ? ` in namespace ${namespace}` : resource.namespaced ? ' in all namespaces' : '';
    return { path: `${this.path}?${query}`, action: `${verb} ${what}${where}`, lane: this.path, signal };
  }

  /** Every object passes through here before anything else sees it. */
  private admit(object: KubeObject): KubeObject {
    const { kind, plural } = this.scope.resource;
    if (!object.metadata) throw new UnavailableError(`cannot read ${plural}: the answer is not a Kubernetes object`);
    // Items of a list come without these.
    object.apiVersion = this.apiVersion;
    object.kind = kind;
    return trim(object);
  }
}
