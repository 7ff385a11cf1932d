import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { UnavailableError } from '../util/errors.js';
import type { Unit } from './systemd.js';

const TIMEOUT_MS = 3000;
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
/** SD_MESSAGE_UNIT_STARTED */
const STARTED = '39f53479d3a045ac8e11786248231fbf';
/** SD_MESSAGE_UNIT_RESTART_SCHEDULED */
const RESTARTING = '5eb03494b6584870a536b337290809b3';
/** The time, the process and the place in the source, with which the kubelet begins each line. */
const KLOG_HEADER = /^[IWEF]\d{4} \S+ +\d+ \S+\] /;
/** What the kubelet puts around the error that it ends with. */
const LAST_ERROR = /^"command failed" err="(?:failed to run Kubelet: )?(.*)"$/;
/** How many entries are searched at most. */
const MAX_ENTRIES = 5000;

interface JournalEntry {
  /** journalctl gives a message as bytes if it has control characters. */
  MESSAGE?: string | number[];
  _SYSTEMD_INVOCATION_ID?: string;
  __MONOTONIC_TIMESTAMP: string;
  __REALTIME_TIMESTAMP: string;
  // systemd's own entries about a unit have these.
  INVOCATION_ID?: string;
  N_RESTARTS?: string;
}

/** Entries of this boot's journal, the newest first. */
async function journalctl(signal: AbortSignal, ...args: string[]): Promise<JournalEntry[]> {
  const options = { signal, timeout: TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES };
  const common = ['--no-pager', '--quiet', '--boot', '--reverse', '--all', '--output=json'];
  const { stdout } = await promisify(execFile)('journalctl', [...common, ...args], options);
  return stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line) as JournalEntry] : []));
}

function textOf({ MESSAGE }: JournalEntry): string {
  const line = String(Buffer.from(MESSAGE ?? '')).replace(KLOG_HEADER, '');
  return line.replace(LAST_ERROR, (_, error: string) => error.replaceAll('\\"', '"'));
}

/** The lines of the newest run among the entries. */
function newestRunOf(entries: JournalEntry[]): string {
  const run = entries.filter((entry) => entry._SYSTEMD_INVOCATION_ID === entries[0]!._SYSTEMD_INVOCATION_ID);
  return run.map(textOf).reverse().join('\n');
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

/** The last lines of the run with which a unit's restart loop began. A loop begins anew when the unit is stopped. */
export async function readFirstRun({ properties }: Unit, count: number, signal: AbortSignal): Promise<string> {
  const restarts = Number(properties.NRestarts);
  if (!restarts) return '';
  const ofUnit = ['_PID=1', `UNIT=${properties.Id}`];
  const restartsOrStops = [...ofUnit, `MESSAGE_ID=${RESTARTING}`, '+', ...ofUnit, 'JOB_TYPE=stop'];
  const entries = await journalctl(signal, `--lines=${Math.min(restarts, MAX_ENTRIES)}`, ...restartsOrStops);
  // A stop between two runs does not always reset systemd's count.
  const stop = entries.findIndex(({ N_RESTARTS }) => !N_RESTARTS);
  const first = (stop < 0 ? entries : entries.slice(0, stop)).at(-1)?.INVOCATION_ID;
  return first ? newestRunOf(await journalctl(signal, `--lines=${count}`, `_SYSTEMD_INVOCATION_ID=${first}`)) : '';
}

/** What a unit's present run wrote in its first half minute, if the journal still has that. */
export async function readStart({ properties, mainSince }: Unit, signal: AbortSignal): Promise<string> {
  if (!mainSince) return '';
  const args = [`--until=@${Math.ceil(mainSince / 1000) + 30}`, `_SYSTEMD_INVOCATION_ID=${properties.InvocationID}`];
  return newestRunOf(await journalctl(signal, `--lines=${MAX_ENTRIES}`, ...args).catch(() => []));
}

export interface JournalLine {
  at: number;
  text: string;
}

/** What a unit has written in the last `seconds`, the newest first. Rejects if there is no journal to read. */
export async function readRecent({ properties }: Unit, seconds: number, signal: AbortSignal): Promise<JournalLine[]> {
  const cannotRead = (why: string): Error =>
    new UnavailableError(`cannot read the journal of ${properties.Id}: ${why}`);
  const read = (...args: string[]): Promise<JournalEntry[]> =>
    journalctl(signal, ...args).catch((error: { code?: string; stderr?: string }) => {
      throw cannotRead(error.stderr || `journalctl gave no answer (${error.code})`);
    });
  const entries = await read(`--lines=${MAX_ENTRIES}`, `--since=-${seconds}s`, `_SYSTEMD_UNIT=${properties.Id}`);
  if (entries.length === 0 && (await read('--lines=1', '--system')).length === 0) throw cannotRead('it is empty');
  return entries.map((entry) => ({ at: Number(entry.__REALTIME_TIMESTAMP) / 1000, text: textOf(entry) }));
}

/** How long a unit's run before the present one lasted, or NaN. systemd itself keeps only when it ended. */
export async function readLastRunMs({ properties }: Unit, signal: AbortSignal): Promise<number> {
  const match = [`UNIT=${properties.Id}`, `MESSAGE_ID=${STARTED}`, '_PID=1'];
  const entries = await journalctl(signal, '--lines=2', ...match).catch(() => []);
  const starts = entries.map((entry) => Number(entry.__MONOTONIC_TIMESTAMP));
  const ended = Number(properties.ActiveExitTimestampMonotonic);
  return (ended - (starts.find((start) => start <= ended) ?? NaN)) / 1000;
}
