import { readFileSync } from 'node:fs';
import { SourceMap, type SourceMapPayload } from 'node:module';

const PLACE = /(file:\/\/\S+?\.js):(\d+):(\d+)/g;

function toSourcePlace(place: string, file: string, line: string, column: string): string {
  try {
    const map = new SourceMap(JSON.parse(readFileSync(new URL(`${file}.map`), 'utf8')) as SourceMapPayload);
    const entry = map.findEntry(Number(line) - 1, Number(column) - 1);
    if (!('originalSource' in entry)) return place;
    return `${entry.originalSource.replace('../', '')}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
  } catch {
    // This file has no map, so its own line is the best that there is.
    return place;
  }
}

/** Places that have been looked up. Reading a source map is slow, and callers may hit one bug many times. */
const known = new Map<string, string>();

/**
 * Makes an error's stack name the lines of src/, and not those of the bundle. Node's --enable-source-maps would do
 * that too, but loads every map at the start, which costs 30 MB and as much time as all the rest.
 */
export function withSourceLines<T>(error: T): T {
  if (error instanceof Error && error.stack) {
    error.stack = error.stack.replace(PLACE, (place, file: string, line: string, column: string) => {
      if (!known.has(place)) known.set(place, toSourcePlace(place, file, line, column));
      return known.get(place)!;
    });
  }
  return error;
}
