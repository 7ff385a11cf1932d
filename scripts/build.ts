// Bundles src/ and the packages that it uses into dist/. The result reads no other file of the checkout.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { BUNDLE_OPTIONS, ROOT } from './bundle.js';

const DIST = join(ROOT, 'dist');
const MAIN = join(DIST, 'main.js');

const { outputFiles } = await build({
  ...BUNDLE_OPTIONS,
  format: 'esm',
  // Each command becomes a file of its own, so that `untild wait` does not load the web server.
  splitting: true,
  outdir: DIST,
  sourcemap: true,
  sourcesContent: false,
  // The CommonJS packages in the bundle call require() for Node's own modules.
  banner: {
    js: "import { createRequire as createNodeRequire } from 'node:module'; const require = createNodeRequire(import.meta.url);",
  },
  write: false,
});

rmSync(DIST, { recursive: true, force: true });
mkdirSync(DIST);
// With this, dist/ still runs when it is copied somewhere alone.
writeFileSync(join(DIST, 'package.json'), '{ "type": "module" }\n');
// main.js is written last: the tests take its presence to mean that the build is whole.
for (const { path, contents } of outputFiles) if (path !== MAIN) writeFileSync(path, contents);
writeFileSync(MAIN, outputFiles.find(({ path }) => path === MAIN).contents, { mode: 0o755 });
