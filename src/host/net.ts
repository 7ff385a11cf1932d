import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { connect, type LookupFunction } from 'node:net';
import { codeOf, messageOf, RequestError } from '../util/errors.js';
import { version } from '../util/version.js';
import { readUpTo } from '../util/streams.js';
import { decode } from '../util/text.js';
import { readLogin } from './logins.js';
import type { Address, Targets } from './targets.js';

const MAX_BODY = 1 << 20;
const MAX_GREETING = 8192;
const CONNECT_MS = 3000;
const GREETING_MS = 1500;
const HTTP_MS = 8000;

export interface NoConnection {
  error: string;
  /** The host answered that nothing listens there. */
  refused: boolean;
}

export type HttpAnswer = NoConnection | { status: number; body: string; whole: boolean };
export type TcpAnswer = NoConnection | { greeting: string };

export interface HttpRequest {
  url: URL;
  readBody: boolean;
  insecure: boolean;
  credential?: string;
}

function pinned(addresses: Address[]): LookupFunction {
  return (_name, { all }, done) =>
    process.nextTick(() => (all ? done(null, addresses) : done(null, addresses[0]!.address, addresses[0]!.family)));
}

function noConnection(error: unknown): NoConnection {
  if (error instanceof RequestError) throw error;
  const causes: unknown[] = error instanceof AggregateError ? error.errors : [error];
  return {
    error: causes.map(messageOf).join('; '),
    refused: causes.every((cause) => codeOf(cause) === 'ECONNREFUSED'),
  };
}

/** Single attempts at URLs and ports, within what the operator has allowed. */
export class Network {
  constructor(
    private readonly targets: Targets,
    private readonly credentialsFile?: string,
  ) {}

  async get({ url, readBody, insecure, credential }: HttpRequest, signal: AbortSignal): Promise<HttpAnswer> {
    const secure = url.protocol === 'https:';
    const port = Number(url.port || (secure ? 443 : 80));
    this.targets.admit(url.hostname, port);
    const { authorization, ...tls } = credential ? readLogin(this.credentialsFile, credential, url.hostname, port) : {};
    if (authorization && insecure)
      throw new RequestError(
        'insecure: a password or token goes only to a verified server; give the credential a ca_file',
      );
    let timer: NodeJS.Timeout | undefined;
    let request: http.ClientRequest | undefined;
    try {
      const lookup = pinned(await this.targets.resolve(url.hostname, port));
      const headers = { 'user-agent': `untild/${version}`, accept: '*/*', ...(authorization && { authorization }) };
      const options = { ...tls, agent: false, lookup, headers, signal, rejectUnauthorized: !insecure };
      const sent = (request = (secure ? https : http).get(url, options));
      const late = new Error(`no whole answer in ${HTTP_MS / 1000}s`);
      return await new Promise((resolve, reject) => {
        timer = setTimeout(reject, HTTP_MS, late);
        sent.on('error', reject).on('response', (response: IncomingMessage) => {
          const status = response.statusCode!;
          if (!readBody) return resolve({ status, body: '', whole: false });
          readUpTo(response, MAX_BODY).then(
            ({ bytes, whole }) => resolve({ status, body: decode(bytes), whole }),
            reject,
          );
        });
      });
    } catch (error) {
      return noConnection(error);
    } finally {
      clearTimeout(timer);
      request?.destroy();
    }
  }

  /** Refuses at once what `dial` would refuse. */
  admit(host: string, port: number): void {
    this.targets.admit(host, port);
  }

  /** Connects, and reads the greeting only until it has `wanted` in it. */
  async dial(host: string, port: number, wanted: string | undefined): Promise<TcpAnswer> {
    try {
      const lookup = pinned(await this.targets.resolve(host, port));
      // The name is only a label here: `lookup` decides where the connection goes.
      const socket = connect({ host: 'target', port, lookup, autoSelectFamily: true }).setEncoding('utf8');
      let timer = setTimeout(() => socket.destroy(new Error(`no answer in ${CONNECT_MS / 1000}s`)), CONNECT_MS);
      return await new Promise<TcpAnswer>((resolve, reject) => {
        let greeting: string | undefined;
        const take = (text: string): void => {
          greeting = (greeting ?? '') + text;
          if (greeting.includes(wanted ?? '') || greeting.length > MAX_GREETING) socket.destroy();
        };
        socket.on('data', take).on('error', (error) => greeting === undefined && reject(error));
        socket.on('close', () => resolve({ greeting: greeting ?? '' }));
        socket.on('connect', () => {
          clearTimeout(timer);
          timer = setTimeout(() => socket.destroy(), GREETING_MS);
          take('');
        });
      }).finally(() => clearTimeout(timer));
    } catch (error) {
      return noConnection(error);
    }
  }
}
