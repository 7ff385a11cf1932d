import { destination, pino, type Logger } from 'pino';

const BATCH_MS = 20;

/** JSON lines on stderr. They go out in batches, so that no write stands between a change and its answer. */
export function createLog(level: string): Logger {
  // A log that nobody reads must not stop the waits: past 16 MiB of backlog, lines are dropped.
  const stderr = destination({ dest: 2, sync: false, maxLength: 16 << 20 });
  let batch = '';
  const flush = (): void => {
    if (batch) stderr.write(batch);
    batch = '';
  };
  const write = (line: string): void => {
    if (!batch) setTimeout(flush, BATCH_MS).unref();
    batch += line;
    if (batch.length > 65_536) flush();
  };
  process.prependListener('exit', flush);
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino({ level, base: undefined, timestamp: pino.stdTimeFunctions.isoTime, formatters }, { write });
}
