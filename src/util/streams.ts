import type { Readable } from 'node:stream';

/** Stays on the stream in place of `reject`, which would keep the bytes for as long as the stream lives. */
const ignore = (): void => {};

/** Reads a stream to its end, or until it is longer than `limit` bytes; the rest is left unread. */
export function readUpTo(stream: Readable, limit: number): Promise<{ bytes: Buffer; whole: boolean }> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let length = 0;
    const finish = (whole: boolean): void => {
      stream.off('data', add).off('end', end).off('close', cut).off('error', reject).pause();
      resolve({ bytes: Buffer.concat(chunks, Math.min(length, limit)), whole });
    };
    const add = (chunk: Buffer): void => {
      chunks.push(chunk);
      length += chunk.length;
      if (length > limit) finish(false);
    };
    const end = (): void => finish(true);
    const cut = (): void => reject(new Error('the connection closed midway'));
    if (stream.destroyed) return reject(stream.errored ?? new Error('the connection closed midway'));
    stream.on('data', add).on('end', end).on('close', cut).on('error', reject).on('error', ignore);
  });
}

/** Passes on each line of a stream. Resolves at a clean end, and rejects if the stream breaks. */
export async function readLines(body: Readable, onLine: (line: string) => void): Promise<void> {
  let partialLine = '';
  for await (const chunk of body.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = partialLine + lines[0];
    partialLine = lines.pop()!;
    for (const line of lines) if (line.trim()) onLine(line);
  }
  if (partialLine.trim()) throw new Error('the stream ended inside a line');
}
