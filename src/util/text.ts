import { closest, distance } from 'fastest-levenshtein';

/** Text from a caller or the cluster, made safe for one line of a terminal and cut to length. */
export function oneLine(text: string, limit = 1000): string {
  const line = text
    .slice(0, limit * 4)
    .replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ')
    .trim();
  return line.length > limit ? `${line.slice(0, limit - 3)}...` : line;
}

/** A value as it is shown inside a message. */
export function quote(value: unknown): string {
  return oneLine(JSON.stringify(value) ?? 'nothing', 120);
}

/** The parts that are there, joined. */
export function join(separator: string, ...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(separator);
}

/** Names the nearest known word, and lists them all unless it is a plain typo. */
export function suggest(word: string, known: string[]): string {
  const typed = word.slice(0, 64).toLowerCase();
  const nearest = closest(typed, known);
  return `did you mean "${nearest}"?${distance(typed, nearest) > 2 ? ` Known: ${known.join(', ')}` : ''}`;
}

/** `0.3s`, `120s`, `29m`, `7h5m`. */
export function span(ms: number): string {
  const seconds = Math.max(0, ms) / 1000;
  if (seconds < 10) return `${Number(seconds.toFixed(1))}s`;
  if (seconds < 600) return `${Math.round(seconds)}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m` : `${Math.floor(minutes / 60)}h${minutes % 60}m`;
}

/** A file or a body as text, whichever byte order mark an editor gave it. */
export function decode(bytes: Buffer): string {
  const mark = bytes.length >= 2 ? bytes.readUInt16BE(0) : 0;
  return new TextDecoder(mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8').decode(bytes);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A map's own entry: `constructor` is a valid label key. */
export function own<T>(map: Record<string, T> | undefined, key: string): T | undefined {
  return map && Object.hasOwn(map, key) ? map[key] : undefined;
}
