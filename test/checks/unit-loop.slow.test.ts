import { writeFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { startSystemd } from '../lab/node/systemd.js';

/** Its first two runs fail, each with words of its own. */
const THIRD_TIME =
  'echo >>/run/runs; n=$$(wc -l </run/runs); echo run $$n; [ $$n -gt 2 ] && exec sleep 600; [ $$n = 2 ] && sleep 5; echo no disk; exit 1';

/** Its first two runs fail. The third says a great deal, and then starts for as long as /run/go is missing. */
const SLOW_STARTER = `[Service]
Type=notify
NotifyAccess=all
ExecStartPre=/bin/sh -c 'echo >>/run/starts'
ExecStart=/bin/sh /run/slow-starter
Restart=always
RestartSec=1
`;
const SLOW_STARTER_SCRIPT = `
n=$(wc -l </run/starts)
if [ $n -le 2 ]; then echo run $n; sleep 1; echo no peers; exit 1; fi
seq 300
until [ -e /run/go ]; do sleep 0.1; done
systemd-notify --ready
exec sleep 600`;

needs('systemd')('systemd-unit with a journal', () => {
  let host, untild, untrusting;
  beforeAll(async () => {
    const units = {
      'loops.service': `[Service]\nExecStart=/bin/sh -c '${THIRD_TIME}'\nRestart=always\nRestartSec=1\n`,
      'brief.service': `[Service]\nExecStart=/bin/sh -c 'sleep 2; exit 1'\nRestart=always\nRestartSec=4\n`,
      'leaks.service': `[Service]\nExecStart=/bin/sh -c 'echo cannot log in with password=hunter2; exit 1'\n`,
      'starts.service': SLOW_STARTER,
      'changes.service': `[Unit]\nStartLimitIntervalSec=0\n[Service]\nExecStart=/bin/sh -c 'echo $$$$: $$(cat /run/error); sleep 0.2; exit 1'\nRestart=always\nRestartSec=1\n`,
      'broken.service': `[Service]\nExecStart=/bin/sh -c 'printf "\\\\033[31mbad key\\\\n"; exit 3'\n`,
    };
    host = await startSystemd(units, { journal: true });
    [untild, untrusting] = [await host.startUntild({ args: ['--trust-local'] }), await host.startUntild()];
  });
  afterAll(() => host?.stop());

  it('counts a run after two restarts only once it has outlasted the one before', async () => {
    await host.systemctl(['start', 'loops']);
    const show = async () => (await host.systemctl(['show', '-p', 'NRestarts,SubState', 'loops'])).stdout;
    await eventually(async () => /NRestarts=2/.test(await show()) && /=running/.test(await show()));
    const reply = untild.wait('systemd-unit', { unit: 'loops', timeout: 50 });
    const blocker = async () => (await untild.check('systemd-unit', { unit: 'loops' })).body.blockers[0];
    await expect
      .poll(blocker, { timeout: 15_000 })
      .toMatchObject({ reason: 'CrashLooping', log: ['run 2', 'no disk'] });
    expect((await reply).status).toBe(200);
  });

  it('masks the journal', async () => {
    await host.systemctl(['start', 'leaks']);
    await expect
      .poll(async () => (await untild.check('systemd-unit', { unit: 'leaks' })).body.blockers[0]?.log, {
        timeout: 15_000,
      })
      .toEqual(['cannot log in with password=***']);
  });

  it('does not count the run after a first crash', async () => {
    await host.systemctl(['start', 'brief']);
    await eventually(async () => (await host.systemctl(['is-active', 'brief'])).code !== 0);
    expect((await untild.wait('systemd-unit', { unit: 'brief', timeout: 8 })).status).toBe(412);
    await host.systemctl(['stop', 'brief']);
  });

  it('shows the run that crashed, whatever the next one has said while it starts', async () => {
    writeFileSync(host.outsidePath('/run/slow-starter'), SLOW_STARTER_SCRIPT);
    await host.systemctl(['start', '--no-block', 'starts']);
    await eventually(async () => /^300$/m.test((await host.run(['journalctl', '-o', 'cat', '-u', 'starts'])).stdout));
    const blocker = async () => (await untild.check('systemd-unit', { unit: 'starts' })).body.blockers[0];
    expect(await blocker()).toMatchObject({ reason: 'UnitNotActive', log: ['run 2', 'no peers'] });

    writeFileSync(host.outsidePath('/run/go'), '');
    await eventually(async () => (await host.systemctl(['is-active', 'starts'])).code === 0);
    expect(await blocker()).toMatchObject({ reason: 'CrashLooping', log: ['run 2', 'no peers'] });
  });

  it('shows the journal of a unit that failed, but only as it would a log', async () => {
    await host.systemctl(['start', 'broken']);
    const look = async (service, params) => (await service.check('systemd-unit', { unit: 'broken', ...params })).text;
    await expect.poll(() => look(untild), { timeout: 30_000 }).toMatch(/UnitFailed.*"log":\["bad key"\]/);
    expect(await look(untild, { logs: false })).not.toContain('bad key');
    expect(await look(untrusting)).toContain('To see its log here');
    expect(await look(untrusting)).not.toContain('bad key');
  });

  it('shows the first error of a loop beside another last one, until the unit is stopped', async () => {
    const fail = (error) => writeFileSync(host.outsidePath('/run/error'), error);
    const look = async (service = untild) => (await service.check('systemd-unit', { unit: 'changes' })).body;
    const says = (pattern) => expect.poll(async () => (await look()).msg, { timeout: 30_000 }).toMatch(pattern);
    const restarts = async () => Number((await host.systemctl(['show', '-P', 'NRestarts', 'changes'])).stdout);
    fail('no config');
    await host.systemctl(['start', 'changes']);
    // Each run prints another process ID, which makes it no other error.
    await eventually(async () => (await restarts()) >= 2);
    await says(/last log line: "\d+: no config"$/);

    await host.systemctl(['stop', 'changes']);
    fail('swap is on, password=hunter2');
    await host.systemctl(['start', 'changes']);
    await says(/swap is on/);
    fail('no bootstrap file');
    await says(/its first error: "\d+: swap is on, password=\*\*\*"; its last: "\d+: no bootstrap file"$/);
    expect(JSON.stringify(await look(untrusting))).not.toContain('swap');
    await host.systemctl(['stop', 'changes']);
  });
});
