import { once } from 'node:events';
import { lstatSync, unlinkSync } from 'node:fs';
import http, { IncomingMessage, ServerResponse, type Server, type ServerOptions } from 'node:http';
import https from 'node:https';
import { connect, type AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Express } from 'express';
import { codeOf, RequestError } from '../util/errors.js';
import { giveWayToConnections } from '../util/slices.js';
import type { ListenAddress } from './address.js';
import type { DescriptorGuard } from './descriptors.js';
import { rawRefusal } from './respond.js';

const LIMITS = {
  headersTimeout: 10_000,
  requestTimeout: 30_000,
  connectionsCheckingInterval: 1000,
  maxHeaderSize: 16_384,
};
/** Hundreds of hosts may call in the same instant. */
const BACKLOG = 4096;
/** How long a refused caller has to read its answer. */
const LINGER_MS = 1000;

/** Why Node's HTTP parser gave up, or nothing if the caller has simply gone. */
function explainMalformed(code = ''): RequestError | undefined {
  if (code === 'HPE_HEADER_OVERFLOW') {
    const message = 'the URL and headers are over the limit of 16 KiB; send long lists and marks in a POST body';
    return new RequestError(message, 431, 'HeadersTooLarge');
  }
  if (code === 'ERR_HTTP_REQUEST_TIMEOUT') {
    const message = 'the request came too slowly; the limits are 10 s for its headers and 30 s in all';
    return new RequestError(message, 408, 'RequestTimeout');
  }
  if (!code.startsWith('HPE_') || code === 'HPE_INVALID_EOF_STATE') return undefined;
  return new RequestError(
    'the request is not valid HTTP; escape spaces and quotes in the URL, or send the parameters in a body',
  );
}

/** Answers a request that Node's parser rejects. Node's own answer would give no reason. */
function refuseMalformed(error: Error, socket: Duplex): void {
  const refusal = explainMalformed(codeOf(error));
  if (!refusal) socket.destroy();
  else if (socket.writable) {
    socket.end(rawRefusal(refusal));
    // Closing at once, with the rest of the request unread, would reset the connection and lose the answer.
    setTimeout(() => socket.destroy(), LINGER_MS).unref();
  }
}

/** Removes a socket file that a killed process left behind. */
async function removeStaleSocket(path: string): Promise<void> {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSocket()) return;
  const socket = connect(path);
  try {
    await once(socket, 'connect');
  } catch (error) {
    if (codeOf(error) === 'ECONNREFUSED') unlinkSync(path);
  }
  socket.destroy();
}

/** Makes Node create requests and responses with express's prototypes. Changing them later is slow, and costs 2 KB. */
function classesFor(app: Express): ServerOptions {
  class Request extends IncomingMessage {}
  class Response extends ServerResponse {}
  app.request = Object.setPrototypeOf(Request.prototype, app.request) as Express['request'];
  app.response = Object.setPrototypeOf(Response.prototype, app.response) as Express['response'];
  return { IncomingMessage: Request, ServerResponse: Response as typeof ServerResponse };
}

export async function listen(
  app: Express,
  address: ListenAddress,
  descriptors: DescriptorGuard,
  tls?: { cert: string; key: string },
): Promise<{ server: Server; url: string }> {
  const options = { ...LIMITS, ...classesFor(app) };
  const server = tls
    ? https.createServer({ ...options, ...tls, handshakeTimeout: LIMITS.headersTimeout }, app)
    : http.createServer(options, app);
  server.on('clientError', refuseMalformed).on('connection', giveWayToConnections);
  descriptors.watch(server);
  if ('path' in address) {
    await removeStaleSocket(address.path);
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
