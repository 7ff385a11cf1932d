import { coalesce, now } from '../util/async.js';
import { asError } from '../util/errors.js';
import { changesBetween, matches, type Change } from './cache.js';
import type { Cluster } from './cluster.js';
import { keyOf } from './collection.js';
import type { Served, Unserved } from './discovery.js';
import { hasStatus } from './errors.js';
import type { ChangeSource, Informer, Subscriber } from './informer.js';
import type { KubeObject } from './objects.js';
import { Origin } from './origin.js';
import { Subscription, type Query, type Read } from './subscription.js';

export type { Query };

/** How often a selection tries again while it has no informer, or may have the wrong kind. */
const RETRY_MS = 1000;

export interface Update {
  changes: Change[];
  /** The objects may have passed through states that were not seen. */
  missed: boolean;
}

/** An object that a read finds at the same resourceVersion has not changed, so nothing of it was missed. */
function hasNewVersion({ before, after }: Change): boolean {
  if (!before || !after) return true;
  const [old, current] = [before.metadata, after.metadata];
  return old.resourceVersion !== current.resourceVersion || old.uid !== current.uid;
}

/**
 * The objects that one query chooses, through outages, new kubeconfigs, and kinds that come and go. It alone decides
 * whether any of their changes may have been missed.
 */
export class Selection implements Subscriber {
  readonly objects = new Map<string, KubeObject>();
  /** Why `objects` may be out of date. */
  error?: Error;
  /** The version from which the objects have been as they are. */
  changedAt?: bigint;
  readonly origin: Origin;
  /** Resolves once `objects` is at least as new as this call. */
  readonly refresh = coalesce(() => this.read());

  private readonly subscription: Subscription;
  /** The informers that `objects` was taken from. Changes from any others wait for their first read. */
  private loadedFrom?: Informer[];
  private lastRead?: Read;
  private lastReadAt = -Infinity;
  /** Whatever happened up to this version has been reported as missed already. */
  private missedThrough?: bigint;
  private retry?: NodeJS.Timeout;

  constructor(
    cluster: Cluster,
    private readonly query: Query,
    private readonly signal: AbortSignal,
    private readonly onUpdate: (update: Update) => void,
  ) {
    const connection = cluster.tryConnect();
    this.origin = new Origin(connection?.identity);
    this.subscription = new Subscription(cluster, query, this, query.namespace ?? connection?.context.namespace);
    signal.addEventListener('abort', () => this.unsubscribe());
  }

  /** What the query's kind turned out to be. Undefined before the first read. */
  get kind(): Served | Unserved | undefined {
    return this.lastRead?.kind;
  }

  get namespace(): string | undefined {
    return this.subscription.namespace;
  }

  /** When the server last showed that `objects` is current. */
  get heardAt(): number {
    if (!this.isFollowing) return this.lastReadAt;
    if (this.loadedFrom!.some(({ isBehind }) => isBehind)) return -Infinity;
    return Math.max(this.lastReadAt, Math.min(...this.loadedFrom!.map(({ heardAt }) => heardAt)));
  }

  /** Whether the objects are known to have been as they are now at this version of the cluster. */
  isKnownAt(version: bigint): boolean {
    const reaches = (known: { version?: bigint }): boolean => known.version !== undefined && known.version >= version;
    if (!this.isFollowing) return false;
    if (reaches(this.lastRead!)) return true;
    // Another group may have got the kind since the last read, and no informer would tell.
    return !(this.kind as Served).isTentative && this.loadedFrom!.every(reaches);
  }

  /** Follows the objects' changes from now on, and recovers from failures by itself. */
  watch(): void {
    const { subscription, lastRead } = this;
    if (subscription.isWatching || this.signal.aborted) return;
    subscription.isWatching = true;
    // Reads are cheaper than watches, so the informers that suited the first read may no longer do.
    if (this.isFollowing) subscription.subscribe(lastRead!.connection, lastRead!.kind as Served);
    const needsRead = !this.isFollowing && !this.error && this.kind?.isServed !== false;
    if (needsRead) this.refreshWithRetry();
    else this.keepCurrent();
  }

  onChanges(all: Change[], source: ChangeSource, version: bigint | undefined): void {
    if (!this.isFollowing) return;
    const changes: Change[] = [];
    for (const change of all) {
      const before = this.ifChosen(change.before);
      const after = this.ifChosen(change.after);
      if (before || after) changes.push({ key: this.keyOf(before ?? after!), before, after });
    }
    if (changes.length === 0) return;
    if (source !== 'late') return this.apply(changes, source, version);
    // This event is older than our last read, so we skip it. The object did pass through that state unseen.
    const isReported = this.missedThrough !== undefined && version! <= this.missedThrough;
    if (!isReported) this.onUpdate({ changes: [], missed: true });
  }

  onError(error: Error | undefined): void {
    if (!this.isFollowing) return;
    const problem = error ?? this.loadedFrom!.find((informer) => informer.error)?.error;
    // The kind has gone, as when its CRD is deleted. The next read finds out what is left.
    if (hasStatus(error, 404)) {
      this.unsubscribe();
      this.keepCurrent();
    }
    this.setError(problem);
  }

  onClose(): void {
    this.unsubscribe();
    if (this.subscription.isWatching) this.refreshWithRetry();
  }

  private get isFollowing(): boolean {
    return this.loadedFrom === this.subscription.informers && this.loadedFrom.length > 0;
  }

  private async read(): Promise<void> {
    try {
      const read = await this.subscription.read(this.signal);
      // The informers may have closed in the instant since.
      if (read.kind.isServed && read.informers !== this.subscription.informers) return await this.read();
      this.lastRead = read;
      this.lastReadAt = now();
      if (this.isFollowing) this.setError(undefined);
      else this.load(read);
    } catch (error) {
      // While the informers work, one failed read is its caller's problem and not that of the other waits.
      if (!this.isFollowing && !this.signal.aborted) this.setError(asError(error));
      throw error;
    } finally {
      this.keepCurrent();
    }
  }

  /** Takes the objects from new informers. A kind that is not served has no informers, and no objects. */
  private load({ connection, informers }: Read): void {
    this.loadedFrom = informers;
    const objects = new Map<string, KubeObject>();
    let newest: bigint | undefined;
    for (const { cache, version } of informers) {
      for (const [, object] of cache.candidatesFor(this)) {
        if (matches(this.query, object)) objects.set(this.keyOf(object), object);
      }
      if (newest === undefined || (version !== undefined && version > newest)) newest = version;
    }
    this.origin.update(connection.identity, this.objects, objects);
    this.changedAt = newest;
    this.missedThrough ??= newest;
    this.apply(changesBetween(this.objects, objects), 'read', newest);
  }

  private apply(changes: Change[], source: ChangeSource, version: bigint | undefined): void {
    for (const { key, after } of changes) {
      if (after) this.objects.set(key, after);
      else this.objects.delete(key);
    }
    const missed = source === 'read' && changes.some(hasNewVersion);
    if (missed) this.missedThrough = version;
    this.changedAt = version;
    this.error = undefined;
    this.onUpdate({ changes, missed });
  }

  private setError(error: Error | undefined): void {
    if (error?.message === this.error?.message) return;
    this.error = error;
    this.onUpdate({ changes: [], missed: false });
  }

  /** Has the informers watch. What they can't tell of, a kind that comes or moves, takes another read. */
  private keepCurrent(): void {
    clearTimeout(this.retry);
    if (!this.subscription.isWatching || this.signal.aborted) return;
    if (this.isFollowing) {
      for (const informer of this.loadedFrom!) informer.watch();
      const mayBeWrongGroup = (this.kind as Served).isTentative && !this.query.everyGroup;
      if (!mayBeWrongGroup) return;
    }
    // All selections try on the same beat, so that they share their reads.
    const untilBeatMs = Math.ceil(RETRY_MS - (now() % RETRY_MS));
    this.retry = setTimeout(() => this.refreshWithRetry(), untilBeatMs);
  }

  private refreshWithRetry(): void {
    // A failure shows as `error`, and `keepCurrent` sets the timer for the next try.
    this.refresh().catch(() => {});
  }

  private unsubscribe(): void {
    clearTimeout(this.retry);
    this.subscription.unsubscribe();
  }

  private ifChosen(object?: KubeObject): KubeObject | undefined {
    return object && matches(this.query, object) ? object : undefined;
  }

  private keyOf(object: KubeObject): string {
    return this.query.everyGroup ? `${object.apiVersion} ${keyOf(object)}` : keyOf(object);
  }
}
