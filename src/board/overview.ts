// Turns thousands of waits into the few groups that the page shows.
import { createHash } from 'node:crypto';
import { groupBy } from '../util/objects.js';
import { byCause } from './causes.js';
import { groupKey, headingOf } from './like-waits.js';
import { toRow, causesShown, type ListedWait } from './listed.js';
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

/** Groups the `matching` ones of `count` waits. The groups keep the order of their first waits. */
export function toSection(name: string, count: number, matching: ListedWait[], viewer: Viewer): Section {
  const { trusted } = viewer;
  let rowsLeft = MAX_ROWS;
  function toCauseGroup(key: string, cause: string, members: ListedWait[]): CauseGroup {
    const usual = Math.max(1, Math.min(MAX_ROWS_OF_A_CAUSE, rowsLeft, members.length));
    rowsLeft -= usual;
    const waits = members.slice(0, limitOf(key, usual, viewer)).map((wait) => toRow(wait, trusted));
    return { key, cause, count: members.length, waits };
  }
  function toGroup([likeness, members]: [string, ListedWait[]]): Group {
    const key = keyOf(name + likeness);
    const all = [...byCause(members, (wait) => causesShown(wait, trusted))];
    all.sort(([, some], [, others]) => some.length - others.length);
    // The rarest causes come first. If some must be left out, the commonest is still shown, at the end.
    const limit = limitOf(key, MAX_CAUSES, viewer);
    if (all.length > limit) all.splice(limit - 1, all.length - limit);
    const causes = all.map(([cause, waits]) => toCauseGroup(keyOf(key + cause), cause, waits));
    return { key, ...headingOf(members), causes };
  }
  const groups = [...groupBy(matching, groupKey)].slice(0, limitOf(name, MAX_GROUPS, viewer));
  return { count, matching: matching.length, groups: groups.map(toGroup) };
}
