import { execFile } from 'node:child_process';
import { UnavailableError, codeOf } from '../util/errors.js';
import { oneLine } from '../util/text.js';
import { countProcesses, readBootId } from './proc.js';

const TIMEOUT_MS = 8000;
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const PROPERTIES = [
  'Id,LoadState,ActiveState,SubState,Result,ExecMainStatus,ControlGroup,Slice,InvocationID',
  'ExecMainStartTimestamp,ExecMainStartTimestampMonotonic,ActiveEnterTimestamp,ActiveEnterTimestampMonotonic',
];

export interface Unit {
  /** As `systemctl show` prints them. An older systemd lacks some. */
  properties: Record<string, string | undefined>;
  /** Counted only for a stopped unit. */
  processes: number;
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
      if (!error) return resolve(stdout);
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
  return blocks.map((block) =>
    Object.fromEntries([...block.matchAll(/^(\w+)=(.*)$/gm)].map(([, key, value]) => [key!, value])),
  );
}

async function expand(pattern: string, signal: AbortSignal): Promise<string[]> {
  const listed = await systemctl(signal, 'list-units', '--all', '--full', '--plain', '--no-legend', '--', pattern);
  // Some versions put a bullet before a failed unit.
  return [...listed.matchAll(/^(?:[^\s\w] )? *(\S+\.[a-z]+) /gm)].map(([, name]) => name!);
}

async function show(names: string[], signal: AbortSignal): Promise<Unit['properties'][]> {
  // With no name, systemctl would show the manager itself.
  if (names.length === 0) return [];
  return parseShow(await systemctl(signal, 'show', `--property=${PROPERTIES.join()}`, '--', ...names));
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
    const shown = await show(names, signal);
    if (shown.length !== names.length) throw new UnavailableError(`cannot ask systemd: it did not show ${pattern}`);
    const units = shown.map(async (properties) => {
      const stopped = properties.ActiveState === 'inactive' || properties.ActiveState === 'failed';
      const cgroup = countLeftovers && stopped ? cgroupOf(properties, root) : undefined;
      return { properties, processes: cgroup === undefined ? 0 : await countProcesses(cgroup, root) };
    });
    matches.push({ pattern, glob, units: await Promise.all(units) });
  }
  return { bootId: await readBootId(), matches };
}
