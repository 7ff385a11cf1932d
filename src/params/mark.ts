// A mark as a caller sends it. checks/set/marks.ts has the format of what is inside.
import { inflateSync } from 'node:zlib';
import { orUndefined } from '../util/errors.js';

export const MARK_PREFIX = 'm1.';
export const MAX_MARK_BYTES = 16 * 2 ** 20;
const MOST_VALUES_OF_AN_OBJECT = 4;
const [OPENING_BRACKET, COMMA] = Buffer.from('[,');

/** The JSON inside a mark. A damaged mark gives an empty buffer. */
export function unpackMark(text: string): Buffer {
  const packed = Buffer.from(text.slice(MARK_PREFIX.length), 'base64url');
  return orUndefined(() => inflateSync(packed, { maxOutputLength: MAX_MARK_BYTES })) ?? Buffer.alloc(0);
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
