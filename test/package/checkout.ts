import { cpSync } from 'node:fs';
import { join, relative } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');

/** Copies the checkout to `dir` without what is built or installed, so that a build there leaves this one alone. */
export function copyCheckout(dir) {
  const filter = (path) => !['.git', 'dist', 'node_modules'].includes(relative(ROOT, path));
  cpSync(ROOT, dir, { recursive: true, filter });
  return dir;
}
