import { dirname, resolve } from 'node:path';
import { UnavailableError, forbidden, messageOf, RequestError } from '../util/errors.js';
import { parseYamlMap, readText } from '../util/files.js';
import { isRecord, own, quote, suggest } from '../util/text.js';
import { Targets } from './targets.js';

const KEYS = 'target ca_file cert_file key_file token token_file username password password_file'.split(' ');

export interface Login {
  ca?: string;
  cert?: string;
  key?: string;
  authorization?: string;
}

function read(file: string, name: string, host: string, port: number): Login {
  const entry = own(parseYamlMap(readText(file), file), name);
  if (!isRecord(entry)) throw new RequestError(`credential: the file of --credentials has no entry ${quote(name)}`);
  for (const [key, value] of Object.entries(entry)) {
    if (!KEYS.includes(key))
      throw new Error(`entry ${quote(name)} of ${file} has an unknown key; ${suggest(key, KEYS)}`);
    if (typeof value !== 'string') throw new Error(`${key} in entry ${quote(name)} of ${file} must be quoted text`);
  }
  const fields = entry as Record<string, string | undefined>;
  if (!fields.target) throw new Error(`entry ${quote(name)} of ${file} has no target`);
  if (!new Targets([fields.target]).names(host, port))
    throw forbidden(`credential: ${quote(name)} is not for ${host}:${port}`);
  const value = (key: string): string | undefined => {
    const path = fields[`${key}_file`];
    return path ? readText(resolve(dirname(file), path)).trim() : fields[key];
  };
  const [token, password = ''] = [value('token'), value('password')];
  const basic = fields.username && `Basic ${Buffer.from(`${fields.username}:${password}`).toString('base64')}`;
  return { ca: value('ca'), cert: value('cert'), key: value('key'), authorization: token ? `Bearer ${token}` : basic };
}

/** An entry of `--credentials`, if it is tied to this host. The files are read at each use: they may come late, or rotate. */
export function readLogin(file: string | undefined, name: string, host: string, port: number): Login {
  if (!file) throw new RequestError('credential: untild was started without --credentials');
  try {
    return read(file, name, host, port);
  } catch (error) {
    throw error instanceof RequestError ? error : new UnavailableError(messageOf(error), 'NoCredential');
  }
}
