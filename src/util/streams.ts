import type { Readable } from 'node:stream';

/** Reads a stream to its end. If it is longer than `limit` bytes, this keeps that many and destroys the stream. */
export async function readUpTo(stream: Readable, limit: number): Promise<{ bytes: Buffer; whole: boolean }> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > limit) break;
  }
  return { bytes: Buffer.concat(chunks, Math.min(length, limit)), whole: length <= limit };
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
