import { once } from 'node:events';
import http from 'node:http';
import net, { isIP, type Socket } from 'node:net';
import tls, { type SecureContext, type TLSSocket } from 'node:tls';
import { whyNotValid } from '../../util/certificate.js';
import { UnavailableError, codeOf, messageOf } from '../../util/errors.js';
import { basicAuth, hostOf, portOf } from '../../util/network.js';
import type { ApiRequest } from './exchange.js';
import { chooseProxy } from './proxy.js';
import { systemRoots } from './roots.js';

const TCP_KEEP_ALIVE_MS = 5000;

/** Certificates and keys are PEM. */
export interface TlsSettings {
  ca?: string;
  cert?: string;
  key?: string;
  servername?: string;
  rejectUnauthorized?: boolean;
}

export interface Sockets {
  /** The socket to speak HTTP on. */
  socket: Socket;
  /** The TCP connection under it, which counts bytes as they arrive and not once a TLS record is whole. */
  tcp: Socket;
  http2: boolean;
}

function createSecureContext(ca: string[], { cert, key }: TlsSettings): SecureContext {
  try {
    // Go trusts any certificate that it is given as a CA, even an intermediate. OpenSSL must be told to.
    return tls.createSecureContext({ ca, cert, key, allowPartialTrustChain: true });
  } catch (error) {
    throw new UnavailableError(`the client certificate and key cannot be used (${codeOf(error)})`, 'NoKubeconfig');
  }
}

/** Opens sockets to one server, through the proxy that kubectl would use. */
export class Dialer {
  readonly server: URL;
  /** For messages. It holds no password. */
  readonly description: string;
  private readonly proxy?: URL;
  private readonly serverTrust?: SecureContext;
  private readonly proxyTrust?: SecureContext;

  constructor(
    server: string,
    proxyUrl: string | undefined,
    private readonly settings: TlsSettings,
  ) {
    this.server = new URL(server);
    this.proxy = chooseProxy(this.server, proxyUrl, process.env);
    this.description = this.proxy ? `${server} through the proxy ${this.proxy.host}` : server;
    const { ca, rejectUnauthorized } = settings;
    const ownCa = ca ? [ca] : [];
    if (this.server.protocol === 'https:') {
      const needsRoots = !ca && rejectUnauthorized !== false;
      this.serverTrust = createSecureContext(needsRoots ? systemRoots() : ownCa, settings);
    }
    if (this.proxy?.protocol === 'https:') this.proxyTrust = createSecureContext([...ownCa, ...systemRoots()], {});
  }

  /** Aborting `signal` destroys the socket, also after it has opened. */
  async dial(signal: AbortSignal): Promise<Sockets> {
    const firstHop = this.proxy ?? this.server;
    const tcp = net.connect({ host: hostOf(firstHop), port: portOf(firstHop), noDelay: true, signal });
    // This only keeps an error from crashing the process. Whoever uses the socket gets the error too.
    tcp.on('error', () => {});
    tcp.setKeepAlive(true, TCP_KEEP_ALIVE_MS);
    try {
      const socket = this.proxy ? await this.passProxy(this.proxy, tcp, signal) : await connected(tcp);
      if (!this.serverTrust) return { socket, tcp, http2: false };
      const name = this.settings.servername ?? hostOf(this.server);
      const secure = await this.startTls(socket, name, this.serverTrust, ['h2', 'http/1.1'], signal);
      return { socket: secure, tcp, http2: secure.alpnProtocol === 'h2' };
    } catch (error) {
      tcp.destroy();
      throw error;
    }
  }

  /** The path and headers of an HTTP/1.1 request. A proxy that forwards it must be told the whole URL. */
  addressed({ path, headers }: ApiRequest): Pick<ApiRequest, 'path' | 'headers'> {
    const withHost = { ...headers, host: this.server.host };
    if (!this.proxy || !this.isForwardedBy(this.proxy)) return { path, headers: withHost };
    return { path: this.server.origin + path, headers: { ...withHost, ...proxyAuthorization(this.proxy) } };
  }

  /** Plain HTTP goes through an HTTP proxy request by request. All else goes through a tunnel. */
  private isForwardedBy(proxy: URL): boolean {
    return this.server.protocol === 'http:' && proxy.protocol.startsWith('http');
  }

  private async passProxy(proxy: URL, tcp: Socket, signal: AbortSignal): Promise<Socket> {
    try {
      await connected(tcp);
      if (proxy.protocol.startsWith('socks')) return await socksTunnel(tcp, proxy, this.server);
      const socket = this.proxyTrust ? await this.startTls(tcp, hostOf(proxy), this.proxyTrust, [], signal) : tcp;
      return this.isForwardedBy(proxy) ? socket : await httpTunnel(socket, proxy, this.server);
    } catch (error) {
      throw new Error(`the proxy ${proxy.host}: ${messageOf(error)}`, { cause: error });
    }
  }

  private async startTls(
    socket: Socket,
    name: string,
    secureContext: SecureContext,
    protocols: string[],
    signal: AbortSignal,
  ): Promise<TLSSocket> {
    const secure = tls.connect({
      socket,
      secureContext,
      // The certificate must be for `name`, but an IP address may not be sent as the server name.
      host: name,
      servername: isIP(name) ? undefined : name,
      ALPNProtocols: protocols,
      rejectUnauthorized: this.settings.rejectUnauthorized ?? true,
    });
    secure.on('error', () => {});
    // Node's error for an expired certificate has no date, and the socket forgets the certificate when it is refused.
    let shown: Buffer | undefined;
    secure.prependOnceListener('secure', () => (shown = secure.getPeerCertificate().raw));
    await once(secure, 'secureConnect', { signal }).catch((error: unknown) => {
      const why = shown && whyNotValid(shown);
      throw why ? new Error(`the certificate of ${name} ${why}`) : error;
    });
    return secure;
  }
}

async function connected(tcp: Socket): Promise<Socket> {
  await once(tcp, 'connect');
  return tcp;
}

function proxyAuthorization({ username, password }: URL): http.OutgoingHttpHeaders {
  if (!username) return {};
  return { 'proxy-authorization': basicAuth(decodeURIComponent(username), decodeURIComponent(password)) };
}

async function httpTunnel(socket: Socket, proxy: URL, server: URL): Promise<Socket> {
  const authority = `${server.hostname}:${portOf(server)}`;
  const headers = { host: authority, connection: 'keep-alive', ...proxyAuthorization(proxy) };
  const request = http.request({ method: 'CONNECT', path: authority, headers, createConnection: () => socket });
  const [response] = (await once(request.end(), 'connect')) as [http.IncomingMessage];
  if (response.statusCode !== 200) throw new Error(`it answered ${response.statusCode} to CONNECT ${authority}`);
  return socket;
}

async function socksTunnel(socket: Socket, proxy: URL, server: URL): Promise<Socket> {
  // Few clusters are behind a SOCKS proxy, and loading this would slow every start.
  const { SocksClient } = (await import('socks')).default;
  await SocksClient.createConnection({
    command: 'connect',
    existing_socket: socket,
    destination: { host: hostOf(server), port: portOf(server) },
    proxy: {
      type: proxy.protocol.startsWith('socks4') ? 4 : 5,
      host: hostOf(proxy),
      port: portOf(proxy),
      userId: decodeURIComponent(proxy.username),
      password: decodeURIComponent(proxy.password),
    },
  });
  return socket;
}
