import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import yaml from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { useLab } from '../checks/support.js';
import { runPlaybook } from '../lab/ansible.js';
import { tempDir } from '../lab/cleanup.js';
import { cleanEnvironment } from '../lab/environment.js';
import { needs } from '../lab/needs.js';
import { node } from '../lab/objects.js';
import { mustRun } from '../lab/processes.js';
import { ansiblePlaybook } from '../lab/programs.js';
import { installUntild } from '../lab/untild.js';
import { commitAll, ROOT } from '../package/checkout.js';
import { failure } from './plays.js';

const COLLECTION = join(ROOT, 'playbooks');
const FILES = readdirSync(COLLECTION).filter((file) => file.endsWith('.yml') && file !== 'galaxy.yml');
/** Ansible allows no hyphen in the name of a collection's playbook. */
const entryOf = (file) => file.replaceAll('-', '_');
const read = (...path) => yaml.load(readFileSync(join(COLLECTION, ...path), 'utf8'));

it('has a name for each playbook, which only imports it', () => {
  expect(readdirSync(join(COLLECTION, 'playbooks')).sort()).toEqual(FILES.map(entryOf).sort());
  for (const file of FILES) {
    expect(read('playbooks', entryOf(file))).toEqual([
      { name: expect.any(String), 'ansible.builtin.import_playbook': `../${file}` },
    ]);
  }
});

needs(
  'kubernetes-1.34',
  'git',
  'ansible-2.14',
  'ansible-2.20',
)('the installed playbooks', () => {
  const lab = useLab();

  const SOURCES = {
    async tarball(dir, galaxy) {
      await galaxy('build', '--output-path', join(dir, 'built'), COLLECTION);
      return join(dir, 'built', readdirSync(join(dir, 'built'))[0]);
    },
    async git(dir) {
      cpSync(COLLECTION, join(dir, 'repository/playbooks'), { recursive: true });
      return `${await commitAll(join(dir, 'repository'))}#/playbooks`;
    },
  };

  describe.each(['2.14', '2.20'])('on ansible-core %s', { concurrent: true, timeout: 120_000 }, (version) => {
    it.each(Object.keys(SOURCES))('run by name from %s, with paths from the working directory', async (source) => {
      const { dir } = tempDir('by-name');
      const env = { ANSIBLE_COLLECTIONS_PATH: join(dir, 'installed'), PATH: `${dir}:${process.env.PATH}` };
      const program = join(dirname(await ansiblePlaybook(version)), 'ansible-galaxy');
      const galaxy = (...args) =>
        mustRun([program, 'collection', ...args], { env: cleanEnvironment({ HOME: dir, LC_ALL: 'C.UTF-8', ...env }) });
      await galaxy('install', await SOURCES[source](dir, galaxy));
      installUntild(join(dir, 'untild'));
      const play = (name, options) =>
        runPlaybook(name, { version, cwd: dir, env: { ...env, KUBECONFIG: 'admin.conf' }, ...options });

      const [first, ...others] = FILES.map((file) => `untild.untild.${entryOf(file).replace('.yml', '')}`);
      const listed = await play(first, { args: ['--list-tasks', ...others] });
      expect(listed.code, listed.output).toBe(0);
      for (const file of FILES) expect(listed.output).toContain(read(file).at(-1).name);

      const name = `${source}-${version}`;
      await lab.cluster.create(node(name));
      lab.cluster.writeKubeconfig({ path: join(dir, 'admin.conf') });
      // The collection has a file of this name too.
      writeFileSync(join(dir, 'kubeadm.yml'), '- fail: { msg: my own tasks }');
      const vars = { upgrade_tasks: 'kubeadm.yml', wait_timeout: 5 };
      expect(failure(await play('untild.untild.rolling_upgrade', { inventory: { nodes: [name] }, vars }))).toBe(
        'my own tasks',
      );
    });
  });
});
