import { PassThrough, Readable } from 'node:stream';
import { expect, it } from 'vitest';
import { readUpTo } from '../../src/util/streams.js';

it.each([
  [4, 'abcd', true],
  [3, 'abc', false],
])('with a limit of %i bytes, reads %s', async (limit, text, whole) => {
  const stream = Readable.from([Buffer.from('ab'), Buffer.from('cd')]);
  expect(await readUpTo(stream, limit)).toEqual({ bytes: Buffer.from(text), whole });
});

it('destroys a stream that is over the limit and has not ended', async () => {
  const stream = new PassThrough();
  stream.write('abcd');
  await readUpTo(stream, 3);
  expect(stream.destroyed).toBe(true);
});

it.each([undefined, new Error('reset')])('never takes a stream that was cut (%s) for a whole one', async (error) => {
  const stream = new PassThrough();
  stream.write('ab');
  const reading = readUpTo(stream, 3);
  stream.destroy(error);
  await expect(reading).rejects.toThrow(error?.message);
});
