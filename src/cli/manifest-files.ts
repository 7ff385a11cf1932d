import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { MAX_MANIFESTS_MIB, MIB, tooLarge } from '../params/body.js';
import { identitiesIn } from '../params/input.js';
import { KUSTOMIZE, type Identity } from '../params/manifests/identities.js';
import { messageOf, RequestError } from '../util/errors.js';
import { readUpTo } from '../util/streams.js';

/** What kubectl reads in a folder. */
const MANIFEST_FILE = /\.(ya?ml|json)$/;

async function filesAt(path: string): Promise<string[]> {
  if (path === '-' || !(await stat(path)).isDirectory()) return [path];
  const entries = await readdir(path, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => !entry.isDirectory() && MANIFEST_FILE.test(entry.name));
  if (files.some(({ name }) => /^kustomization\.ya?ml$/.test(name))) throw new Error(KUSTOMIZE);
  if (files.length === 0) throw new Error('the folder has no .yaml, .yml or .json file');
  return files.map(({ parentPath, name }) => join(parentPath, name)).sort();
}

async function readFile(file: string): Promise<Identity[]> {
  const [source, stream] = file === '-' ? ['stdin', process.stdin] : [file, createReadStream(file)];
  const { bytes, whole } = await readUpTo(stream, MAX_MANIFESTS_MIB * MIB);
  if (!whole) throw tooLarge(`${source}:`, MAX_MANIFESTS_MIB);
  return identitiesIn(source, bytes);
}

/** The identities in what `-f` names. */
export async function identitiesInFiles(paths: string[]): Promise<Identity[]> {
  const identities: Identity[] = [];
  for (const path of paths.flatMap((each) => each.split(','))) {
    if (/^https?:\/\//.test(path))
      throw new RequestError('-f takes no URL; pipe it in, as in curl URL | untild wait -f -');
    try {
      for (const file of await filesAt(path)) {
        identities.push(...(await readFile(file)));
      }
    } catch (error) {
      throw error instanceof RequestError ? error : new RequestError(`-f ${path}: ${messageOf(error)}`);
    }
  }
  if (identities.length === 0)
    throw new RequestError('-f: no document holds an object; did the command that makes them fail?');
  return identities;
}
