import { reasons } from '../util/data.js';
import { quote, typoOf } from '../util/text.js';
import { UsageError } from './options.js';

const entries = new Map(
  Object.values(reasons)
    .flatMap((group) => Object.entries(group))
    .map(([reason, entry]) => [reason.toLowerCase(), { reason, ...entry }]),
);

export const isExplained = (reason: string): boolean => entries.has(reason.toLowerCase());

function unknownReason(word: string): UsageError {
  const typo = typoOf(word, [...entries.keys()]);
  const advice = typo
    ? `did you mean "${entries.get(typo)!.reason}"?`
    : "if a reply had it, it comes from the object's own status, and the message beside it says more";
  return new UsageError(`${quote(word)} is not one of untild's reasons; ${advice}`);
}

/** All the reasons by topic; or what one of them means, and what to do about it. */
export function explainReason(word?: string): string {
  if (word === undefined) {
    const topics = Object.entries(reasons).map(([topic, group]) => `${topic}\n  ${Object.keys(group).join(', ')}\n`);
    return topics.join('\n');
  }
  // A reason that is copied out of a message may bring its colon along.
  const entry = entries.get(word.replace(/:$/, '').toLowerCase());
  if (!entry) throw unknownReason(word);
  return `${entry.reason}: ${entry.means}\n\nWhat to do: ${entry.do}\n`;
}
