// Groups similar waits by what is in their way. It ignores the names, counts and times that differ from host to host.
import { isVariable } from '../checks/blocker.js';
import type { CheckResult } from '../checks/result.js';
import type { Blocker } from '../params/types.js';
import { groupBy } from '../util/objects.js';
import { join, oneLine } from '../util/text.js';
import { isFew, isTime } from './outliers.js';

const BLANK = '…';
const MAX_CAUSES = 10;
/** If a word has more values than this among similar waits, it is taken to be specific to each host. */
const MAX_VALUES = 5;
/** Splits a word such as `10.0.0.7:6443`, whose address is each host's own and whose port is not. */
const BEFORE_A_NUMBER = /([:=/])(?=\d)/;

/** A blocker, or the words that stand for one. */
export type Cause = Pick<Blocker, 'reason'> & Partial<Pick<Blocker, 'name' | 'message'>>;

/** A text with its variable words blanked, and those words. */
interface Pattern {
  text: string;
  values: string[];
  /** Those of the values that are durations or times. */
  times: string[];
}

/** The first blocker of each check that does not hold, and any others with a reason of their own. */
export function causesOf({ state, parts, blockers, reason, message }: CheckResult): Cause[] {
  if (state === 'satisfied') return [];
  if (parts) return parts.flatMap((part) => causesOf(part.result)).slice(0, MAX_CAUSES);
  const first = blockers.slice(0, MAX_CAUSES);
  if (first.length === 0) return [{ reason, message }];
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
  const line = oneLine(message.startsWith(reason) ? message : join(': ', reason, message));
  const words = line.split(/( )/).flatMap((word) => (isTime(word) ? word : word.split(BEFORE_A_NUMBER)));
  const text = words.map((word) => (isOwn(word) ? BLANK : word)).join('');
  const values = words.filter(isOwn);
  const pattern = { text, values, times: values.filter(isTime) };
  patterns.set(cause, pattern);
  return pattern;
}

/** Whether to show a variable word: it has only a few values, or nearly all waits have the same one. */
function isWorthShowing(values: string[]): boolean {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  if (counts.size === 1) return true;
  if (isTime(values[0]!)) return false;
  const hasFewValues = counts.size <= Math.min(MAX_VALUES, values.length / 2);
  return hasFewValues || [...counts.values()].some((count) => isFew(values.length - count, values.length));
}

/** The durations and times that these causes mention. */
export const timesIn = (causes: Cause[]): string[] => causes.flatMap((cause) => patternOf(cause).times);

/** The waits by the text of their cause. */
export function byCause<T>(waits: T[], causesOfWait: (wait: T) => Cause[]): Map<string, T[]> {
  const described = waits.map((wait) => {
    const own = causesOfWait(wait).map(patternOf);
    return { wait, text: own.map(({ text }) => text).join(' · '), values: own.flatMap(({ values }) => values) };
  });
  const causes = new Map<string, T[]>();
  for (const [text, alike] of groupBy(described, ({ text }) => text)) {
    const isShown = alike[0]!.values.map((_, at) => isWorthShowing(alike.map(({ values }) => values[at]!)));
    const shownOf = ({ values }: { values: string[] }): string[] =>
      values.map((value, at) => (isShown[at] ? value : BLANK));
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
