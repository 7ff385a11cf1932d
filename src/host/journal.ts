import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Unit } from './systemd.js';

const TIMEOUT_MS = 3000;
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
/** SD_MESSAGE_UNIT_STARTED */
const STARTED = '39f53479d3a045ac8e11786248231fbf';
/** The time, the process and the place in the source, with which the kubelet begins each line. */
const KLOG_HEADER = /^[IWEF]\d{4} \S+ +\d+ \S+\] /;

interface JournalEntry {
  /** journalctl gives a message as bytes if it has control characters. */
  MESSAGE?: string | number[];
  _SYSTEMD_INVOCATION_ID?: string;
  __MONOTONIC_TIMESTAMP: string;
}

/** Entries of this boot's journal, the newest first. An unreadable journal gives none, which can't cause a pass. */
async function journalctl(signal: AbortSignal, ...args: string[]): Promise<JournalEntry[]> {
  const options = { signal, timeout: TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES };
  const common = ['--no-pager', '--quiet', '--boot', '--reverse', '--all', '--output=json'];
  try {
    const { stdout } = await promisify(execFile)('journalctl', [...common, ...args], options);
    return stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line) as JournalEntry] : []));
  } catch {
    return [];
  }
}

/** The lines of the newest run among the entries. */
function newestRunOf(entries: JournalEntry[]): string {
  const run = entries.filter((entry) => entry._SYSTEMD_INVOCATION_ID === entries[0]!._SYSTEMD_INVOCATION_ID);
  const lines = run.map(({ MESSAGE }) => String(Buffer.from(MESSAGE ?? '')).replace(KLOG_HEADER, ''));
  return lines.reverse().join('\n');
}

/** The last lines of a unit's newest run. systemd's own lines are left out: they only say that it ended. */
export async function readJournal({ properties }: Unit, count: number, signal: AbortSignal): Promise<string> {
  return newestRunOf(await journalctl(signal, `--lines=${count}`, `_SYSTEMD_UNIT=${properties.Id}`));
}

/** The last lines of the run before the present one, for a unit that has been started again. */
export async function readRunBefore(unit: Unit, count: number, signal: AbortSignal): Promise<string> {
  const { Id: id, InvocationID: present } = unit.properties;
  // --until leaves out most of the present run, but not what it wrote before systemd noted its start.
  const until = unit.mainSince ? [`--until=@${(unit.mainSince / 1000).toFixed(3)}`] : [];
  const entries = await journalctl(signal, `--lines=${count}`, ...until, `_SYSTEMD_UNIT=${id}`);
  return newestRunOf(entries.filter((entry) => entry._SYSTEMD_INVOCATION_ID !== present));
}

/** How long a unit's run before the present one lasted, or NaN. systemd itself keeps only when it ended. */
export async function readLastRunMs({ properties }: Unit, signal: AbortSignal): Promise<number> {
  const match = [`UNIT=${properties.Id}`, `MESSAGE_ID=${STARTED}`, '_PID=1'];
  const entries = await journalctl(signal, '--lines=2', ...match);
  const starts = entries.map((entry) => Number(entry.__MONOTONIC_TIMESTAMP));
  const ended = Number(properties.ActiveExitTimestampMonotonic);
  return (ended - (starts.find((start) => start <= ended) ?? NaN)) / 1000;
}
