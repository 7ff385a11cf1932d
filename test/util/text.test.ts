import { expect, it } from 'vitest';
import { decode, oneLine } from '../../src/util/text.js';

it.each([
  ['an emoji', '😀'],
  ['a letter with a combining accent', 'e\u0301'],
  ['a flag', '🇳🇴'],
  ['an emoji with a skin tone', '👍🏽'],
])('never cuts inside %s', (_, character) => {
  for (let limit = 8; limit < 16; limit++) {
    const cut = oneLine(character.repeat(100), limit);
    expect(cut).toBe(`${character.repeat(Math.floor((limit - 3) / character.length))}...`);
    // Here the cut falls where the reading stops, since the spaces shrink away.
    expect(oneLine(' '.repeat(limit * 4 - 1) + character, limit)).toBe('');
  }
});

it.each([
  ['UTF-8', Buffer.from('nœud')],
  ['UTF-8 with a BOM', Buffer.from('\ufeffnœud')],
  ['UTF-16LE', Buffer.from('\ufeffnœud', 'utf16le')],
  ['UTF-16BE', Buffer.from('\ufeffnœud', 'utf16le').swap16()],
])('decodes %s', (_, bytes) => expect(decode(bytes)).toBe('nœud'));
