import sorted from 'sorted-btree';
import { fitted } from '../../util/objects.js';
import { now } from '../../util/async.js';
import { oneLine } from '../../util/text.js';
import { toBlocker } from '../blocker.js';
import { nameOf, type Blocker, type CheckResult, type Finding, type State } from '../result.js';

/** How many blockers, and how many matches, a reply lists. */
export const LISTED = 100;

/** The order of a reply: failed and degraded first, then the other blockers, then those that pass. */
const RANK = { failed: 0, pending: 1, unknown: 2, satisfied: 3 };
/** The first of these that any member is in is the state of the whole. */
export const PRECEDENCE: State[] = ['failed', 'pending', 'unknown', 'satisfied'];

export interface Item extends Finding {
  /** The expected slots that it fills. */
  fills?: string[];
}

export interface Need {
  mode: 'min_count' | 'exact_count' | 'min_passing';
  count: number;
}

interface Counted {
  /** The state if every object had to pass, however many there are. */
  state: State;
  found: number;
  passed: number;
  /** How many more might pass, if all could be seen. */
  unseen: number;
  /** How many block even under `min_passing`. */
  required?: number;
}

/** The state under a count, with a reason and a cause if the count itself is in the way. */
export function applyCount(
  { mode, count }: Need,
  { state, found, passed, unseen, required }: Counted,
  whyEmpty = 'none match',
): { state: State; reason?: string; message?: string } {
  const someSuffice = mode === 'min_passing';
  if (someSuffice && passed >= count) return { state: required ? 'pending' : 'satisfied' };
  if (!someSuffice && state === 'failed') return { state };
  if (mode === 'exact_count' && found > count) {
    return { state: 'pending', reason: 'TooMany', message: `${found} match, and exactly ${count} should` };
  }
  if (state === 'satisfied' && passed < count) {
    return { state: 'pending', reason: 'TooFew', message: found > 0 ? `only ${found} match` : whyEmpty };
  }
  if (someSuffice || state === 'unknown') return { state: passed + unseen >= count ? 'unknown' : 'pending' };
  return { state };
}

interface Row<T> {
  /** The rank, the result's order, then the name. */
  sortKey: string;
  item: T | Finding;
  since: number;
  /** It stands for an empty slot. */
  absent: boolean;
  blocker?: Blocker;
}

function looksTheSame(a: Item, b: Item): boolean {
  return (
    a.result.state === b.result.state &&
    a.result.reason === b.result.reason &&
    a.result.message === b.result.message &&
    a.result.since === b.result.since &&
    a.result.degraded === b.result.degraded &&
    a.result.order === b.result.order &&
    a.result.required === b.result.required &&
    JSON.stringify(a.result.workloads) === JSON.stringify(b.result.workloads) &&
    a.fills?.join() === b.fills?.join()
  );
}

/** The results of a set's objects, kept counted and sorted so that one change never means going over the others. */
export class Tally<T extends Item = Item> {
  private readonly rows = new sorted.default<string, Row<T>>();
  private readonly byKey = new Map<string, Row<T>>();
  private readonly slots = new Map<string, { row: Row<T>; filledBy: number }>();
  /** Made on first use, since few checks have notes. */
  private notes?: Map<string, string>;
  private readonly counts = { satisfied: 0, pending: 0, failed: 0, unknown: 0, required: 0, absent: 0 };

  /** Adds a slot, which blocks while no item fills it. All slots come before the first item. */
  expect(slot: string, absence: Finding): void {
    const row = this.newRow(slot, absence, true);
    this.slots.set(slot, { row, filledBy: 0 });
    this.add(row);
  }

  get size(): number {
    return this.byKey.size;
  }

  /** Those of `slots` that are expected, which are all that an item needs to keep. */
  expectedOf(slots: string[]): string[] | undefined {
    return this.slots.size > 0 ? fitted(slots.filter((slot) => this.slots.has(slot))) : undefined;
  }

  items(): T[] {
    return [...this.byKey.values()].map(({ item }) => item as T);
  }

  /** Returns whether the result may have changed. */
  set(key: string, item: T | undefined): boolean {
    const note = item?.result.note;
    const noteChanged = note !== this.notes?.get(key);
    if (note) (this.notes ??= new Map()).set(key, note);
    else this.notes?.delete(key);
    const rowChanged = this.setRow(key, item?.result.leftOut ? undefined : item);
    return noteChanged || rowChanged;
  }

  private setRow(key: string, item: T | undefined): boolean {
    const old = this.byKey.get(key);
    if (!old && !item) return false;
    if (old && item && looksTheSame(old.item, item)) {
      Object.assign(old.item, item);
      return false;
    }
    if (old) this.remove(old);
    this.byKey.delete(key);
    if (item) {
      const row = this.newRow(key, item, false);
      if (old?.item.result.state === item.result.state) row.since = old.since;
      this.byKey.set(key, row);
      this.add(row);
    }
    return true;
  }

  passing(): { item: T; since: number }[] {
    return this.firstRows(RANK.satisfied, RANK.satisfied + 1) as { item: T; since: number }[];
  }

  /** `noun` is the words after the count. `whyEmpty` is the cause if the set is empty. */
  result(noun: string, need: Need = { mode: 'min_count', count: 1 }, whyEmpty?: string): CheckResult {
    const { satisfied: passed, unknown: unseen, required, absent } = this.counts;
    const worst = PRECEDENCE.find((each) => this.counts[each] > 0) ?? 'satisfied';
    const counted = applyCount(need, { state: worst, found: this.size, passed, unseen, required }, whyEmpty);
    const { state } = counted;
    const blocked = state === 'satisfied' ? 0 : this.rows.size - passed;
    const blockers = blocked === 0 ? [] : this.blockingRows().map((row) => (row.blocker ??= toBlocker(row.item)));
    const reason = counted.reason ?? blockers[0]?.reason ?? 'Satisfied';
    // Beside a blocker a note would only distract.
    const remark = blocked > 0 ? undefined : this.describeNotes();

    const total = Math.max(this.size + absent, need.count);
    const needed = need.mode === 'min_passing' && need.count < total ? ` (${need.count} needed)` : '';
    const headline = `${passed} of ${total} ${noun}${needed}`;
    return { state, reason, headline, message: counted.message, remark, passed, total, blockers, blocked };
  }

  allNotes(): string[] {
    return [...(this.notes?.values() ?? [])].slice(0, LISTED).map((note) => oneLine(note));
  }

  private describeNotes(): string | undefined {
    const [first] = this.notes?.values() ?? [];
    const more = (this.notes?.size ?? 0) - 1;
    return first && oneLine(more > 0 ? `${first}, and ${more} more like it` : first);
  }

  private blockingRows(): Row<T>[] {
    return this.firstRows(RANK.failed, RANK.satisfied);
  }

  /** The rows that a reply lists, from one rank up to another. */
  private firstRows(from: number, to: number): Row<T>[] {
    // The library gives one more than it is asked for.
    const pairs = this.rows.getRange(`${from}`, `${to}`, false, LISTED).slice(0, LISTED);
    return pairs.map(([, row]) => row);
  }

  private newRow(key: string, item: T | Finding, absent: boolean): Row<T> {
    const { ref, result } = item;
    const rank = result.degraded ? RANK.failed : RANK[result.state];
    return {
      sortKey: `${rank}${result.order ?? 0}${ref.name}\0${ref.namespace ?? ''}\0${absent}${key}`,
      item,
      absent,
      since: now(),
    };
  }

  private add(row: Row<T>): void {
    this.rows.set(row.sortKey, row);
    this.count(row, 1);
    for (const name of (row.item as Item).fills ?? []) {
      const slot = this.slots.get(name);
      if (!slot) continue;
      slot.filledBy += 1;
      if (slot.filledBy === 1) this.remove(slot.row);
    }
  }

  private remove(row: Row<T>): void {
    this.rows.delete(row.sortKey);
    this.count(row, -1);
    for (const name of (row.item as Item).fills ?? []) {
      const slot = this.slots.get(name);
      if (!slot) continue;
      slot.filledBy -= 1;
      if (slot.filledBy === 0) this.add(slot.row);
    }
  }

  private count({ item: { result }, absent }: Row<T>, change: 1 | -1): void {
    this.counts[result.state] += change;
    if (result.required) this.counts.required += change;
    if (absent) this.counts.absent += change;
  }
}

/** The result of a few things that must all pass. */
export function resultOf(
  noun: string,
  items: Item[],
  { whyEmpty, mark }: { whyEmpty?: string; mark?: string } = {},
): CheckResult {
  const tally = new Tally();
  for (const item of items) tally.set(nameOf(item.ref), item);
  const matched = tally.passing().map(({ item, since }) => ({ ref: item.ref, since }));
  return { ...tally.result(noun, undefined, whyEmpty), details: () => ({ matched, mark }) };
}
