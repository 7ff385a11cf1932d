import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cached, which } from './cache.js';
import { condaInstall, findConda } from './conda.js';
import { ENVTEST, installEnvtest } from './envtest.js';

const CURRENT = '1.34';
const ESSENTIAL = ['etcd', 'kube-apiserver', 'kubectl'];
const PROGRAMS = [...ESSENTIAL, 'kube-controller-manager', 'kube-scheduler', 'kubelet', 'kubeadm'];

const kubernetes = (version) => ({
  name: `kubernetes-${version}`,
  packages: [`kubernetes-server=${version}`, `kubernetes-client=${version}`, 'etcd=3.4.16'],
});
const KUBERNETES = {
  [CURRENT]: kubernetes('1.34.3'),
  '1.20': kubernetes('1.20.3'),
  // As in OpenShift 3.9. It came as one package.
  '1.9': { name: 'kubernetes-1.9.8', packages: ['kubernetes=1.9.8', 'etcd=3.4.16'] },
};
const ANSIBLE = { name: 'ansible-2.20.3', packages: ['ansible-core=2.20.3'] };
const NODE_LTS = { name: 'nodejs-24.16.0', packages: ['nodejs=24.16.0'] };
const OLD_PYTHON = { name: 'python-3.6.15', packages: ['python=3.6.15'] };

/** The versions that a suite about versions runs on. */
export const KUBERNETES_VERSIONS = process.env.KUBERNETES_VERSIONS?.split(',') ?? [CURRENT, '1.20'];

const cachedBin = (name) => (cached(name) ? [join(cached(name), 'bin')] : []);

const versions = new Map();
function isVersion(program, version) {
  const env = { ...process.env, ANSIBLE_LOCAL_TEMP: tmpdir() };
  if (!versions.has(program))
    versions.set(program, spawnSync(program, ['--version'], { env, encoding: 'utf8' }).stdout);
  return /\d+\.\d+/.exec(versions.get(program) ?? '')?.[0] === version;
}

/** Like `kubernetesBin`, but installs nothing: undefined if the programs aren't there. */
export function findKubernetes(version = CURRENT) {
  if (!KUBERNETES[version]) throw new Error(`The lab has Kubernetes ${Object.keys(KUBERNETES).join(', ')} only.`);
  const inside = (dirs) => {
    const bin = Object.fromEntries(PROGRAMS.map((program) => [program, which(program, dirs)]));
    return ESSENTIAL.every((program) => bin[program]) ? bin : undefined;
  };
  const suits = (bin) => bin && (version === CURRENT || isVersion(bin['kube-apiserver'], version));
  return (
    [inside([process.env.KUBEBUILDER_ASSETS]), inside()].find(suits) ??
    inside(cachedBin(KUBERNETES[version].name)) ??
    (version === CURRENT ? inside(cachedBin(ENVTEST)) : undefined)
  );
}

async function installKubernetes(version) {
  if (version !== CURRENT) return condaInstall(KUBERNETES[version]);
  if (!findConda()) return installEnvtest();
  return condaInstall(KUBERNETES[version]).catch((error) => {
    process.stderr.write(`lab: ${error.message}\nlab: trying the envtest release instead\n`);
    return installEnvtest();
  });
}

/**
 * Paths by program name: etcd, kube-apiserver and kubectl, and where the source has them kube-controller-manager,
 * kube-scheduler, kubelet and kubeadm. Your own programs, in KUBEBUILDER_ASSETS or on the PATH, stand in for the default
 * version whatever theirs is.
 */
export async function kubernetesBin(version = CURRENT) {
  if (!findKubernetes(version)) await installKubernetes(version);
  const bin = findKubernetes(version);
  if (!bin) throw new Error(`The install of Kubernetes ${version} lacks one of ${ESSENTIAL.join(', ')}.`);
  return bin;
}

/** Like `ansiblePlaybook`, but installs nothing: undefined if it isn't there. */
export function findAnsible(version = 'any') {
  const pinned = which('ansible-playbook', cachedBin(ANSIBLE.name));
  if (version === 'any') return which('ansible-playbook') ?? pinned;
  if (version === '2.20' && pinned) return pinned;
  return [which('ansible-playbook'), which('ansible-playbook', ['/usr/bin'])].find(
    (program) => program && isVersion(program, version),
  );
}

/** The path of ansible-playbook: `'any'`, `'2.14'` (Debian 12's) or `'2.20'`. */
export async function ansiblePlaybook(version = 'any') {
  const found = findAnsible(version);
  if (found) return found;
  if (version !== 'any' && version !== '2.20') throw new Error(`ansible-core ${version} is not on the PATH.`);
  return join(await condaInstall(ANSIBLE), 'bin', 'ansible-playbook');
}

/** Like `nodeLts`, but installs nothing: undefined if it isn't there. */
export const findNodeLts = () => which('node', cachedBin(NODE_LTS.name));

/** The path of `node` in the current LTS release. */
export const nodeLts = async () => join(await condaInstall(NODE_LTS), 'bin', 'node');

/** Like `oldPython`, but installs nothing: undefined if it isn't there. */
export const findOldPython = () => which('python', cachedBin(OLD_PYTHON.name));

/** The path of the oldest Python that a managed host may have. It has no PyYAML. */
export const oldPython = async () => join(await condaInstall(OLD_PYTHON), 'bin', 'python');
