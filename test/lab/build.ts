import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { lock } from './cache.js';
import { mustRun } from './processes.js';
import { NODE_TS } from './typescript.js';

const ROOT = join(import.meta.dirname, '../..');
const INPUT_FOLDERS = ['src', 'schemas', 'rules', 'data', 'page', 'scripts'];
const INPUT_FILES = ['package.json', 'package-lock.json'];

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0;

/** Whether the build in `root` is newer than all that goes into it. A folder's own time shows a deleted file. */
export function isFresh(root) {
  const inside = (folder) => readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, file));
  const inputs = [...INPUT_FILES, ...INPUT_FOLDERS, ...INPUT_FOLDERS.flatMap(inside)];
  const builtAt = statSync(join(root, 'dist/main.js'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return inputs.every((input) => changedAt(join(root, input)) < builtAt);
}

/** The path of dist/main.js, after a build if the source has changed since the last one. */
export async function freshBuild() {
  if (!isFresh(ROOT)) {
    const unlock = await lock(join(ROOT, 'node_modules/.cache/untild-build.lock'));
    try {
      if (!isFresh(ROOT)) await mustRun([...NODE_TS, join(ROOT, 'scripts/build.ts')]);
    } finally {
      await unlock();
    }
  }
  return join(ROOT, 'dist/main.js');
}
