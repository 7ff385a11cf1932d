import { appendFileSync } from 'node:fs';
import { linkCollection, runPlaybook } from '../ansible.js';
import { stoppable } from '../cleanup.js';
import { mustRun } from '../processes.js';
import { startSshHost } from '../sshd.js';
import { installUntild } from '../untild.js';
import { startKubeadmHost } from './kubeadm.js';
import { startMachine } from './machine.js';

const HOSTS = '192.0.2.1 cp-1\n192.0.2.2 node-2\n';

/** Joins the two machines' bridges with a veth pair. Neither end is ever in the real machine's network. */
async function connect(first, second) {
  const ends = ['name', 'cable', 'netns', first.pid, 'type', 'veth', 'peer', 'name', 'cable', 'netns', second.pid];
  await mustRun(['ip', 'link', 'add', ...ends.map(String)]);
  for (const machine of [first, second]) {
    await machine.sh('ip link set cable master node up');
    appendFileSync(machine.outsidePath('/etc/hosts'), HOSTS);
  }
}

/**
 * Starts two machines on one network, each with sshd and untild. `first` (cp-1) is a control plane that kubeadm.yml has
 * made, and `second` (node-2) has not joined. `play(playbook, { groups, vars })` runs Ansible outside them, over SSH.
 */
export function startTwoNodes() {
  return stoppable(async (defer) => {
    const first = await startSshHost('cp-1', startKubeadmHost);
    defer(first.stop);
    const second = await startSshHost('node-2', (options) => startMachine({ ...options, number: 2 }));
    defer(second.stop);
    await first.registry.shareWith(second);
    await connect(first, second);
    for (const machine of [first, second]) installUntild(machine.outsidePath('/usr/bin/untild'));
    linkCollection(first.dir);

    function play(playbook, { groups = {}, ...options } = {}) {
      const inventory = { all: { hosts: { 'cp-1': first.variables, 'node-2': second.variables } }, ...groups };
      const env = { ANSIBLE_COLLECTIONS_PATH: first.dir, PYTHONDONTWRITEBYTECODE: '1' };
      return runPlaybook(playbook, { inventory, remote: true, env, ...options });
    }

    const config = first.configure({ cluster: { controlPlaneEndpoint: 'cp-1:6443' } });
    const made = await play('untild.untild.kubeadm', {
      vars: { kubeadm_config: config, network_manifest: first.networkManifest },
    });
    if (made.code !== 0) throw new Error(made.output);
    const kubectl = (words) => first.sh(`kubectl --kubeconfig=/etc/kubernetes/super-admin.conf ${words}`);
    return { first, second, play, kubectl };
  });
}
