// Tells when a few of many similar waits differ enough from the rest for the page to mark them.

const FEW_SHARE = 0.1;
/** A wait is slow if it has taken this many times the median, and at least `SLOW_MARGIN_SECONDS` more. */
const SLOW_FACTOR = 3;
const SLOW_MARGIN_SECONDS = 10;

const DURATION = /^\W*(\d[\d.]*(ms|s|m|h))+\W*$/;
const TIME_OF_DAY = /\d\d:\d\d:\d\d/;
const TIMESTAMP = /\d{4}-\d\d-\d\dT[\d:.]+Z/;
const UNIT_SECONDS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600 };

/** Whether `count` is a minority of `all`, and either one or at most a tenth. */
export const isFew = (count: number, all: number): boolean => count < all / 2 && count <= Math.max(1, all * FEW_SHARE);

export const isTime = (word: string): boolean => DURATION.test(word) || TIME_OF_DAY.test(word);

/** The seconds in a duration such as `7h5m`, or from a timestamp until `time`. Any other word gives 0. */
export function secondsIn(word: string, time: number): number {
  if (!DURATION.test(word)) return (time - Date.parse(TIMESTAMP.exec(word)?.[0] ?? '')) / 1000 || 0;
  const parts = [...word.matchAll(/([\d.]+)([a-z]+)/g)];
  return parts.reduce((total, [, number, unit]) => total + parseFloat(number!) * UNIT_SECONDS[unit!]!, 0);
}

/** Splits off the waits that have taken far longer than the median, and lists the slowest of them first. */
export function splitSlow<T>(waits: T[], secondsOf: (wait: T) => number): { slow: T[]; rest: T[]; median: number } {
  const timed = waits.map((wait) => ({ wait, seconds: secondsOf(wait) }));
  const slowestFirst = timed.toSorted((one, other) => other.seconds - one.seconds);
  const median = slowestFirst[Math.floor(waits.length / 2)]!.seconds;
  const limit = Math.max(median * SLOW_FACTOR, median + SLOW_MARGIN_SECONDS);
  return {
    slow: slowestFirst.filter(({ seconds }) => seconds > limit).map(({ wait }) => wait),
    rest: timed.filter(({ seconds }) => seconds <= limit).map(({ wait }) => wait),
    median,
  };
}
