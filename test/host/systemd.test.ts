import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { systemdUnit } from '../../src/checks/systemd-unit.js';
import { readParams } from '../../src/params/validate.js';
import { readUnits } from '../../src/host/systemd.js';
import { tempDir } from '../lab/cleanup.js';

/** Makes a script the only `systemctl` on the PATH. Returns its directory. */
function systemctl(script) {
  const { dir, remove } = tempDir('systemctl');
  if (script) writeFileSync(join(dir, 'systemctl'), `#!/bin/sh\ncd '${dir}'\n${script}\n`, { mode: 0o755 });
  vi.stubEnv('PATH', dir);
  onTestFinished(() => (vi.unstubAllEnvs(), remove()));
  return dir;
}

/** Prints as systemd 219 does, which has no InvocationID and puts a bullet before a failed unit. */
function systemd219(units, listed = '') {
  const shown = Object.entries(units).map(([name, lines]) => `${name}) printf '%s\\n' ${lines};;`);
  return systemctl(`
    printf '%s\\n' "$@" >>arguments
    case "$*" in
      *Version*) printf 'Version=219\\nControlGroup=\\n'; exit;;
      *list-unit-files*|*list-jobs*) exit;;
      *list-units*) printf '%s\\n' '${listed}'; exit;;
    esac
    while [ "$1" != -- ]; do shift; done; shift
    for unit; do
      [ "$unit" = "$1" ] || echo
      echo "Id=$unit"
      case "$unit" in ${shown.join(' ')} esac
    done`);
}

const running = (main, entered) =>
  `LoadState=loaded ActiveState=active SubState=running ActiveEnterTimestampMonotonic=${entered}` +
  ` 'ActiveEnterTimestamp=Mon 2026-01-05 07:45:16 UTC'` +
  (main === undefined ? '' : ` ExecMainStartTimestampMonotonic=${main}`);

async function look(params, bootId) {
  const check = systemdUnit(readParams('systemd-unit', params), 'host');
  const sources = { readUnits, readLastRunMs: async () => NaN, excerpt: async () => ({}) };
  const observed = await check.observe(sources, new AbortController().signal);
  const verdict = check.evaluate({ ...observed, bootId: bootId ?? observed.bootId });
  return { ...verdict, ...verdict.details() };
}

describe('systemd 219', () => {
  it("is read through its list's bullets and indents", async () => {
    const listed = [
      '  a.service loaded active running Uses b.service too',
      '* b.service loaded failed failed  B',
      '● c@x\\x2dy.service loaded failed failed  C',
      '-.slice loaded active active Root Slice',
    ];
    const failed = 'LoadState=loaded ActiveState=failed SubState=failed Result=exit-code ExecMainStatus=255';
    systemd219({ 'a.service|-.slice': running(5, 6), '*': failed }, listed.join('\n'));
    const { passed, blockers } = await look({ unit: '*' });
    expect(passed).toBe(2);
    expect(blockers).toMatchObject([
      { name: 'b.service', reason: 'UnitFailed', message: 'it is failed (failed), result exit-code, exit status 255' },
      { name: 'c@x\\x2dy.service' },
    ]);
  });

  it.each([
    ['a service that ran throughout', running(5, 6), running(5, 6), 'satisfied'],
    ['a service with a new main process', running(5, 6), running(9, 6), 'failed'],
    ['an init script, which has no main process', running(0, 6), running(0, 9), 'failed'],
    ['a slice', running(undefined, 6), running(undefined, 9), 'failed'],
    ['a reboot that gave the same start time', running(5, 6), running(5, 6), 'failed', 'another boot'],
  ])('judges a mark of %s', async (_, before, after, state, bootId) => {
    systemd219({ '*': before });
    const { mark } = await look({ unit: 'a.service', mark: true });
    systemd219({ '*': after });
    const { blockers, ...verdict } = await look({ unit: 'a.service', not_restarted_since: mark }, bootId);
    expect(verdict.state).toBe(state);
    for (const { message } of blockers) expect(message).toContain('started Mon 2026-01-05 07:45:16 UTC');
  });
});

describe('systemctl', () => {
  it('that no longer lists the job that it showed has shown an old state', async () => {
    systemd219({ '*': `${running(5, 6)} Job=7` });
    expect(await look({ unit: 'a.service' })).toMatchObject({ state: 'pending', reason: 'JobQueued' });
  });

  it.each(['active', 'reloading', 'refreshing'])('that shows a brief run as %s does not end a loop', async (state) => {
    const entered = process.hrtime.bigint() / 1000n;
    systemd219({ '*': `LoadState=loaded ActiveState=${state} NRestarts=5 ActiveEnterTimestampMonotonic=${entered}` });
    expect(await look({ unit: 'a.service' })).toMatchObject({ state: 'pending', reason: 'CrashLooping' });
  });

  it('gets a name as one argument, after --', async () => {
    const dir = systemd219({ '*': running(5, 6) });
    await look({ unit: ['--all', '*'] });
    const given = readFileSync(join(dir, 'arguments'), 'utf8');
    expect(given).toContain('\n--\n--all\n');
    expect(given).toContain('\n--\n*\n');
  });

  it.each([
    ['is absent', undefined, 'systemctl is not on the PATH'],
    ['has no bus', 'echo "Failed to get D-Bus connection" >&2; exit 1', 'Failed to get D-Bus connection'],
    ['ignores the request, as in a chroot', 'exit 0', 'it is not running here'],
    ['fails to list files', 'case "$*" in *Version*) echo Version=252;; *files*) echo No >&2; exit 1;; esac', 'No'],
    ['fails to list', 'case "$*" in *Version*) echo Version=252;; *) exit 1;; esac', 'no answer'],
  ])('that %s does not make a glob inactive', async (_, script, message) => {
    systemctl(script);
    await expect(look({ unit: 'kubepods*.slice', state: 'inactive' })).rejects.toMatchObject({
      reason: 'Unreachable',
      message: expect.stringContaining(message),
    });
  });
});
