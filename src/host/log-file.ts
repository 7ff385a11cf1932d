import { open, stat } from 'node:fs/promises';
import { UnavailableError } from '../util/errors.js';
import type { JournalLine } from './journal.js';

const TAIL_BYTES = 1024 * 1024;
/** As in `E0501 10:00:00.123456     812 pod_workers.go:1301] TEXT`. */
const KLOG_LINE = /^[IWEF](\d\d)(\d\d) (\S+) +\d+ \S+\] (.*)/gm;
/** A line has no year. This one has every day that a line can have. */
const LEAP_YEAR = 2000;

/** The end of a file. A pipe is refused, since reading it would take the text from its real reader. */
export async function readTail(file: string, bytes: number): Promise<{ text: string; changedAt: number }> {
  const stats = await stat(file);
  if (!stats.isFile()) throw new UnavailableError(`the log ${file} is not a regular file`);
  const handle = await open(file);
  try {
    const position = Math.max(0, stats.size - bytes);
    const { buffer, bytesRead } = await handle.read({ buffer: Buffer.alloc(stats.size - position), position });
    return { text: buffer.toString('utf8', 0, bytesRead), changedAt: stats.mtimeMs };
  } finally {
    await handle.close();
  }
}

/** What a kubelet has written to its log file in the last `seconds`, the newest first. */
export async function readRecentInFile(file: string, seconds: number): Promise<JournalLine[]> {
  const { text, changedAt } = await readTail(file, TAIL_BYTES);
  const lines = [...text.matchAll(KLOG_LINE)].reverse().map(([, month, day, time, message]) => ({
    at: Date.parse(`${LEAP_YEAR}-${month}-${day}T${time}Z`),
    text: message!,
  }));
  const [newest] = lines;
  if (!newest) throw new UnavailableError(`the log ${file} has no line in the kubelet's text format`);
  // A line has no time zone either, so its time is counted back from the file's last change.
  return lines
    .map((line) => ({ ...line, at: changedAt - (newest.at - line.at) }))
    .filter(({ at }) => Math.abs(Date.now() - at) <= seconds * 1000);
}
