// Makes the Ansible collection as a tarball with the single file inside. The argument is the folder to write it to.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { ROOT } from './bundle.js';

const output = resolve(process.argv[2] ?? join(ROOT, 'build'));
const run = (program, ...args) => execFileSync(program, args, { cwd: ROOT, stdio: 'pipe', encoding: 'utf8' });

const work = mkdtempSync(join(tmpdir(), 'untild-collection-'));
try {
  // If Ansible is missing, this says so before the long step.
  run('ansible-galaxy', '--version');
  cpSync(join(ROOT, 'playbooks'), work, { recursive: true });
  run('npm', 'run', 'build:binary', '--', join(work, 'bin/untild'));
  process.stdout.write(run('ansible-galaxy', 'collection', 'build', '--force', '--output-path', output, work));
} catch (error) {
  console.error(error.code === 'ENOENT' ? `This needs ${error.path}.` : error.message);
  process.exitCode = 1;
} finally {
  rmSync(work, { recursive: true, force: true });
}
