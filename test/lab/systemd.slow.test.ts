import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { eventually } from './eventually.js';
import { needs } from './needs.js';
import { startSystemd } from './node/systemd.js';

const SERVICE = '[Service]\nExecStart=/bin/sleep 600\nRestart=always\nSlice=kubepods-burstable.slice\n';

/** Speaks as much of untild's protocol as the lab relies on. */
const STAND_IN = `
  const address = process.argv.at(-1);
  require('http')
    .createServer((request, response) => response.end(require('fs').readFileSync('/proc/1/comm')))
    .listen(address.split(':')[1], '127.0.0.1', () => console.error('{"msg":"listening","url":"http://%s"}', address));
  process.on('SIGTERM', () => process.exit(7));
`;

needs('systemd', 'ansible')('systemd in a sandbox', () => {
  let lab;
  beforeAll(async () => {
    lab = await startSystemd({ 'app.service': SERVICE });
  });
  afterAll(() => lab?.stop());

  it('restarts a unit that crashed, in its slice', async () => {
    expect(await lab.systemctl(['start', 'app'])).toMatchObject({ code: 0, output: '' });
    await lab.systemctl(['kill', '--signal=KILL', 'app']);
    await eventually(async () => (await lab.systemctl(['show', 'app'])).stdout.includes('NRestarts=1'));
    expect((await lab.systemctl(['is-active', 'kubepods-burstable.slice'])).stdout).toBe('active\n');
  });

  it('runs a service inside that both the test and a playbook can call', async () => {
    const service = await lab.startUntild({ command: [process.execPath, '-e', STAND_IN, '--'] });
    expect((await service.get('/')).body).toBe('systemd\n');
    const playbook = join(lab.dir, 'playbook.yml');
    writeFileSync(
      playbook,
      JSON.stringify([{ hosts: 'nodes', gather_facts: false, tasks: [{ uri: 'url={{ url }}' }] }]),
    );
    const { recap, output } = await lab.runPlaybook(playbook, {
      inventory: { nodes: ['a'] },
      vars: { url: service.url },
    });
    expect(recap, output).toMatchObject({ a: { ok: 1, changed: 0, failed: 0 } });
    expect(await service.stop()).toBe(7);
  });
});
