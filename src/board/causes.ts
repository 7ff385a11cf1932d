// Groups similar waits by what is in their way. It ignores the names, counts and times that differ from host to host.
import { isVariable } from '../checks/blocker.js';
import type { CheckResult } from '../checks/result.js';
import type { Blocker } from '../params/types.js';
import { groupBy } from '../util/objects.js';
import { join, oneLine } from '../util/text.js';

const BLANK = '…';
const MAX_CAUSES = 10;
/** If a word has more values than this among similar waits, it is taken to be specific to each host. */
const MAX_VALUES = 5;
/** An age or a time of day. A difference in one never sets a host apart. */
const TIME = /^\W*(\d[\d.]*(ms|s|m|h))+\W*$|\d\d:\d\d:\d\d/;

/** A blocker, or the words that stand for one. */
export type Cause = Pick<Blocker, 'reason'> & Partial<Pick<Blocker, 'name' | 'message'>>;

/** A text with its variable words blanked, and those words. */
interface Pattern {
  text: string;
  values: string[];
}

/** The first blocker of each check that does not hold, and any others with a reason of their own. */
export function causesOf({ state, parts, blockers, reason }: CheckResult): Cause[] {
  if (state === 'satisfied') return [];
  if (parts) return parts.flatMap((part) => causesOf(part.result)).slice(0, MAX_CAUSES);
  const first = blockers.slice(0, MAX_CAUSES);
  if (first.length === 0) return [{ reason }];
  return first.filter((blocker) => blocker === first.find((each) => each.reason === blocker.reason));
}

/** The page asks for the cause of every open wait each second, and most blockers have not changed since. */
const patterns = new WeakMap<Cause, Pattern>();

function patternOf(cause: Cause): Pattern {
  const known = patterns.get(cause);
  if (known) return known;
  const { name, reason, message = '' } = cause;
  const isOwn = (word: string): boolean =>
    isVariable(word) || word.includes(BLANK) || word.replace(/^\W+|\W+$/g, '') === name;
  // An operator's message may begin with its reason.
  const words = oneLine(message.startsWith(reason) ? message : join(': ', reason, message)).split(' ');
  const text = words.map((word) => (isOwn(word) ? BLANK : word)).join(' ');
  const pattern = { text, values: words.filter(isOwn) };
  patterns.set(cause, pattern);
  return pattern;
}

/** Whether to show a variable word: either all waits have the same value, or a few differ from the many. */
function isWorthShowing(values: string[]): boolean {
  const distinct = new Set(values).size;
  return distinct === 1 || (distinct <= Math.min(MAX_VALUES, values.length / 2) && !TIME.test(values[0]!));
}

/** The waits by the text of their cause. */
export function byCause<T>(waits: T[], causesOfWait: (wait: T) => Cause[]): Map<string, T[]> {
  const described = waits.map((wait) => {
    const own = causesOfWait(wait).map(patternOf);
    return { wait, text: own.map(({ text }) => text).join(' · '), values: own.flatMap(({ values }) => values) };
  });
  const causes = new Map<string, T[]>();
  for (const [text, alike] of groupBy(described, ({ text }) => text)) {
    const isShown = alike[0]!.values.map((_, at) => isWorthShowing(alike.map(({ values }) => values[at]!)));
    const shownOf = ({ values }: Pattern): string[] => values.map((value, at) => (isShown[at] ? value : BLANK));
    for (const same of groupBy(alike, (each) => shownOf(each).join(' ')).values()) {
      const shown = shownOf(same[0]!);
      const cause = text.replaceAll(BLANK, () => shown.shift()!);
      causes.set(
        cause,
        same.map(({ wait }) => wait),
      );
    }
  }
  return causes;
}
