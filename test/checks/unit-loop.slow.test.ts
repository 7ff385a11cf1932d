import { afterAll, beforeAll, expect, it } from 'vitest';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { startSystemd } from '../lab/node/systemd.js';

/** Its first two runs fail, each with words of its own. */
const THIRD_TIME =
  'echo >>/run/runs; n=$$(wc -l </run/runs); echo run $$n; [ $$n -gt 2 ] && exec sleep 600; [ $$n = 2 ] && sleep 5; echo no disk; exit 1';

needs('systemd')('systemd-unit with a journal', () => {
  let host, untild, untrusting;
  beforeAll(async () => {
    const units = {
      'loops.service': `[Service]\nExecStart=/bin/sh -c '${THIRD_TIME}'\nRestart=always\n`,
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

  it('shows the journal of a unit that failed, but only as it would a log', async () => {
    await host.systemctl(['start', 'broken']);
    const look = async (service, params) => (await service.check('systemd-unit', { unit: 'broken', ...params })).text;
    await expect.poll(() => look(untild), { timeout: 30_000 }).toMatch(/UnitFailed.*"log":\["bad key"\]/);
    expect(await look(untild, { logs: false })).not.toContain('bad key');
    expect(await look(untrusting)).toContain('To see its log here');
    expect(await look(untrusting)).not.toContain('bad key');
  });
});
