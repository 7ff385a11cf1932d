// Tasks as data, and what a play of them has printed.
import { readdirSync, readFileSync } from 'node:fs';

/** Debian's ansible has kubernetes.core, and its Python has the client that this needs. */
export const DEBIAN = { collections: '/usr/lib/python3/dist-packages', python: '/usr/bin/python3' };
export const PATIENCE = { timeout: 90_000 };

export const wait = (args, keywords) => ({ 'untild.untild.wait': args, ...keywords });
export const say = (msg) => ({ debug: { msg: `SAID ${msg}` } });
export const rescued = (task) => ({ block: [task], rescue: [say('{{ ansible_failed_result.msg }}')] });
export const said = (output) =>
  [...output.matchAll(/^ +"msg": ("SAID .*")$/gm)].map(([, msg]) => JSON.parse(msg).slice(5));

/** The command lines of the processes whose environment has this entry. */
export function commandLinesWith(entry) {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const [environment, line] = ['environ', 'cmdline'].map((file) => readFileSync(`/proc/${pid}/${file}`, 'utf8'));
      return environment.includes(entry) ? [line.replaceAll('\0', ' ')] : [];
    } catch {
      return [];
    }
  });
}
