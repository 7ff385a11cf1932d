import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Identity } from '../params/manifests/identities.js';
import { MAX_TEXT_LENGTH, named, readIdentities } from '../params/manifests/read.js';
import { messageOf, RequestError } from '../util/errors.js';
import { readUpTo } from '../util/streams.js';
import { decode } from '../util/text.js';

/** What kubectl reads in a folder. */
const MANIFEST_FILE = /\.(ya?ml|json)$/;

async function filesAt(path: string): Promise<string[]> {
  if (path === '-' || !(await stat(path)).isDirectory()) return [path];
  const entries = await readdir(path, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => !entry.isDirectory() && MANIFEST_FILE.test(entry.name));
  if (files.length === 0) throw new Error('the folder has no .yaml, .yml or .json file');
  return files.map(({ parentPath, name }) => join(parentPath, name)).sort();
}

async function readFile(file: string): Promise<Identity[]> {
  const { bytes, whole } = await readUpTo(file === '-' ? process.stdin : createReadStream(file), MAX_TEXT_LENGTH);
  if (!whole) throw new RequestError('is over the limit of 16 MiB; split the wait into several');
  return readIdentities(decode(bytes));
}

/** The identities in what `-f` names. */
export async function identitiesInFiles(paths: string[]): Promise<Identity[]> {
  const identities: Identity[] = [];
  for (const path of paths.flatMap((each) => each.split(','))) {
    if (/^https?:\/\//.test(path))
      throw new RequestError('-f takes no URL; pipe it in, as in curl URL | untild wait -f -');
    try {
      for (const file of await filesAt(path)) {
        identities.push(...(await named(file === '-' ? 'stdin' : file, readFile(file))));
      }
    } catch (error) {
      throw error instanceof RequestError ? error : new RequestError(`-f ${path}: ${messageOf(error)}`);
    }
  }
  if (identities.length === 0)
    throw new RequestError('-f: no document holds an object; did the command that makes them fail?');
  return identities;
}
