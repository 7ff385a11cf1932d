import { setMaxListeners } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import pWaitFor from 'p-wait-for';
import { coalesce, now } from '../../util/async.js';
import { CLOSED } from '../../util/errors.js';
import { Cache, changesBetween, type Change, type Filter } from './cache.js';
import { keyOf, parseVersion, type Collection, type Snapshot, type WatchEvent } from '../api/collection.js';
import type { KubeObject } from '../objects.js';
import { Reflector, type ReflectorTarget } from './reflector.js';

/** An informer outlives its last subscriber by this long, since a playbook's next task often wants the same one. */
const LINGER_MS = 5000;
/** A lagging watch gets about as long to catch up as a full list would take. */
const CATCH_UP_MS = 50;
const CATCH_UP_MS_PER_OBJECT = 0.4;
const CATCH_UP_POLL_MS = 2;
/** Reading one name costs about as much as this many objects of a list. */
const OBJECTS_PER_READ = 50;
const MIN_READS_BY_NAME = 8;

/**
 * How a change reached the cache:
 * - `watch`: as the object's very next state;
 * - `read`: from a GET or a list, which shows where the object ended up and not how it got there;
 * - `late`: from the watch, after a read had already taken the cache past it. It is not applied.
 */
export type ChangeSource = 'watch' | 'read' | 'late';

export interface Subscriber {
  /** The objects that it asks for by name, if it does. */
  readonly names?: string[];
  onChanges(changes: Change[], source: ChangeSource, version: bigint | undefined): void;
  /** Changes have stopped arriving or, with no error, are arriving again. */
  onError(error: Error | undefined): void;
  /** The cache has been checked after a break in the watch, which is also how a change to a CRD shows. */
  onResync?(): void;
  /** The informer has closed, so the subscriber needs another. */
  onClose(): void;
}

/**
 * How far the cache can be trusted:
 * - `unlisted`: no watch can start from it. It is empty, or from a GET, or from a history that may be gone.
 * - `listing`: the same, and a read that is to replace it has not succeeded yet.
 * - `listed`: it comes from a list, and a watch can keep it current.
 * - `behind`: a read has shown that the watch lags, and the list that will mend that has not come yet.
 */
type CacheState = 'unlisted' | 'listing' | 'listed' | 'behind';

type Versions = Snapshot<string | undefined>;

/** One list and one watch, and the cache that they keep: always the objects as they all stood at one version. */
export class Informer implements ReflectorTarget {
  readonly cache = new Cache<Subscriber>();
  /** The resourceVersion of the cache. Undefined before the first read, and where versions can't be ordered. */
  version?: bigint;
  /** Why changes are not arriving, if they are not. */
  error?: Error;
  /** When the server last showed that it is serving this informer. */
  heardAt = -Infinity;

  private readonly closing = new AbortController();
  readonly signal = this.closing.signal;
  private state: CacheState = 'unlisted';
  private reflector?: Reflector;
  private lingering?: NodeJS.Timeout;
  private readsByName = 0;
  /** Counts the callers who ask for one name in the same instant, as the parts of one `all` do. */
  private arrivals = 0;
  private readonly takeArrivals = coalesce(() => {
    const { arrivals } = this;
    this.arrivals = 0;
    return Promise.resolve(arrivals);
  });
  /** A GET will not do for the next read, since a watch must start from a list's version. */
  private needsList = false;
  /** Callers that come together share one read. */
  private readonly read = coalesce(() => this.readAll());

  constructor(
    readonly collection: Collection,
    private readonly watchDurationMs: () => number,
  ) {
    setMaxListeners(0, this.signal);
  }

  get isListed(): boolean {
    return this.state === 'listed' || this.state === 'behind';
  }

  get isLagging(): boolean {
    return this.state === 'listing' || this.state === 'behind';
  }

  get isWatching(): boolean {
    return this.reflector !== undefined;
  }

  get isInUse(): boolean {
    return this.cache.subscribers.size > 0;
  }

  subscribe(subscriber: Subscriber, filter: Filter): void {
    clearTimeout(this.lingering);
    // If the server applies the label selector, all objects have those labels, and an index by them would be no use.
    this.cache.subscribe(subscriber, this.collection.scope.labelSelector ? { ...filter, selector: [] } : filter);
  }

  unsubscribe(subscriber: Subscriber): void {
    this.cache.unsubscribe(subscriber);
    if (this.isInUse || this.signal.aborted) return;
    // A list that is under way goes on too, so a caller who timed out and asks again finds it done.
    const isWorthKeeping = !this.error && (this.isWatching || !this.collection.isSingle);
    if (isWorthKeeping) this.lingering = setTimeout(() => this.close(), LINGER_MS).unref();
    else this.close();
  }

  close(): void {
    clearTimeout(this.lingering);
    this.closing.abort(CLOSED);
    for (const subscriber of [...this.cache.subscribers.keys()]) subscriber.onClose();
  }

  /**
   * Makes the cache at least as new as this call: all of it, or only the objects with one name. Resolves to the
   * version up to which they are then known.
   */
  async refresh(name?: string): Promise<bigint | undefined> {
    if (name !== undefined && this.isListed && !this.collection.scope.name && (await this.isOneOfFew())) {
      const version = await this.confirmObject(name);
      if (version !== undefined) return version;
    }
    await this.read();
    return this.version;
  }

  /** Keeps the cache current from now on. */
  watch(): void {
    if (this.reflector) return;
    this.reflector = new Reflector(this, this.watchDurationMs);
    void this.reflector.run();
  }

  /** As `refresh`, but by a list, from whose version a watch can start. */
  async resync(): Promise<void> {
    this.needsList = this.collection.scope.resource.watchable;
    try {
      await this.read();
    } finally {
      this.needsList = false;
    }
    if (this.isListed) for (const subscriber of this.cache.subscribers.keys()) subscriber.onResync?.();
  }

  distrust(): void {
    this.state = this.isLagging ? 'listing' : 'unlisted';
  }

  onEvent({ type, object, version }: WatchEvent): void {
    this.heardAt = now();
    const isNewer = version > this.version!;
    if (isNewer) this.version = version;
    if (type === 'BOOKMARK') return;

    const key = keyOf(object);
    const cached = this.cache.objects.get(key);
    // Several objects go at one version when etcd ends the lease that they share, as it does with Events.
    const goesWithLast = version === this.version && type === 'DELETED' && cached !== undefined;
    const isLate = !isNewer && !goesWithLast;
    const before = isLate ? object : cached;
    const change = { key, before, after: type === 'DELETED' ? undefined : object };
    if (!isLate) this.cache.apply(change);
    for (const subscriber of this.cache.subscribersTo(change)) {
      subscriber.onChanges([change], isLate ? 'late' : 'watch', version);
    }
  }

  setError(error: Error | undefined): void {
    if (!error && !this.error) return;
    this.error = error;
    for (const subscriber of [...this.cache.subscribers.keys()]) subscriber.onError(error);
  }

  /** Whether few enough callers want one name each that a request for each is cheaper than one list. */
  private async isOneOfFew(): Promise<boolean> {
    this.arrivals++;
    const together = await this.takeArrivals();
    const max = Math.max(MIN_READS_BY_NAME, this.cache.objects.size / OBJECTS_PER_READ);
    return together + this.readsByName <= max;
  }

  private async readAll(): Promise<void> {
    const isCurrent = this.isListed && (await this.confirmAll());
    if (this.isListed) this.state = isCurrent ? 'listed' : 'behind';
    else if (this.collection.scope.resource.watchable) this.state = 'listing';
    if (this.state === 'listed') return;
    const useGet = this.collection.isSingle && !this.isListed && !this.needsList;
    const object = useGet ? await this.collection.get(this.signal) : undefined;
    if (object) this.replace(this.snapshotOf(object));
    else await this.relist();
    this.state = this.isListed ? 'listed' : 'unlisted';
  }

  private snapshotOf(object: KubeObject): Snapshot {
    const items = new Map([[keyOf(object), this.reuse(object, keyOf(object))]]);
    return { items, version: parseVersion(object.metadata.resourceVersion) };
  }

  private async relist(): Promise<void> {
    const before = this.version;
    const snapshot = await this.collection.list((object, key) => this.reuse(object, key), this.listOptions(false));
    const { version } = snapshot;
    if (version === undefined) await this.confirmNames(snapshot);
    const continuesHistory = version !== undefined && before !== undefined && version >= before;
    // The watch may have passed the list while its pages were on their way.
    if (continuesHistory && this.isListed && this.version! > version) return;
    if (!continuesHistory) this.reflector?.restart();
    this.state = version !== undefined && this.collection.scope.resource.watchable ? 'listed' : 'unlisted';
    this.replace(snapshot);
  }

  /** A list with no version may come from a cache that lags, as that of OpenShift's Projects does. A GET does not. */
  private async confirmNames({ items }: Snapshot): Promise<void> {
    const { collection } = this;
    const names = new Set([...this.cache.subscribers.keys()].flatMap(({ names = [] }) => names));
    const confirm = async (name: string): Promise<void> => {
      const key = `${collection.scope.namespace ?? ''}/${name}`;
      const one = collection.named(name);
      if (!one.isSingle || (items.has(key) && !collection.isSingle)) return;
      const object = await one.get(this.signal);
      if (object) items.set(key, this.reuse(object, key));
      else items.delete(key);
    };
    await Promise.all((collection.scope.name ? [collection.scope.name] : [...names]).map(confirm));
  }

  /** Keeping the unchanged objects spares memory, and lets changes be found by identity. */
  private reuse(object: KubeObject, key: string): KubeObject {
    const cached = this.cache.objects.get(key);
    const sameVersion = cached?.metadata.resourceVersion === object.metadata.resourceVersion;
    // After a restore of etcd, one version can stand for two contents.
    return sameVersion && isDeepStrictEqual(cached, object) ? cached! : object;
  }

  private replace({ items, version }: Snapshot): void {
    this.heardAt = now();
    this.version = version;
    const changesFor = new Map<Subscriber, Change[]>();
    for (const change of changesBetween(this.cache.objects, items)) {
      this.cache.apply(change);
      for (const subscriber of this.cache.subscribersTo(change)) {
        if (!changesFor.has(subscriber)) changesFor.set(subscriber, []);
        changesFor.get(subscriber)!.push(change);
      }
    }
    for (const [subscriber, changes] of changesFor) subscriber.onChanges(changes, 'read', version);
  }

  /** Checks the cache against a list of versions only, which is far cheaper than the objects. */
  private async confirmAll(): Promise<boolean> {
    const listed = await this.listVersions(this.collection);
    // A quiet watch never reaches a list's own version, so it is enough that the two agree.
    const agrees = (): boolean => listed.items.size === this.cache.objects.size && this.hasAll(listed);
    if (!(await this.catchUp(listed, agrees))) return false;
    if (this.version! < listed.version!) this.version = listed.version;
    return true;
  }

  /** As `confirmAll`, for one name. Gives the version, or undefined if the whole cache has to be read. */
  private async confirmObject(name: string): Promise<bigint | undefined> {
    const { resource, namespace } = this.collection.scope;
    // An object that the cache lacks may have come and gone in events that are still on their way. Only a read of
    // the whole cache marks those as late.
    if ((resource.namespaced && !namespace) || !this.cache.objects.has(`${namespace ?? ''}/${name}`)) return undefined;
    this.readsByName++;
    try {
      const listed = await this.listVersions(this.collection.named(name));
      const agrees = (): boolean => listed.items.size > 0 && this.hasAll(listed);
      return (await this.catchUp(listed, agrees)) ? listed.version : undefined;
    } finally {
      this.readsByName--;
    }
  }

  private async listVersions(collection: Collection): Promise<Versions> {
    const before = this.version!;
    const listed = await collection.list(({ metadata }) => metadata.resourceVersion, this.listOptions(true));
    // Versions go back only when etcd is restored. The watch then belongs to a history that is gone.
    if (listed.version === undefined || listed.version < before) {
      this.distrust();
      this.reflector?.restart();
    }
    return listed;
  }

  private listOptions(metadataOnly: boolean): Parameters<Collection['list']>[1] {
    return { signal: this.signal, metadataOnly, onPage: () => (this.heardAt = now()) };
  }

  private hasAll({ items }: Versions): boolean {
    for (const [key, version] of items) {
      const cached = this.cache.objects.get(key);
      if (!cached || cached.metadata.resourceVersion !== version) return false;
    }
    return true;
  }

  /** Gives the watch a moment to bring the cache up to a list. Resolves to whether it is there. */
  private async catchUp(listed: Versions, agrees: () => boolean): Promise<boolean> {
    const isThere = (): boolean => this.isListed && (this.version! > listed.version! || agrees());
    const deadline = now() + CATCH_UP_MS + listed.items.size * CATCH_UP_MS_PER_OBJECT;
    await pWaitFor(() => isThere() || !this.reflector?.hasWatch || now() >= deadline, { interval: CATCH_UP_POLL_MS });
    return isThere();
  }
}
