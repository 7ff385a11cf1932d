import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

/** The folders of src/, from the bottom up. Each may import only from those before it, types included. */
const LAYERS = 'util query params host kube checks explain stuck evaluate wait board http cli'.split(' ');

function layer(folder, index) {
  const fromFolders = (names) => `^(\\.\\./)+(${names.join('|')})[/.]`;
  const patterns = [{ regex: fromFolders([...LAYERS.slice(index + 1), 'main']), message: 'No import runs upward.' }];
  if (folder === 'checks') {
    // A check names the shapes that sources observe, but runs none of their code.
    const message = 'A check does no I/O.';
    patterns.push({ regex: fromFolders(['kube', 'host']), message, allowTypeImports: true });
    patterns.push({ regex: '^node:(?!crypto$|zlib$)', message });
  }
  if (folder === 'http') {
    const regex = fromFolders(['query', 'host', 'kube', 'checks', 'explain', 'stuck', 'evaluate']);
    patterns.push({ regex, message: 'A route knows only waits and their parameters.' });
  }
  return {
    files: [`src/${folder}/**`],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
  };
}

export default defineConfig(
  { ignores: ['dist'] },
  js.configs.recommended,
  { files: ['**/*.ts'], extends: [ts.configs.recommended] },
  { languageOptions: { globals: globals.node } },
  { files: ['page/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['src/**/*.ts', 'page/**/*.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  LAYERS.map(layer),
);
