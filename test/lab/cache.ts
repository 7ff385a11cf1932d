import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const MARKER = '.complete';

const entryPath = (name) => join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'untild-lab', name);

/** The path of an executable in `dirs`, which default to the PATH, if it is there. */
export function which(program, dirs = (process.env.PATH ?? '').split(delimiter)) {
  return dirs
    .filter(Boolean)
    .map((dir) => resolve(dir, program))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return statSync(path).isFile();
      } catch {
        return false;
      }
    });
}

/** The directory of a cache entry, if its install ran to the end. */
export function cached(name) {
  return existsSync(join(entryPath(name), MARKER)) ? entryPath(name) : undefined;
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error.code === 'EPERM';
  }
}

/** Waits until no other process holds the lock `file`, and takes it. Resolves to a function that releases it. */
export async function lock(file) {
  await mkdir(dirname(file), { recursive: true });
  for (;;) {
    try {
      await writeFile(file, String(process.pid), { flag: 'wx' });
      return () => rm(file, { force: true });
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
    }
    await sleep(250);
    const holder = Number(await readFile(file, 'utf8').catch(() => process.pid));
    if (!holder || !isAlive(holder)) await rm(file, { force: true });
  }
}

/**
 * The directory of a cache entry, after `fill(dir)` if it is missing or half-finished. It is filled in place, under a
 * lock, because a conda environment can't be moved.
 */
export async function install(name, fill) {
  const dir = entryPath(name);
  if (cached(name)) return dir;
  const unlock = await lock(`${dir}.lock`);
  try {
    if (cached(name)) return dir;
    await rm(dir, { recursive: true, force: true });
    await fill(dir);
    await writeFile(join(dir, MARKER), '');
    return dir;
  } catch (error) {
    await rm(dir, { recursive: true, force: true });
    throw error;
  } finally {
    await unlock();
  }
}
