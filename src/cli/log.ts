import { once } from 'node:events';
import { destination, pino, stdSerializers, type Logger } from 'pino';
import { within } from '../util/async.js';
import { withSourceLines } from './stack.js';

/** If nothing reads the log, the waits must still go on. So past this backlog, new lines are dropped. */
const MAX_BACKLOG_BYTES = 16 * 2 ** 20;
/** Lines go out in batches, since a write for each would cost a busy service a tenth of its time. */
const BATCH_BYTES = 8192;
const BATCH_MS = 20;

export interface Log {
  log: Logger;
  /** Gives the reader this long to take the backlog, and drops what is left then. */
  closeLog: (timeoutMs: number) => Promise<void>;
}

/** JSON lines on stderr. They are written off the main thread. */
export function createLog(level: string): Log {
  // Using process.stderr makes a pipe non-blocking. A write that blocked on a full pipe would keep us from exiting.
  const stream = destination({
    dest: process.stderr.fd,
    sync: false,
    minLength: BATCH_BYTES,
    periodicFlush: BATCH_MS,
    maxLength: MAX_BACKLOG_BYTES,
  });
  // A full disk is no reason to end the waits.
  stream.on('error', () => {});
  const formatters = { level: (label: string) => ({ level: label }) };
  const serializers = { err: (error: Error) => stdSerializers.err(withSourceLines(error)) };
  const log = pino(
    { level, base: undefined, timestamp: pino.stdTimeFunctions.isoTime, formatters, serializers },
    stream,
  );

  async function closeLog(timeoutMs: number): Promise<void> {
    const drained = once(stream, 'drain').catch(() => {});
    // With no minimum, the last batch goes out however small it is.
    Object.assign(stream, { minLength: 0 });
    // An empty write ends in a 'drain' even if there was no backlog.
    stream.write('');
    await within(timeoutMs, drained);
    // Otherwise pino would try to write the rest at exit, for as long as that takes.
    stream.destroy();
  }
  return { log, closeLog };
}
