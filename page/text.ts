import type { Holdup, Moment } from '../src/params/types.js';
import type { Listing, Row, Standing } from '../src/board/views.js';
import { causeOf, HELD_SECONDS, kindAndNameOf } from '../src/util/blocker-text.js';

const MINUTE = 60;
const HOUR = 3600;

/** `0.3s`, `42s`, `9m 58s`, `7h 5m`. It is finer than the times in replies, since the page shows a running clock. */
export function span(seconds: number): string {
  if (seconds < 10) return `${Math.max(0, seconds).toFixed(1)}s`;
  const whole = Math.round(seconds);
  if (whole < MINUTE) return `${whole}s`;
  if (whole < HOUR) return `${Math.floor(whole / MINUTE)}m ${whole % MINUTE}s`;
  return `${Math.floor(whole / HOUR)}h ${Math.floor((whole % HOUR) / MINUTE)}m`;
}

export const localTime = (time: string): string => new Date(time).toLocaleString();

export const outcomeWord = ({ outcome }: Standing): string => (outcome === 'open' ? 'waiting' : outcome);

export const linkTo = (id: number, run: string): string => `#wait-${id}-${run}`;

export function holdupText(holdup: Holdup): string {
  return holdup.kind === 'Check' ? causeOf(holdup) : `${kindAndNameOf(holdup)}: ${causeOf(holdup)}`;
}

/** What held a wait long enough to be shown, the longest first. */
export const holdupsOf = ({ held_by }: Row): Holdup[] => held_by.filter(({ seconds }) => seconds >= HELD_SECONDS);

/** What held a wait longest, if anything did. */
export function heldBy(row: Row): string {
  const [longest] = holdupsOf(row);
  return longest ? `held ${span(longest.seconds)} by ${holdupText(longest)}` : '';
}

/** The timeline with a line of its own for each gap. */
export const withGaps = (timeline: Moment[]): (Moment & { isGap?: boolean })[] =>
  timeline.flatMap(({ at, msg, left_out: gap }) => [
    { at, msg },
    ...(gap
      ? [{ at: gap.at, msg: `${gap.count} shorter ${gap.count > 1 ? 'states' : 'state'} left out`, isGap: true }]
      : []),
  ]);

export const blockersHeading = ({ last_seen }: Row): string => (last_seen ? 'In the way when last seen' : 'In the way');

export const unlistedBlockers = ({ blocked, blockers }: Listing): number => Math.max(0, blocked - blockers.length);
