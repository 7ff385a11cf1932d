import type { Cluster } from '../kube/cluster.js';
import type { KubeObject } from '../kube/objects.js';
import type { Query } from '../kube/query.js';
import { Selection } from '../kube/selection/selection.js';
import { MAX_NARROW } from '../kube/watch/informers.js';
import { NOT_READ_YET } from '../util/errors.js';
import { groupBy } from '../util/objects.js';
import { backgroundTurn, schedule } from '../util/slices.js';

/** Starting more reads than this fills a turn of the event loop, so `refresh` first waits for a turn of its own. */
const MANY = 200;

interface OpenQuery {
  key: string;
  query: Query;
  selection: Selection;
  /** The keys of the objects whose evaluation asked for it. */
  askers: Set<string>;
  /** One function for each read under way. Calling it stops waiting for that read. */
  reads: Set<() => void>;
}

/**
 * The other objects that a check asks for while it evaluates its own, such as a workload's pods. Each query is a
 * selection that stays open for as long as some object asks for it.
 */
export class RelatedSelections {
  private readonly entries = new Map<string, OpenQuery>();
  private readonly askedBy = new Map<string, Set<OpenQuery>>();
  private readonly unused = new Set<OpenQuery>();
  private readonly failing = new Set<OpenQuery>();
  /** The queries that have been opened since `settle` was last called. */
  private readonly unread: OpenQuery[] = [];
  private readonly firstReads = new Set<Promise<unknown>>();
  private isWatching = false;

  /** `onUpdate` gets the keys of the objects that must be evaluated again. */
  constructor(
    private readonly cluster: Cluster,
    private readonly onUpdate: (askers: Set<string>, missed: boolean) => void,
  ) {}

  /** The error of a query that is not optional, if one is failing. */
  get error(): Error | undefined {
    for (const { query, selection } of this.failing) if (!query.optional) return selection.error;
    return undefined;
  }

  get isLoading(): boolean {
    return this.firstReads.size > 0;
  }

  get<T extends KubeObject>(asker: string, query: Query): T[] {
    const key = JSON.stringify(query);
    const entry = this.entries.get(key) ?? this.open(key, { ...query });
    entry.askers.add(asker);
    this.unused.delete(entry);
    this.askedBy.set(asker, (this.askedBy.get(asker) ?? new Set<OpenQuery>()).add(entry));

    const { error, kind, objects } = entry.selection;
    if (error) throw error;
    if (!kind) throw NOT_READ_YET;
    return [...objects.values()] as T[];
  }

  /** Starts reads that no object has asked for yet. The next `settle` drops those that still nobody has asked for. */
  readAhead(queries: Query[]): void {
    const unopened = queries.filter((query) => !this.entries.has(JSON.stringify(query)));
    if (unopened.length === 0) return;
    const opened = unopened.map((query) => this.open(JSON.stringify(query), query));
    this.settle();
    for (const entry of opened) this.unused.add(entry);
  }

  /** Forgets what an object asked for, before it is evaluated again. */
  forget(asker: string): void {
    for (const entry of this.askedBy.get(asker) ?? []) {
      entry.askers.delete(asker);
      if (entry.askers.size === 0) this.unused.add(entry);
    }
    this.askedBy.delete(asker);
  }

  /** Closes the queries that nobody asks any more, and starts the new ones. Many new ones share a wide informer. */
  settle(): void {
    for (const entry of this.unused) this.drop(entry);
    const placeOf = ({ query }: OpenQuery): string => JSON.stringify([query.kind, query.namespace]);
    const byPlace = groupBy(this.unread, placeOf);

    for (const entry of this.unread.splice(0)) {
      if (byPlace.get(placeOf(entry))!.length > MAX_NARROW) entry.query.isOneOfMany = true;
      // A failure shows as the selection's error.
      const firstRead: Promise<unknown> = this.read(entry)
        .catch(() => {})
        .then(() => this.firstReads.delete(firstRead));
      this.firstReads.add(firstRead);
      if (this.isWatching) entry.selection.watch();
    }
  }

  /** The selections that results depend on. That leaves out optional ones that can't be read. */
  selections(): Selection[] {
    const inUse = [...this.entries.values()].filter(({ query, selection }) => !(query.optional && selection.error));
    return inUse.map(({ selection }) => selection);
  }

  async refresh(only?: Set<Selection>): Promise<void> {
    if (this.entries.size > MANY) await backgroundTurn();
    const entries = [...this.entries.values()].filter(({ selection }) => !only || only.has(selection));
    await Promise.all(entries.map((entry) => this.read(entry)));
  }

  /** Resolves once the first read of each selection that is open now has ended, whichever way. */
  async loaded(): Promise<void> {
    await Promise.all(this.firstReads);
  }

  watch(): void {
    this.isWatching = true;
    for (const { selection } of this.entries.values()) schedule(() => selection.watch());
  }

  close(): void {
    for (const entry of this.entries.values()) this.drop(entry);
  }

  private open(key: string, query: Query): OpenQuery {
    const selection = new Selection(this.cluster, query, ({ missed }) => {
      if (selection.error) this.failing.add(entry);
      else this.failing.delete(entry);
      if (entry.askers.size > 0) this.onUpdate(entry.askers, missed);
    });
    const entry: OpenQuery = { key, selection, query, askers: new Set(), reads: new Set() };
    this.entries.set(key, entry);
    this.unread.push(entry);
    return entry;
  }

  /** Reads one query. If the query is dropped meanwhile, this resolves at once. */
  private async read(entry: OpenQuery): Promise<void> {
    const { query, selection, reads, askers } = entry;
    try {
      await new Promise<void>((resolve, reject) => {
        reads.add(resolve);
        void selection
          .refresh()
          .then(resolve, reject)
          .then(() => reads.delete(resolve));
      });
    } catch (error) {
      if (selection.isClosed) return;
      if (!query.optional) throw error;
      if (selection.error) return;
      // The read failed although the watch still works. Its askers get a new selection, which shows the error if it
      // lasts.
      this.drop(entry);
      this.onUpdate(askers, true);
    }
  }

  private drop(entry: OpenQuery): void {
    if (this.entries.get(entry.key) === entry) this.entries.delete(entry.key);
    this.unused.delete(entry);
    this.failing.delete(entry);
    entry.selection.close();
    for (const end of entry.reads) end();
  }
}
