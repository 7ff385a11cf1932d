import { apiVersionOf, type KindName, type Resource } from '../query/kinds.js';
import { formatSelector } from '../query/selector.js';
import { coalesce, now } from '../util/async.js';
import { asError } from '../util/errors.js';
import { changesBetween, matches, type Change, type Filter } from './cache.js';
import type { Cluster, Connection } from './cluster.js';
import { keyOf, type Scope } from './collection.js';
import type { Served, Unserved } from './discovery.js';
import { hasStatus } from './errors.js';
import type { ChangeSource, Informer, Subscriber } from './informer.js';
import type { KubeObject } from './objects.js';
import { Origin } from './origin.js';

/** How often a selection tries again while it has no informer, or may have the wrong kind. */
const RETRY_MS = 1000;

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

export interface Update {
  changes: Change[];
  /** The objects may have passed through states that were not seen. */
  missed: boolean;
}

/**
 * The objects that one query chooses, through outages, new kubeconfigs, and kinds that come and go. It alone decides
 * whether any of their changes may have been missed.
 */
export class Selection implements Subscriber {
  objects = new Map<string, KubeObject>();
  /** What the query's kind turned out to be. Undefined before the first read. */
  kind?: Served | Unserved;
  /** The query's namespace, or the one that the context had at first. */
  namespace?: string;
  /** Why `objects` may be out of date. */
  error?: Error;
  readonly origin: Origin;
  /** The version from which the objects have been as they are. */
  changedAt?: bigint;
  /** Resolves once `objects` is at least as new as this call. */
  readonly refresh = coalesce(() => this.read());

  private connection?: Connection;
  private informers: Informer[] = [];
  /** `objects` follows the informers. It does not between getting new ones and their first read. */
  private isLoaded = false;
  private isWatching = false;
  private readAt = -Infinity;
  private readVersion?: bigint;
  /** Whatever happened up to this version has been reported as missed already. */
  private missedThrough?: bigint;
  private retry?: NodeJS.Timeout;

  constructor(
    private readonly cluster: Cluster,
    private readonly query: Query,
    private readonly signal: AbortSignal,
    private readonly onUpdate: (update: Update) => void,
  ) {
    const connection = cluster.tryConnect();
    this.origin = new Origin(connection?.identity);
    this.namespace = query.namespace ?? connection?.context.namespace;
    signal.addEventListener('abort', () => this.detach());
  }

  /** When the server last showed that `objects` is current. */
  get heardAt(): number {
    const heard = this.isLoaded ? Math.min(...this.informers.map(({ heardAt }) => heardAt)) : -Infinity;
    return Math.max(this.readAt, heard);
  }

  /** Whether the objects are known to have been as they are now at this version of the cluster. */
  isKnownAt(version: bigint): boolean {
    if (this.readVersion !== undefined && this.readVersion >= version) return true;
    // Another group may have got the kind since the last read, and no informer would tell.
    if (!this.isLoaded || this.mayBeOtherKind()) return false;
    return this.informers.every((informer) => informer.version !== undefined && informer.version >= version);
  }

  /** Follows the objects' changes from now on, and recovers from failures by itself. */
  watch(): void {
    if (this.isWatching || this.signal.aborted) return;
    this.isWatching = true;
    // Reads are cheaper than watches, so the informers that suited the first read may no longer do.
    if (this.isLoaded) this.attach(this.connection!, this.kind as Served);
    if (this.isLoaded) this.follow();
    else if (this.error || this.kind?.isServed === false) this.retryLater();
    else this.refreshWithRetry();
  }

  onChanges(all: Change[], source: ChangeSource, version: bigint | undefined): void {
    if (!this.isLoaded) return;
    const changes: Change[] = [];
    for (const change of all) {
      const [before, after] = [change.before, change.after].map((object) => this.ifChosen(object));
      if (before || after) changes.push({ key: this.keyOf(before ?? after!), before, after });
    }
    if (changes.length === 0) return;
    if (source !== 'late') return this.apply(changes, source, version);
    // This event is older than our last read, so we skip it. The object did pass through that state unseen.
    if (this.missedThrough === undefined || version! > this.missedThrough) this.onUpdate({ changes: [], missed: true });
  }

  onError(error: Error | undefined): void {
    if (!this.isLoaded) return;
    // The kind has gone, as when its CRD is deleted.
    if (hasStatus(error, 404)) this.onClose();
    else this.setError(error ?? this.informers.find((informer) => informer.error)?.error);
  }

  onClose(): void {
    this.detach();
    if (this.isWatching) this.refreshWithRetry();
  }

  private async read(): Promise<void> {
    try {
      let isDone = false;
      for (let attempt = 0; !isDone; attempt++) isDone = await this.tryRead(attempt > 0);
      this.readAt = now();
    } catch (error) {
      // While the informers work, one failed read is its caller's problem and not that of the other waits.
      if (!this.isLoaded && !this.signal.aborted) this.setError(asError(error));
      throw error;
    } finally {
      if (this.isWatching && this.isLoaded) this.follow();
      else if (this.isWatching) this.retryLater();
    }
  }

  /** Resolves to false if the connection, the kind or the informers changed under the read. */
  private async tryRead(isRepeat: boolean): Promise<boolean> {
    this.signal.throwIfAborted();
    const connection = this.cluster.connect();
    this.namespace ??= connection.context.namespace;
    const isSuperseded = (): boolean => connection.signal.aborted;
    let informers: Informer[] | undefined;
    try {
      const kind = await connection.discovery.resolve(this.query.kind, this.query.everyGroup);
      this.signal.throwIfAborted();
      if (isSuperseded()) return false;
      if (!kind.isServed) return this.showUnserved(connection, kind);
      if (!this.isAttachedTo(connection, kind)) this.attach(connection, kind);
      informers = this.informers;

      const { names } = this.query;
      const versions = await Promise.all(
        informers.map((each) => each.refresh(names?.length === 1 ? names[0] : undefined)),
      );
      if (informers !== this.informers) return false;
      const [oldest] = versions.includes(undefined) ? [] : (versions as bigint[]).sort((a, b) => Number(a - b));
      this.readVersion = oldest;
      this.kind = kind;
      if (this.isLoaded) this.setError(undefined);
      else this.load(connection);
      return true;
    } catch (error) {
      this.signal.throwIfAborted();
      if (isSuperseded() || (informers && informers !== this.informers)) return false;
      if (!informers) throw error;
      if (hasStatus(error, 403) && connection.informers.fallBackToNames(informers[0]!, this.query)) {
        this.detach();
        return false;
      }
      if (!hasStatus(error, 404)) throw error;
      this.detach();
      const unserved = await connection.discovery.explainNotFound(informers[0]!.collection.scope.resource);
      // Discovery may now find the kind elsewhere, or be sure that it is gone.
      if (!isRepeat && !('plural' in this.query.kind)) return false;
      return this.showUnserved(connection, unserved);
    }
  }

  private isAttachedTo(connection: Connection, { resources }: Served): boolean {
    const attached = this.informers.map(({ collection }) => collection.scope.resource);
    return connection === this.connection && namesOf(attached) === namesOf(resources);
  }

  /** Subscribes to the informers that suit the query now. Those may be the ones that it has. */
  private attach(connection: Connection, kind: Served): void {
    this.query.admit?.(kind.resources[0]!);
    const informers = kind.resources.flatMap((resource, index) =>
      connection.informers.choose(this.scopeOf(resource, index === 0), this.query, this.isWatching),
    );
    const old = this.informers;
    if (informers.length === old.length && informers.every((informer, index) => informer === old[index])) return;
    for (const informer of informers) if (!old.includes(informer)) informer.subscribe(this, this.query);
    for (const informer of old) if (!informers.includes(informer)) informer.unsubscribe(this);
    this.informers = informers;
    this.connection = connection;
    this.isLoaded = false;
  }

  private detach(): void {
    clearTimeout(this.retry);
    for (const informer of this.informers) informer.unsubscribe(this);
    this.informers = [];
    this.isLoaded = false;
    this.readVersion = undefined;
  }

  private scopeOf(resource: Resource, isFirst: boolean): Scope {
    const { selector = [], fieldSelector } = this.query;
    if (!resource.namespaced) return { resource, fieldSelector };
    // A caller who meant a kind without namespaces gave none, so another group's objects may be anywhere.
    const namespace = isFirst ? this.namespace : (this.query.namespace ?? '*');
    if (namespace !== '*') return { resource, namespace, fieldSelector };
    // However many selectors there are, they cost less than all objects of the cluster.
    return { resource, fieldSelector, labelSelector: formatSelector(selector) || undefined };
  }

  /** Takes the objects from new informers. */
  private load(connection: Connection): void {
    clearTimeout(this.retry);
    this.isLoaded = true;
    const objects = new Map<string, KubeObject>();
    let newest: bigint | undefined;
    for (const { cache, version } of this.informers) {
      for (const [, object] of cache.candidatesFor(this))
        if (matches(this.query, object)) objects.set(this.keyOf(object), object);
      if (newest === undefined || (version !== undefined && version > newest)) newest = version;
    }
    this.origin.update(connection.identity, this.objects, objects);
    this.changedAt = newest;
    this.missedThrough ??= newest;
    this.apply(changesBetween(this.objects, objects), 'read', newest);
  }

  private showUnserved(connection: Connection, kind: Unserved): true {
    this.detach();
    this.kind = kind;
    const none = new Map<string, KubeObject>();
    this.origin.update(connection.identity, this.objects, none);
    this.apply(changesBetween(this.objects, none), 'read', undefined);
    return true;
  }

  private apply(changes: Change[], source: ChangeSource, version: bigint | undefined): void {
    for (const { key, after } of changes) {
      if (after) this.objects.set(key, after);
      else this.objects.delete(key);
    }
    // A read that finds an object at the same resourceVersion has missed nothing of it.
    const missed = source === 'read' && changes.some(hasNewVersion);
    if (missed) this.missedThrough = version;
    if (changes.length > 0) this.changedAt = version;
    this.error = undefined;
    this.onUpdate({ changes, missed });
  }

  private setError(error: Error | undefined): void {
    if (error?.message === this.error?.message) return;
    this.error = error;
    this.onUpdate({ changes: [], missed: false });
  }

  private follow(): void {
    for (const informer of this.informers) informer.watch();
    if ((this.kind as Served).isTentative && !this.query.everyGroup) this.retryLater();
  }

  private refreshWithRetry(): void {
    // A failure is reported through `error`, and `read` sets the timer for the next try.
    this.refresh().catch(() => {});
  }

  private retryLater(): void {
    clearTimeout(this.retry);
    if (this.signal.aborted) return;
    // All selections try on the same beat, so that they share their reads.
    this.retry = setTimeout(() => this.refreshWithRetry(), Math.ceil(RETRY_MS - (now() % RETRY_MS)));
  }

  private mayBeOtherKind(): boolean {
    return Boolean(this.kind?.isServed && this.kind.isTentative);
  }

  private ifChosen(object?: KubeObject): KubeObject | undefined {
    return object && matches(this.query, object) ? object : undefined;
  }

  private keyOf(object: KubeObject): string {
    return this.query.everyGroup ? `${object.apiVersion} ${keyOf(object)}` : keyOf(object);
  }
}

function namesOf(resources: Resource[]): string {
  return [...new Set(resources.map((resource) => `${apiVersionOf(resource)}/${resource.plural}`))].join();
}

function hasNewVersion({ before, after }: Change): boolean {
  if (!before || !after) return true;
  return (
    before.metadata.resourceVersion !== after.metadata.resourceVersion || before.metadata.uid !== after.metadata.uid
  );
}
