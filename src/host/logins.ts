import { dirname, resolve } from 'node:path';
import { UnavailableError, forbidden, messageOf, RequestError } from '../util/errors.js';
import { parseYamlMap, readText } from '../util/files.js';
import { isRecord, own, quote, suggest } from '../util/text.js';
import { portOf, Targets } from './targets.js';

const KEYS = 'target ca_file cert_file key_file token token_file username password password_file'.split(' ');

/** An entry of `--credentials`, as it is written. */
type Entry = { target: string } & Record<string, string | undefined>;

/** What a request presents and trusts. */
export interface Login {
  ca?: string;
  cert?: string;
  key?: string;
  authorization?: string;
}

function readEntry(file: string, name: string): Entry {
  const entry = own(parseYamlMap(readText(file), file), name);
  if (!isRecord(entry)) throw new RequestError(`credential: the file of --credentials has no entry ${quote(name)}`);
  const place = `entry ${quote(name)} of ${file}`;
  for (const [key, value] of Object.entries(entry)) {
    if (!KEYS.includes(key)) throw new Error(`${place} has an unknown key; ${suggest(key, KEYS)}`);
    if (typeof value !== 'string') throw new Error(`${key} in ${place} must be quoted text`);
  }
  if (!entry.target) throw new Error(`${place} has no target`);
  return entry as Entry;
}

/** A target is a rule as `--allow-target` takes it, or a URL without a path, which names one port. */
function ruleOf(target: string): string {
  if (!/^https?:\/\//i.test(target)) return target;
  const url = URL.parse(target);
  if (!url || url.href !== `${url.origin}/`) {
    throw new Error('a target in --credentials that is a URL has only a host and a port, as in https://host:8443');
  }
  return `${url.hostname}:${portOf(url)}`;
}

function refuseWrongPlace(name: string, entry: Entry, url: URL): void {
  const port = portOf(url);
  if (!new Targets([ruleOf(entry.target)]).names(url.hostname, port)) {
    throw forbidden(`credential: ${quote(name)} is not for ${url.hostname}:${port}`);
  }
  const meantForTls = /^https:/i.test(entry.target) || entry.ca_file || entry.cert_file || entry.key_file;
  if (meantForTls && url.protocol !== 'https:') {
    throw forbidden(`credential: ${quote(name)} is for HTTPS, and is never sent over plain HTTP; use an https:// URL`);
  }
}

function toLogin(entry: Entry, folder: string): Login {
  const valueOf = (key: string): string | undefined => {
    const path = entry[`${key}_file`];
    return path ? readText(resolve(folder, path)).trim() : entry[key];
  };
  const login: Login = { ca: valueOf('ca'), cert: valueOf('cert'), key: valueOf('key') };
  const token = valueOf('token');
  const password = valueOf('password') ?? '';
  if (token) login.authorization = `Bearer ${token}`;
  else if (entry.username)
    login.authorization = `Basic ${Buffer.from(`${entry.username}:${password}`).toString('base64')}`;
  return login;
}

/** An entry of `--credentials`, if it may go to this URL. The files are read at each use: they may come late, or rotate. */
export function readLogin(file: string | undefined, name: string, url: URL): Login {
  if (!file) throw new RequestError('credential: untild was started without --credentials');
  try {
    const entry = readEntry(file, name);
    refuseWrongPlace(name, entry, url);
    return toLogin(entry, dirname(file));
  } catch (error) {
    throw error instanceof RequestError ? error : new UnavailableError(messageOf(error), 'NoCredential');
  }
}
