import { open } from 'node:fs/promises';

const TAIL_BYTES = 64 * 1024;
/** A CRI runtime puts a time, the stream and F before each line, or P before a part of one. */
const CRI_LINE = /^\S+ std(?:out|err) ([FP]) (.*)$/s;
/** Docker writes JSON, whose text ends in a line break unless it is only a part. */
const DOCKER_LINE = /^\{"log":.*"time":"[^"]*"\}$/s;

function textOf(line: string): string {
  if (DOCKER_LINE.test(line)) return (JSON.parse(line) as { log: string }).log;
  const [, tag, text = ''] = CRI_LINE.exec(line) ?? [];
  return tag === 'F' ? `${text}\n` : text;
}

/** The end of what a container wrote, from the file in which its runtime keeps that. */
export async function readContainerLog(file: string): Promise<string> {
  const handle = await open(file);
  try {
    const position = Math.max(0, (await handle.stat()).size - TAIL_BYTES);
    const { buffer, bytesRead } = await handle.read({ buffer: Buffer.alloc(TAIL_BYTES), position });
    return buffer.toString('utf8', 0, bytesRead).split('\n').map(textOf).join('');
  } finally {
    await handle.close();
  }
}
