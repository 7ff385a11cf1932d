// What may stand between a client and an API server. Each listens on loopback, and leads only to the given cluster.
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { pipeline } from 'node:stream';
import tls from 'node:tls';
import { listen } from './ports.js';

export function splice(one, other) {
  pipeline(one, other, () => {});
  pipeline(other, one, () => {});
}

const toCluster = (cluster) => net.connect(cluster.port, '127.0.0.1');

/** Answers a plain request from the cluster, as its admin, the way `kubectl proxy` does. */
function forward(cluster, path, request, response) {
  const headers = { accept: request.headers.accept ?? '*/*', authorization: `Bearer ${cluster.token}` };
  const upstream = https.get(cluster.server + path, { ca: cluster.ca, headers, agent: false }, (answer) => {
    response.writeHead(answer.statusCode, { 'content-type': answer.headers['content-type'] });
    pipeline(answer, response, () => {});
  });
  upstream.on('error', () => response.destroy());
}

/**
 * An HTTP proxy, over TLS if it has a `certificate`. It wants the `login` (`user:password`) if there is one, and
 * never answers the first `stalls` CONNECTs. `targets` lists what it was asked for.
 */
export async function startHttpProxy(cluster, { certificate, login, stalls = 0 } = {}) {
  const targets = [];
  const server = certificate ? https.createServer(certificate) : http.createServer();
  server.on('request', (request, response) => {
    targets.push(request.url);
    forward(cluster, request.url.replace(/^http:\/\/[^/]+/, ''), request, response);
  });
  server.on('connect', (request, socket) => {
    socket.on('error', () => {});
    if (targets.push(request.url) <= stalls) return;
    if (login && request.headers['proxy-authorization'] !== `Basic ${Buffer.from(login).toString('base64')}`) {
      return socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    }
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    splice(socket, toCluster(cluster));
  });
  return { ...(await listen(server)), targets };
}

/** A SOCKS5 proxy with no login, as `ssh -D` gives. */
export function startSocksProxy(cluster) {
  const NO_LOGIN = Buffer.from([5, 0]);
  const GRANTED = Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
  async function serve(socket) {
    await once(socket, 'data');
    socket.write(NO_LOGIN);
    await once(socket, 'data');
    socket.write(GRANTED);
    splice(socket, toCluster(cluster));
  }
  return listen(net.createServer((socket) => serve(socket).catch(() => socket.destroy())));
}

/** Serves the cluster under another certificate. */
export function startTlsFront(cluster, certificate) {
  const ALPNProtocols = ['h2'];
  const upstream = () => tls.connect({ host: '127.0.0.1', port: cluster.port, ca: cluster.ca, ALPNProtocols });
  return listen(tls.createServer({ ...certificate, ALPNProtocols }, (socket) => splice(socket, upstream())));
}

/** Serves the cluster over plain HTTP, below the path `prefix`. `authorizations` lists that header of each request. */
export async function startPlainFront(cluster, prefix = '') {
  const authorizations = [];
  const server = http.createServer((request, response) => {
    authorizations.push(request.headers.authorization);
    if (request.url.startsWith(`${prefix}/`)) forward(cluster, request.url.slice(prefix.length), request, response);
    else response.writeHead(404).end();
  });
  return { ...(await listen(server)), authorizations };
}
