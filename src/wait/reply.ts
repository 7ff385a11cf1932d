import type { Blocker, Reply } from '../params/types.js';
import { within } from '../util/async.js';
import { RequestError } from '../util/errors.js';
import { join, oneLine, span } from '../util/text.js';
import { causeOf, nameOf, type State } from '../checks/shared/result.js';
import type { Ending } from './wait.js';
import type { Report } from './witness.js';

const EXPLAIN_MS = 1000;

export type Hinter = (blocker: Blocker) => Blocker;

export const seconds = (ms: number): number => Math.round(ms) / 1000;

/** Explaining never decides: whatever goes wrong in it, the blockers stand as they were. */
async function explained(report: Report): Promise<Blocker[]> {
  const found = report.explain && (await within(EXPLAIN_MS, report.explain()).catch(() => undefined));
  return found ?? report.verdict.blockers;
}

/** The reply to a wait that has ended, without its timeline. */
export async function toReply(ending: Ending, oneLook: boolean, hint: Hinter): Promise<Reply> {
  const build = async (report: Report, state: State, after: string): Promise<Reply> => {
    const { verdict, children, culprit } = report;
    const results = children && (await Promise.all(children.map((child) => build(child, child.verdict.state, ''))));
    const ok = state === 'satisfied';
    const own = (ok || ending.state === 'satisfied' ? verdict.blockers : await explained(report)).map(hint);
    const lead = culprit === undefined || ok ? undefined : results?.[culprit];
    const blocked = verdict.blocked + own.length - verdict.blockers.length;
    const cause = lead ? `${lead.check}: ${lead.msg}` : causeOf({ ...verdict, blockers: own, blocked });
    const inner = ok ? [] : [...new Set([lead, ...(results ?? [])])].flatMap((result) => result?.blockers ?? []);
    const line = oneLine(join(': ', verdict.headline + after, cause), 2000);
    const timedOut = !oneLook && ending.state === 'pending';
    return {
      ok,
      check: report.check,
      outcome: state === 'pending' && timedOut ? 'timeout' : state,
      reason: lead?.reason ?? (verdict.cause ? undefined : own[0]?.reason) ?? verdict.reason,
      msg: join(line.endsWith('.') ? ' Hint: ' : '. Hint: ', line, own[0]?.hint),
      elapsed: seconds(ending.elapsedMs),
      passed: verdict.passed,
      total: verdict.total,
      blockers: [...own, ...inner].slice(0, 100),
      matched: report.matched ?? [],
      timeline: [],
      mark: report.mark,
      hostname: report.hostname,
      results,
    };
  };
  return build(ending.report, ending.state, oneLook ? '' : ` after ${span(ending.elapsedMs)}`);
}

/** A refusal in the usual shape. Any other error is ours, and its text stays in the log. */
export function errorReply(check: string, error: unknown): Reply {
  const refusal = error instanceof RequestError ? error : undefined;
  return {
    ok: false,
    check: oneLine(check, 64),
    outcome: 'error',
    reason: refusal?.reason ?? 'InternalError',
    msg: oneLine(refusal?.message ?? "untild failed on this request; the service's log has the error"),
    elapsed: 0,
    passed: 0,
    total: 0,
    blockers: [],
    matched: [],
    timeline: [],
  };
}

/** The reply as lines for a person. */
export function toText(reply: Reply): string {
  const lines = [`${reply.outcome}: ${reply.msg}`];
  for (const result of reply.results ?? []) lines.push(`  ${result.check}: ${result.outcome}: ${result.msg}`);
  for (const blocker of reply.blockers) {
    const since = blocker.since && `(since ${blocker.since})`;
    lines.push(`  ${join(' ', `${blocker.kind} ${nameOf(blocker)}: ${blocker.reason}:`, blocker.message, since)}`);
    if (blocker.hint) lines.push(`    hint: ${blocker.hint}`);
  }
  for (const match of reply.matched) {
    if (match.fields) lines.push(`  ${match.kind} ${nameOf(match)}: ${JSON.stringify(match.fields)}`);
  }
  if (reply.hostname) lines.push(`hostname: ${reply.hostname}`);
  if (reply.mark) lines.push(`mark: ${reply.mark}`);
  return lines.map((line) => `${line.replace(/\p{Cc}/gu, ' ')}\n`).join('');
}
