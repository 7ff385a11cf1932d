import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { install } from './cache.js';
import { mustRun } from './processes.js';
import { withProgress } from './progress.js';

/**
 * Unpacks a Debian package into the lab's cache, and resolves to that directory. It is not installed, so a copy that
 * the machine has of its own stays as it is.
 */
export function debianUnpack(name) {
  return install(`debian-${name}`, async (dir) => {
    await mkdir(dir, { recursive: true });
    await withProgress(`unpacking ${name} from Debian`, async () => {
      await mustRun(['apt-get', 'download', name], { cwd: dir });
      const [archive] = await readdir(dir);
      await mustRun(['dpkg', '--extract', join(dir, archive), dir]);
      await rm(join(dir, archive));
    });
  });
}
