import { existsSync } from 'node:fs';
import { describe, it } from 'vitest';
import { DEBIAN_PACKAGES, MITOGEN } from './ansible.js';
import { which } from './cache.js';
import { findConda } from './conda.js';
import { LEFT_OUT } from './reporter.js';
import {
  ansiblePlaybook,
  findAnsible,
  findKubernetes,
  findNodeLts,
  findOldPython,
  kubernetesBin,
  nodeLts,
  oldPython,
} from './programs.js';
import { canUnshare, CNI_PLUGINS, findSystemd, NODE_PROGRAMS, SANDBOX_PROGRAMS } from './node/requirements.js';

const unless = (present, what) => (present ? [] : [what]);
const kubernetes = (program) => unless(findKubernetes()?.[program], `${program} (conda-forge's kubernetes-server)`);

/** Needs by name, each giving what is missing. Any other name is a program on the PATH. */
const NEEDS = {
  root: () => unless(process.getuid?.() === 0, 'root'),
  namespaces() {
    const basics = missing('root', ...SANDBOX_PROGRAMS);
    return basics.length > 0 ? basics : unless(canUnshare(), 'the right to make namespaces and cgroups');
  },
  controllers: () => kubernetes('kube-controller-manager'),
  'whole-node': () => [
    ...missing('namespaces', 'controllers', ...NODE_PROGRAMS),
    ...['kube-scheduler', 'kubelet'].flatMap(kubernetes),
    ...unless(which('bridge', [CNI_PLUGINS]), "CNI plugins (Debian's containernetworking-plugins)"),
  ],
  kubeadm: () => [...kubernetes('kubeadm'), ...missing('pidof', 'kill')],
  systemd: () => [...missing('namespaces', 'systemctl'), ...unless(findSystemd(), 'systemd')],
  'docker-engine': () => missing('namespaces', 'containerd', 'apt-get', 'dpkg'),
  'kubernetes-1.34': () => unless(findKubernetes(), 'etcd, kube-apiserver and kubectl'),
  'kubernetes-1.20': () => unless(findKubernetes('1.20'), 'Kubernetes 1.20 (conda-forge)'),
  'kubernetes-1.9': () => unless(findKubernetes('1.9'), 'Kubernetes 1.9 (conda-forge)'),
  ansible: () => unless(findAnsible(), 'ansible-playbook'),
  'ansible-2.14': () => unless(findAnsible('2.14'), "ansible-core 2.14 (Debian 12's ansible)"),
  'ansible-2.20': () => unless(findAnsible('2.20'), 'ansible-core 2.20 (conda-forge)'),
  mitogen: () => unless(existsSync(MITOGEN.ANSIBLE_STRATEGY_PLUGINS), "Mitogen (Debian's ansible-mitogen)"),
  'validate-modules': () => [
    ...missing('ansible-2.14'),
    ...unless(existsSync(`${DEBIAN_PACKAGES}/voluptuous`), "Debian's python3-voluptuous"),
  ],
  'python-3.6': () => unless(findOldPython(), 'Python 3.6 (conda-forge)'),
  'node-lts': () => unless(findNodeLts(), 'Node 24 (conda-forge)'),
};

/** What this machine lacks of the named needs, in words. */
export function missing(...names) {
  return [...new Set(names.flatMap((name) => NEEDS[name]?.() ?? unless(which(name), name)))];
}

/** What the lab can install by itself, for the needs that it helps to meet. */
const INSTALLS = {
  'kubernetes-1.34': () => kubernetesBin(),
  controllers: () => kubernetesBin(),
  'whole-node': () => kubernetesBin(),
  'kubernetes-1.20': () => findConda() && kubernetesBin('1.20'),
  'kubernetes-1.9': () => findConda() && kubernetesBin('1.9'),
  ansible: () => findConda() && ansiblePlaybook(),
  'ansible-2.20': () => findConda() && ansiblePlaybook('2.20'),
  'python-3.6': () => findConda() && oldPython(),
  'node-lts': () => findConda() && nodeLts(),
};

/** A failed install stops nothing: the need is then missing, like any other. */
async function installFor(names) {
  for (const name of names) {
    try {
      await INSTALLS[name]?.();
    } catch (error) {
      process.stderr.write(`lab: ${error.message}\n`);
    }
  }
}

/**
 * `describe` for a suite with needs: `needs('whole-node', 'curl')('title', () => { ... })`. It first installs what it
 * can. Where a need is still missing the suite is left out and the run says why; with CI set, it fails.
 */
export function needs(...names) {
  return (title, ...rest) => {
    const defineTests = rest.pop();
    const [options = {}] = rest;
    describe(title, options, async () => {
      await installFor(names);
      const lacking = missing(...names).join(', ');
      if (!lacking) return defineTests();
      it(`${LEFT_OUT}${lacking}`, { skip: !process.env.CI }, () => {
        throw new Error(`CI has to run this suite, but lacks ${lacking}.`);
      });
    });
  };
}
