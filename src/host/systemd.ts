import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { ACTIVE_STATES } from '../query/unit-states.js';
import { UnavailableError, codeOf } from '../util/errors.js';
import { join, oneLine } from '../util/text.js';
import { countProcesses, readBootId } from './proc.js';

const TIMEOUT_MS = 8000;
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const AS_TABLE = ['--full', '--plain', '--no-legend'];
const PROPERTIES = [
  'Id,LoadState,ActiveState,SubState,Result,ExecMainStatus,ControlGroup,Slice,InvocationID,Job',
  'ExecMainStartTimestamp,ExecMainStartTimestampMonotonic,ActiveEnterTimestamp,ActiveEnterTimestampMonotonic',
  'NRestarts,ActiveExitTimestampMonotonic,ExecMainExitTimestampMonotonic',
];
/** These are read only for the units of the kubelet and of its runtime. */
const SETUP = ['Id,LoadState,ActiveState,UnitFileState,MainPID,ExecStart,Environment,EnvironmentFiles'];

export interface Unit {
  /** As `systemctl show` prints them. An older systemd lacks some. */
  properties: Record<string, string | undefined>;
  /** The processes that are left in its cgroup. They are counted only for a stopped unit. */
  processes: number;
  /** The type of the job that systemd has for it, such as `restart`. */
  job?: string;
  /** While it is active: for how long at least, and since when by this host's clock. */
  run?: { ms: number; since: number };
  /** While its main process runs: since when by this host's clock. */
  mainSince?: number;
}

export interface Units {
  bootId: string;
  /** For each name or glob that was asked for. */
  matches: { pattern: string; glob: boolean; units: Unit[] }[];
}

function systemctl(signal: AbortSignal, ...args: string[]): Promise<string> {
  const env = { ...process.env, LC_ALL: 'C', SYSTEMD_COLORS: '0' };
  return new Promise((resolve, reject) => {
    const options = { env, signal, timeout: TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES };
    execFile('systemctl', ['--no-pager', ...args], options, (error, stdout, stderr) => {
      const foundNoFile = args[0] === 'list-unit-files' && error?.code === 1 && !stderr;
      if (!error || foundNoFile) return resolve(stdout);
      const why = codeOf(error) === 'ENOENT' ? 'systemctl is not on the PATH' : stderr || 'systemctl gave no answer';
      reject(new UnavailableError(`cannot ask systemd: ${oneLine(why, 300)}`));
    });
  });
}

/** `a-b.slice` is at `/a.slice/a-b.slice`, and `-.slice` is the root. */
function slicePath(name: string): string {
  if (name === '-.slice') return '';
  const parts = name.replace(/\.slice$/, '').split('-');
  return parts.map((_, index) => `/${parts.slice(0, index + 1).join('-')}.slice`).join('');
}

/** A stopped unit no longer names its cgroup, though processes may be left in it. */
function cgroupOf(properties: Unit['properties'], root: string): string | undefined {
  const { Id: id = '', ControlGroup: group, Slice: slice } = properties;
  if (group) return group;
  if (id.endsWith('.slice')) return root + slicePath(id);
  return slice ? `${root}${slicePath(slice)}/${id}` : undefined;
}

function parseShow(output: string): Unit['properties'][] {
  const blocks = output.split(/\n{2,}/).filter((block) => block.trim());
  return blocks.map((block) => {
    const properties: Unit['properties'] = {};
    // A list, such as EnvironmentFiles, has a line for each entry.
    for (const [, key = '', value] of block.matchAll(/^(\w+)=(.*)$/gm))
      properties[key] = join('\n', properties[key], value);
    return properties;
  });
}

async function list(what: 'units' | 'unit-files', patterns: string[], signal: AbortSignal): Promise<string[]> {
  const listed = await systemctl(signal, `list-${what}`, '--all', ...AS_TABLE, '--', ...patterns);
  // Some versions put a bullet before a failed unit.
  return [...listed.matchAll(/^(?:[^\s\w] )? *(\S+\.[a-z]+) /gm)].map(([, name]) => name!);
}

/** The loaded units that a glob matches. systemd tries it only on their main names, so aliases come from the files. */
async function expand(glob: string, signal: AbortSignal): Promise<string[]> {
  // `systemctl show` refuses a template, so it is asked about a made-up instance.
  const files = (await list('unit-files', [glob], signal)).map((name) => name.replace('@.', '@untild.'));
  const mainNames = (await show(files, signal)).map(({ Id }) => Id!).filter((name) => !files.includes(name));
  return list('units', [glob, ...mainNames.map((name) => name.replace('@untild.', '@*.'))], signal);
}

/** The type of each job, by its number. */
async function listJobs(signal: AbortSignal): Promise<Map<string, string>> {
  const listed = await systemctl(signal, 'list-jobs', ...AS_TABLE);
  return new Map([...listed.matchAll(/^ *(\d+) +\S+ +(\S+)/gm)].map(([, id, type]) => [id!, type!]));
}

async function show(names: string[], signal: AbortSignal, properties = PROPERTIES): Promise<Unit['properties'][]> {
  // With no name, systemctl would show the manager itself.
  if (names.length === 0) return [];
  return parseShow(await systemctl(signal, 'show', `--property=${properties.join()}`, '--', ...names));
}

/** systemd's monotonic clock is Node's too. */
function timesOf(
  properties: Unit['properties'],
  askedAt: { monotonicMs: number; time: number },
): Pick<Unit, 'run' | 'mainSince'> {
  const msSince = (microseconds?: string): number => askedAt.monotonicMs - Number(microseconds) / 1000;
  const { ActiveState: state = '', ExecMainStartTimestampMonotonic: mainStart } = properties;
  const ms = msSince(properties.ActiveEnterTimestampMonotonic);
  const mainRuns = Number(mainStart) > Number(properties.ExecMainExitTimestampMonotonic);
  return {
    run: ACTIVE_STATES.includes(state) ? { ms, since: askedAt.time - ms } : undefined,
    mainSince: mainRuns ? askedAt.time - msSince(mainStart) : undefined,
  };
}

/** Asks systemd through `systemctl`, with no shell. */
export async function readUnits(patterns: string[], countLeftovers: boolean, signal: AbortSignal): Promise<Units> {
  // In a chroot systemctl prints nothing and succeeds, which must not read as "no such units".
  const [manager] = parseShow(await systemctl(signal, 'show', '--property=Version,ControlGroup'));
  if (!manager?.Version) throw new UnavailableError('cannot ask systemd: it is not running here');
  const root = manager.ControlGroup ?? '';
  const matches: Units['matches'] = [];
  for (const pattern of patterns) {
    const glob = /[*?[]/.test(pattern);
    const names = glob ? await expand(pattern, signal) : [pattern];
    const askedAt = { monotonicMs: Number(process.hrtime.bigint()) / 1e6, time: Date.now() };
    const shown = await show(names, signal);
    if (shown.length !== names.length) throw new UnavailableError(`cannot ask systemd: it did not show ${pattern}`);
    const jobs = shown.some(({ Job }) => Number(Job)) ? await listJobs(signal) : undefined;
    const units = shown.map(async (properties) => {
      // A job that is no longer listed may have changed the unit since it was shown.
      const job = Number(properties.Job) ? (jobs?.get(properties.Job!) ?? 'finishing') : undefined;
      const stopped = properties.ActiveState === 'inactive' || properties.ActiveState === 'failed';
      const cgroup = countLeftovers && stopped ? cgroupOf(properties, root) : undefined;
      const processes = cgroup === undefined ? 0 : await countProcesses(cgroup, root);
      return { properties, job, processes, ...timesOf(properties, askedAt) };
    });
    matches.push({ pattern, glob, units: await Promise.all(units) });
  }
  return { bootId: await readBootId(), matches };
}

/** Whether a unit runs, has failed, or is meant to start with the machine. */
export const isInUse = ({ ActiveState, UnitFileState }: Unit['properties']): boolean =>
  ActiveState !== 'inactive' || UnitFileState === 'enabled';

/** The first of these units that is in use, or else the first that is installed. A host without systemd has none. */
export async function findUnit(names: string[], signal: AbortSignal): Promise<Unit | undefined> {
  if (!existsSync('/run/systemd/system')) return undefined;
  const installed = (await show(names, signal, SETUP)).filter(({ LoadState }) => LoadState !== 'not-found');
  const setup = installed.find(isInUse) ?? installed[0];
  const unit = setup && (await readUnits([setup.Id!], false, signal)).matches[0]!.units[0]!;
  return unit && { ...unit, properties: { ...setup, ...unit.properties } };
}
