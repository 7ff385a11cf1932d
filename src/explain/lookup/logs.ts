import { stripVTControlCharacters } from 'node:util';
import { steadyWords } from '../../checks/blocker.js';
import type { ObjectResult } from '../../checks/result.js';
import { maskLog } from '../../util/mask.js';
import { oneLine } from '../../util/text.js';

export const LOG_LINES = 20;
/** This many lines are read, since the error stands above a stack trace that may be long. */
export const LOG_LINES_READ = 200;
const LINE_CHARACTERS = 300;
const MASKED_CHARACTERS = 4096;
const LOG_BYTES = 4096;
/** Stands for the lines that are left out. */
const GAP = '...';

/** Logs may hold secrets: a wait reads them only if its caller may read contents, and has not turned them off. */
export type LogAccess = 'read' | 'off' | 'untrusted';

export const UNTRUSTED_HINT =
  'To see its log here, call with a token (--token-file), on a Unix socket or with --trust-local.';

export function logAccess(wanted: boolean, trusted: boolean): LogAccess {
  if (!wanted) return 'off';
  return trusted ? 'read' : 'untrusted';
}

/** The lines of a log, or why there are none. */
export type LogAnswer = string[] | 'forbidden' | 'refused by the kubelet' | 'unavailable';

/** A frame of a stack in Go, Java, Node or Python. */
const FRAME = /^(at \S|\S+\.go:\d+|goroutine \d+ |File "|\.\.\. \d+ (more|common frames))/;
/** The help that a command prints after its error. */
const USAGE = /^Usage( of .*)?:/;
/** The error that comes before a stack or a usage text. Python prints it after the stack. */
const THROWN =
  /^(panic: |fatal error: |Caused by: |Exception in thread |flag provided but|[\w.$]*(Error|Exception)( \[\w+\])?(:|$))/;
const COMPLAINT = /\b(emerg|fatal|crit|panic|error|failed|cannot|unable)\b|^[EF]\d{4} /i;
/** An error is looked for among this many last lines, since a program may log its shutdown after it. */
const LAST_WORDS = 4;
/** If more lines than this follow a stack, the program did not end with it. */
const AFTER_STACK = 10;

/** The line of a log that says what went wrong, or else its last. */
export function errorLine(lines: string[]): string | undefined {
  const endsInStack = lines.slice(-AFTER_STACK).some((line) => FRAME.test(line));
  const thrown =
    endsInStack || lines.some((line) => USAGE.test(line)) ? lines.findLast((line) => THROWN.test(line)) : undefined;
  const complaint = lines.slice(-LAST_WORDS).findLast((line) => COMPLAINT.test(line) && !FRAME.test(line));
  return thrown ?? complaint ?? lines.at(-1);
}

/** `start`, and after it as many of the last `lines` as may be kept. */
function fitting(start: string[], lines: string[]): string[] {
  const kept = lines.slice(start.length - LOG_LINES);
  while (Buffer.byteLength([...start, ...kept].join('\n')) > LOG_BYTES) kept.shift();
  return [...start, ...kept];
}

/**
 * The end of a container's output, masked and cut to size, after the lines of `start`. The line with the error is kept
 * wherever it stands.
 */
export function lastLines(text: string, start: string[] = []): string[] {
  // Masking all of a line that is megabytes long would hold up other waits, and only its start is shown.
  const starts = text.split('\n').map((line) => stripVTControlCharacters(line.slice(0, MASKED_CHARACTERS)));
  const all = maskLog(starts.join('\n'))
    .split('\n')
    .map((line) => oneLine(line, LINE_CHARACTERS))
    .filter(Boolean);
  const error = errorLine(all);
  const end = fitting(start, all);
  if (error === undefined || end.includes(error)) return end;
  return fitting([...start, error, all.find((line) => USAGE.test(line)) ?? GAP], all);
}

/** The end of a unit's last run. If its first run ended with another error, that error comes first. */
export function withFirstError(lastRun: string, firstRun: string): Pick<ObjectResult, 'log' | 'firstError'> {
  const log = lastLines(lastRun);
  const firstError = errorLine(lastLines(firstRun));
  if (log.length === 0) return {};
  if (!firstError || steadyWords(firstError) === steadyWords(errorLine(log)!)) return { log };
  return { log: lastLines(lastRun, [firstError, GAP]), firstError };
}
