import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { cgroupsWritable } from '../../src/checks/cgroups-writable.js';
import { parseMounts } from '../../src/host/proc.js';
import { needs } from '../lab/needs.js';
import { startSandbox } from '../lab/node/sandbox.js';
import { waiting } from '../playbooks/plays.js';

const TOP = '/sys/fs/cgroup';
const CPU = `${TOP}/cpu,cpuacct`;

/** A line of mountinfo. */
const mount = (id, parent, point, type, own = 'rw', shared = 'rw') =>
  `${id} ${parent} 0:${id} / ${point} ${own},nosuid shared:${id} master:1 - ${type} ${type} ${shared},seclabel`;
const tmpfs = (mode) => mount(3, 2, TOP, 'tmpfs', mode, mode);
const cpu = (...modes) => mount(4, 3, CPU, 'cgroup', ...modes);

describe('cgroups-writable', () => {
  it.each([
    ['version 2, read-write', [mount(3, 2, TOP, 'cgroup2')], 'Satisfied'],
    ['version 2, read-only', [mount(3, 2, TOP, 'cgroup2', 'ro')], 'ReadOnlyCgroup', TOP],
    ['version 1 below the usual read-only tmpfs', [tmpfs('ro'), cpu()], 'Satisfied'],
    ['one read-only controller', [tmpfs('rw'), cpu('ro'), mount(5, 3, `${TOP}/pids`, 'cgroup')], 'ReadOnlyCgroup', CPU],
    ['a read-only file system under a read-write mount', [tmpfs('rw'), cpu('rw', 'ro')], 'ReadOnlyCgroup', CPU],
    ['an option that only ends in ro', [tmpfs('rw'), cpu('rw', 'rw,errors=remount-ro')], 'Satisfied'],
    [
      'a read-only mount covered by a read-write one',
      [tmpfs('rw'), cpu('ro'), mount(5, 4, CPU, 'cgroup')],
      'Satisfied',
    ],
    ['the reverse', [tmpfs('rw'), cpu(), mount(5, 4, CPU, 'cgroup', 'ro')], 'ReadOnlyCgroup', CPU],
    ['read-only mounts covered from above', [tmpfs('rw'), cpu('ro'), mount(5, 3, TOP, 'cgroup2')], 'Satisfied'],
    ['read-write mounts hidden by a new /sys', [tmpfs('rw'), cpu(), mount(5, 2, '/sys', 'sysfs')], 'TooFew'],
    ['a space in the path', [mount(3, 1, '/my\\040cgroups', 'cgroup2', 'ro')], 'ReadOnlyCgroup', '/my cgroups'],
    ['no cgroup mount at all', [tmpfs('rw')], 'TooFew'],
  ])('judges %s', (_, lines, reason, ...named) => {
    const mountinfo = [mount(1, 1, '/', 'overlay'), mount(2, 1, '/sys', 'sysfs', 'ro'), ...lines, ''].join('\n');
    const verdict = cgroupsWritable({ pid: 7 }).evaluate(parseMounts(mountinfo));
    expect(verdict).toMatchObject({ state: reason === 'Satisfied' ? 'satisfied' : 'pending', reason });
    expect(verdict.blockers.map(({ name }) => name)).toEqual(named);
  });
});

needs('namespaces')('cgroups-writable on real processes', () => {
  let sandbox, untild;
  beforeAll(async () => {
    sandbox = await startSandbox();
    untild = await sandbox.startUntild();
  });
  afterAll(() => sandbox?.stop());

  it('names the one read-only mount, and passes once it is remounted', async () => {
    const script = `
      point=$(findmnt --list --noheadings --output TARGET --types cgroup,cgroup2 | tail -n 1)
      mount -o remount,bind,ro $point; echo $$ $point; read go; mount -o remount,bind,rw $point; read end`;
    const confined = sandbox.start(['unshare', '--mount', 'sh', '-ec', script]);
    const [, pid, point] = await confined.until(() => /^(\d+) (\S+)\n/.exec(confined.output()), 'the remount');
    expect((await untild.check('cgroups-writable', { pid })).body.blockers).toMatchObject([{ name: point }]);
    expect((await untild.check('cgroups-writable', { pid: 1 })).status).toBe(200);
    const reply = untild.wait('cgroups-writable', { pid });
    await waiting(untild, /ReadOnlyCgroup/);
    confined.child.stdin.write('\n');
    expect((await reply).status).toBe(200);
  });

  it('does not pass on a process that is not there', async () => {
    const { status, body } = await untild.check('cgroups-writable', { pid: 4_000_000 });
    expect([status, body.reason]).toEqual([412, 'NotFound']);
  });
});
