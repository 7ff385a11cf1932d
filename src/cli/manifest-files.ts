import { constants, createReadStream, openSync, type Dirent } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { Socket } from 'node:net';
import { join, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { MAX_MANIFESTS_MIB, MIB, tooLarge } from '../params/body.js';
import { paramsIn } from '../params/input.js';
import { KUSTOMIZE, type Identity } from '../params/manifests/identities.js';
import { codeOf, messageOf, RequestError } from '../util/errors.js';
import { unreadable } from '../util/files.js';
import { readUpTo } from '../util/streams.js';
import { REPORT_FILES } from './report.js';

/** What kubectl reads in a folder. */
const MANIFEST_FILE = /\.(ya?ml|json)$/;

async function filesAt(path: string, reportFolder?: string): Promise<string[]> {
  if (path === '-' || !(await stat(path)).isDirectory()) return [path];
  const entries = await readdir(path, { recursive: true, withFileTypes: true });
  const isReport = ({ parentPath, name }: Dirent): boolean =>
    reportFolder !== undefined && resolve(parentPath) === resolve(reportFolder) && Object.hasOwn(REPORT_FILES, name);
  const files = entries.filter((entry) => !entry.isDirectory() && MANIFEST_FILE.test(entry.name) && !isReport(entry));
  if (files.some(({ name }) => /^kustomization\.ya?ml$/.test(name))) throw new Error(KUSTOMIZE);
  if (files.length === 0) throw new Error('the folder has no .yaml, .yml or .json file');
  return files.map(({ parentPath, name }) => join(parentPath, name)).sort();
}

/** Opens a pipe, as from `-f <(helm template)`, without blocking. A blocked read would keep untild from exiting. */
async function openFile(file: string): Promise<Readable> {
  if (!(await stat(file)).isFIFO()) return createReadStream(file);
  return new Socket({ fd: openSync(file, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
}

async function readFile(file: string): Promise<Identity[]> {
  const [source, stream] = file === '-' ? ['stdin', process.stdin] : [file, await openFile(file)];
  const { bytes, whole } = await readUpTo(stream, MAX_MANIFESTS_MIB * MIB);
  if (!whole) throw tooLarge(`${source}:`, MAX_MANIFESTS_MIB);
  return (await paramsIn({ source, bytes })).objects as Identity[];
}

/** The identities in what `-f` names. The files of `--report` may lie in its folders, and are no manifests. */
export async function identitiesInFiles(paths: string[], reportFolder?: string): Promise<Identity[]> {
  const identities: Identity[] = [];
  for (const path of paths.flatMap((each) => each.split(','))) {
    if (/^https?:\/\//.test(path))
      throw new RequestError('-f takes no URL; pipe it in, as in curl URL | untild wait -f -');
    try {
      for (const file of await filesAt(path, reportFolder)) {
        identities.push(...(await readFile(file)));
      }
    } catch (error) {
      if (error instanceof RequestError) throw error;
      const { path: file = path } = error as NodeJS.ErrnoException;
      const why = codeOf(error) ? unreadable(file, '-f', codeOf(error)).message : `${path}: ${messageOf(error)}`;
      throw new RequestError(`-f: ${why}`);
    }
  }
  if (identities.length === 0)
    throw new RequestError('-f: no document holds an object; did the command that makes them fail?');
  return identities;
}
