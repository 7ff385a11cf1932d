import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UnavailableError, codeOf, messageOf } from '../util/errors.js';

/** Where systemd keeps its cgroups. Version 2 comes first: it also lists the processes of other PID namespaces. */
const HIERARCHIES = ['/sys/fs/cgroup', '/sys/fs/cgroup/unified', '/sys/fs/cgroup/systemd'];

/** /proc counts time in hundredths of a second. */
const TICK_MS = 10;

export interface Process {
  pid: string;
  argv: string[];
  /** For how long it has run. NaN if it has just ended. */
  runMs: number;
}

export interface Mount {
  id: string;
  parent: string;
  point: string;
  type: string;
  readOnly: boolean;
}

async function unlessGone<T>(read: Promise<T>): Promise<T | undefined> {
  try {
    return await read;
  } catch (error) {
    // EINVAL is a zombie's mountinfo, and ENODEV a cgroup that was removed midway.
    if (['ENOENT', 'ESRCH', 'EINVAL', 'ENODEV'].includes(codeOf(error) ?? '')) return undefined;
    throw new UnavailableError(messageOf(error));
  }
}

/** A line of mountinfo: ID, parent, device, root, point, options, optional fields, `-`, type, source, more options. */
const MOUNT_LINE = /^(\d+) (\d+) \S+ \S+ (\S+) (\S+) .*?- (\S+) \S* (\S+)/gm;

/** The kernel writes a space in a path as `\040`. */
function unescapePath(path: string): string {
  return path.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8)));
}

export function parseMounts(mountinfo: string): Mount[] {
  return [...mountinfo.matchAll(MOUNT_LINE)].map(([, id, parent, point, mountOptions, type, superOptions]) => {
    const readOnly = `${mountOptions},${superOptions}`.split(',').includes('ro');
    return { id: id!, parent: parent!, point: unescapePath(point!), type: type!, readOnly };
  });
}

/** The mounts in a process's namespace, or undefined if there is no such process. */
export async function readMounts(pid: number): Promise<Mount[] | undefined> {
  if (!existsSync('/proc/self/mountinfo')) throw new UnavailableError('this host has no /proc');
  const text = await unlessGone(readFile(`/proc/${pid}/mountinfo`, 'utf8'));
  return text === undefined ? undefined : parseMounts(text);
}

export async function readBootId(): Promise<string> {
  return (await unlessGone(readFile('/proc/sys/kernel/random/boot_id', 'utf8')))?.trim() ?? '';
}

async function processesUnder(folder: string): Promise<number> {
  const entries = (await unlessGone(readdir(folder, { withFileTypes: true }))) ?? [];
  const own = (await unlessGone(readFile(join(folder, 'cgroup.procs'), 'utf8'))) ?? '';
  let count = own.split('\n').filter(Boolean).length;
  for (const entry of entries) if (entry.isDirectory()) count += await processesUnder(join(folder, entry.name));
  return count;
}

/** How many processes are in one of systemd's cgroups, or below it. `root` is the top of systemd's own tree. */
export async function countProcesses(cgroup: string, root: string): Promise<number> {
  // A container sees a tree of its own, where every unit's cgroup would seem to be gone.
  const hierarchy = HIERARCHIES.find((path) =>
    ['init.scope', 'system.slice'].some((always) => existsSync(join(path, root, always, 'cgroup.procs'))),
  );
  if (!hierarchy)
    throw new UnavailableError("systemd's cgroups are not under /sys/fs/cgroup; in a container, mount the host's");
  return processesUnder(join(hierarchy, cgroup));
}

const readProcFile = (pid: string, file: string): Promise<string> =>
  readFile(`/proc/${pid}/${file}`, 'utf8').catch(() => '');

/** Compares the process's start with our own. In a container, /proc/uptime may count from another time than they do. */
async function runMsOf(pid: string): Promise<number> {
  // The start is the 20th field after the name, which stands in brackets.
  const startOf = async (id: string): Promise<number> =>
    Number((await readProcFile(id, 'stat')).split(') ').at(-1)!.split(' ')[19]) * TICK_MS;
  return process.uptime() * 1000 + (await startOf('self')) - (await startOf(pid));
}

/** The process of root that has this name, outside any container. Another user could give a process any name. */
export async function findProcess(name: string): Promise<Process | undefined> {
  for (const pid of ((await unlessGone(readdir('/proc'))) ?? []).filter(Number)) {
    const status = await readProcFile(pid, 'status');
    if (!status.startsWith(`Name:\t${name}\n`) || !/^Uid:\t0\t/m.test(status)) continue;
    // A process in a container has a second ID there, and one that has ended has no arguments.
    const command = /^NSpid:\t\d+\t/m.test(status) ? '' : await readProcFile(pid, 'cmdline');
    if (command) return { pid, argv: command.split('\0'), runMs: await runMsOf(pid) };
  }
  return undefined;
}
