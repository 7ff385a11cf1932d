import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { forbidden, RequestError } from '../util/errors.js';
import { readText } from '../util/files.js';
import { quote } from '../util/text.js';

export interface Policy {
  tokenFile?: string;
  trustLocal: boolean;
  /** The service listens on a Unix socket, whose file mode keeps other users out. */
  unix: boolean;
}

export const isLoopback = (host: string): boolean =>
  /^(localhost|(::ffff:)?127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);

/** Digests all have the same length, so comparing them does not reveal the token's length. */
const digest = (token: string): Buffer => createHash('sha256').update(token).digest();

export function readToken(file: string): string {
  const token = readText(file, '--token-file').trim();
  if (!/^[\x21-\x7e]+$/.test(token)) throw new Error(`${file} must hold one token of printable ASCII with no spaces`);
  return token;
}

function unauthorized(message: string): RequestError {
  return new RequestError(message, 401, 'Unauthorized');
}

/** The file is read each time, so a rotation takes effect at once. Without it nobody gets in. */
function checkToken(header: string | undefined, file: string): void {
  const given = /^Bearer +(\S+)$/i.exec(header ?? '')?.[1];
  if (!given)
    throw unauthorized('a token is required; send "Authorization: Bearer TOKEN" with the content of --token-file');
  let token: string;
  try {
    token = readToken(file);
  } catch {
    throw unauthorized('the file of --token-file is missing or empty, so no token is accepted');
  }
  if (!timingSafeEqual(digest(given), digest(token)))
    throw unauthorized('the token is wrong; send the content of --token-file');
}

/** Without a token, a web page could reach a loopback service through its visitor's browser, or through DNS rebinding. */
function refuseBrowsers({ headers, url = '' }: IncomingMessage): void {
  const { host = '', origin, 'sec-fetch-site': site = 'none' } = headers;
  if (!isLoopback(host.replace(/:\d+$/, ''))) {
    throw forbidden(
      `the Host ${quote(host)} is not loopback; call 127.0.0.1 or localhost, or use a token (--token-file)`,
    );
  }
  const isOtherSite = site !== 'none' && site !== 'same-origin';
  const isOtherOrigin = origin !== undefined && URL.parse(origin)?.host !== host;
  // The page holds no data and can't be framed, so another site may link to it.
  const isPage = url === '/' || url.startsWith('/?');
  if ((isOtherSite || isOtherOrigin) && !isPage) {
    throw forbidden('a cross-site request from a browser needs a token (--token-file)');
  }
}

/** Refuses a caller, or says whether it may read the contents of objects. */
export function authorize(request: IncomingMessage, { tokenFile, trustLocal, unix }: Policy): boolean {
  const { authorization } = request.headers;
  const local = trustLocal && isLoopback(request.socket.remoteAddress ?? '');
  if (tokenFile && (authorization !== undefined || !local)) {
    checkToken(authorization, tokenFile);
    return true;
  }
  if (!unix) refuseBrowsers(request);
  return unix || local;
}
