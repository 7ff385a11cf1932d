import { hasFinished } from '../checks/objects/finished.js';
import type { Related } from '../checks/reader.js';
import type { State } from '../checks/result.js';
import type { ObjectSet } from '../checks/set/set.js';
import type { Member } from '../checks/set/tally.js';
import { parseVersion } from '../kube/api/collection.js';
import type { Served, Unserved } from '../kube/api/discovery.js';
import type { Cluster } from '../kube/cluster.js';
import type { KubeObject } from '../kube/objects.js';
import { Selection, type Update } from '../kube/selection/selection.js';
import type { Change } from '../kube/watch/cache.js';
import { inOneStep } from '../query/cost.js';
import type { Resource } from '../query/kinds.js';
import { now } from '../util/async.js';
import { asError, UnavailableError } from '../util/errors.js';
import { hasTime, schedule } from '../util/slices.js';
import type { Listener } from './evaluator.js';
import { NodeLeases } from './node-leases.js';
import { RelatedSelections } from './related.js';
import { NO_READ, Timers } from './timers.js';

/** Without a new read, a result stands only if the server has shown within this time that it is current. */
const RECENT_MS = 5000;

const NOTHING_RECENT = new UnavailableError('the API server did not answer the last read in time');
const OVERLOADED = new UnavailableError('untild could not evaluate the latest changes in time', 'Overloaded');

/** Changes that are evaluated together, and enter the Tally in one step. So a result is of a state that existed. */
interface Batch {
  /** Each changed key with its latest object, or with undefined if it is gone. */
  objects: Map<string, KubeObject | undefined>;
  members: Map<string, Member | undefined>;
  missed: boolean;
  /** The waits must be told of it, even if the result stays the same. */
  mustTell?: boolean;
  /** The selection's kind and error as of the batch's last change. */
  kind?: Served | Unserved;
  error?: Error;
  /** Called once the batch shows in the result. */
  onShown: (() => void)[];
}

/** Keeps one set's rows of the Tally current. It evaluates only the objects that changed, a few milliseconds at a time. */
export class SetEvaluator {
  /** Why the rows can't be trusted, if they can't. Unless it is an UnavailableError, it ends the wait. */
  error?: Error;
  private readonly selection: Selection;
  private related?: RelatedSelections;
  private readonly leases?: NodeLeases;
  private timers?: Timers;
  private lastRead = NO_READ;
  private isWatching = false;
  /** The version of the objects when the watch began. */
  private watchedFrom?: bigint;
  /** Jobs and pods that were seen to finish, and have been cleaned up since. */
  private finished?: Map<string, KubeObject>;

  /** The batch that is being evaluated, and the one that collects what arrives meanwhile. */
  private current?: Batch;
  private next?: Batch;
  /** An evaluation has thrown, and `error` stays for good. */
  private hasThrown = false;

  constructor(
    readonly set: ObjectSet,
    private readonly cluster: Cluster,
    private readonly owner: { listener: Listener; onRowsChanged(): void },
  ) {
    const { check, choice } = set;
    const query = check.readAhead
      ? { ...choice.query, admit: (resource: Resource) => this.admit(resource) }
      : choice.query;
    this.selection = new Selection(cluster, query, (update) => this.onUpdate(update));
    if (check.readsLeases) this.leases = new NodeLeases(cluster, choice.query.names);
  }

  get isShareable(): boolean {
    return this.finished === undefined;
  }

  get rereadAt(): number {
    return this.timers?.nextDueAt ?? Infinity;
  }

  get isBusy(): boolean {
    return this.current !== undefined || this.next !== undefined;
  }

  async refresh(only?: Set<Selection>): Promise<void> {
    const began = now();
    const own = !only || only.has(this.selection) ? this.selection.refresh() : undefined;
    const leases = only ? undefined : this.leases?.refresh();
    // If both reads fail, the caller is told about the objects that it asked for.
    leases?.catch(() => {});
    await Promise.all([own, this.related?.refresh(only)]);
    await leases;
    await this.evaluated();
    if (!only) await this.afterRead(began);
    // Evaluating may have asked for related objects for the first time, and those may lead to others.
    while (this.related?.isLoading) {
      await this.related.loaded();
      await this.evaluated();
    }
    // If a watch failed while the other reads went on, its error now hides the objects. Reading them again clears it.
    if (own && this.selection.error) {
      await this.selection.refresh();
      await this.evaluated();
    }
    if (this.related?.error) throw this.related.error;
  }

  watch(): void {
    this.isWatching = true;
    this.watchedFrom = this.selection.changedAt;
    this.selection.watch();
    this.related?.watch();
  }

  close(): void {
    this.selection.close();
    this.related?.close();
    this.leases?.close();
  }

  /** Whether the context may now lead to another cluster, where a result in this state would look just the same. */
  mayBeOfOtherCluster(state: State): boolean {
    if (!this.selection.origin.mayHaveChanged) return false;
    const { check, choice } = this.set;
    const hasMark = (check.restarts?.marks.recorded.size ?? 0) > 0;
    if (state === 'failed') return hasMark;
    return state === 'satisfied' && (hasMark || choice.need.count === 0 || check.restsOnAbsence === true);
  }

  selections(): Selection[] {
    return [this.selection, ...(this.related?.selections() ?? [])];
  }

  whyStale(): UnavailableError | undefined {
    if (this.selections().some(({ heardAt }) => now() - heardAt > RECENT_MS)) return NOTHING_RECENT;
    return this.isBusy ? OVERLOADED : undefined;
  }

  private async admit(resource: Resource): Promise<void> {
    await this.set.choice.query.admit?.(resource);
    if (this.set.kindName || this.selection.isClosed) return;
    const queries = this.set.check.readAhead!(resource, this.selection.namespace);
    if (queries.length > 0) this.relatedSelections().readAhead(queries.map((query) => ({ ...query, optional: true })));
  }

  /** Evaluates again the objects that were waiting for a time, or whose Lease has only now been read. */
  private async afterRead(began: number): Promise<void> {
    // The server's time came with the end of the read, but the objects may be as old as its start.
    const serverTime = this.selection.serverTime - Math.floor((now() - began) / 1000) * 1000;
    if (began > this.lastRead.began) this.lastRead = { began, serverTime };
    const withLease = this.leases?.takeFound().map((node) => `/${node}`) ?? [];
    const due = new Set(this.timers?.takeDue(this.lastRead));
    for (const key of withLease) if (this.selection.objects.has(key)) due.add(key);
    if (due.size > 0) this.evaluateAgain(due, false);
    await this.evaluated();
  }

  private onUpdate({ changes, missed }: Update): void {
    const batch = this.nextBatch();
    for (const change of changes) {
      if (this.staysFinished(change)) continue;
      this.finished?.delete(change.key);
      // A batch keeps only an object's latest state, so the earlier state is never evaluated.
      if (batch.objects.has(change.key)) batch.missed = true;
      batch.objects.set(change.key, change.after);
    }
    if (missed) batch.missed = true;
    schedule(this.work);
  }

  private evaluateAgain(askers: Iterable<string>, missed: boolean): void {
    const batch = this.nextBatch();
    for (const key of askers) {
      if (missed || batch.objects.has(key) || this.current?.objects.has(key)) batch.missed = true;
      batch.objects.set(key, this.finished?.get(key) ?? this.selection.objects.get(key));
    }
    schedule(this.work);
  }

  private nextBatch(): Batch {
    this.next ??= { objects: new Map(), members: new Map(), missed: false, onShown: [] };
    this.next.kind = this.selection.kind;
    this.next.error = this.selection.error;
    return this.next;
  }

  /** Whether a change only cleans up a Job or a pod that was seen to finish. That object then keeps its result. */
  private staysFinished({ key, before, after }: Change): boolean {
    const { need } = this.set.choice;
    const seen = this.finished?.get(key) ?? before;
    if (!seen || seen.metadata.deletionTimestamp || !hasFinished(seen)) return false;
    const isCleanedUp = !after || (after.metadata.uid === seen.metadata.uid && after.metadata.deletionTimestamp);
    // If there are more objects than `exact_count` allows, the clean-up is what the caller is waiting for.
    const isTooMany = need.mode === 'exact_count' && (need.count === 0 || this.set.size > need.count);
    if (!isCleanedUp || isTooMany || this.selection.origin.mayHaveChanged) return false;
    if (!this.set.check.keepsFinished?.(seen)) return false;
    (this.finished ??= new Map()).set(key, seen);
    return true;
  }

  /** Resolves once all changes so far show in the result. */
  private async evaluated(): Promise<void> {
    const last = this.next ?? this.current;
    if (last && !this.hasThrown) await new Promise<void>((resolve) => last.onShown.push(resolve));
  }

  private readonly work = (): void => {
    try {
      if (!this.current && this.next) this.begin(this.next);
      const batch = this.current;
      if (!batch || this.hasThrown || this.selection.isClosed) return;
      for (const [key, object] of batch.objects) {
        batch.objects.delete(key);
        const member = inOneStep(() => this.evaluate(key, object, batch));
        batch.members.set(key, member);
        if (batch.objects.size > 0 && !hasTime()) return schedule(this.work);
      }
      this.show(batch);
      if (this.next) schedule(this.work);
    } catch (error) {
      this.error = asError(error);
      this.hasThrown = true;
      for (const batch of [this.current, this.next]) batch?.onShown.forEach((resolve) => resolve());
      this.owner.listener.onChange(true);
    }
  };

  private begin(batch: Batch): void {
    this.current = batch;
    this.next = undefined;
    if (!batch.kind?.isServed) return;
    const isFirst = !this.set.kindName;
    this.set.locate(batch.kind, this.selection.namespace);
    for (const name of isFirst ? (this.set.check.gone?.names ?? []) : []) {
      const key = `${this.set.namespace}/${name}`;
      if (!batch.objects.has(key)) batch.objects.set(key, undefined);
    }
  }

  private evaluate(key: string, object: KubeObject | undefined, batch: Batch): Member | undefined {
    this.related?.forget(key);
    this.timers?.forget(key);
    const related: Related = {
      objects: (query) => this.relatedSelections().get(key, query),
      hasLasted: (id, ms) => (this.timers ??= new Timers()).hasLasted(key, id, ms, this.lastRead),
      isServerPast: (time) => (this.timers ??= new Timers()).isServerPast(key, time, this.lastRead),
      leaseOf: (node) => this.leases?.get(node),
      hasChangedWhileWatched: ({ metadata }) =>
        (parseVersion(metadata.resourceVersion) ?? 0) > (this.watchedFrom ?? Infinity),
    };
    const member = object ? this.set.evaluate(object, related) : this.set.evaluateGone(key.split('/')[1]!, related);
    if (this.owner.listener.onEvaluated(`${this.set.index} ${key}`, member, related)) batch.mustTell = true;
    return member;
  }

  private show(batch: Batch): void {
    this.current = undefined;
    this.related?.settle();
    const error = batch.error ?? this.related?.error;
    const hasNewRows = this.set.update(batch.kind, batch.members);
    const hasNewError = error?.message !== this.error?.message;
    this.error = error;
    if (hasNewRows) this.owner.onRowsChanged();
    batch.onShown.forEach((resolve) => resolve());
    if (hasNewRows || hasNewError || batch.missed || batch.mustTell) this.owner.listener.onChange(batch.missed);
  }

  private relatedSelections(): RelatedSelections {
    if (!this.related) {
      this.related = new RelatedSelections(this.cluster, (...update) => this.evaluateAgain(...update));
      if (this.isWatching) this.related.watch();
    }
    return this.related;
  }
}
