import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Unit } from './systemd.js';

const TIMEOUT_MS = 3000;
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
/** SD_MESSAGE_UNIT_STARTED */
const STARTED = '39f53479d3a045ac8e11786248231fbf';
/** The time, the process and the place in the source, with which the kubelet begins each line. */
const KLOG_HEADER = /^[IWEF]\d{4} \S+ +\d+ \S+\] /;

interface Entry {
  /** Its bytes, if it has control characters. */
  MESSAGE?: string | number[];
  _SYSTEMD_INVOCATION_ID?: string;
  __MONOTONIC_TIMESTAMP: string;
}

/** Entries of this boot's journal, the newest first. None if it can't be read: that never lets a check pass. */
async function journalctl(signal: AbortSignal, ...args: string[]): Promise<Entry[]> {
  const options = { signal, timeout: TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES };
  const common = ['--no-pager', '--quiet', '--boot', '--reverse', '--all', '--output=json'];
  try {
    const { stdout } = await promisify(execFile)('journalctl', [...common, ...args], options);
    return stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line) as Entry] : []));
  } catch {
    return [];
  }
}

/**
 * The last lines of a unit's last run before `until`. Only its own count: systemd's would just say that it ended.
 */
export async function readJournal(unit: Unit, count: number, signal: AbortSignal, until?: number): Promise<string> {
  const limits = [`--lines=${count}`, ...(until ? [`--until=@${(until / 1000).toFixed(3)}`] : [])];
  const entries = await journalctl(signal, ...limits, `_SYSTEMD_UNIT=${unit.properties.Id}`);
  const lastRun = entries.filter((entry) => entry._SYSTEMD_INVOCATION_ID === entries[0]!._SYSTEMD_INVOCATION_ID);
  const lines = lastRun.map(({ MESSAGE }) => String(Buffer.from(MESSAGE ?? '')).replace(KLOG_HEADER, ''));
  return lines.reverse().join('\n');
}

/** How long a unit's run before the present one lasted, or NaN. systemd itself keeps only when it ended. */
export async function readLastRunMs({ properties }: Unit, signal: AbortSignal): Promise<number> {
  const match = [`UNIT=${properties.Id}`, `MESSAGE_ID=${STARTED}`, '_PID=1'];
  const entries = await journalctl(signal, '--lines=2', ...match);
  const starts = entries.map((entry) => Number(entry.__MONOTONIC_TIMESTAMP));
  const ended = Number(properties.ActiveExitTimestampMonotonic);
  return (ended - (starts.find((start) => start <= ended) ?? NaN)) / 1000;
}
