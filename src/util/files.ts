// People paste a key, a token or a whole kubeconfig where its path belongs. So a message names the setting, and
// quotes its value only as far as that is surely a path.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { codeOf, messageOf } from './errors.js';
import { decode } from './text.js';

/** Signs that a value is a file's contents (YAML, JSON, PEM or base64) and not its path. */
const CONTENTS = /[\p{Cc}{"]|: |-----|[A-Za-z0-9+]{32}|.{200}/u;
/** A token or a password may look like any name, so the name of such a file is quoted only if it is a usual one. */
const USUAL_NAME = /(^|\/)(token|password|[\w.-]+\.(key|pem|txt))$/;
const FOR_SECRET = /key\b|key_|token|password/i;

const existingPartOf = (path: string): string => (existsSync(path) ? path : existingPartOf(dirname(path)));

/** Why the file that `setting` gives can't be read. `code` is the system's, whose own message quotes the path. */
export function unreadable(path: string, setting: string, code = 'ENOENT'): Error {
  const folder = existingPartOf(resolve(path));
  const rest = relative(folder, path);
  const mayBeSecret = rest !== '' && (CONTENTS.test(rest) || (FOR_SECRET.test(setting) && !USUAL_NAME.test(rest)));
  const isMissing = code === 'ENOENT' || code === 'ENAMETOOLONG';
  const problem = isMissing ? 'does not exist' : `cannot be read (${code})`;
  const message = mayBeSecret
    ? `${setting} names a file below ${folder} that ${problem}; it takes a path, and not the file's contents`
    : `${path} ${problem}`;
  return Object.assign(new Error(message), { code });
}

/** A file's text. `setting` is the flag, variable or field that gives its path. */
export function readText(path: string, setting: string): string {
  try {
    return decode(readFileSync(path));
  } catch (error) {
    throw unreadable(path, setting, codeOf(error));
  }
}

/** What `parse` makes of a file's text. Its error names the file. */
export function parseFile<T>(path: string, setting: string, parse: (text: string) => T): T {
  const text = readText(path, setting);
  try {
    return parse(text);
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
  }
}
