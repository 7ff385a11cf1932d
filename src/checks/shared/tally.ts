import sorted from 'sorted-btree';
import type { State, CheckResult } from './result.js';
import type { Blocker, Matched } from '../../params/types.js';
import { oneLine } from '../../util/text.js';
import type { Absence, ObjectResult } from './check.js';

const LISTED = 100;

export interface Item {
  ref: Matched;
  judgement: ObjectResult;
  /** The expected places that it fills. */
  fills?: string[];
}

export interface Need {
  mode: 'min_count' | 'exact_count' | 'min_passing';
  count: number;
}

interface Row<T> {
  /** Failed and degraded first, then the other blockers, then those that pass; within each, by name. */
  order: string;
  item: T | Absence;
  absent: boolean;
  blocker?: Blocker;
}

const RANK = { failed: 0, pending: 1, unknown: 2, satisfied: 3 };

function same(a: Item, b: Item): boolean {
  const [x, y] = [a.judgement, b.judgement];
  return (
    x.state === y.state &&
    x.reason === y.reason &&
    x.message === y.message &&
    x.since === y.since &&
    a.fills?.join() === b.fills?.join()
  );
}

/** The judgements of a set, kept in the reply's order so that one change never means going over the others. */
export class Tally<T extends Item = Item> {
  private readonly rows = new sorted.default<string, Row<T>>();
  private readonly byKey = new Map<string, Row<T>>();
  private readonly places = new Map<string, { row: Row<T>; filled: number }>();
  private readonly counts = { satisfied: 0, pending: 0, failed: 0, unknown: 0, required: 0, absent: 0 };

  /** Each of `expected` blocks while no item fills its place. */
  constructor(expected: Iterable<[string, Absence]> = []) {
    for (const [place, absence] of expected) {
      const row = this.row(place, absence, true);
      this.places.set(place, { row, filled: 0 });
      this.count(row, 1);
    }
  }

  get size(): number {
    return this.byKey.size;
  }

  items(): T[] {
    return [...this.byKey.values()].map(({ item }) => item as T);
  }

  /** Returns whether the verdict may have changed. */
  set(key: string, item: T | undefined): boolean {
    const old = this.byKey.get(key);
    if (!old && !item) return false;
    if (old && item && same(old.item, item)) {
      old.item = item;
      return false;
    }
    if (old) this.count(old, -1);
    this.byKey.delete(key);
    if (item) {
      const row = this.row(key, item, false);
      this.byKey.set(key, row);
      this.count(row, 1);
    }
    return true;
  }

  /** The items behind the verdict's blockers, in their order. */
  blocking(): (T | Absence)[] {
    return this.blockingRows().map(({ item }) => item);
  }

  passing(): T[] {
    return this.first(RANK.satisfied, RANK.satisfied + 1).map(({ item }) => item as T);
  }

  /** `noun` is the words after the count. `none` says why the set is empty, if it is. */
  verdict(noun: string, { mode, count }: Need = { mode: 'min_count', count: 1 }, none = 'none match'): CheckResult {
    const { satisfied: passed, pending, failed, unknown, required, absent } = this.counts;
    const chosen = this.byKey.size;
    const blocked = this.rows.size - passed;
    const some = mode === 'min_passing';
    const tooMany = mode === 'exact_count' && chosen > count;
    const tooFew = chosen + absent < count;
    let state: State = 'pending';
    if (some ? passed >= count && required === 0 : blocked === 0 && !tooFew && !tooMany) state = 'satisfied';
    else if (!some && failed > 0) state = 'failed';
    else if (some ? passed < count && passed + unknown >= count : pending === 0 && !tooFew && !tooMany)
      state = 'unknown';

    const blockers =
      state === 'satisfied' ? [] : this.blockingRows().map((row) => (row.blocker ??= toBlocker(row.item)));
    let reason = blockers[0]?.reason ?? 'Satisfied';
    let cause: string | undefined;
    if (tooMany && state !== 'failed')
      [reason, cause] = ['TooMany', `TooMany: ${chosen} match, and exactly ${count} should`];
    else if (tooFew && blocked === 0)
      [reason, cause] = ['TooFew', `TooFew: ${chosen === 0 ? none : `only ${chosen} match`}`];
    const total = Math.max(chosen + absent, count);
    const headline = `${passed} of ${total} ${noun}${some && count < total ? ` (${count} needed)` : ''}`;
    return { state, reason, headline, cause, passed, total, blockers, blocked: state === 'satisfied' ? 0 : blocked };
  }

  private blockingRows(): Row<T>[] {
    return this.first(RANK.failed, RANK.satisfied);
  }

  /** The rows that a reply lists, from one rank up to another. */
  private first(from: number, to: number): Row<T>[] {
    // The library gives one more than it is asked for.
    const pairs = this.rows.getRange(`${from}`, `${to}`, false, LISTED).slice(0, LISTED);
    return pairs.map(([, row]) => row);
  }

  private row(key: string, item: T | Absence, absent: boolean): Row<T> {
    const { ref, judgement } = item;
    const rank = judgement.degraded ? RANK.failed : RANK[judgement.state];
    return { order: `${rank}${ref.name}\0${ref.namespace ?? ''}\0${absent}${key}`, item, absent };
  }

  /** Adds a row, or takes it away. */
  private count(row: Row<T>, sign: 1 | -1): void {
    if (sign > 0) this.rows.set(row.order, row);
    else this.rows.delete(row.order);
    const { judgement, fills = [] } = row.item as Item;
    this.counts[judgement.state] += sign;
    if (judgement.required) this.counts.required += sign;
    if (row.absent) this.counts.absent += sign;
    for (const name of fills) {
      const place = this.places.get(name);
      if (!place) continue;
      place.filled += sign;
      if (place.filled === (sign > 0 ? 1 : 0)) this.count(place.row, sign > 0 ? -1 : 1);
    }
  }
}

export function toBlocker({ ref, judgement: { reason, message, since } }: Item): Blocker {
  return Object.assign({}, ref, { reason: oneLine(reason, 200), message: oneLine(message), since });
}

/** The verdict on a few things that must all pass. */
export function verdictOn(
  noun: string,
  items: Item[],
  { none, mark }: { none?: string; mark?: string } = {},
): CheckResult {
  const tally = new Tally();
  for (const item of items) tally.set(item.ref.name, item);
  const matched = tally.passing().map(({ ref }) => ref);
  return { ...tally.verdict(noun, undefined, none), details: () => ({ matched, mark }) };
}
