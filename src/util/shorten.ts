import { startOf } from './text.js';

const GAP = ' ... ';
const PART_OF_FIRST_WORD = /^\S{0,20} /;
const PART_OF_LAST_WORD = / \S{0,20}$/;
const END_OF_DIGEST = /(?<=\bsha256:[0-9a-f]{12})[0-9a-f]{52}\b/g;
/** As in `node "master-2"` or `on node: ip-10-0-1-7.internal`. Without quotes, a name needs a digit or a dot. */
export const NAMED_NODE = /\bnodes?:?[ /](?:"[\w.-]{1,80}"|[a-z][a-z-]{0,40}(?:\d|\.[a-z])(?:[\w.-]{0,60}\w)?)/;

function withoutMiddle(text: string, length: number, gap: string): string {
  const room = length - gap.length;
  const middle = startOf(text, text.length - Math.floor(room / 2)).length;
  const end = text.slice(middle).replace(PART_OF_FIRST_WORD, '');
  const start = startOf(text, room - end.length).replace(PART_OF_LAST_WORD, '');
  return `${start}${gap}${end}`;
}

/**
 * Cuts a message to length. Digests are cut first, and then the middle: a message begins with who it is about, and a
 * chain of errors ends with its root. The first node that it names is kept wherever it stands.
 */
export function shorten(whole: string, length: number): string {
  if (whole.length <= length) return whole;
  const text = whole.replace(END_OF_DIGEST, '...');
  if (text.length <= length) return text;
  const short = withoutMiddle(text, length, GAP);
  const [node] = NAMED_NODE.exec(text) ?? [];
  if (!node || short.includes(node) || node.length > length / 2) return short;
  return withoutMiddle(text, length, GAP + node + GAP);
}
