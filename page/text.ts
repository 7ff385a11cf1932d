import type { Blocker } from '../src/params/types.js';
import type { Listing, PartListing, Standing } from '../src/wait/views.js';

const MINUTE = 60;
const HOUR = 3600;

/** `0.3s`, `42s`, `9m 58s`, `7h 5m`. */
export function span(seconds: number): string {
  if (seconds < 10) return `${Math.max(0, seconds).toFixed(1)}s`;
  const whole = Math.round(seconds);
  if (whole < MINUTE) return `${whole}s`;
  if (whole < HOUR) return `${Math.floor(whole / MINUTE)}m ${whole % MINUTE}s`;
  return `${Math.floor(whole / HOUR)}h ${Math.floor((whole % HOUR) / MINUTE)}m`;
}

export const localTime = (time: string): string => new Date(time).toLocaleString();

export const outcomeWord = ({ outcome }: Standing): string => (outcome === 'open' ? 'waiting' : outcome);

export const objectName = ({ kind, namespace, name }: Blocker): string =>
  namespace ? `${kind} ${namespace}/${name}` : `${kind} ${name}`;

export const unlistedBlockers = ({ blocked, blockers }: Listing): number => Math.max(0, blocked - blockers.length);

const indented = (line: string): string => `  ${line}`;

function headline(wait: Standing): string {
  const name = `${wait.check} ${wait.subject}`.trim();
  return `${outcomeWord(wait)}: ${wait.title ? `${wait.title} (${name})` : name}`;
}

function partLines(part: PartListing): string[] {
  return [headline(part), ...(part.parts?.flatMap(partLines) ?? [part.msg]).map(indented)];
}

function blockerLines(blocker: Blocker): string[] {
  const { reason, message, since, hint, log = [] } = blocker;
  const details = [...(hint ? [`hint: ${hint}`] : []), ...log.map((line) => `| ${line}`)];
  return [`${objectName(blocker)}: ${reason}: ${message}${since ? ` (since ${since})` : ''}`, ...details.map(indented)];
}

/** A wait as plain text, for a ticket or a chat. Its times are UTC, since its reader may be anywhere. */
export function toText(wait: Listing, link: string): string {
  const unlisted = unlistedBlockers(wait);
  const sections = {
    Checks: wait.parts?.flatMap(partLines) ?? [],
    'In the way': [...wait.blockers.flatMap(blockerLines), ...(unlisted > 0 ? [`and ${unlisted} more`] : [])],
    Timeline: wait.timeline.map(({ at, msg }) => `${span(at)} ${msg}`),
  };
  const lines = [headline(wait), wait.msg, `Started ${wait.started}${wait.ended ? `, ended ${wait.ended}` : ''}`, link];
  for (const [heading, content] of Object.entries(sections)) {
    if (content.length > 0) lines.push('', `${heading}:`, ...content.map(indented));
  }
  return `${lines.join('\n')}\n`;
}
