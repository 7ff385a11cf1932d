import type { LookupAddress } from 'node:dns';
import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { connect, type LookupFunction, type Socket } from 'node:net';
import { addAbortSignal } from 'node:stream';
import { codeOf, messageOf, RequestError, UnavailableError } from '../util/errors.js';
import { portOf } from '../util/network.js';
import { turnInCrowd } from '../util/slices.js';
import { readUpTo } from '../util/streams.js';
import { decode } from '../util/text.js';
import { version } from '../util/version.js';
import { readLogin } from './logins.js';
import type { Targets } from './targets.js';

const MAX_BODY_BYTES = 2 ** 20;
const MAX_ERROR_BYTES = 2 ** 14;
const ERROR_BODY_TIMEOUT_MS = 500;
const MAX_GREETING_LENGTH = 8192;
const CONNECT_TIMEOUT_MS = 3000;
const GREETING_TIMEOUT_MS = 1500;
const HTTP_TIMEOUT_MS = 8000;

interface NoConnection {
  error: string;
  /** The host answered that nothing listens there. */
  refused: boolean;
}

export type HttpAnswer = NoConnection | { status: number; body: string; whole: boolean };
export type TcpAnswer = NoConnection | { greeting: string };

interface HttpRequest {
  url: URL;
  /** The statuses that the caller expects, and whether it needs the body that comes with them. */
  statuses: number[];
  readBody: boolean;
  insecure: boolean;
  credential?: string;
}

/** A DNS lookup that always gives these addresses, which have been checked against the allowed targets. */
function lookupOf(addresses: LookupAddress[]): LookupFunction {
  const { address, family } = addresses[0]!;
  return (_name, { all }, done) => process.nextTick(() => (all ? done(null, addresses) : done(null, address, family)));
}

function noConnection(error: unknown): NoConnection {
  if (error instanceof RequestError) throw error;
  const causes: unknown[] = error instanceof AggregateError ? error.errors : [error];
  // This is our own failure, and says nothing about the target.
  if (causes.some((cause) => codeOf(cause) === 'EMFILE' || codeOf(cause) === 'ENFILE')) {
    throw new UnavailableError('untild has no file descriptor left to connect with; raise its ulimit -n');
  }
  return {
    error: causes.map(messageOf).join('; '),
    refused: causes.every((cause) => codeOf(cause) === 'ECONNREFUSED'),
  };
}

/** The start of an error's body. It only explains the status, so if it is slow or breaks off, it is left out. */
async function readError(response: IncomingMessage): Promise<string> {
  if (response.statusCode! < 400) return '';
  const body = addAbortSignal(AbortSignal.timeout(ERROR_BODY_TIMEOUT_MS), response);
  return readUpTo(body, MAX_ERROR_BYTES).then(
    ({ bytes }) => decode(bytes),
    () => '',
  );
}

/** Reads what a server sends first, and stops once that contains `wanted`. */
async function readGreeting(socket: Socket, wanted: string): Promise<string> {
  let greeting = '';
  try {
    for await (const text of addAbortSignal(AbortSignal.timeout(GREETING_TIMEOUT_MS), socket.setEncoding('utf8'))) {
      greeting += text as string;
      if (greeting.includes(wanted) || greeting.length > MAX_GREETING_LENGTH) break;
    }
  } catch {
    // The server fell silent or hung up. The port was open all the same.
  }
  return greeting;
}

/** Tries a URL or a port once, if `--allow-target` allows it. */
export class Network {
  constructor(
    readonly targets: Targets,
    private readonly credentialsFile?: string,
  ) {}

  async get({ url, statuses, readBody, insecure, credential }: HttpRequest, signal: AbortSignal): Promise<HttpAnswer> {
    const port = portOf(url);
    this.targets.admit(url.hostname, port);
    const { authorization, ...tls } = credential ? readLogin(this.credentialsFile, credential, url) : {};
    if (authorization && insecure) {
      throw new RequestError(
        'insecure: a password or token goes only to a verified server; give the credential a ca_file',
      );
    }
    let timeout: AbortSignal | undefined;
    let request: http.ClientRequest | undefined;
    try {
      const lookup = lookupOf(await this.targets.resolve(url.hostname, port));
      const headers = { 'user-agent': `untild/${version}`, accept: '*/*', ...(authorization && { authorization }) };
      const options = { ...tls, agent: false, lookup, headers, signal, rejectUnauthorized: !insecure };
      request = (url.protocol === 'https:' ? https : http).get(url, options);
      // An error after the response has begun also reaches the reader of the body.
      request.on('error', () => {});
      timeout = AbortSignal.timeout(HTTP_TIMEOUT_MS);
      const [response] = (await once(request, 'response', { signal: timeout })) as [IncomingMessage];
      const status = response.statusCode!;
      if (!statuses.includes(status)) return { status, body: await readError(response), whole: false };
      if (!readBody) return { status, body: '', whole: false };
      const { bytes, whole } = await readUpTo(addAbortSignal(timeout, response), MAX_BODY_BYTES);
      return { status, body: decode(bytes), whole };
    } catch (error) {
      if (timeout?.aborted) return { error: `no whole answer in ${HTTP_TIMEOUT_MS / 1000}s`, refused: false };
      return noConnection(error);
    } finally {
      request?.destroy();
    }
  }

  /** Connects, and reads the greeting only until it has `wanted` in it. */
  async dial(host: string, port: number, wanted: string | undefined): Promise<TcpAnswer> {
    let timeout: AbortSignal | undefined;
    let socket: Socket | undefined;
    try {
      await turnInCrowd();
      const lookup = lookupOf(await this.targets.resolve(host, port));
      // The name is only a label here: `lookup` decides where the connection goes.
      socket = connect({ host: 'target', port, lookup, autoSelectFamily: true });
      timeout = AbortSignal.timeout(CONNECT_TIMEOUT_MS);
      await once(socket, 'connect', { signal: timeout });
      return { greeting: wanted ? await readGreeting(socket, wanted) : '' };
    } catch (error) {
      if (timeout?.aborted) return { error: `no answer in ${CONNECT_TIMEOUT_MS / 1000}s`, refused: false };
      return noConnection(error);
    } finally {
      socket?.destroy();
    }
  }
}
