// How untild is bundled, whatever the format of the result.
import { readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import standaloneCode from 'ajv/dist/standalone/index.js';
import type { BuildOptions, Plugin } from 'esbuild';
import * as pageFiles from '../src/http/page-files.js';
import { replySchema, schemas } from '../src/params/schemas.js';
import { createAjv } from '../src/params/validators.js';

export const ROOT = join(import.meta.dirname, '..');

function validatorsCode(): string {
  const ajv = createAjv({ source: true, esm: true });
  for (const [check, schema] of schemas) ajv.addSchema(schema, check);
  const checks = [...schemas.keys()];
  const code = standaloneCode(ajv, Object.fromEntries(checks.map((check, index) => [`check${index}`, check])));
  const entries = checks.map((check, index) => `${JSON.stringify(check)}: check${index}`);
  return `${code}\nconst validators = { ${entries.join(', ')} };\nexport const validatorOf = (check) => validators[check];`;
}

/** These modules read or compile the checkout's files as they load. The bundle holds their results in their place. */
const PRECOMPUTED: Record<string, () => string> = {
  'src/params/schemas.ts': () => `
    export const schemas = new Map(${JSON.stringify([...schemas])});
    export const replySchema = ${JSON.stringify(replySchema)};`,
  'src/params/validators.ts': validatorsCode,
  'src/http/page-files.ts': () => `export const readPageFiles = () => (${JSON.stringify(pageFiles.readPageFiles())});`,
};

const precompute: Plugin = {
  name: 'precompute',
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const contents = PRECOMPUTED[relative(ROOT, path)]?.();
      return contents === undefined ? undefined : { contents, resolveDir: dirname(path) };
    });
  },
};

/**
 * @kubernetes/client-node's index imports its generated client of every Kubernetes API, and untild uses only
 * KubeConfig. Telling esbuild that what the library imports has no side effects lets it leave the rest out.
 */
const pruneKubernetesClient: Plugin = {
  name: 'prune-kubernetes-client',
  setup(build) {
    const RESOLVING = Symbol('resolving');
    build.onResolve({ filter: /./ }, async ({ path, importer, kind, resolveDir, pluginData }) => {
      if (pluginData === RESOLVING || !importer.includes('/@kubernetes/client-node/dist/')) return undefined;
      const resolved = await build.resolve(path, { importer, kind, resolveDir, pluginData: RESOLVING });
      return { ...resolved, sideEffects: false };
    });
  },
};

/** Leaves packages out of the source maps, which then are small enough to load at every start. */
const mapOwnSourceOnly: Plugin = {
  name: 'map-own-source-only',
  setup(build) {
    const emptyMap = Buffer.from(JSON.stringify({ version: 3, sources: [''], mappings: 'A' })).toString('base64');
    build.onLoad({ filter: /node_modules.*\.[cm]?js$/ }, ({ path }) => ({
      contents: `${readFileSync(path, 'utf8')}\n//# sourceMappingURL=data:application/json;base64,${emptyMap}`,
    }));
  },
};

/** Nothing is minified, so a stack trace names the same functions as the source. */
export const BUNDLE_OPTIONS = {
  absWorkingDir: ROOT,
  entryPoints: ['src/main.ts'],
  bundle: true,
  platform: 'node',
  target: 'node20',
  plugins: [precompute, pruneKubernetesClient, mapOwnSourceOnly],
  logLevel: 'warning',
} satisfies BuildOptions;
