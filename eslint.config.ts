import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

/** The layers of docs/architecture.md: what each folder of src/ may not import. */
const forbidden = {
  util: ['params', 'query', 'kube', 'host', 'checks', 'explain', 'wait', 'http', 'cli'],
  params: ['query', 'kube', 'host', 'checks', 'explain', 'wait', 'http', 'cli'],
  query: ['params', 'kube', 'host', 'checks', 'explain', 'wait', 'http', 'cli'],
  kube: ['params', 'host', 'checks', 'explain', 'wait', 'http', 'cli'],
  host: ['params', 'kube', 'checks', 'explain', 'wait', 'http', 'cli'],
  checks: ['kube', 'host', 'explain', 'wait', 'http', 'cli'],
  explain: ['wait', 'http', 'cli'],
  wait: ['http', 'cli'],
  http: ['query', 'kube', 'host', 'checks', 'explain', 'cli'],
};

const layer = ([folder, others]) => {
  const patterns = [
    {
      regex: `^(\\.\\./)+(${others.join('|')})/`,
      message: `${folder}/ may not import this layer.`,
      // A check names the shapes that sources observe, but runs none of their code.
      allowTypeImports: folder === 'checks',
    },
  ];
  if (folder === 'checks') patterns.push({ regex: '^node:(?!crypto$|zlib$)', message: 'A check does no I/O.' });
  return {
    files: [`src/${folder}/**`],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
  };
};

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
  Object.entries(forbidden).map(layer),
);
