import { toShown } from '../checks/blocker.js';
import type { CheckResult, State } from '../checks/result.js';
import { blockersOf, summarize, type SummaryOptions } from '../explain/summary.js';
import type { Blocker, Holdup, Reply } from '../params/types.js';
import { blockerLines, causeOf, HELD_SECONDS, nameOf } from '../util/blocker-text.js';
import { RequestError, UnavailableError } from '../util/errors.js';
import { join, oneLine, seconds, span } from '../util/text.js';
import { withBrokenPartFirst } from './group.js';
import type { Holdups } from './holdups.js';
import type { Ending } from './wait.js';
import type { Request } from './plan.js';
import type { Report } from './part.js';

const MAX_BLOCKERS = 100;
/** A pass that took longer says what held it, unless that was only for a moment. */
const SLOW_MS = 10_000;
const MAX_MSG_LENGTH = 400;

/** The answer to a wait that has ended. */
export interface Answer {
  /** The caller of `toAnswer` fills in its timeline. */
  reply: Reply;
  /** Its `msg` without any line of a container's log, for untild's own log and for untrusted viewers. */
  publicMsg: string;
  /** What the reply was made from, unless it is an error. */
  result?: CheckResult;
}

/** The report's result with its causes. If looking them up fails, the result stays as it was. */
async function withCauses(report: Report): Promise<CheckResult> {
  const { result, children } = report;
  if (children) {
    const results = await Promise.all(children.map((child) => withCauses(child)));
    const parts = children.map(({ check }, index) => ({ check, result: results[index]! }));
    return withBrokenPartFirst({ ...result, parts });
  }
  return (await report.explain?.().catch(() => undefined)) ?? result;
}

function withHoldup(msg: string, holdup: Holdup): string {
  const held = `held longest (${span(holdup.seconds * 1000)}) by ${nameOf(holdup)}: ${causeOf(holdup)}`;
  return oneLine(`${msg}; ${held}`, MAX_MSG_LENGTH);
}

/** `holdups` is absent if nothing ever held the wait. */
export async function toAnswer(ending: Ending, { isSingleRead, clock }: Request, holdups?: Holdups): Promise<Answer> {
  const endedAt = clock.arrivedAt + ending.elapsedMs;
  const timedOut = !isSingleRead && ending.state === 'pending';

  function build(
    report: Report,
    result: CheckResult,
    state: State,
    times?: Holdups,
    { after, hint }: SummaryOptions = {},
  ): Reply {
    const blockers = blockersOf(result).slice(0, MAX_BLOCKERS);
    return {
      ok: state === 'satisfied',
      check: report.check,
      outcome: state === 'pending' && timedOut ? 'timeout' : state,
      reason: result.reason,
      msg: summarize(result, { after, withLog: true, hint }),
      elapsed: seconds(ending.elapsedMs),
      passed: result.passed,
      total: result.total,
      blockers: blockers.map(toShown),
      matched: report.matched?.map(({ ref, since }) => ({ ...ref, after: times?.after(since, endedAt) ?? 0 })) ?? [],
      held_by: times?.list(endedAt, blockers) ?? [],
      timeline: [],
      mark: report.mark,
      notes: report.notes?.length ? report.notes : undefined,
      ignored: report.ignored?.length ? report.ignored : undefined,
      hostname: report.hostname,
      context: report.context,
      groups: report.groups?.length ? report.groups : undefined,
      results: report.children?.map((child, index) => {
        const part = result.parts![index]!.result;
        return build(child, part, part.state, times?.parts?.[index]);
      }),
    };
  }

  const { report, state, hint } = ending;
  const result = state === 'satisfied' ? report.result : await withCauses(report);
  const held = state === 'satisfied' && clock.stableMs > 0 ? `, held for ${span(clock.stableMs)}` : '';
  const after = isSingleRead ? '' : ` after ${span(ending.elapsedMs)}${held}`;
  const reply = build(report, result, state, holdups, { after, hint });
  const [longest] = reply.held_by;
  if (!reply.ok || !longest || longest.seconds < HELD_SECONDS || ending.elapsedMs <= SLOW_MS) {
    return { reply, publicMsg: summarize(result, { after, hint }), result };
  }
  reply.msg = withHoldup(reply.msg, longest);
  return { reply, publicMsg: withHoldup(summarize(result, { after }), longest), result };
}

/** The reply for a refusal, or for a wait that never began. Any other error is a bug, and only the log has its text. */
export function errorReply(check: string, error: unknown): Reply {
  const refusal = error instanceof RequestError || error instanceof UnavailableError ? error : undefined;
  return {
    ok: false,
    check: oneLine(check, 64),
    outcome: error instanceof UnavailableError ? 'unknown' : 'error',
    reason: refusal?.reason ?? 'InternalError',
    msg: oneLine(refusal?.message ?? "untild failed on this request; the service's log has the error"),
    elapsed: 0,
    passed: 0,
    total: 0,
    blockers: [],
    matched: [],
    held_by: [],
    timeline: [],
  };
}

/** The reply as lines for a person. What `msg` or an earlier line has said word for word is not said again. */
export function toText(reply: Reply): string {
  const lines = [`${reply.outcome}: ${reply.msg}`];
  const hints = new Set<string | undefined>();
  const isInMsg = (text = ''): boolean => reply.msg.includes(text);

  function addBlocker(blocker: Blocker, indent: string): void {
    const { reason, message, log = [] } = blocker;
    const hint = isInMsg(blocker.hint) || hints.has(blocker.hint) ? undefined : blocker.hint;
    hints.add(hint);
    const own = blockerLines({
      ...blocker,
      hint,
      log: log.length === 1 && isInMsg(`"${log[0]!.trimStart()}"`) ? [] : log,
    });
    if (isInMsg(`${nameOf(blocker)}: ${reason}: ${message}`)) own.shift();
    lines.push(...own.map((line) => indent + line));
  }
  function addDetails({ results, blockers }: Reply, indent: string): void {
    for (const result of results ?? []) {
      const needsMsg = result.blockers.length === 0 && !isInMsg(result.msg);
      lines.push(indent + join(': ', result.check, result.outcome, needsMsg && result.msg));
      addDetails(result, `${indent}  `);
    }
    if (!results) for (const blocker of blockers) addBlocker(blocker, indent);
  }

  addDetails(reply, '  ');
  for (const match of reply.matched) {
    if (match.fields) lines.push(`  ${match.kind} ${nameOf(match)}: ${JSON.stringify(match.fields)}`);
  }
  if (reply.hostname) lines.push(`hostname: ${reply.hostname}`);
  if (reply.mark) lines.push(`mark: ${reply.mark}`);
  return lines.map((line) => `${line.replace(/\p{Cc}/gu, ' ')}\n`).join('');
}
