import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { closest, distance } from 'fastest-levenshtein';
import { maskForms } from './mask.js';

const ELLIPSIS = '...';
/** Runs of white space shrink to one, so `oneLine` reads this many times its limit, and no more of a huge text. */
const READ_AHEAD = 4;
/** A word this many edits from a known one is a typo of it. */
const TYPO_EDITS = 2;
const MAX_COMPARED_LENGTH = 64;

/** A string in JSON. A group that repeated for each character, and not for each escape, would overflow the stack. */
export const JSON_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/;

let segmenter: Intl.Segmenter | undefined;

/** The start of `text`, at most `length` long. It never ends inside a character, such as an emoji or an accent. */
export function startOf(text: string, length: number): string {
  if (text.length <= length) return text;
  segmenter ??= new Intl.Segmenter();
  // Two code units past the cut are enough to show whether a character goes on there.
  const straddling = segmenter.segment(text.slice(0, length + 2)).containing(length);
  return text.slice(0, straddling?.index ?? 0);
}

/** Text from a caller or the cluster, made safe for one line of a terminal, rid of plain secrets and cut to length. */
export function oneLine(text: string, limit = 1000): string {
  const line = maskForms(startOf(text, limit * READ_AHEAD))
    .replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ')
    .trim();
  return line.length > limit ? startOf(line, limit - ELLIPSIS.length) + ELLIPSIS : line;
}

/** A value as it is shown inside a message. */
export function quote(value: unknown): string {
  return oneLine(JSON.stringify(value) ?? 'nothing', 120);
}

/** The parts that are there, joined. */
export function join(separator: string, ...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(separator);
}

/** The first few texts, as in "a, b, c and 4 more". */
export function someOf(texts: string[], named = 3): string {
  return join(' and ', texts.slice(0, named).join(', '), texts.length > named && `${texts.length - named} more`);
}

/** The known word of which this one is a plain typo, if any. */
export function typoOf(word: string, known: string[]): string | undefined {
  const typed = word.slice(0, MAX_COMPARED_LENGTH).toLowerCase();
  const nearest = closest(typed, known);
  return distance(typed, nearest) <= TYPO_EDITS ? nearest : undefined;
}

/** Names the known word that was probably meant, and lists them all unless it is a plain typo. */
export function suggest(word: string, known: string[]): string {
  const typed = word.slice(0, MAX_COMPARED_LENGTH).toLowerCase();
  const nearest = closest(typed, known);
  const edits = distance(typed, nearest);
  if (edits <= TYPO_EDITS) return `did you mean "${nearest}"?`;
  // A guess that shares less than half of the word would only mislead.
  const guess = edits < typed.length / 2 ? `did you mean "${nearest}"? ` : '';
  return `${guess}Known: ${known.join(', ')}`;
}

/** A time as replies give it. */
export const seconds = (ms: number): number => Math.round(ms) / 1000;

/** A date and time as Kubernetes writes them, in whole seconds. */
export const timestamp = (ms: number): string => new Date(ms).toISOString().replace(/\.\d+/, '');

/** `0.3s`, `120s`, `29m`, `7h5m`. */
export function span(ms: number): string {
  const total = Math.max(0, ms) / 1000;
  if (total < 10) return `${Number(total.toFixed(1))}s`;
  if (total < 600) return `${Math.round(total)}s`;
  const minutes = Math.floor(total / 60);
  return minutes < 60 ? `${minutes}m` : `${Math.floor(minutes / 60)}h${minutes % 60}m`;
}

/** A file or a body as text, whichever byte order mark an editor gave it. */
export const decode = (bytes: Uint8Array): string => legacyHookDecode(bytes);

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A map's own entry: `constructor` is a valid label key. */
export function own<T>(map: Record<string, T> | undefined, key: string): T | undefined {
  return map && Object.hasOwn(map, key) ? map[key] : undefined;
}
