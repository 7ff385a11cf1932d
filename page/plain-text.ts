// What "Copy as text" copies.
import type { Listing, PartListing, Standing } from '../src/board/views.js';
import { blockerLines } from '../src/util/blocker-text.js';
import { blockersHeading, holdupsOf, holdupText, outcomeWord, span, unlistedBlockers, withGaps } from './text.js';

const indented = (line: string): string => `  ${line}`;

function headline(wait: Standing): string {
  const name = `${wait.check} ${wait.subject}`.trim();
  return `${outcomeWord(wait)}: ${wait.title ? `${wait.title} (${name})` : name}`;
}

function partLines(part: PartListing): string[] {
  return [headline(part), ...(part.parts?.flatMap(partLines) ?? [part.msg]).map(indented)];
}

/** A wait as plain text, for a ticket or a chat. Its times are UTC, since its reader may be anywhere. */
export function toPlainText(wait: Listing, link: string): string {
  const unlisted = unlistedBlockers(wait);
  const sections = {
    Checks: wait.parts?.flatMap(partLines) ?? [],
    [blockersHeading(wait)]: [
      ...wait.blockers.flatMap(blockerLines),
      ...(unlisted > 0 ? [`and ${unlisted} more`] : []),
    ],
    'Held longest by': holdupsOf(wait).map((holdup) => `${span(holdup.seconds)} ${holdupText(holdup)}`),
    Timeline: withGaps(wait.timeline).map(({ at, msg }) => `${span(at)} ${msg}`),
  };
  const lines = [headline(wait), wait.msg, `Started ${wait.started}${wait.ended ? `, ended ${wait.ended}` : ''}`, link];
  for (const [heading, content] of Object.entries(sections)) {
    if (content.length > 0) lines.push('', `${heading}:`, ...content.map(indented));
  }
  return `${lines.join('\n')}\n`;
}
