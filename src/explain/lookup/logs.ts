import { stripVTControlCharacters } from 'node:util';
import { steadyWords } from '../../checks/blocker.js';
import type { ObjectResult } from '../../checks/result.js';
import { maskLog } from '../../util/mask.js';
import { oneLine } from '../../util/text.js';
import { errorInContext, errorLine } from './error-line.js';

export const LOG_LINES = 20;
/** This many lines are read, since the error stands above a stack trace that may be long. */
export const LOG_LINES_READ = 200;
const LINE_CHARACTERS = 300;
const MAX_INDENT = 16;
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

/** A progress bar draws itself again after each carriage return, so only what follows the last one is left to see. */
function lastDrawn(line: string): string {
  const text = line.trimEnd();
  return text.slice(text.lastIndexOf('\r') + 1);
}

/** A line made safe and cut to length. It keeps its indentation, which a stack trace needs. */
function toShown(line: string): string {
  const text = oneLine(line, LINE_CHARACTERS);
  const [indent] = /^[ \t]*/.exec(line)!;
  return text && indent.replaceAll('\t', '    ').slice(0, MAX_INDENT) + text;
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
  const starts = text.split('\n').map((line) => stripVTControlCharacters(lastDrawn(line).slice(0, MASKED_CHARACTERS)));
  const all = maskLog(starts.join('\n')).split('\n').map(toShown).filter(Boolean);
  const error = errorLine(all);
  const end = fitting(start, all);
  if (error === undefined || end.some((line) => line.trimStart() === error)) return end;
  return fitting([...start, ...errorInContext(all, error, GAP)], all);
}

/** The end of a unit's last run. If its first run ended with another error, that error comes first. */
export function withFirstError(lastRun: string, firstRun: string): Pick<ObjectResult, 'log' | 'firstError'> {
  const log = lastLines(lastRun);
  const firstError = errorLine(lastLines(firstRun));
  if (log.length === 0) return {};
  if (!firstError || steadyWords(firstError) === steadyWords(errorLine(log)!)) return { log };
  return { log: lastLines(lastRun, [firstError, GAP]), firstError };
}
