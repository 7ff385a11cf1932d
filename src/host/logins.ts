import { dirname, resolve } from 'node:path';
import { UnavailableError, forbidden, messageOf, RequestError } from '../util/errors.js';
import { parseFile, readText } from '../util/files.js';
import { basicAuth, fitsInHeader, portOf } from '../util/network.js';
import { isRecord, own, quote, suggest } from '../util/text.js';
import { readMap } from '../util/yaml.js';
import { Targets } from './targets.js';

const KEYS = 'target ca_file cert_file key_file token token_file username password password_file'.split(' ');

/** An entry of `--credentials`, as it is written. */
type WrittenLogin = { target: string } & Record<string, string | undefined>;

/** The credentials that a request sends, and the CA that it trusts. */
export interface Login {
  ca?: string;
  cert?: string;
  key?: string;
  authorization?: string;
}

function readEntry(file: string, name: string): WrittenLogin {
  const entry = own(parseFile(file, '--credentials', readMap), name);
  // The name is not quoted, since a caller may have sent the secret itself in its place.
  if (!isRecord(entry)) throw new RequestError('credential: the file of --credentials has no entry of that name');
  const place = `entry ${quote(name)} of ${file}`;
  for (const [key, value] of Object.entries(entry)) {
    if (!KEYS.includes(key)) throw new Error(`${place} has an unknown key; ${suggest(key, KEYS)}`);
    if (typeof value !== 'string') throw new Error(`${key} in ${place} must be quoted text`);
  }
  if (!entry.target) throw new Error(`${place} has no target`);
  return entry as WrittenLogin;
}

/** A target in the form that `--allow-target` takes. It may also be written as a URL without a path. */
function asAllowTarget(target: string): string {
  if (!/^https?:\/\//i.test(target)) return target;
  const url = URL.parse(target);
  if (!url || url.href !== `${url.origin}/`) {
    throw new Error('a target in --credentials that is a URL has only a host and a port, as in https://host:8443');
  }
  return `${url.hostname}:${portOf(url)}`;
}

function refuseWrongPlace(name: string, entry: WrittenLogin, url: URL): void {
  const port = portOf(url);
  if (!new Targets([asAllowTarget(entry.target)]).lists(url.hostname, port)) {
    throw forbidden(`credential: ${quote(name)} is not for ${url.hostname}:${port}`);
  }
  const meantForTls = /^https:/i.test(entry.target) || entry.ca_file || entry.cert_file || entry.key_file;
  if (meantForTls && url.protocol !== 'https:') {
    throw forbidden(`credential: ${quote(name)} is for HTTPS, and is never sent over plain HTTP; use an https:// URL`);
  }
}

/** The Authorization header for a token or a user. It throws on half a login, such as a password alone. */
function authorizationOf(place: string, token?: string, username?: string, password?: string): string | undefined {
  if (token !== undefined) {
    if (fitsInHeader(token)) return `Bearer ${token}`;
    throw new Error(`the token of ${place} ${token ? 'has a character that cannot be sent' : 'is empty'}`);
  }
  if (username) return basicAuth(username, password);
  if (username === undefined && password === undefined) return undefined;
  throw new Error(`${place} needs a username`);
}

function toLogin(name: string, entry: WrittenLogin, folder: string): Login {
  const place = `credential ${quote(name)}`;
  const valueOf = (key: string): string | undefined => {
    const path = entry[`${key}_file`];
    // A value that is written as `token: |` ends in a line break. Spaces may be part of a password.
    if (!path) return entry[key]?.replace(/\n+$/, '') ?? path;
    return readText(resolve(folder, path), `${key}_file`).trim();
  };
  const [ca, cert, key] = ['ca', 'cert', 'key'].map(valueOf);
  if (Boolean(cert) !== Boolean(key)) throw new Error(`${place} needs both a certificate and its key`);
  const authorization = authorizationOf(place, valueOf('token')?.trim(), valueOf('username'), valueOf('password'));
  return { ca, cert, key, authorization };
}

/** The login of that name, if it may go to this URL. The files are read at each use, since they may appear or change. */
export function readLogin(file: string | undefined, name: string, url: URL): Login {
  if (!file) throw new RequestError('credential: untild was started without --credentials');
  try {
    const entry = readEntry(file, name);
    refuseWrongPlace(name, entry, url);
    return toLogin(name, entry, dirname(file));
  } catch (error) {
    throw error instanceof RequestError ? error : new UnavailableError(messageOf(error), 'NoCredential');
  }
}
