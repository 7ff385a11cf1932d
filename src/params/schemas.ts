// The build replaces this module with the values that it exports: see scripts/bundle.ts.
import { flatten, listSchemas, readSchema, type Schema } from './schema-files.js';

export type { Schema };

/** Each check's schema, by the check's name. */
export const schemas = new Map<string, Schema>(
  listSchemas('checks').map((check) => [check, flatten(readSchema(`checks/${check}.json`))]),
);

export const replySchema = readSchema('reply.json');
