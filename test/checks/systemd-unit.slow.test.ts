import { afterAll, beforeAll, expect, it } from 'vitest';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { startSystemd } from '../lab/node/systemd.js';
import { UNTILD } from '../lab/untild.js';
import { waiting } from '../playbooks/plays.js';

const SLEEPS = '[Service]\nExecStart=/bin/sleep 600\n';
const INACTIVE = { state: 'inactive' };

needs('systemd')('systemd-unit under real systemd', () => {
  let host, untild;
  beforeAll(async () => {
    host = await startSystemd({
      'up.service': SLEEPS,
      'down.service': SLEEPS,
      'marked.service': SLEEPS,
      'each@.service': SLEEPS,
      'slow-to-stop.service': `${SLEEPS}ExecStop=/bin/sleep 600\nTimeoutStopSec=600\n[Unit]\nAfter=restarts.service stops.service\n`,
      'restarts.service': SLEEPS,
      'stops.service': SLEEPS,
      'queued.service': `${SLEEPS}[Unit]\nAfter=starting.service\n`,
      'reloading.service': `${SLEEPS}ExecReload=/bin/sleep 600\nTimeoutStartSec=600\n`,
      'osd@.service': SLEEPS,
      'broken.service': '[Service]\nType=oneshot\nExecStart=/bin/sh -c "exit 3"\n',
      'starting.service': `${SLEEPS}Type=oneshot\n`,
      'leaky.service': `${SLEEPS}KillMode=none\nSlice=kubepods-burstable.slice\n`,
    });
    const aliases = {
      'sshd.service': 'up.service',
      'sleeper.service': 'down.service',
      'every@.service': 'each@.service',
    };
    for (const [alias, unit] of Object.entries(aliases))
      await host.run(['ln', '-s', unit, `/etc/systemd/system/${alias}`]);
    await host.systemctl(['daemon-reload']);
    await host.systemctl(['start', 'up', 'marked', 'each@a', 'each@b', 'broken', 'leaky']);
    await host.systemctl(['start', 'restarts', 'stops', 'slow-to-stop', 'reloading']);
    await host.systemctl(['start', '--no-block', 'starting', 'queued']);
    await host.systemctl(['stop', '--no-block', 'slow-to-stop', 'stops']);
    await host.systemctl(['restart', '--no-block', 'restarts']);
    await host.systemctl(['reload', '--no-block', 'reloading']);
    await eventually(async () => (await host.systemctl(['is-active', 'reloading'])).stdout === 'reloading\n');
    await host.systemctl(['stop', 'kubepods*.slice']);
    await eventually(async () => (await host.systemctl(['is-active', 'starting'])).stdout === 'activating\n');
    untild = await host.startUntild();
  });
  afterAll(() => host?.stop());

  const look = async (unit, params) => (await untild.check('systemd-unit', { unit, ...params })).body;

  it.each([
    ['a running unit is active, with or without its suffix', 'up,up.service', {}, 'Satisfied'],
    ['and is not inactive', 'up', INACTIVE, 'UnitActive'],
    ['a stopped unit is not active', 'down', {}, 'UnitNotActive'],
    ['and is inactive', 'down', INACTIVE, 'Satisfied'],
    ['each of a list is needed', 'up,down', {}, 'UnitNotActive'],
    ['a failed unit may yet be restarted', 'broken', {}, 'UnitFailed'],
    ['and is inactive', 'broken', INACTIVE, 'Satisfied'],
    ['a starting unit is not active', 'starting', {}, 'UnitNotActive'],
    ['nor inactive', 'starting', INACTIVE, 'UnitActive'],
    ['a reloading unit is active', 'reloading', {}, 'Satisfied'],
    ['and is not inactive', 'reloading', INACTIVE, 'UnitActive'],
    ['a unit whose restart is queued is not active', 'restarts', {}, 'JobQueued'],
    ['nor is one whose stop is queued', 'stops', {}, 'JobQueued'],
    ['a unit whose start is queued is not inactive', 'queued', INACTIVE, 'JobQueued'],
    ['also under a glob', 'queue*', INACTIVE, 'JobQueued'],
    ['a glob takes a running unit by its alias', 'sshd*', INACTIVE, 'UnitActive'],
    ['also when it should be active', 'sshd*', {}, 'Satisfied'],
    ['and the instances of a template by its alias', 'every@*.service', INACTIVE, 'UnitActive'],
    ['but no unit that is not loaded', 'sleeper*', {}, 'NotFound'],
    ['a glob takes the instances of a template', 'each@*.service', {}, 'Satisfied'],
    ['a glob with no match is inactive', 'nothing*', INACTIVE, 'Satisfied'],
    ['and never active', 'up,nothing*', { missing_ok: true }, 'NotFound'],
    ['an unknown name is not taken for inactive', 'typo', INACTIVE, 'NotFound'],
    ['unless it may be missing', 'typo', { ...INACTIVE, missing_ok: true }, 'Satisfied'],
    ['a missing unit may stand beside an active one', 'up,typo', { missing_ok: true }, 'Satisfied'],
    ['but alone it is an empty set', 'typo', { missing_ok: true }, 'TooFew'],
    ['a stopped service that left a process blocks', 'leaky', INACTIVE, 'CgroupNotEmpty'],
    ['so does the dead slice above it', 'kubepods.slice', INACTIVE, 'CgroupNotEmpty'],
    ['also under a glob', 'kubepods*.slice', INACTIVE, 'CgroupNotEmpty'],
  ])('%s', async (_, unit, params, reason) => {
    const outcome = reason === 'Satisfied' ? 'satisfied' : 'pending';
    expect(await look(unit, params)).toMatchObject({ outcome, reason, hostname: 'lab' });
  });

  it("gives a failed unit's exit status", async () => {
    expect((await look('broken')).msg).toContain(
      'broken.service: UnitFailed: it is failed (failed), result exit-code, exit status 3',
    );
  });

  it('names the job that is queued', async () => {
    expect((await look('restarts')).msg).toContain('it is active (running), but a restart job is queued');
  });

  it('names the units that a glob matched, since one that was unloaded is not among them', async () => {
    await host.systemctl(['start', 'osd@1', 'osd@2', 'osd@3']);
    await host.systemctl(['stop', 'osd@2']);
    const msg = expect.stringContaining('osd@*.service matches osd@1.service, osd@3.service');
    expect(await look('osd@*.service')).toMatchObject({ ok: true, msg });
  });

  it("does not take a cgroup for empty when it sees only a container's own cgroups", async () => {
    const wait = [...UNTILD, 'wait', 'systemd-unit', 'unit=kubepods.slice', 'state=inactive', 'timeout=0'];
    const remount = 'umount -R /sys/fs/cgroup && mount -t cgroup2 none /sys/fs/cgroup && exec "$@"';
    const { code, output } = await host.run(['unshare', '--mount', '--cgroup', 'sh', '-c', remount, 'sh', ...wait]);
    expect([code, output]).toEqual([4, expect.stringContaining("systemd's cgroups are not under /sys/fs/cgroup")]);
  });

  it('passes once the last process has left the slice', async () => {
    const reply = untild.wait('systemd-unit', { unit: 'kubepods*.slice', ...INACTIVE });
    await waiting(untild, /its cgroup still holds a process/);
    await host.systemctl(['kill', '--signal=KILL', 'leaky']);
    expect((await reply).status).toBe(200);
  });

  it('waits for a restart, which a stop alone is not', async () => {
    const { mark } = await look('marked', { mark: true });
    const reply = untild.wait('systemd-unit', { unit: 'marked', restarted_since: mark });
    await waiting(untild, /NotRestarted/);
    await host.systemctl(['stop', 'marked']);
    expect(await look('marked', { restarted_since: mark })).toMatchObject({ outcome: 'pending' });
    await host.systemctl(['start', 'marked']);
    expect((await reply).status).toBe(200);
  });

  it("fails a glob's mark when one of its units has gone", async () => {
    const { mark } = await look('each@*', { mark: true });
    expect(await look('each@*', { not_restarted_since: mark })).toMatchObject({ ok: true, total: 2 });
    await host.systemctl(['stop', 'each@b']);
    const reply = await look('each@*', { not_restarted_since: mark });
    expect(reply).toMatchObject({ outcome: 'failed', blockers: [{ name: 'each@b.service', reason: 'Restarted' }] });
    expect((await look('up', { not_restarted_since: mark })).msg).toContain('taken elsewhere');
  });

  it.each(['each@.service', 'each@', '123', 'a!b', 'a b', '$(id)', '/etc/passwd'])('refuses %s', async (unit) => {
    expect(await look(unit)).toMatchObject({ outcome: 'error', msg: expect.stringMatching(/^unit/) });
  });
});
