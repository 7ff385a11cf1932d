import type { Holdup, Moment } from '../src/params/types.js';
import type { Listing, PartListing, Row, Standing } from '../src/board/views.js';
import { blockerLines, causeOf, kindAndNameOf } from '../src/util/blocker-text.js';

const MINUTE = 60;
const HOUR = 3600;
/** A shorter holdup is not worth a line. */
const HELD_SECONDS = 1;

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

/** What held a wait longest, if anything did. */
export const heldBy = ({ held_by: [longest] }: Row): string =>
  longest && longest.seconds >= HELD_SECONDS ? `held ${span(longest.seconds)} by ${holdupText(longest)}` : '';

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

const indented = (line: string): string => `  ${line}`;

function headline(wait: Standing): string {
  const name = `${wait.check} ${wait.subject}`.trim();
  return `${outcomeWord(wait)}: ${wait.title ? `${wait.title} (${name})` : name}`;
}

function partLines(part: PartListing): string[] {
  return [headline(part), ...(part.parts?.flatMap(partLines) ?? [part.msg]).map(indented)];
}

/** A wait as plain text, for a ticket or a chat. Its times are UTC, since its reader may be anywhere. */
export function toText(wait: Listing, link: string): string {
  const unlisted = unlistedBlockers(wait);
  const sections = {
    Checks: wait.parts?.flatMap(partLines) ?? [],
    [blockersHeading(wait)]: [
      ...wait.blockers.flatMap(blockerLines),
      ...(unlisted > 0 ? [`and ${unlisted} more`] : []),
    ],
    'Held longest by': wait.held_by.map((holdup) => `${span(holdup.seconds)} ${holdupText(holdup)}`),
    Timeline: withGaps(wait.timeline).map(({ at, msg }) => `${span(at)} ${msg}`),
  };
  const lines = [headline(wait), wait.msg, `Started ${wait.started}${wait.ended ? `, ended ${wait.ended}` : ''}`, link];
  for (const [heading, content] of Object.entries(sections)) {
    if (content.length > 0) lines.push('', `${heading}:`, ...content.map(indented));
  }
  return `${lines.join('\n')}\n`;
}
