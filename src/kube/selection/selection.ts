import { coalesce, now } from '../../util/async.js';
import { asError, CLOSED } from '../../util/errors.js';
import { fitted } from '../../util/objects.js';
import { inTurn, turnInCrowd } from '../../util/slices.js';
import { keyOf } from '../api/collection.js';
import { keyOfResource, type Served, type Unserved } from '../api/discovery.js';
import { ApiError, isHttpStatus } from '../api/errors.js';
import type { Cluster, Connection } from '../cluster.js';
import type { KubeObject } from '../objects.js';
import type { Query } from '../query.js';
import { changesBetween, matches, type Change } from '../watch/cache.js';
import type { ChangeSource, Informer, Subscriber } from '../watch/informer.js';
import { Origin } from './origin.js';
import { cancelRetry, retrySoon } from './retry.js';
import { scopesOf } from './scope.js';

const NONE: Informer[] = [];

export interface Update {
  changes: Change[];
  /** The objects may have passed through states that were not seen. */
  missed: boolean;
}

/** A read that has succeeded. Unless the kind is not served, the objects are now in the informers' caches. */
interface Read {
  connection: Connection;
  kind: Served | Unserved;
  informers: Informer[];
  /** For each of them, the version up to which its objects are known. */
  versions: (bigint | undefined)[];
}

const keyOfKind = ({ resources }: Served): string => resources.map(keyOfResource).join();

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
  /** The query's namespace, or else the context's at the first connection. It never changes after that. */
  namespace?: string;
  isClosed = false;
  readonly origin: Origin;
  /** Resolves once `objects` is at least as new as this call. */
  readonly refresh = coalesce(() => this.read());

  /** The informers that it is subscribed to. It is a new array whenever they change. */
  private informers = NONE;
  /** The connection and the kind that `informers` were chosen for. */
  private chosenFor?: { connection: Connection; kind: Served };
  private isWatching = false;
  /** The informers that `objects` was taken from. Changes from any others wait for their first read. */
  private loadedFrom?: Informer[];
  private lastRead?: Read;
  private lastReadAt = -Infinity;
  /** Whatever happened up to this version has been reported as missed already. */
  private missedThrough?: bigint;

  constructor(
    private readonly cluster: Cluster,
    private readonly query: Query,
    private readonly onUpdate: (update: Update) => void,
  ) {
    const connection = cluster.tryConnect();
    this.origin = new Origin(connection?.identity);
    this.namespace = query.namespace ?? connection?.context.namespace;
  }

  /** What the query's kind turned out to be. Undefined before the first read. */
  get kind(): Served | Unserved | undefined {
    return this.lastRead?.kind;
  }

  get names(): string[] | undefined {
    return this.query.names;
  }

  /** The API server's clock in its latest answer. A read must have succeeded. */
  get serverTime(): number {
    return this.lastRead!.connection.client.serverTime;
  }

  /** When the server last showed that `objects` is current. */
  get heardAt(): number {
    if (!this.isFollowing) return this.lastReadAt;
    if (this.loadedFrom!.some(({ isLagging }) => isLagging)) return -Infinity;
    return Math.max(this.lastReadAt, Math.min(...this.loadedFrom!.map(({ heardAt }) => heardAt)));
  }

  /** Whether the objects are known to have been as they are now at this version of the cluster. */
  isKnownAt(version: bigint): boolean {
    const reaches = (known?: bigint): boolean => known !== undefined && known >= version;
    if (!this.isFollowing) return false;
    if (this.lastRead!.versions.every(reaches)) return true;
    // A CRD may have changed since the last read, or another group may have got the kind, and no event would tell.
    return !(this.kind as Served).isCustom && this.informers.every((informer) => reaches(informer.version));
  }

  /** Follows the objects' changes from now on, and recovers from failures by itself. */
  watch(): void {
    if (this.isWatching || this.isClosed) return;
    this.isWatching = true;
    // Reads are cheaper than watches, so the informers that suited the first read may no longer do.
    if (this.isFollowing) this.subscribe(this.lastRead!.connection, this.kind as Served);
    const needsRead = !this.isFollowing && !this.error && this.kind?.isServed !== false;
    if (needsRead) this.refreshWithRetry();
    else this.keepCurrent();
  }

  refreshWithRetry(): void {
    // A failure shows as `error`, and `keepCurrent` asks for the next try.
    this.refresh().catch(() => {});
  }

  close(): void {
    this.isClosed = true;
    this.unsubscribe();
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
    const showError = (): void => this.setError(this.informers.find((informer) => informer.error)?.error);
    // The server may refuse only the wide informer. Its error is not shown before a narrow one has been tried.
    if (!(error instanceof ApiError) || error.status === 404) showError();
    // The kind has gone, as when its CRD is deleted. The next read finds out what is left.
    if (isHttpStatus(error, 404)) {
      this.unsubscribe();
      this.keepCurrent();
    }
    if (!error) return;
    void this.fallBack(error).then((hasLeft) => (hasLeft ? this.refreshWithRetry() : this.isFollowing && showError()));
  }

  onResync(): void {
    if (this.isFollowing && (this.kind as Served).isCustom) this.refreshWithRetry();
  }

  onClose(): void {
    this.unsubscribe();
    if (this.isWatching) this.refreshWithRetry();
  }

  private get isFollowing(): boolean {
    return this.loadedFrom === this.informers && this.loadedFrom.length > 0;
  }

  private async read(): Promise<void> {
    try {
      const read = await this.readUntilSettled();
      // Thousands of selections may have shared that read, and each now takes its objects from it.
      const isTaken = this.isFollowing ? this.take(read) : await inTurn(() => this.take(read));
      if (!isTaken) await this.read();
    } catch (error) {
      // While the informers work, a failed read is reported only to its caller, and not to the other waits.
      if (!this.isFollowing && !this.isClosed) this.setError(asError(error));
      throw error;
    } finally {
      this.keepCurrent();
    }
  }

  /** Returns false if the informers have closed since the read. */
  private take(read: Read): boolean {
    if (read.kind.isServed && read.informers !== this.informers) return false;
    const hasMoved = read.connection === this.lastRead?.connection && this.lastRead.kind.isServed;
    this.lastRead = read;
    this.lastReadAt = now();
    if (this.isFollowing) this.setError(undefined);
    else this.load(read, hasMoved);
    return true;
  }

  /** Starts over if the kubeconfig, the kind or the informers change meanwhile. */
  private async readUntilSettled(): Promise<Read> {
    // Selections that share an informer, or poll discovery, must ask in one instant to share a read. Others take turns.
    const isShared =
      this.query.isOneOfMany ||
      this.kind?.isServed === false ||
      this.informers.some(({ cache }) => cache.subscribers.size > 1);
    if (!isShared) await turnInCrowd();
    let wasNotFound = false;
    for (;;) {
      if (this.isClosed) throw CLOSED;
      const connection = this.cluster.connect();
      this.namespace ??= connection.context.namespace;
      try {
        const read = await this.readKind(connection);
        if (read && !connection.signal.aborted) return read;
      } catch (error) {
        if (connection.signal.aborted || (error instanceof ApiError && (await this.fallBack(error)))) continue;
        if (!isHttpStatus(error, 404) || this.informers === NONE) throw error;
        this.unsubscribe();
        const kind = await connection.discovery.explainNotFound(this.chosenFor!.kind.resources[0]!);
        // Discovery gets one more try, in which it may find the kind elsewhere or be sure that it is gone.
        if (wasNotFound || 'plural' in this.query.kind) return { connection, kind, informers: NONE, versions: [] };
        wasNotFound = true;
      }
    }
  }

  /** Finds the kind, and reads its objects. A remembered kind is read while it is confirmed, to spare a round trip. */
  private async readKind(connection: Connection): Promise<Read | undefined> {
    const { kind: wanted, everyGroup } = this.query;
    const remembered = connection.discovery.recall(wanted, everyGroup);
    const early = remembered && this.readInformers(connection, remembered);
    early?.catch(() => {});
    if (remembered) this.admit(remembered).catch(() => {});
    const kind = await connection.discovery.resolve(wanted, everyGroup);
    if (this.isClosed) throw CLOSED;
    connection.signal.throwIfAborted();
    if (!kind.isServed) {
      this.unsubscribe();
      return { connection, kind, informers: NONE, versions: [] };
    }
    const wasRight = remembered && keyOfKind(remembered) === keyOfKind(kind);
    const reading = wasRight ? early : this.readInformers(connection, kind);
    const [read] = await Promise.all([reading, this.admit(kind)]);
    return read && { ...read, kind };
  }

  private async admit({ resources }: Served): Promise<void> {
    await Promise.all(resources.map(async (each) => this.query.admit?.(each)));
  }

  /** Gives undefined if the informers change meanwhile. */
  private async readInformers(connection: Connection, kind: Served): Promise<Read | undefined> {
    const { chosenFor, query } = this;
    const isSame = chosenFor?.connection === connection && keyOfKind(chosenFor.kind) === keyOfKind(kind);
    if (!isSame || this.informers === NONE) this.subscribe(connection, kind);
    const { informers } = this;
    const onlyName = query.names?.length === 1 ? query.names[0] : undefined;
    try {
      const versions = await Promise.all(informers.map((informer) => informer.refresh(onlyName)));
      return { connection, kind, informers, versions };
    } catch (error) {
      if (informers === this.informers) throw error;
      return undefined;
    }
  }

  /** Subscribes to the informers that suit the query now. Those may be the ones that it has. */
  private subscribe(connection: Connection, kind: Served): void {
    const { query, informers: old } = this;
    const scopes = scopesOf(query, kind, this.namespace);
    const chosen = scopes.flatMap((scope) => connection.informers.choose(scope, query, this.isWatching));
    if (chosen.length === old.length && chosen.every((informer, index) => informer === old[index])) return;
    for (const informer of chosen) if (!old.includes(informer)) informer.subscribe(this, query);
    for (const informer of old) if (!chosen.includes(informer)) informer.unsubscribe(this);
    this.informers = fitted(chosen);
    this.chosenFor = { connection, kind };
  }

  /** Leaves a wide informer that fails where narrow ones work. Resolves to whether it needs another read. */
  private async fallBack(error: Error): Promise<boolean> {
    const { informers, chosenFor } = this;
    if (informers.length === 0) return false;
    if (!(await chosenFor!.connection.informers.fallBack(informers[0]!, this.query, error))) return false;
    if (informers === this.informers) this.unsubscribe();
    return true;
  }

  /** Takes the objects from new informers. A kind that is not served has no informers, and no objects. */
  private load({ connection, informers }: Read, hasMoved: boolean): void {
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
    this.missedThrough ??= newest;
    const isStillEmpty = this.query.isUsuallyEmpty && this.changedAt === undefined && objects.size === 0;
    this.apply(changesBetween(this.objects, objects), 'read', isStillEmpty ? undefined : newest);
    // An object may have come and gone during the move to these informers, unless the query names it and it exists.
    if (hasMoved && objects.size !== this.query.names?.length) this.onUpdate({ changes: [], missed: true });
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

  /** Makes the informers watch. No watch reports a kind that appears or changes its group, so that is polled for. */
  private keepCurrent(): void {
    cancelRetry(this);
    if (!this.isWatching || this.isClosed) return;
    if (this.isFollowing) {
      for (const informer of this.loadedFrom!) informer.watch();
      const mayBeWrongGroup = (this.kind as Served).isTentative && !this.query.everyGroup;
      if (!mayBeWrongGroup) return;
    }
    retrySoon(this);
  }

  private unsubscribe(): void {
    cancelRetry(this);
    for (const informer of this.informers) informer.unsubscribe(this);
    this.informers = NONE;
  }

  private ifChosen(object?: KubeObject): KubeObject | undefined {
    return object && matches(this.query, object) ? object : undefined;
  }

  private keyOf(object: KubeObject): string {
    const isOfSeveralKinds = this.query.everyGroup || this.chosenFor?.kind.category;
    return isOfSeveralKinds ? `${object.apiVersion} ${object.kind} ${keyOf(object)}` : keyOf(object);
  }
}
