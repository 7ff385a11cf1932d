// Turns thousands of waits into the few groups that the page shows.
import { join } from '../util/text.js';
import type { Label } from './label.js';
import type { ListedWait } from './listed.js';
import type { CauseGroup, Group, Section } from './views.js';

const MAX_GROUPS = 50;
const MAX_CAUSES = 10;
const MAX_ROWS_OF_A_CAUSE = 10;
/** Past this many rows in a section, each further cause gets one. */
const MAX_ROWS = 100;

export const groupKey = ({ check, sharedSubject }: Label): string => `${check} ${sharedSubject}`;

function groupBy(waits: ListedWait[], keyOf: (wait: ListedWait) => string): Map<string, ListedWait[]> {
  const groups = new Map<string, ListedWait[]>();
  for (const wait of waits) {
    const key = keyOf(wait);
    const group = groups.get(key);
    if (group) group.push(wait);
    else groups.set(key, [wait]);
  }
  return groups;
}

/** The words that all the titles begin with: the task's name, without each host's. */
function commonTitle(waits: ListedWait[]): string {
  const words = waits[0]!.label.title?.split(' ') ?? [];
  let start = `${words.join(' ')} `;
  for (const { label } of waits) {
    while (words.length > 0 && !`${label.title} `.startsWith(start)) {
      words.pop();
      start = `${words.join(' ')} `;
    }
  }
  return start.trim();
}

/** Each word of the filter is `#ID`, or must be somewhere in what this viewer is shown of the wait. */
function matcher(filter: string, trusted: boolean): (wait: ListedWait) => boolean {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return () => true;
  return (wait) => {
    const { check, title, subject, parts = [] } = wait.label;
    const ofParts = parts.map((part) => join(' ', part.title, part.subject));
    const text = join(' ', check, title, subject, ...ofParts, wait.msg(trusted)).toLowerCase();
    return words.every((word) => (/^#\d+$/.test(word) ? word === `#${wait.id}` : text.includes(word)));
  };
}

/** Groups the waits that match `filter`. The groups keep the order of their first waits. */
export function toSection(waits: ListedWait[], filter: string, trusted: boolean): Section {
  let rowsLeft = MAX_ROWS;
  function toCauseGroup([cause, members]: [string, ListedWait[]]): CauseGroup {
    const shown = members.slice(0, Math.max(1, Math.min(MAX_ROWS_OF_A_CAUSE, rowsLeft)));
    rowsLeft -= shown.length;
    return { cause, count: members.length, waits: shown.map((wait) => wait.row(trusted)) };
  }
  function toGroup(members: ListedWait[]): Group {
    const { check, sharedSubject } = members[0]!.label;
    const byCause = [...groupBy(members, (wait) => wait.cause(trusted))];
    byCause.sort(([, some], [, others]) => some.length - others.length);
    // With too many causes to show, the commonest one still gets its place after the rarest.
    if (byCause.length > MAX_CAUSES) byCause.splice(MAX_CAUSES - 1, byCause.length - MAX_CAUSES);
    const causes = byCause.map(toCauseGroup);
    return { check, title: commonTitle(members), subject: sharedSubject, count: members.length, causes };
  }
  const matching = waits.filter(matcher(filter, trusted));
  const groups = [...groupBy(matching, ({ label }) => groupKey(label)).values()];
  return { count: waits.length, matching: matching.length, groups: groups.slice(0, MAX_GROUPS).map(toGroup) };
}
