import { createRequire } from 'node:module';

/** The command that runs a TypeScript file. Node 20 can't do that by itself. */
export const NODE_TS = [process.execPath, '--import', createRequire(import.meta.url).resolve('tsx')];
