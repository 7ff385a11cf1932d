// The build replaces this module with the value that it exports: see scripts/bundle.ts.
import { readdirSync, readFileSync } from 'node:fs';
import { readMap } from '../util/yaml.js';

const FOLDER = new URL('../../rules/', import.meta.url);

function readProduct(file: string): [string, unknown][] {
  return Object.entries(readMap(readFileSync(new URL(file, FOLDER), 'utf8')));
}

/** The entries of all files in rules/, under `plural.group` or `*.group`. */
export const productRules = new Map(readdirSync(FOLDER).flatMap(readProduct));
