import { readFileSync } from 'node:fs';
import yaml, { type Type } from 'js-yaml';
import { codeOf } from './errors.js';
import { decode, isRecord } from './text.js';

const { types } = yaml as unknown as { types: Record<'null' | 'bool' | 'merge', Type> };
/** No numbers and no dates: a namespace or a password that looks like one stays as it was written. */
const schema = yaml.FAILSAFE_SCHEMA.extend({ implicit: [types.null, types.bool, types.merge] });

/** A file's text. The error names the path and the cause. */
export function readText(path: string): string {
  try {
    return decode(readFileSync(path));
  } catch (error) {
    const code = codeOf(error);
    throw new Error(code === 'ENOENT' ? `${path} does not exist` : `${path} cannot be read (${code})`, {
      cause: error,
    });
  }
}

/** A YAML or JSON map. The parser's own error quotes the text, which may be a credential, so only its line is kept. */
export function parseYamlMap(text: string, path: string, { lastKeyWins = false } = {}): Record<string, unknown> {
  let line: number | undefined;
  try {
    // kubectl too reads only the first document.
    const document = yaml.loadAll(text, null, { schema, json: lastKeyWins })[0] ?? {};
    if (isRecord(document)) return document;
  } catch (error) {
    if (error instanceof yaml.YAMLException && error.mark) line = error.mark.line + 1;
  }
  throw new Error(`${path} is not a whole YAML map${line ? ` (line ${line})` : ''}`);
}
