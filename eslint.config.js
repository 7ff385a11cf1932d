import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

/** The layers of docs/architecture.md: what each folder of src/ may not import. */
const forbidden = {
  util: ['params', 'query', 'engine', 'sources', 'checks', 'explain', 'probes', 'http', 'cli'],
  params: ['query', 'engine', 'sources', 'checks', 'explain', 'probes', 'http', 'cli'],
  query: ['params', 'engine', 'sources', 'checks', 'explain', 'probes', 'http', 'cli'],
  engine: ['query', 'sources', 'checks', 'explain', 'probes', 'http', 'cli'],
  sources: ['params', 'engine', 'checks', 'explain', 'probes', 'http', 'cli'],
  checks: ['sources', 'explain', 'probes', 'http', 'cli'],
  explain: ['probes', 'http', 'cli'],
  probes: ['http', 'cli'],
  http: ['query', 'sources', 'checks', 'explain', 'probes', 'cli'],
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
  { languageOptions: { globals: globals.node } },
  { files: ['page/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['src/**/*.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  Object.entries(forbidden).map(layer),
);
