import type { Blocker, CheckResult, PartResult } from '../checks/result.js';
import { nameOf } from '../util/blocker-text.js';
import { shorten } from '../util/shorten.js';
import { join, oneLine } from '../util/text.js';
import { errorLine } from './lookup/error-line.js';

/** `msg` is also the HTTP reason phrase, and Ansible shows this much of one. */
const MAX_LENGTH = 400;
const LOG_LINE_LENGTH = 150;
/** The part of the room that a log line may take from the cause. */
const LOG_SHARE = 0.45;
/** The same for two errors together, and the part of that which the first may take. */
const TWO_ERRORS_SHARE = 0.75;
const FIRST_ERROR_SHARE = 0.6;
const OTHER_CHECKS_LENGTH = 100;
const OTHER_BLOCKERS_NAMED = 3;
/** The cause and the log line each keep this much, even if the end of the line is then cut. */
const MIN_LENGTH = 40;

export interface SummaryOptions {
  /** Follows the count, as in " after 5s". */
  after?: string;
  /** Quote the error in the container's log. Only for those who may read it. */
  withLog?: boolean;
  /** Advice for when the first blocker has none. */
  hint?: string;
}

/** The levels of detail. A line that is too long is made again at the next level. */
const FULL = 0;
const ROOT_CAUSE_ONLY = 1;
const NAMES_ONLY = 2;

const isBroken = ({ result }: PartResult): boolean => result.state !== 'satisfied' && !result.unread;

function brokenLeaves(parts: PartResult[]): PartResult[] {
  return parts.filter(isBroken).flatMap((part) => (part.result.parts ? brokenLeaves(part.result.parts) : [part]));
}

/** What a check says by itself, apart from its blockers. */
export const ownWords = ({ reason, message, remark }: CheckResult): string =>
  join('; ', message && `${reason}: ${message}`, remark);

/** The words between the count and the first blocker, and the check that this blocker belongs to. */
function descend(result: CheckResult, detail: number): { words: string; inner: CheckResult; others: PartResult[] } {
  const { parts = [], culprit, lastSeen } = result;
  const part = culprit === undefined ? undefined : parts[culprit];
  const next = part?.result ?? lastSeen;
  if (!next) return { words: ownWords(result), inner: result, others: [] };

  const below = descend(next, detail);
  const label = part?.check ?? join('; ', ownWords(result), 'last seen');
  const count = (detail < NAMES_ONLY || !part || !below.inner.blockers[0]) && next.headline;
  const others = result.state === 'satisfied' ? [] : brokenLeaves(parts.filter((each) => each !== part));
  return { words: join(': ', label, count, below.words), inner: below.inner, others: [...below.others, ...others] };
}

/** OpenShift's operators join the reasons of all their conditions with `::`, which can take half of a line. */
const firstOfChain = (reason: string): string => reason.replace(/::.*/, '::...');

function otherBlockers({ blockers, blocked, mixedKinds }: CheckResult, detail: number): string {
  const named = blockers.slice(1, detail < NAMES_ONLY ? 1 + OTHER_BLOCKERS_NAMED : 1);
  const more = blocked - 1 - named.length;
  const shortTitleOf = (each: Blocker): string =>
    join(' ', mixedKinds && each.kind, each.namespace === blockers[0]?.namespace ? each.name : nameOf(each));
  const list = named.map((each) => `${shortTitleOf(each)}: ${firstOfChain(each.reason)}`).join(', ');
  return join(' and ', list, more > 0 && `${more} more`);
}

function otherChecks(parts: PartResult[], detail: number): string {
  const names = parts.map(({ check, result }) => {
    const [first] = result.blockers;
    return join(': ', join(' ', check, first?.name), detail < NAMES_ONLY && firstOfChain(result.reason));
  });
  const list = names.join(', ');
  if (detail < NAMES_ONLY || list.length <= OTHER_CHECKS_LENGTH) return list;
  const checks = [...new Set(parts.map(({ check }) => check))];
  return `${parts.length} checks: ${checks.join(', ')}`;
}

const titleOf = (blocker: Blocker, { mixedKinds }: CheckResult): string =>
  join(' ', mixedKinds && blocker.kind, nameOf(blocker));

function describe(blocker: Blocker, result: CheckResult, detail: number): string {
  const { reason, message, cause = message } = blocker;
  const why = detail === FULL ? [reason, message] : [firstOfChain(reason), cause];
  return join(': ', titleOf(blocker, result), ...why);
}

/** A labelled line of a log, in at most `room` characters. */
function quoteLine(label: string, text: string, room: number): string {
  const length = Math.min(LOG_LINE_LENGTH, Math.max(room - `; ${label}: ""`.length, MIN_LENGTH));
  return `; ${label}: "${oneLine(text, length)}"`;
}

/** Quotes the error in the container's log, in at most `room` characters. A unit's first error gets most of them. */
function lastWords({ log = [], log_run: run, logLabel, firstError }: Blocker, room: number): string {
  const error = errorLine(firstError ? log.slice(1) : log);
  if (!error) return '';
  if (!firstError) {
    const label = logLabel ?? (error === log.at(-1)?.trimStart() ? 'last log line' : 'log line');
    return quoteLine(run === 'previous' ? `${label} of its previous run` : label, error, room);
  }
  const first = quoteLine('its first error', firstError, Math.floor(room * FIRST_ERROR_SHARE));
  return first + quoteLine('its last', error, room - first.length);
}

function alsoInTheWay(inner: CheckResult, otherParts: PartResult[], detail: number): string {
  const list = join('; ', otherBlockers(inner, detail), otherChecks(otherParts, detail));
  return list && ` (also ${list})`;
}

/** A semicolon follows the check's own words, and a colon follows the name or the count of a part. */
const separatorIn = (inner: CheckResult): string => (ownWords(inner) ? '; ' : ': ');

function line(result: CheckResult, { after = '', withLog, hint: general }: SummaryOptions, detail: number): string {
  const { words, inner, others } = descend(result, detail);
  const [first] = inner.blockers;
  const count = result.headline + after;
  const cause = join(separatorIn(inner), words, first && describe(first, inner, detail));
  const also = alsoInTheWay(inner, others, detail);
  const advice = first?.hint ?? general;
  const hint = advice ? ` Hint: ${advice}` : '';

  // At the last step, the cause and the log line share what room the rest leaves.
  const room = detail < NAMES_ONLY ? Infinity : MAX_LENGTH - `${count}: ${also}.${hint}`.length;
  const share = first?.firstError ? TWO_ERRORS_SHARE : LOG_SHARE;
  const log = withLog && first ? lastWords(first, Math.floor(Math.max(room - cause.length, room * share))) : '';
  const sentence = join(': ', count, shorten(cause, Math.max(room - log.length, MIN_LENGTH))) + log + also;
  return hint && !sentence.endsWith('.') ? `${sentence}.${hint}` : sentence + hint;
}

/** A result on one line that Ansible shows whole: the count, the root cause, what else is in the way, and a hint. */
export function summarize(result: CheckResult, options: SummaryOptions): string {
  for (const detail of [FULL, ROOT_CAUSE_ONLY]) {
    const text = line(result, options, detail);
    if (text.length <= MAX_LENGTH) return oneLine(text, MAX_LENGTH);
  }
  return oneLine(line(result, options, NAMES_ONLY), MAX_LENGTH);
}

/**
 * A line of progress in two parts: all that is said of the first blocker, and the line without that. A reader who has
 * been told the first needs only the second. Undefined if nothing is in the way.
 */
export function splitSummary(result: CheckResult): { first: string; brief: string } | undefined {
  const { words, inner, others } = descend(result, FULL);
  const [blocker] = inner.blockers;
  if (!blocker) return undefined;
  const { loop, hint } = blocker;
  // The kubelet gives another reason at each turn of a loop.
  const what = loop ? [titleOf(blocker, inner), loop.causeKey, loop.error] : [describe(blocker, inner, FULL)];
  const first = join(' ', ...what, lastWords(blocker, Infinity), hint);
  const cause = join(separatorIn(inner), words, `${titleOf(blocker, inner)}: as before`);
  return { first, brief: oneLine(`${result.headline}: ${cause}${alsoInTheWay(inner, others, FULL)}`, MAX_LENGTH) };
}

const publicLines = new WeakMap<CheckResult, string>();

/** The line that anyone may see. Waits that share a result share the work. */
export function summary(result: CheckResult): string {
  const text = publicLines.get(result) ?? summarize(result, {});
  publicLines.set(result, text);
  return text;
}

/** The blockers of a result and of its parts: first the one that decides, then the broken ones, then the rest. */
export function blockersOf({ blockers, parts, culprit, state }: CheckResult): Blocker[] {
  if (!parts || state === 'satisfied') return blockers;
  const ordered = new Set([parts[culprit ?? 0]!, ...parts]);
  const [first, ...rest] = [...ordered].flatMap((part) => blockersOf(part.result));
  return first ? [first, ...rest.sort((a, b) => Number(b.isBroken) - Number(a.isBroken))] : [];
}
