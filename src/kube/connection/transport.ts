import { setMaxListeners } from 'node:events';
import { version } from '../../util/version.js';
import type { KubeContext } from '../config/context.js';
import { Credentials, type Credential } from '../config/credentials.js';
import { Dialer } from './dial.js';
import type { ApiRequest, ApiResponse } from './exchange.js';
import { Pool } from './pool.js';

interface GetOptions extends Pick<ApiRequest, 'idleMs' | 'signal'> {
  accept: string;
  /** Lets the server compress its answer. */
  gzip?: boolean;
}

/** GET requests to one context's API server, with its credentials. Back-off and limits on load are the client's. */
export class Transport {
  private readonly lifetime = new AbortController();
  private readonly credentials: Credentials;
  private readonly pathPrefix: string;
  private connections?: { pool: Pool; cert?: string };

  constructor(readonly context: KubeContext) {
    setMaxListeners(0, this.lifetime.signal);
    this.credentials = new Credentials(context, this.lifetime.signal);
    this.pathPrefix = new URL(context.server).pathname.replace(/\/$/, '');
  }

  /** Whether the latest connection is HTTP/2, whose pings show within 5 s that a server has hung. */
  get pings(): boolean {
    return this.connections?.pool.multiplexed ?? false;
  }

  /**
   * Resolves at the response's headers. Aborting `signal` or destroying `body` ends the request. A body that is cut
   * short emits an error, and never a clean end. Rejects with a plain Error for the network, and with an
   * UnavailableError when there are no usable credentials.
   */
  async get(path: string, options: GetOptions): Promise<ApiResponse> {
    const credential = await this.credentials.get();
    const response = await this.send(path, options, credential);
    if (response.status !== 401 || !this.credentials.renew(credential)) return response;
    response.body.destroy();
    return this.send(path, options, await this.credentials.get());
  }

  /** Fails every open request, and ends a credential plugin that is running. */
  close(): void {
    const reason = new Error('the kubeconfig has changed');
    this.lifetime.abort(reason);
    this.connections?.pool.close(reason);
  }

  private send(path: string, options: GetOptions, credential: Credential): Promise<ApiResponse> {
    const { accept, gzip, idleMs, signal } = options;
    this.lifetime.signal.throwIfAborted();
    const headers = {
      ...credential.headers,
      ...(gzip && { 'accept-encoding': 'gzip' }),
      accept,
      'user-agent': `untild/${version}`,
    };
    return this.poolFor(credential).get({ path: this.pathPrefix + path, headers, idleMs, signal });
  }

  /** A client certificate belongs to a connection, so a plugin's new certificate needs new connections. */
  private poolFor({ tls }: Credential): Pool {
    if (!this.connections || this.connections.cert !== tls.cert) {
      const dialer = new Dialer(this.context.server, this.context.cluster.proxyUrl, tls);
      this.connections?.pool.close(new Error('the client certificate has changed'));
      this.connections = { pool: new Pool(dialer), cert: tls.cert };
    }
    return this.connections.pool;
  }
}

export const connect = (context: KubeContext): Transport => new Transport(context);
