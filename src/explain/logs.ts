import { stripVTControlCharacters } from 'node:util';
import type { Crash } from '../checks/shared/pod-trouble.js';
import { oneLine } from '../util/text.js';
import type { Lookup } from './lookup.js';

export const LOG_LINES = 20;
const LINE_CHARACTERS = 300;
const LOG_BYTES = 4096;

/** Logs may hold secrets: a wait reads them only if its caller may read contents, and has not turned them off. */
export type LogAccess = 'read' | 'off' | 'untrusted';

export function logAccess(wanted: boolean, trusted: boolean): LogAccess {
  if (!wanted) return 'off';
  return trusted ? 'read' : 'untrusted';
}

/** The lines of a log, or why there are none. */
export type LogAnswer = string[] | 'forbidden' | 'unavailable';

/** The end of a container's output, as lines that are safe to show and few enough to keep. */
export function lastLines(text: string): string[] {
  const lines = text
    .split('\n')
    .map((line) => oneLine(stripVTControlCharacters(line), LINE_CHARACTERS))
    .filter(Boolean)
    .slice(-LOG_LINES);
  while (Buffer.byteLength(lines.join('\n')) > LOG_BYTES) lines.shift();
  return lines;
}

/** The last lines of a crashed container, or a hint on how to get them. */
export function logOf(crash: Crash, lookup: Lookup, access: LogAccess): { lines?: string[]; hint?: string } {
  if (access === 'off') return {};
  if (access === 'untrusted') {
    return { hint: 'To see its log here, call with a token (--token-file), on a Unix socket or with --trust-local.' };
  }
  const answer = lookup.log(crash);
  const lines = Array.isArray(answer) ? answer : lastLines(crash.logInStatus ?? '');
  if (lines.length > 0) return { lines };
  if (answer === 'forbidden') return { hint: 'To see its log here, let untild get pods/log (deploy/rbac-logs.yaml).' };
  return {};
}
