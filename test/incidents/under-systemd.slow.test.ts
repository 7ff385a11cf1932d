import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { runPlaybook } from '../lab/ansible.js';
import { startCluster } from '../lab/cluster.js';
import { request } from '../lab/http.js';
import { needs } from '../lab/needs.js';
import { startSystemd } from '../lab/node/systemd.js';
import { node } from '../lab/objects.js';
import { startSshHost } from '../lab/sshd.js';
import { installUntild } from '../lab/untild.js';
import { ROOT } from '../package/checkout.js';
import { failure, playbook, taskFile, unchanged, waiting } from '../playbooks/plays.js';
import { SLICE_EXISTS } from './reports.js';

const SLEEPS = '[Service]\nExecStart=/bin/sleep 600\n';

needs(
  'systemd',
  'ansible',
  'kubernetes-1.34',
)('under real systemd', () => {
  let cluster, host, untild;
  beforeAll(async () => {
    cluster = await startCluster();
    host = await startSystemd({
      'pod.service': `${SLEEPS}Slice=kubepods-burstable.slice\n`,
      'controllers.service': `${SLEEPS}Restart=always\nRestartSec=0\n`,
    });
    await host.admit(cluster.port);
    untild = await host.startUntild({ kubeconfig: cluster.kubeconfig });
  });
  afterAll(() => Promise.all([host?.stop(), cluster?.stop()]));

  const play = (name, inventory, vars, args) =>
    host.runPlaybook(playbook(`incidents/${name}`), {
      inventory,
      args,
      vars: { untild_url: untild.url, untild_host_url: untild.url, ...vars },
    });

  describe('a node that never returns from its upgrade', () => {
    const upgrade = (vars, args) => play('leftover-slices', { nodes: ['node-2'] }, vars, args);
    beforeAll(async () => {
      await host.systemctl(['start', 'pod']);
      await cluster.create(node('node-2', { ready: false, message: SLICE_EXISTS, unschedulable: true }));
    });

    it('names each leftover slice', async () => {
      const msg = failure(await upgrade({ wait_timeout: 1 }));
      expect(msg).toMatch(/0 of 2 units inactive .*kubepods-burstable\.slice: UnitActive.*kubepods\.slice: UnitActive/);
      expect(msg).toContain("systemctl stop 'kubepods*.slice'");
    });

    it("gives the kubelet's message, and a hint that names the slices", async () => {
      const msg = failure(await upgrade({ wait_timeout: 1 }, ['--skip-tags=slices']));
      expect(msg).toContain(`node-2: KubeletNotReady: ${SLICE_EXISTS}`);
      expect(msg).toContain("systemctl stop 'kubepods*.slice'");
    });

    it('passes once the slices are stopped and the node recovers, though it is still cordoned', async () => {
      const run = upgrade();
      await waiting(untild, /kubepods-burstable\.slice: UnitActive/);
      await host.systemctl(['stop', 'kubepods*.slice']);
      await waiting(untild, /node-2: KubeletNotReady/);
      await cluster.setStatus(node('node-2'), node('node-2').status);
      expect(unchanged(await run)).toEqual({ 'node-2': 2 });
    });
  });

  describe('controllers that restart while only nodes are upgraded', () => {
    const inventory = { masters: ['master-1'], workers: ['worker-1'] };
    const upgrade = (shell) =>
      play('controllers-restarted', inventory, {
        controllers_unit: 'controllers.service',
        upgrade_tasks: taskFile(host.dir, { shell, changed_when: false }),
      });
    const show = (property) => `systemctl show --value --property=${property} controllers`;
    const shown = async (property) => (await host.run(show(property).split(' '))).stdout.trim();
    const untilBack = `until [ "$(${show('NRestarts')})" = 1 ] && systemctl is-active controllers; do sleep 0.1; done`;
    beforeAll(() => host.systemctl(['start', 'controllers']));

    it.each([
      ['crashed and came back', `systemctl kill --signal=KILL controllers; ${untilBack}`, '1'],
      ['was restarted by hand', 'systemctl restart controllers', '0'],
    ])('names a unit that %s, with its new start time', async (_, command, counted) => {
      const msg = failure(await upgrade(command));
      expect(await shown('NRestarts')).toBe(counted);
      expect(msg).toMatch(/HTTP Error 424: .*controllers\.service: Restarted/);
      expect(msg).toContain(`started ${await shown('ExecMainStartTimestamp')}`);
    });

    it('passes if the unit ran throughout, even across a daemon-reload', async () => {
      expect(unchanged(await upgrade('systemctl daemon-reload'))).toEqual({ 'master-1': 3, 'worker-1': 2 });
    });

    it('refuses to pass with nothing to watch', async () => {
      expect(failure(await play('controllers-restarted', inventory))).toContain('Give controllers_unit');
    });
  });
});

needs(
  'systemd',
  'ansible',
  'sshd',
  'ssh',
  'sudo',
  'busybox',
)('with the shipped unit, behind SSH', () => {
  let host;
  beforeAll(async () => {
    const units = {
      'untild.service': readFileSync(join(ROOT, 'deploy/untild.service'), 'utf8'),
      'controllers.service': SLEEPS,
      'pod.service': `${SLEEPS}Slice=kubepods-burstable.slice\n`,
    };
    host = await startSshHost('node-1', (options) => startSystemd(units, options));
    mkdirSync(host.outsidePath('/etc/untild'), { recursive: true });
    writeFileSync(host.outsidePath('/etc/untild/env'), 'PATH=/etc/untild:/usr/bin:/bin\n');
    installUntild(host.outsidePath('/etc/untild/untild'));
    expect(await host.systemctl(['start', 'untild', 'controllers', 'pod'])).toMatchObject({ code: 0 });
  });
  afterAll(() => host?.stop());

  function play(name, vars, args) {
    const group = { hosts: { 'node-1': host.variables } };
    const inventory = { masters: group, nodes: group };
    return runPlaybook(playbook(`incidents/${name}`), { remote: true, inventory, vars, args });
  }
  const controllers = (vars) => play('controllers-restarted', { controllers_unit: 'controllers.service', ...vars });
  const NO_SUDO = { ansible_become_exe: '/no/sudo' };

  it('reaches its socket by default, from a login that may become root', async () => {
    expect(unchanged(await controllers())).toEqual({ 'node-1': 3 });
    expect(failure(await play('leftover-slices', { wait_timeout: 0 }))).toContain('kubepods.slice: UnitActive');
    const cgroups = await play('read-only-cgroups', { kubelet_pid: 999_999 }, ['--tags=cgroups']);
    expect(failure(cgroups)).toMatch(/HTTP Error 4.*999999/);
    const image = { node_image: 'app:1', node_runtime: 'containerd', wait_timeout: 0 };
    expect(failure(await play('no-schedulable-nodes', image))).toMatch(/HTTP Error .*containerd/);
  });

  it("shows the page through the manual's tunnel", async () => {
    const { ansible_ssh_private_key_file: key, ansible_ssh_args: args } = host.variables;
    const port = await host.expose();
    const ssh = `exec ssh ${args} -o ControlPath=none -i ${key} -N -L ${port}:/run/untild/untild.sock root@node-1`;
    const tunnel = host.start(['sh', '-c', ssh]);
    onTestFinished(() => tunnel.stop());
    // Node 20's first fetch never settles if the connection closes at once, as it does until ssh listens.
    const page = await tunnel.until(() => request(`http://127.0.0.1:${port}/`).catch(() => false), 'the tunnel');
    expect([page.status, page.headers['content-type']]).toEqual([200, expect.stringContaining('text/html')]);
  });

  it('needs no sudo when it logs in as root', async () => {
    expect(unchanged(await controllers({ ansible_user: 'root', ...NO_SUDO }))).toEqual({ 'node-1': 3 });
  });

  it('takes another socket, or with no sudo a port', async () => {
    const [socket, port] = [
      await host.startUntild({ args: ['--listen=unix:/run/other.sock'] }),
      await host.startUntild(),
    ];
    await host.systemctl(['stop', 'untild']);
    expect(unchanged(await controllers({ untild_host_url: socket.url }))).toEqual({ 'node-1': 3 });
    expect(unchanged(await controllers({ untild_host_url: port.url, ...NO_SUDO }))).toEqual({ 'node-1': 3 });
  });
});
