import { readdir, rm, rmdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { eventually } from './eventually.js';

/** Signals a process, or a process group if `pid` is negative. One that has gone already is no error. */
export function kill(pid, signal) {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (error.code !== 'ESRCH' && error.code !== 'EPERM') throw error;
  }
}

async function removeCgroup(path) {
  try {
    for (const entry of await readdir(path, { withFileTypes: true })) {
      if (entry.isDirectory()) await removeCgroup(join(path, entry.name));
    }
    await rmdir(path);
  } catch (error) {
    if (error.code !== 'ENOENT') throw error;
  }
  return true;
}

/**
 * Removes one thing that the lab made: `{ group }` (a process group), `{ cgroup }`, `{ dir }`, or `{ stem }` (every
 * directory whose path begins so).
 */
export async function dispose({ group, cgroup, dir, stem }) {
  if (group) kill(-group, 'SIGKILL');
  if (cgroup) await eventually(() => removeCgroup(cgroup), { what: `${cgroup} to be empty` });
  if (dir) await rm(dir, { recursive: true, force: true, maxRetries: 10 });
  for (const name of stem ? await readdir(dirname(stem)) : []) {
    if (name.startsWith(basename(stem))) await dispose({ dir: join(dirname(stem), name) });
  }
}
