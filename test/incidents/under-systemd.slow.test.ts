import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { startSystemd } from '../lab/node/systemd.js';
import { node } from '../lab/objects.js';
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
