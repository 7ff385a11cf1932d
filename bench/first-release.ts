import { join } from 'node:path';
import { tempDir } from '../test/lab/cleanup.js';
import { mustRun } from '../test/lab/processes.js';

const COMMIT = 'e75a97a';

/** Runs `work` with the path of the first release's dist/main.js, which is built from git's history. */
export async function withFirstRelease(work) {
  const { dir, remove } = tempDir('release');
  try {
    await mustRun(['git', 'archive', '--output', join(dir, 'source.tar'), COMMIT], {
      cwd: join(import.meta.dirname, '..'),
    });
    await mustRun(['tar', '--extract', '--file', 'source.tar'], { cwd: dir });
    await mustRun(['npm', 'ci'], { cwd: dir });
    return await work(join(dir, 'dist/main.js'));
  } finally {
    await remove();
  }
}
