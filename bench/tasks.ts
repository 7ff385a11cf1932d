import { copyFileSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runPlaybook } from '../test/lab/ansible.js';
import { tempDir } from '../test/lab/cleanup.js';
import { cleanEnvironment } from '../test/lab/environment.js';
import { node } from '../test/lab/objects.js';
import { mustRun } from '../test/lab/processes.js';
import { ansiblePlaybook } from '../test/lab/programs.js';
import { startSshHost } from '../test/lab/sshd.js';
import { NODE_TS } from '../test/lab/typescript.js';
import { inTurns, ms } from './measure.js';
import { onCluster } from './rig.js';

const TASKS = 10;
const RUNS = 9;

/** Builds the collection's tarball, and installs it. Resolves to a folder for ANSIBLE_COLLECTIONS_PATH. */
async function installCollection(dir) {
  const [built, collections] = [join(dir, 'built'), join(dir, 'collections')];
  await mustRun([...NODE_TS, join(import.meta.dirname, '../scripts/build-collection.ts'), built]);
  const galaxy = join(dirname(await ansiblePlaybook()), 'ansible-galaxy');
  const env = cleanEnvironment({ HOME: dir, LC_ALL: 'C.UTF-8' });
  await mustRun([galaxy, 'collection', 'install', '-p', collections, join(built, readdirSync(built)[0])], { env });
  return collections;
}

/** The collection's task beside `command: kubectl wait`, on a host behind SSH and on the controller. Takes root. */
export function tasks(report) {
  return onCluster(async (cluster, _start, defer) => {
    const { dir, remove } = tempDir('tasks');
    defer(remove);
    await cluster.create(node('ready'));
    const env = { ANSIBLE_COLLECTIONS_PATH: await installCollection(dir), NODE_EXTRA_CA_CERTS: undefined };
    const host = await startSshHost();
    defer(host.stop);
    await host.admit(cluster.port);
    copyFileSync(cluster.bin.kubectl, host.outsidePath('/run/kubectl'));
    cluster.writeKubeconfig({ path: host.outsidePath('/run/kubeconfig') });
    await mustRun(['chown', 'deploy', '/run/kubeconfig'], { prefix: host.prefix });

    async function compare(what, { target, run_on, kubectl, kubeconfig, ...options }) {
      const task = {
        untild: { 'untild.untild.wait': { check: 'node-ready', name: 'ready', kubeconfig, run_on } },
        kubectl: { command: `${kubectl} --kubeconfig=${kubeconfig} wait --for=condition=Ready node/ready` },
      };
      async function play(id) {
        const file = join(dir, 'play.yml');
        writeFileSync(
          file,
          JSON.stringify([{ hosts: 'all', gather_facts: false, tasks: Array(TASKS).fill(task[id]) }]),
        );
        const began = performance.now();
        const { code, output } = await runPlaybook(file, { env, ...options });
        if (code !== 0) throw new Error(`The play exited ${code}: ${output.slice(-2000)}`);
        return performance.now() - began;
      }
      // The first play copies the single file to the host, and fills kubectl's cache there.
      await inTurns(1, Object.keys(task), play);
      const took = await inTurns(RUNS, Object.keys(task), play);
      const ratio = took.untild / took.kubectl;
      const measured = `${ms(took.untild)}, ${ms(took.kubectl)}: ${ratio.toFixed(2)} times`;
      report(what, target ? `${target} times` : '', measured, target && ratio <= target);
    }

    await compare(`${TASKS} tasks that already hold, on a host over SSH: the task, \`command: kubectl wait\``, {
      target: 1.1,
      run_on: 'host',
      kubectl: '/run/kubectl',
      kubeconfig: '/run/kubeconfig',
      remote: true,
      inventory: { all: { hosts: { 'node-1': host.variables } } },
    });
    await compare('the same, on the controller', { kubectl: cluster.bin.kubectl, kubeconfig: cluster.kubeconfig });
  });
}
