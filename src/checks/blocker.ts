// A blocker is data. Nothing reads its message to learn what it is, so any message can be reworded freely.
import type { Blocker as ShownBlocker } from '../params/types.js';
import { shorten } from '../util/shorten.js';
import { join, oneLine } from '../util/text.js';
import { isBroken } from './broken.js';
import type { Blocker, Finding, Loop } from './result.js';
import { hintFor } from './set/hints.js';

const MAX_REASON_LENGTH = 200;
const MAX_MESSAGE_LENGTH = 1000;
/** No more than this is read of a message, which may be megabytes long. */
const MAX_READ_LENGTH = 4000;

/**
 * Whether a word may differ between two messages about one cause: it has a digit, or ends in the five random letters of
 * a pod's name. Other programs give only text, so their messages are compared without these words.
 */
export const isVariable = (word: string): boolean => /\d|-[bcdfghjklmnpqrstvwxz]{5}\b/.test(word);

export const steadyWords = (text: string): string => join(' ', ...text.split(' ').filter((word) => !isVariable(word)));

/** A failure is a cause of its own, so the time of the loop that led to it is not counted as the failure's. */
function causeKeyOf({ result }: Finding, reason: string, text: string, loop?: Loop): string {
  return loop && result.state !== 'failed' ? loop.causeKey : join(' ', reason, steadyWords(text));
}

export function toBlocker(finding: Finding): Blocker {
  const { kind, name, namespace } = finding.ref;
  const { since, workloads, log, logLabel, firstError, loop } = finding.result;
  const reason = oneLine(finding.result.reason, MAX_REASON_LENGTH);
  const message = shorten(oneLine(finding.result.message, MAX_READ_LENGTH), MAX_MESSAGE_LENGTH);
  const hint = finding.result.hint ?? hintFor([{ kind, name, reason, message }]);
  const causeKey = causeKeyOf(finding, reason, message, loop);
  const shown = { kind, name, namespace, reason, message, since, hint, workloads, log };
  return { ...shown, logLabel, firstError, finding, causeKey, isBroken: isBroken(finding.result), loop };
}

/** Kubernetes ends some of its messages with a full stop, which has no place before a semicolon. */
export function joinClauses(clauses: string[]): string {
  const last = clauses.length - 1;
  return join('; ', ...clauses.map((clause, index) => (index < last ? clause.replace(/(?<!\.)\.$/, '') : clause)));
}

const clausesOf = ({ clauses, message }: Blocker): string[] => clauses ?? [message];

/** A blocker with what has been found behind it. `more.cause` is the root cause. */
export function withClauses(blocker: Blocker, found: string[], more: Partial<Blocker>): Blocker {
  const clauses = clausesOf(blocker).concat(found);
  const message = joinClauses(clauses);
  const loop = blocker.loop ?? more.loop;
  const causeKey = causeKeyOf(blocker.finding, blocker.reason, more.cause ?? message, loop);
  return Object.assign({}, blocker, more, { message, clauses, loop, causeKey });
}

/** Whether two blockers of one object have the same cause. The later may only add what has been looked up since. */
export function hasSameCause(earlier: Blocker, later: Blocker): boolean {
  if (earlier.causeKey === later.causeKey) return true;
  const [before, after] = [clausesOf(earlier), clausesOf(later)];
  const onlyAdds = after.length > before.length && before.every((clause, index) => clause === after[index]);
  return onlyAdds && earlier.reason === later.reason;
}

/** A blocker as callers and viewers get it. It no longer refers to its object. */
export function toShown(blocker: Blocker): ShownBlocker {
  const { kind, name, namespace, reason, message, since, hint, workloads, cause, log, log_run } = blocker;
  return { kind, name, namespace, reason, message, since, hint, workloads, cause, log, log_run };
}
