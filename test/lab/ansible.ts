import { mkdirSync, symlinkSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { tempDir } from './cleanup.js';
import { cleanEnvironment } from './environment.js';
import { run } from './processes.js';
import { ansiblePlaybook } from './programs.js';

export const DEBIAN_PACKAGES = '/usr/lib/python3/dist-packages';

/** The program that Debian's `ansible-test sanity --test validate-modules` runs. */
export const VALIDATE_MODULES = [
  '/usr/bin/python3',
  `${DEBIAN_PACKAGES}/ansible_test/_util/controller/sanity/validate-modules/validate.py`,
];

/** With these variables, Debian's ansible-playbook runs under Debian's Mitogen. */
export const MITOGEN = {
  ANSIBLE_STRATEGY: 'mitogen_linear',
  ANSIBLE_STRATEGY_PLUGINS: `${DEBIAN_PACKAGES}/ansible_mitogen/plugins/strategy`,
};

/** Makes `dir` a folder for ANSIBLE_COLLECTIONS_PATH that has the checkout's collection. */
export function linkCollection(dir) {
  mkdirSync(join(dir, 'ansible_collections/untild'), { recursive: true });
  symlinkSync(join(import.meta.dirname, '../../playbooks'), join(dir, 'ansible_collections/untild/untild'));
}

function parseRecap(output) {
  const recap = {};
  for (const [, host, counts] of output.matchAll(/^(\S+)\s+: (ok=\d+.*)$/gm)) {
    recap[host] = Object.fromEntries([...counts.matchAll(/(\w+)=(\d+)/g)].map(([, key, n]) => [key, Number(n)]));
  }
  return recap;
}

function groupsOf(inventory) {
  const group = (hosts) => (Array.isArray(hosts) ? { hosts: Object.fromEntries(hosts.map((h) => [h, {}])) } : hosts);
  return Object.fromEntries(Object.entries(inventory).map(([name, hosts]) => [name, group(hosts)]));
}

async function inventorySource(inventory, dir) {
  if (typeof inventory === 'string' && !inventory.includes('\n')) return inventory;
  const isText = typeof inventory === 'string';
  const file = join(dir, isText ? 'inventory' : 'inventory.json');
  await writeFile(file, isText ? inventory : JSON.stringify(groupsOf(inventory)));
  return file;
}

/**
 * Runs the real ansible-playbook, with every host on the local connection. `inventory` is a path, a list such as
 * `'a,b,'`, an inventory's text, or `{ group: ['host'] }`. With `remote`, the inventory says how to reach each host
 * and its Python. Resolves to `{ code, output, stdout, recap }`.
 */
export async function runPlaybook(file, options = {}) {
  const { vars = {}, inventory = 'localhost,', version, remote, args = [], env, ...runOptions } = options;
  const program = await ansiblePlaybook(version);
  const { dir, remove } = tempDir('ansible');
  try {
    const varsFile = join(dir, 'vars.json');
    const python = remote ? {} : { ansible_python_interpreter: '{{ ansible_playbook_python }}' };
    await writeFile(varsFile, JSON.stringify({ ...python, ...vars }));
    const hosts = await inventorySource(inventory, dir);
    const { code, output, stdout } = await run(
      [program, '-i', hosts, '-c', 'local', '-e', `@${varsFile}`, ...args, file],
      {
        ...runOptions,
        env: cleanEnvironment({
          HOME: dir,
          LC_ALL: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
          ANSIBLE_REMOTE_TEMP: join(dir, 'remote'),
          ANSIBLE_NOCOLOR: '1',
          ANSIBLE_PIPELINING: '1',
          ...env,
        }),
      },
    );
    return { code, output, stdout, recap: parseRecap(output) };
  } finally {
    await remove();
  }
}
