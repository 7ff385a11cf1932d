// A mark as a caller sends it. checks/set/marks.ts has the format of what is inside.
import { inflateSync } from 'node:zlib';

export const MARK_PREFIX = 'm1.';
export const MAX_MARK_BYTES = 16 * 2 ** 20;
const MOST_VALUES_OF_AN_OBJECT = 4;
const [OPENING_BRACKET, COMMA] = Buffer.from('[,');

/** Its JSON, or nothing if it is not whole. */
export function unpackMark(text: string): Buffer {
  try {
    return inflateSync(Buffer.from(text.slice(MARK_PREFIX.length), 'base64url'), { maxOutputLength: MAX_MARK_BYTES });
  } catch {
    return Buffer.alloc(0);
  }
}

/** About how many objects an unpacked mark has, found without the cost of parsing it. */
export function objectsInMark(json: Buffer): number {
  let [lists, commas] = [0, 0];
  for (let index = 0; index < json.length; index++) {
    if (json[index] === OPENING_BRACKET) lists++;
    if (json[index] === COMMA) commas++;
  }
  return Math.max(lists, commas / MOST_VALUES_OF_AN_OBJECT);
}
