// The build replaces this module with the value that it exports: see scripts/bundle.ts.
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const entryPoints = [fileURLToPath(new URL('worker.ts', import.meta.url))];

/** worker.ts and its imports as one script. A thread can start from text even where untild is a single executable. */
export const workerCode = buildSync({ entryPoints, bundle: true, platform: 'node', write: false }).outputFiles[0]!.text;
