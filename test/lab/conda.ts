import { install, which } from './cache.js';
import { mustRun } from './processes.js';
import { withProgress } from './progress.js';

/** The path of micromamba, mamba or conda, if one is on the PATH. */
export const findConda = () => which('micromamba') ?? which('mamba') ?? which('conda');

/** Installs `packages` from conda-forge as the cache entry `name`, and resolves to its directory. */
export function condaInstall({ name, packages }) {
  return install(name, async (dir) => {
    const conda = findConda();
    if (!conda) throw new Error(`Installing ${name} takes micromamba, mamba or conda on the PATH.`);
    await withProgress(`installing ${name} from conda-forge`, () =>
      mustRun([conda, 'create', '--yes', '--prefix', dir, '--override-channels', '-c', 'conda-forge', ...packages]),
    );
  });
}
