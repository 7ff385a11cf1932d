import { readTail } from './log-file.js';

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
  const { text } = await readTail(file, TAIL_BYTES);
  return text.split('\n').map(textOf).join('');
}
