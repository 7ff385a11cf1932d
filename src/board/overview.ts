// Turns thousands of waits into the few groups that the page shows.
import { createHash } from 'node:crypto';
import { groupBy } from '../util/objects.js';
import { byCause, timesIn } from './causes.js';
import { groupKey, headingOf } from './similar-waits.js';
import { toRow, causesShown, NO_CAUSE, type ListedWait } from './listed.js';
import { isFew, secondsIn, splitSlow } from './outliers.js';
import type { CauseGroup, Group, Section } from './views.js';

const MAX_GROUPS = 50;
const MAX_CAUSES = 10;
const MAX_ROWS_OF_A_CAUSE = 10;
/** Once a section has this many rows, each further cause shows only one wait. */
const MAX_ROWS = 100;
/** How many are added to a list each time that the viewer asks for more of it. */
const MORE = 50;

export interface Viewer {
  trusted: boolean;
  /** The key of a list, once for each time that more of it was asked for. */
  more: string[];
}

export const limitOf = (key: string, usual: number, { more }: Viewer): number =>
  usual + MORE * more.filter((each) => each === key).length;

/** A name for a list that is short enough for a URL. */
const keyOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12);

type SameCause = Pick<CauseGroup, 'cause' | 'standsOut' | 'slow'> & { members: ListedWait[] };

/** Divides similar waits by their cause, and sets apart the slow ones of each cause. */
function divide(waits: ListedWait[], trusted: boolean): SameCause[] {
  const time = Date.now();
  const causesOf = new Map(waits.map((wait) => [wait, causesShown(wait, trusted)]));
  // A cause may be older than its wait, as in "pulling for 29m".
  function secondsOf(wait: ListedWait): number {
    const until = wait.progress ? time : wait.endedAt;
    const stated = timesIn(causesOf.get(wait)!).map((word) => secondsIn(word, until));
    return Math.max((until - wait.startedAt) / 1000, ...stated);
  }
  const causes = [...byCause(waits, (wait) => causesOf.get(wait)!)];
  const commonest = Math.max(...causes.map(([, members]) => members.length));
  const isRare = ({ length }: ListedWait[]): boolean => length < commonest && isFew(length, waits.length);
  const divided = causes.flatMap(([cause, members]): SameCause[] => {
    const { slow, rest, median } = splitSlow(members, secondsOf);
    const usual = { cause, members: rest, standsOut: isRare(members) && !Object.values(NO_CAUSE).includes(cause) };
    if (!slow[0]) return [usual];
    return [{ cause, members: slow, standsOut: true, slow: { seconds: secondsOf(slow[0]), usual: median } }, usual];
  });
  return divided.sort((a, b) => Number(b.standsOut) - Number(a.standsOut) || a.members.length - b.members.length);
}

/** Groups the `matching` ones of `count` waits. The groups keep the order of their first waits. */
export function toSection(name: string, count: number, matching: ListedWait[], viewer: Viewer): Section {
  const { trusted } = viewer;
  let rowsLeft = MAX_ROWS;
  function toCauseGroup(keyOfGroup: string, { members, cause, standsOut, slow }: SameCause): CauseGroup {
    const key = keyOf(`${keyOfGroup} ${Boolean(slow)} ${cause}`);
    const usual = Math.max(1, Math.min(MAX_ROWS_OF_A_CAUSE, rowsLeft, members.length));
    rowsLeft -= usual;
    const waits = members.slice(0, limitOf(key, usual, viewer)).map((wait) => toRow(wait, trusted));
    return { key, cause, count: members.length, standsOut, slow, waits };
  }
  function toGroup([likeness, members]: [string, ListedWait[]]): Group {
    const key = keyOf(name + likeness);
    const all = divide(members, trusted);
    // If some causes must be left out, the commonest is still shown, at the end.
    const limit = limitOf(key, MAX_CAUSES, viewer);
    if (all.length > limit) all.splice(limit - 1, all.length - limit);
    return { key, ...headingOf(members), causes: all.map((each) => toCauseGroup(key, each)) };
  }
  const groups = [...groupBy(matching, groupKey)].slice(0, limitOf(name, MAX_GROUPS, viewer));
  return { count, matching: matching.length, groups: groups.map(toGroup) };
}
