import { apiVersionOf, type KindName, type Resource } from '../query/kinds.js';
import { formatSelector } from '../query/selector.js';
import type { Filter } from './cache.js';
import type { Cluster, Connection } from './cluster.js';
import type { Scope } from './collection.js';
import type { Served, Unserved } from './discovery.js';
import { hasStatus } from './errors.js';
import type { Informer, Subscriber } from './informer.js';

/** Which objects to read. */
export interface Query extends Filter {
  kind: Resource | KindName;
  /** `*` is all. Default: the context's. */
  namespace?: string;
  fieldSelector?: string;
  /** Read every group that has a kind of this name. Only that can show that there are no such objects. */
  everyGroup?: boolean;
  /** Throws if the request makes no sense for the kind that it turns out to name. */
  admit?(resource: Resource): void;
}

/** A read that has succeeded. Unless the kind is not served, the objects are now in the informers' caches. */
export interface Read {
  connection: Connection;
  kind: Served | Unserved;
  informers: Informer[];
  /** The version up to which all of them are known. */
  version?: bigint;
}

const NONE: Informer[] = [];

function namesOf(resources: Resource[]): string {
  return [...new Set(resources.map((resource) => `${apiVersionOf(resource)}/${resource.plural}`))].join();
}

function oldest(versions: (bigint | undefined)[]): bigint | undefined {
  if (versions.includes(undefined)) return undefined;
  return (versions as bigint[]).reduce((a, b) => (a < b ? a : b));
}

/** What `work` gives, or undefined if the kubeconfig has changed under it. */
async function unlessClosed<T>(connection: Connection, work: Promise<T>): Promise<T | undefined> {
  try {
    const result = await work;
    return connection.signal.aborted ? undefined : result;
  } catch (error) {
    if (connection.signal.aborted) return undefined;
    throw error;
  }
}

/** Finds the informers that hold a query's objects, and keeps a selection subscribed to them. */
export class Subscription {
  /** It is a new array whenever the informers change. */
  informers = NONE;
  /** The objects are to be watched, and not only read. */
  isWatching = false;
  private connection?: Connection;

  /** `namespace` is the query's, or the one that the context had at first. It never changes after that. */
  constructor(
    private readonly cluster: Cluster,
    private readonly query: Query,
    private readonly subscriber: Subscriber,
    public namespace: string | undefined,
  ) {}

  /** Finds the kind, and refreshes its informers. Starts over if the kubeconfig or the informers change meanwhile. */
  async read(signal: AbortSignal): Promise<Read> {
    const { kind: wanted, everyGroup, names } = this.query;
    let wasNotFound = false;
    for (;;) {
      signal.throwIfAborted();
      const connection = this.cluster.connect();
      this.namespace ??= connection.context.namespace;
      const kind = await unlessClosed(connection, connection.discovery.resolve(wanted, everyGroup));
      signal.throwIfAborted();
      if (!kind) continue;
      if (!kind.isServed) return this.unserved(connection, kind);
      if (!this.isSubscribedTo(connection, kind)) this.subscribe(connection, kind);

      const { informers } = this;
      const onlyName = names?.length === 1 ? names[0] : undefined;
      try {
        const versions = await Promise.all(informers.map((informer) => informer.refresh(onlyName)));
        if (informers === this.informers) return { connection, kind, informers, version: oldest(versions) };
      } catch (error) {
        if (informers !== this.informers) continue;
        const needsNames = hasStatus(error, 403) && connection.informers.fallBackToNames(informers[0]!, this.query);
        if (!needsNames && !hasStatus(error, 404)) throw error;
        this.unsubscribe();
        if (needsNames) continue;

        const unserved = await connection.discovery.explainNotFound(kind.resources[0]!);
        // Discovery gets one more try, in which it may find the kind elsewhere or be sure that it is gone.
        if (wasNotFound || 'plural' in wanted) return this.unserved(connection, unserved);
        wasNotFound = true;
      }
    }
  }

  /** Subscribes to the informers that suit the query now. Those may be the ones that it has. */
  subscribe(connection: Connection, { resources }: Served): void {
    this.query.admit?.(resources[0]!);
    const chosen = resources.flatMap((resource, index) =>
      connection.informers.choose(this.scopeOf(resource, index === 0), this.query, this.isWatching),
    );
    const old = this.informers;
    if (chosen.length === old.length && chosen.every((informer, index) => informer === old[index])) return;
    for (const informer of chosen) if (!old.includes(informer)) informer.subscribe(this.subscriber, this.query);
    for (const informer of old) if (!chosen.includes(informer)) informer.unsubscribe(this.subscriber);
    this.informers = chosen;
    this.connection = connection;
  }

  unsubscribe(): void {
    for (const informer of this.informers) informer.unsubscribe(this.subscriber);
    this.informers = NONE;
  }

  private isSubscribedTo(connection: Connection, { resources }: Served): boolean {
    const subscribed = this.informers.map(({ collection }) => collection.scope.resource);
    return connection === this.connection && namesOf(subscribed) === namesOf(resources);
  }

  private unserved(connection: Connection, kind: Unserved): Read {
    this.unsubscribe();
    return { connection, kind, informers: NONE };
  }

  private scopeOf(resource: Resource, isFirstGroup: boolean): Scope {
    const { selector = [], fieldSelector } = this.query;
    if (!resource.namespaced) return { resource, fieldSelector };
    // A caller who meant a kind without namespaces gave none, so another group's objects may be anywhere.
    const namespace = isFirstGroup ? this.namespace : (this.query.namespace ?? '*');
    if (namespace !== '*') return { resource, namespace, fieldSelector };
    // Even a wide informer keeps the label selector here: many of those cost less than all objects of the cluster.
    return { resource, fieldSelector, labelSelector: formatSelector(selector) || undefined };
  }
}
