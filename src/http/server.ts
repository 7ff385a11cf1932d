import { once } from 'node:events';
import { lstatSync, unlinkSync } from 'node:fs';
import http, { IncomingMessage, ServerResponse, type Server, type ServerOptions } from 'node:http';
import https from 'node:https';
import { connect, type AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Express } from 'express';
import { errorReply } from '../wait/reply.js';
import { codeOf, RequestError } from '../util/errors.js';
import { quote } from '../util/text.js';

const LIMITS = {
  headersTimeout: 10_000,
  requestTimeout: 30_000,
  connectionsCheckingInterval: 1000,
  maxHeaderSize: 16_384,
};
/** Hundreds of hosts may call in the same instant. */
const BACKLOG = 4096;

export type Address = { path: string } | { host: string; port: number };

export function parseAddress(text: string): Address {
  const [, path, bracketed, plain, port] = /^(?:unix:(.+)|(?:\[(.+)\]|([^:]*)):(\d{1,5}))$/.exec(text) ?? [];
  if (path) return { path };
  if (port === undefined || Number(port) > 65_535)
    throw new Error(`${quote(text)} is not HOST:PORT, [::1]:PORT or unix:PATH`);
  return { host: bracketed ?? (plain || '0.0.0.0'), port: Number(port) };
}

/** Node refuses these before any route sees them, and would say nothing of why. */
function refuseMalformed(error: Error, socket: Duplex): void {
  const code = codeOf(error);
  let refusal = new RequestError(
    'the request is not valid HTTP; escape spaces and quotes in the URL, or send the parameters in a body',
  );
  if (code === 'HPE_HEADER_OVERFLOW') {
    refusal = new RequestError(
      'the URL and headers are over the limit of 16 KiB; send long lists and marks in a POST body',
      431,
      'HeadersTooLarge',
    );
  } else if (code === 'ERR_HTTP_REQUEST_TIMEOUT') {
    refusal = new RequestError(
      'the request came too slowly; the limits are 10 s for its headers and 30 s in all',
      408,
      'RequestTimeout',
    );
  } else if (!code?.startsWith('HPE_') || code === 'HPE_INVALID_EOF_STATE') socket.destroy();
  if (!socket.writable) return;
  const body = `${JSON.stringify(errorReply('', refusal))}\n`;
  const head = [
    `HTTP/1.1 ${refusal.status} ${refusal.message}`,
    'content-type: application/json',
    `content-length: ${body.length}`,
    'connection: close',
  ];
  socket.end(`${head.join('\r\n')}\r\n\r\n${body}`);
  // Closing at once, with the rest of the request unread, would reset the connection and lose the answer.
  setTimeout(() => socket.destroy(), 1000).unref();
}

/** Removes a socket file that a killed process left behind. */
async function clearStale(path: string): Promise<void> {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSocket()) return;
  const probe = connect(path);
  await once(probe, 'connect').catch((error: unknown) => codeOf(error) === 'ECONNREFUSED' && unlinkSync(path));
  probe.destroy();
}

/** Express changes the prototype of each request and response, which costs 2 KB and much speed, unless it is right already. */
function classesFor(app: Express): ServerOptions {
  class Request extends IncomingMessage {}
  class Response extends ServerResponse {}
  app.request = Object.setPrototypeOf(Request.prototype, app.request) as Express['request'];
  app.response = Object.setPrototypeOf(Response.prototype, app.response) as Express['response'];
  return { IncomingMessage: Request, ServerResponse: Response as typeof ServerResponse };
}

export async function listen(
  app: Express,
  address: Address,
  tls?: { cert: string; key: string },
): Promise<{ server: Server; url: string }> {
  const options = { ...LIMITS, ...classesFor(app) };
  const server = tls
    ? https.createServer({ ...options, ...tls, handshakeTimeout: LIMITS.headersTimeout }, app)
    : http.createServer(options, app);
  server.on('clientError', refuseMalformed);
  if ('path' in address) {
    await clearStale(address.path);
    // The mask makes the socket 0600 from its first instant.
    const mask = process.umask(0o177);
    server.listen({ ...address, backlog: BACKLOG });
    process.umask(mask);
    await once(server, 'listening');
    return { server, url: `unix:${address.path}` };
  }
  await once(server.listen({ ...address, backlog: BACKLOG }), 'listening');
  const { address: host, family, port } = server.address() as AddressInfo;
  return { server, url: `${tls ? 'https' : 'http'}://${family === 'IPv6' ? `[${host}]` : host}:${port}` };
}
