import sorted from 'sorted-btree';
import { now } from '../../util/async.js';
import { nameOf } from '../../util/blocker-text.js';
import { oneLine } from '../../util/text.js';
import { toBlocker } from '../blocker.js';
import { isBroken } from '../broken.js';
import type { Blocker, CheckResult, Finding, State } from '../result.js';
import { applyCount, AT_LEAST_ONE, Count, PRECEDENCE, type Need } from './count.js';
import type { MarkEntry } from './marks.js';

/** How many blockers, and how many matches, a reply lists. */
export const LISTED = 100;
const FEW = 8;

/** The order of a reply: failed, then broken, then the other blockers, then those that pass. */
const RANK = { failed: 0, broken: 1, pending: 2, unknown: 3, satisfied: 4 };

export interface Member extends Finding {
  /** Which of the check's sets it belongs to. Default: the first. */
  set?: number;
  /** It stands for an object that should be there and is not. */
  isAbsent?: boolean;
  /** What a mark records of it. */
  markEntry?: MarkEntry;
}

export interface Row {
  member: Member;
  /** Since when it has been in its state, on the monotonic clock. */
  since: number;
  sortKey: string;
  blocker?: Blocker;
}

function looksTheSame({ result: a }: Member, { result: b }: Member): boolean {
  return (
    a.state === b.state &&
    a.reason === b.reason &&
    a.message === b.message &&
    a.since === b.since &&
    a.degraded === b.degraded &&
    a.order === b.order &&
    a.required === b.required &&
    JSON.stringify(a.workloads) === JSON.stringify(b.workloads)
  );
}

function sortKeyOf(key: string, { ref, result, set = 0 }: Member): string {
  const rank = result.state !== 'failed' && isBroken(result) ? RANK.broken : RANK[result.state];
  return [rank, String(set).padStart(5), result.order ?? 0, ref.name, ref.namespace, key].join('\0');
}

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

/** The results of a check's objects, kept counted and sorted so that one change never means going over the others. */
export class Tally {
  private readonly rows = new Map<string, Row>();
  /** Made once there are more than a few rows, since it takes more memory than those. */
  private tree?: sorted.default<string, Row>;
  private readonly counts: Count[];
  /** The members that have a note. Few checks have any. */
  private noted?: Map<string, Member>;

  /** `needs` has one count for all sets together, or one for each set. */
  constructor(needs: Need[] = [AT_LEAST_ONE]) {
    this.counts = needs.map((need) => new Count(need));
  }

  get(key: string): Member | undefined {
    return this.rows.get(key)?.member;
  }

  members(): Member[] {
    return [...this.rows.values()].map(({ member }) => member);
  }

  /** Returns whether the result may have changed. */
  set(key: string, member: Member | undefined): boolean {
    const isNewNote = member?.result.note !== this.noted?.get(key)?.result.note;
    if (member?.result.note) (this.noted ??= new Map()).set(key, member);
    else this.noted?.delete(key);
    return this.setRow(key, member?.result.leftOut ? undefined : member) || isNewNote;
  }

  /** The rows that pass, as many as a reply lists. */
  passing(): Row[] {
    return this.firstRows(RANK.satisfied, RANK.satisfied, this.counts);
  }

  /** `noun` is the words after the count. `whyEmpty` is the message if nothing matches. */
  result(noun: string, whyEmpty = 'none match'): CheckResult {
    const verdicts = this.counts.map((count) => applyCount(count, whyEmpty));
    const rankOf = ({ state }: { state: State }): number => PRECEDENCE.indexOf(state);
    const worst = verdicts.reduce((one, other) => (rankOf(other) < rankOf(one) ? other : one));
    const unmet = this.counts.filter((_, index) => verdicts[index]!.state !== 'satisfied');
    const blocked = sum(unmet.map(({ rows, satisfied }) => rows - satisfied));
    const blocking = blocked > 0 ? this.firstRows(RANK.failed, RANK.unknown, unmet) : [];
    const blockers = blocking.map((row) => (row.blocker ??= toBlocker(row.member)));

    const passed = sum(this.counts.map(({ satisfied }) => satisfied));
    const total = sum(this.counts.map(({ rows, need }) => Math.max(rows, need.count)));
    const { mode, count } = this.counts[0]!.need;
    const needed = mode === 'min_passing' && count < total ? ` (${count} needed)` : '';
    return {
      state: worst.state,
      reason: worst.reason ?? blockers[0]?.reason ?? 'Satisfied',
      headline: `${passed} of ${total} ${noun}${needed}`,
      message: worst.message,
      // Beside a blocker a note would only distract.
      remark: blocked > 0 ? undefined : this.describeNotes(),
      passed,
      total,
      blockers,
      blocked,
    };
  }

  notes(): string[] {
    const noted = [...(this.noted?.values() ?? [])].sort((one, other) => (one.set ?? 0) - (other.set ?? 0));
    return noted.slice(0, LISTED).map(({ result }) => oneLine(result.note!));
  }

  private describeNotes(): string | undefined {
    const [first] = this.notes();
    const more = (this.noted?.size ?? 0) - 1;
    return first && (more > 0 ? oneLine(`${first}, and ${more} more like it`) : first);
  }

  private setRow(key: string, member: Member | undefined): boolean {
    const old = this.rows.get(key);
    if (old && member && looksTheSame(old.member, member)) {
      // The row's blocker refers to the old member, and its causes must be found from the newest object.
      Object.assign(old.member, member);
      return false;
    }
    if (old) {
      this.rows.delete(key);
      this.tree?.delete(old.sortKey);
      this.countOf(old.member).add(old.member, -1);
    }
    if (member) {
      const since = old?.member.result.state === member.result.state ? old.since : now();
      const row = { member, since, sortKey: sortKeyOf(key, member) };
      this.rows.set(key, row);
      this.tree?.set(row.sortKey, row);
      this.countOf(member).add(member, 1);
    }
    return old !== undefined || member !== undefined;
  }

  private countOf({ set = 0 }: Member): Count {
    return this.counts[set] ?? this.counts[0]!;
  }

  /** The rows of these counts from one rank to another, as many as a reply lists. */
  private firstRows(fromRank: number, toRank: number, counts: Count[]): Row[] {
    const rows: Row[] = [];
    for (const row of this.inOrder(`${fromRank}`)) {
      if (rows.length === LISTED || row.sortKey >= `${toRank + 1}`) break;
      if (counts.includes(this.countOf(row.member))) rows.push(row);
    }
    return rows;
  }

  private inOrder(fromKey: string): Iterable<Row> {
    if (this.rows.size > FEW)
      this.tree ??= new sorted.default([...this.rows.values()].map((row) => [row.sortKey, row]));
    if (this.tree) return this.tree.values(fromKey);
    return [...this.rows.values()]
      .filter(({ sortKey }) => sortKey >= fromKey)
      .sort((a, b) => (a.sortKey < b.sortKey ? -1 : 1));
  }
}

/** The result of a few things that must all pass. */
export function resultOf(
  noun: string,
  findings: Finding[],
  { whyEmpty, mark }: { whyEmpty?: string; mark?: string } = {},
): CheckResult {
  const tally = new Tally();
  for (const finding of findings) tally.set(nameOf(finding.ref), finding);
  const matched = tally.passing().map(({ member, since }) => ({ ref: member.ref, since }));
  return { ...tally.result(noun, whyEmpty), details: () => ({ matched, mark }) };
}
