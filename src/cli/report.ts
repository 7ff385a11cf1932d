// The files of --report, which are all that is left of a wait once a CI job's cluster is gone.
import { mkdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Matched, Reply } from '../params/types.js';
import { kindAndNameOf } from '../util/blocker-text.js';
import { RequestError } from '../util/errors.js';
import { join, span } from '../util/text.js';
import type { Label } from '../wait/label.js';
import { errorReply } from '../wait/reply.js';
import { inFlag } from './options.js';

/** The wait, one check of `all` or `any`, or one object. */
interface Case {
  check: string;
  name: string;
  seconds: number;
  /** Why it did not pass, if it did not. */
  problem?: { reason: string; message: string; hint?: string; log?: string[] };
  /** It did not have to pass, since another check of an `any` did. */
  isSpare?: boolean;
}

/** A part is named by its title, or by what it waits for. Its objects are named after it. */
function casesOf(reply: Reply, label?: Label, { isPart = false, isSpare = false } = {}): Case[] {
  const { check, ok, elapsed: seconds, reason, msg: message, matched, blockers, results } = reply;
  const name = label?.title ?? join(' ', check, isPart && label?.subject);
  const whole = { check, name, seconds, problem: ok ? undefined : { reason, message }, isSpare };
  if (results) {
    const place = { isPart: true, isSpare: isSpare || ok };
    return [whole, ...results.flatMap((part, index) => casesOf(part, label?.parts?.[index], place))];
  }
  const nameOf = (object: Matched): string => join(': ', isPart && name, kindAndNameOf(object));
  return [
    whole,
    ...blockers.map((problem) => ({ check, name: nameOf(problem), seconds, problem, isSpare })),
    ...matched.map((each) => ({ check, name: nameOf(each), seconds: each.after ?? seconds })),
  ];
}

/** GitLab drops a case whose name an earlier one has, so a repeated name gets a number. */
function numberRepeats(cases: Case[]): Case[] {
  const counts = new Map<string, number>();
  return cases.map((each) => {
    const count = (counts.get(each.name) ?? 0) + 1;
    counts.set(each.name, count);
    return count > 1 ? { ...each, name: `${each.name} (${count})` } : each;
  });
}

/** In XML and in Markdown alike, a numeric reference is never markup. XML has no way to write a control character. */
function escape(text: string, special: RegExp): string {
  return text.replace(/[^\n\P{Cc}]|[\p{Cs}\uFFFE\uFFFF]/gu, ' ').replace(special, (each) => `&#${each.charCodeAt(0)};`);
}

const xml = (text: string): string => escape(text, /[<>&"']/g);
/** Markdown's own marks, and those that begin an address or a formula on a job's page. */
const markdown = (text: string): string => escape(text, /[<>&\\`*_~[\]|#$@\n]|:(?=\/\/)|(?<=www)\./g);

function toTestCase({ check, name, seconds, problem, isSpare }: Case): string {
  const start = `  <testcase classname="untild.${xml(check)}" name="${xml(name)}" time="${seconds}"`;
  if (!problem) return `${start}/>`;
  const { reason, message, hint, log = [] } = problem;
  if (isSpare) return `${start}><skipped message="${xml(message)}"/></testcase>`;
  const text = xml(join('\n', message, hint && `Hint: ${hint}`, ...log));
  return `${start}><failure type="${xml(reason)}" message="${xml(message)}">${text}</failure></testcase>`;
}

function toJunit(reply: Reply, label?: Label): string {
  const cases = numberRepeats(casesOf(reply, label));
  const failures = cases.filter(({ problem, isSpare }) => problem && !isSpare).length;
  const counts = `tests="${cases.length}" failures="${failures}" time="${reply.elapsed}"`;
  const suite = [`<testsuite name="untild ${xml(reply.check)}" ${counts}>`, ...cases.map(toTestCase), '</testsuite>'];
  return `<?xml version="1.0" encoding="UTF-8"?>\n${suite.join('\n')}\n`;
}

function table(title: string, head: string[], rows: string[][]): string | false {
  const lines = [head, head.map(() => '---'), ...rows.map((row) => row.map(markdown))];
  return rows.length > 0 && `### ${title}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`;
}

function toSummary({ check, outcome, msg, blockers, held_by: heldBy = [] }: Reply): string {
  const inTheWay = blockers.map((each) => [kindAndNameOf(each), each.reason, join(' Hint: ', each.message, each.hint)]);
  const held = heldBy.map((each) => [span(each.seconds * 1000), kindAndNameOf(each), each.reason, each.message]);
  // A log is indented and not fenced, since a line of it could close a fence.
  const logs = blockers.map(
    ({ log, ...object }) => log && `### Log of ${markdown(kindAndNameOf(object))}\n\n    ${log.join('\n    ')}`,
  );
  const sections = [
    `## untild ${markdown(check)}: ${outcome}`,
    markdown(msg),
    table('In the way', ['Object', 'Reason', 'Message'], inTheWay),
    table('Where the time went', ['Time', 'Object', 'Reason', 'Message'], held),
    ...logs,
  ];
  return `${join('\n\n', ...sections)}\n`;
}

export const REPORT_FILES: Record<string, (reply: Reply, label?: Label) => string> = {
  'junit.xml': toJunit,
  'summary.md': toSummary,
  'reply.json': (reply) => `${JSON.stringify(reply, null, 2)}\n`,
};

export function writeReport(folder: string, reply: Reply, label?: Label): void {
  inFlag('--report', () => {
    mkdirSync(folder, { recursive: true });
    for (const [name, toText] of Object.entries(REPORT_FILES))
      writeFileSync(resolve(folder, name), toText(reply, label));
  });
}

/** Reports a command that never got to its wait, so that an earlier run's files are not taken for its own. */
export function reportRefusal(args: string[], message: string): void {
  // Parsing the flags may be what failed, so `--report` is looked for separately.
  const { report } = parseArgs({ args, options: { report: { type: 'string' } }, strict: false }).values;
  if (typeof report === 'string' && report) writeReport(report, errorReply('', new RequestError(message)));
}
