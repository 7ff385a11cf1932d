import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { startSystemd } from '../lab/node/systemd.js';
import { installUntild, untildClient } from '../lab/untild.js';
import { ROOT } from '../package/checkout.js';

const SOCKET = '/run/untild/untild.sock';
const [ROOT_USER, NOBODY] = [0, 65534];

needs(
  'systemd',
  'ss',
  'curl',
  'setpriv',
)('the systemd unit', () => {
  let lab, untild;
  const property = async (name, unit = 'untild') =>
    (await lab.systemctl(['show', '--value', '-p', name, unit])).stdout.trim();
  const configure = (line) =>
    writeFileSync(lab.outsidePath('/etc/untild/env'), `PATH=/etc/untild:/usr/bin:/bin\n${line}\n`);
  const ports = async () => (await lab.run(['ss', '--no-header', '--listening', '--tcp', '--numeric'])).stdout;
  const curl = (user, ...args) =>
    lab.run([
      'setpriv',
      `--reuid=${user}`,
      `--regid=${user}`,
      '--clear-groups',
      'curl',
      '-fsv',
      '--noproxy',
      '*',
      ...args,
    ]);

  beforeAll(async () => {
    lab = await startSystemd({
      'untild.service': readFileSync(join(ROOT, 'deploy/untild.service'), 'utf8'),
      'app.service': '[Service]\nExecStart=/bin/sleep 600\n',
    });
    mkdirSync(lab.outsidePath('/etc/untild'), { recursive: true });
    installUntild(lab.outsidePath('/etc/untild/untild'));
    configure('');
    untild = untildClient(`unix:${lab.outsidePath(SOCKET)}`);
  });
  afterAll(() => lab?.stop());

  it('serves once it has started, and judges its host without capabilities', async () => {
    expect(await lab.systemctl(['start', 'untild'])).toMatchObject({ code: 0, output: '' });
    expect((await untild.check('systemd-unit', { unit: 'app.service' })).status).toBe(412);
    await lab.systemctl(['start', 'app']);
    expect((await untild.check('systemd-unit', { unit: 'app.service' })).status).toBe(200);
    const { body } = await untild.check('cgroups-writable', { pid: await property('MainPID', 'app') });
    expect(body.outcome, body.msg).toBe('satisfied');
    const status = await lab.run(['cat', `/proc/${await property('MainPID')}/status`]);
    expect(status.stdout).toMatch(/^CapEff:\s+0+$/m);
  });

  it('opens no port, and answers only root', async () => {
    expect(await ports()).toBe('');
    const call = ['--unix-socket', SOCKET, 'http://localhost/v1/waits'];
    expect(await curl(ROOT_USER, ...call)).toMatchObject({ code: 0, stdout: expect.stringContaining('open_count') });
    expect(await curl(NOBODY, ...call)).toMatchObject({
      code: 7,
      stderr: expect.stringContaining('Permission denied'),
    });
  });

  it('comes back after a crash', async () => {
    await lab.systemctl(['kill', '--signal=KILL', 'untild']);
    await eventually(async () => (await property('NRestarts')) === '1' && (await property('SubState')) === 'running');
    expect((await untild.get('/healthz')).status).toBe(200);
  });

  it('answers open waits with 503 when it is stopped', async () => {
    const reply = untild.wait('systemd-unit', { unit: 'absent.service' });
    await eventually(async () => (await untild.get('/v1/waits')).body.open_count === 1);
    await lab.systemctl(['stop', 'untild']);
    expect((await reply).status).toBe(503);
    expect(await property('Result')).toBe('success');
  });

  it('listens on the port after one line of settings', async () => {
    configure('UNTILD_LISTEN=127.0.0.1:8642');
    expect(await lab.systemctl(['start', 'untild'])).toMatchObject({ code: 0, output: '' });
    expect(await ports()).toContain(' 127.0.0.1:8642 ');
    expect(await curl(NOBODY, 'http://127.0.0.1:8642/v1/waits')).toMatchObject({ code: 0 });
    await lab.systemctl(['stop', 'untild']);
  });

  it('fails to start on a wrong setting', async () => {
    configure('UNTILD_MAX_WAITS=many');
    expect((await lab.systemctl(['start', 'untild'])).output).toMatch(
      /Job for untild.service failed because the control/,
    );
  });
});
