import { once } from 'node:events';
import type { RelatedOptions } from '../checks/shared/check.js';
import type { Cluster } from '../kube/cluster.js';
import type { KubeObject } from '../kube/objects.js';
import { Selection, type Query } from '../kube/selection.js';
import { CLOSED, NOT_READ_YET } from '../util/errors.js';

interface Entry {
  key: string;
  selection: Selection;
  isOptional: boolean;
  /** The keys of the objects whose evaluation asked for it. */
  askers: Set<string>;
  closing: AbortController;
  closed: Promise<unknown>;
}

/**
 * The other objects that a check asks for while it evaluates its own, such as a workload's pods. Each query is a
 * selection that stays open for as long as some object asks for it.
 */
export class RelatedSelections {
  private readonly entries = new Map<string, Entry>();
  private readonly askedBy = new Map<string, Entry[]>();
  private readonly unused = new Set<Entry>();
  private readonly failing = new Set<Entry>();
  private readonly firstReads = new Set<Promise<unknown>>();
  private isWatching = false;

  /** `onUpdate` gets the keys of the objects that must be evaluated again. */
  constructor(
    private readonly cluster: Cluster,
    signal: AbortSignal,
    private readonly onUpdate: (askers: Set<string>, missed: boolean) => void,
  ) {
    signal.addEventListener('abort', () => this.entries.forEach((entry) => this.close(entry)));
  }

  /** Why objects that the check can't do without are out of sight, if they are. */
  get error(): Error | undefined {
    for (const { isOptional, selection } of this.failing) if (!isOptional) return selection.error;
    return undefined;
  }

  get isLoading(): boolean {
    return this.firstReads.size > 0;
  }

  get<T extends KubeObject>(asker: string, query: Query, { optional = false }: RelatedOptions = {}): T[] {
    const key = JSON.stringify([query, optional]);
    const entry = this.entries.get(key) ?? this.open(key, query, optional);
    entry.askers.add(asker);
    this.unused.delete(entry);
    this.askedBy.set(asker, [...(this.askedBy.get(asker) ?? []), entry]);

    const { error, kind, objects } = entry.selection;
    if (error) throw error;
    if (!kind) throw NOT_READ_YET;
    return [...objects.values()] as T[];
  }

  /** Forgets what an object asked for, before it is evaluated again. */
  forget(asker: string): void {
    for (const entry of this.askedBy.get(asker) ?? []) {
      entry.askers.delete(asker);
      if (entry.askers.size === 0) this.unused.add(entry);
    }
    this.askedBy.delete(asker);
  }

  closeUnused(): void {
    for (const entry of this.unused) this.close(entry);
  }

  /** Those that results rest on. No result rests on an optional one that can't be read. */
  selections(): Selection[] {
    const inUse = [...this.entries.values()].filter(({ isOptional, selection }) => !(isOptional && selection.error));
    return inUse.map(({ selection }) => selection);
  }

  async refresh(only?: Set<Selection>): Promise<void> {
    const entries = [...this.entries.values()].filter(({ selection }) => !only || only.has(selection));
    await Promise.all(entries.map((entry) => this.read(entry)));
  }

  /** Resolves once the first read of each selection that is open now has ended, whichever way. */
  async loaded(): Promise<void> {
    await Promise.all(this.firstReads);
  }

  watch(): void {
    this.isWatching = true;
    for (const { selection } of this.entries.values()) selection.watch();
  }

  private open(key: string, query: Query, isOptional: boolean): Entry {
    const closing = new AbortController();
    const selection = new Selection(this.cluster, query, closing.signal, ({ missed }) => {
      if (selection.error) this.failing.add(entry);
      else this.failing.delete(entry);
      this.onUpdate(entry.askers, missed);
    });
    const entry = {
      key,
      selection,
      isOptional,
      askers: new Set<string>(),
      closing,
      closed: once(closing.signal, 'abort'),
    };
    this.entries.set(key, entry);

    // A failure shows as the selection's error.
    const firstRead: Promise<unknown> = this.read(entry)
      .catch(() => {})
      .then(() => this.firstReads.delete(firstRead));
    this.firstReads.add(firstRead);
    if (this.isWatching) selection.watch();
    return entry;
  }

  /** A read that is no longer needed, however slow, holds nothing up. */
  private async read({ selection, isOptional, closing, closed }: Entry): Promise<void> {
    try {
      await Promise.race([selection.refresh(), closed]);
    } catch (error) {
      const isDoneWithout = closing.signal.aborted || (isOptional && selection.error);
      if (!isDoneWithout) throw error;
    }
  }

  private close(entry: Entry): void {
    this.entries.delete(entry.key);
    this.unused.delete(entry);
    this.failing.delete(entry);
    entry.closing.abort(CLOSED);
  }
}
