import { cpSync } from 'node:fs';
import { join, relative } from 'node:path';
import { mustRun } from '../lab/processes.js';

export const ROOT = join(import.meta.dirname, '../..');

/** Copies the checkout to `dir` without what is built or installed, so that a build there leaves this one alone. */
export function copyCheckout(dir) {
  const filter = (path) => !['.git', 'build', 'dist', 'node_modules'].includes(relative(ROOT, path));
  cpSync(ROOT, dir, { recursive: true, filter });
  return dir;
}

/** Makes a git repository of `dir`, and returns its URL. */
export async function commitAll(dir) {
  const git = (...args) =>
    mustRun(['git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: dir });
  await git('init');
  await git('add', '.');
  await git('commit', '--no-gpg-sign', '--message=test');
  return `git+file://${dir}`;
}
