// How untild is bundled, whatever the format of the result.
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import standaloneCode from 'ajv/dist/standalone/index.js';
import type { BuildOptions, Plugin } from 'esbuild';
import * as pageFiles from '../src/http/page-files.js';
import { replySchema, schemas, type Schema } from '../src/params/schemas.js';
import { workerCode } from '../src/params/manifests/worker-code.js';
import { productRules } from '../src/params/product-rules.js';
import { createAjv } from '../src/params/validators.js';
import * as data from '../src/util/data.js';

export const ROOT = join(import.meta.dirname, '..');

/** Most parameters are the same in many checks, so each distinct one is compiled once, and referred to. */
function validatorsCode(): string {
  const ajv = createAjv({ inlineRefs: false, code: { source: true, esm: true } });
  const ids = new Map<string, string>();
  function toReference(property: Schema): Schema {
    const json = JSON.stringify({ ...property, description: undefined, default: undefined });
    if (!ids.has(json)) {
      ids.set(json, `parameter${ids.size}`);
      ajv.addSchema(JSON.parse(json), ids.get(json));
    }
    return { $ref: ids.get(json), ...('default' in property && { default: property.default }) };
  }

  const exported: Record<string, string> = {};
  const entries = [...schemas].map(([check, schema], index) => {
    const properties = Object.entries(schema.properties!).map(([key, property]) => [key, toReference(property)]);
    ajv.addSchema({ ...schema, properties: Object.fromEntries(properties) }, check);
    exported[`check${index}`] = check;
    return `${JSON.stringify(check)}: check${index}`;
  });
  return `${standaloneCode(ajv, exported)}
    const validators = { ${entries.join(', ')} };
    export const validatorOf = (check) => validators[check];`;
}

const constantsCode = (values: object): string =>
  Object.entries(values)
    .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
    .join('\n');

/** These modules read or compile the checkout's files as they load. The bundle holds their results in their place. */
const PRECOMPUTED: Record<string, () => string> = {
  'src/params/schemas.ts': () => `
    export const schemas = new Map(${JSON.stringify([...schemas])});
    export const replySchema = ${JSON.stringify(replySchema)};`,
  'src/params/manifests/worker-code.ts': () => constantsCode({ workerCode }),
  'src/params/product-rules.ts': () =>
    `export const productRules = new Map(JSON.parse(${JSON.stringify(JSON.stringify([...productRules]))}));`,
  'src/util/data.ts': () => constantsCode(data),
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

/** What KubeConfig imports for requests that untild never has it make, with the names that it imports. */
const UNUSED_BY_KUBECONFIG: Record<string, string[]> = {
  './gen/index.js': ['createConfiguration', 'ServerConfiguration'],
  'node-fetch': ['Headers'],
  'socks-proxy-agent': ['SocksProxyAgent'],
  hpagent: ['HttpProxyAgent', 'HttpsProxyAgent'],
};

/**
 * @kubernetes/client-node holds a generated client of every Kubernetes API, which takes a second to load. untild uses
 * only its KubeConfig, so the bundle has only that.
 */
const pruneKubernetesClient: Plugin = {
  name: 'prune-kubernetes-client',
  setup(build) {
    const kubeConfig = createRequire(import.meta.url).resolve('@kubernetes/client-node/dist/config.js');
    build.onResolve({ filter: /^@kubernetes\/client-node$/ }, () => ({ path: kubeConfig }));
    const filter = new RegExp(`^(${Object.keys(UNUSED_BY_KUBECONFIG).join('|')})$`);
    build.onResolve({ filter }, ({ path, importer }) =>
      importer === kubeConfig ? { path, namespace: 'left-out' } : undefined,
    );
    build.onLoad({ filter, namespace: 'left-out' }, ({ path }) => {
      const thrower = (name: string): string =>
        `export function ${name}() { throw new Error('scripts/bundle.ts leaves ${name} out'); }`;
      return { contents: UNUSED_BY_KUBECONFIG[path]!.map(thrower).join('\n') };
    });
  },
};

/** Nothing is minified, so a stack trace names the same functions as the source. */
export const BUNDLE_OPTIONS = {
  absWorkingDir: ROOT,
  entryPoints: ['src/main.ts'],
  bundle: true,
  platform: 'node',
  target: 'node20',
  plugins: [precompute, pruneKubernetesClient],
  logLevel: 'warning',
} satisfies BuildOptions;
