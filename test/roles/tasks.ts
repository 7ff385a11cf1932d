// Tasks as data, and what a play of them has printed.
import { readdirSync, readFileSync } from 'node:fs';
import { eventually } from '../lab/eventually.js';

/** Debian's ansible has kubernetes.core, and its Python has the client that this needs. */
export const DEBIAN = { collections: '/usr/lib/python3/dist-packages', python: '/usr/bin/python3' };
export const PATIENCE = { timeout: 90_000 };

export const wait = (args, keywords) => ({ 'untild.untild.wait': args, ...keywords });
export const say = (msg) => ({ debug: { msg: `SAID ${msg}` } });
export const rescued = (task) => ({ block: [task], rescue: [say('{{ ansible_failed_result.msg }}')] });
export const said = (output) =>
  [...output.matchAll(/^ +"msg": ("SAID .*")$/gm)].map(([, msg]) => JSON.parse(msg).slice(5));

/** The processes whose environment has this entry, each as `{ pid, parent, line }`. */
export function processesWith(entry) {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const read = (file) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
      if (!read('environ').includes(entry)) return [];
      const parent = Number(/^PPid:\s*(\d+)/m.exec(read('status'))[1]);
      return [{ pid: Number(pid), parent, line: read('cmdline').replaceAll('\0', ' ') }];
    } catch {
      return [];
    }
  });
}

export const commandLinesWith = (entry) => processesWith(entry).map(({ line }) => line);

/** Kills the Python that runs the untild whose environment has this entry, and resolves once that untild has ended. */
export async function killSupervisor(entry) {
  const find = () => processesWith(entry).find(({ line }) => line.includes(' wait --stdin'));
  process.kill(find().parent, 'SIGKILL');
  await eventually(() => !find(), { what: 'untild to end' });
}
