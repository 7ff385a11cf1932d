import { setMaxListeners } from 'node:events';
import { version } from '../../util/version.js';
import type { KubeContext } from '../config/context.js';
import { Credentials, type Credential } from '../config/credentials.js';
import { Dialer } from './dial.js';
import type { ApiResponse } from './exchange.js';
import { Pool } from './pool.js';

export interface GetOptions {
  accept: string;
  /** The answer may come packed. */
  gzip?: boolean;
  /** The request fails after this long without a byte. The default suits a read. */
  idleMs?: number;
  signal?: AbortSignal;
}

/** GET requests to one context's API server, with its credentials. Back-off and limits on load are the client's. */
export interface Transport {
  /**
   * Resolves at the response's headers. Aborting `signal` or destroying `body` ends the request. A body that is cut
   * short emits an error, and never a clean end. Rejects with a plain Error for the network, and with an
   * UnavailableError when there are no usable credentials.
   */
  get(path: string, options: GetOptions): Promise<ApiResponse>;
  /** Whether the latest connection is HTTP/2, on which a hung server is noticed within 5 s by pings. */
  readonly pings: boolean;
  /** Fails every open request, and ends a credential plugin that is running. */
  close(): void;
}

class ContextTransport implements Transport {
  private readonly lifetime = new AbortController();
  private readonly credentials: Credentials;
  private readonly pathPrefix: string;
  private connections?: { pool: Pool; cert?: string };

  constructor(private readonly context: KubeContext) {
    setMaxListeners(0, this.lifetime.signal);
    this.credentials = new Credentials(context, this.lifetime.signal);
    this.pathPrefix = new URL(context.server).pathname.replace(/\/$/, '');
  }

  get pings(): boolean {
    return this.connections?.pool.multiplexed ?? false;
  }

  async get(path: string, options: GetOptions): Promise<ApiResponse> {
    const credential = await this.credentials.get();
    const response = await this.send(path, options, credential);
    if (response.status !== 401 || !this.credentials.renew(credential)) return response;
    response.body.destroy();
    return this.send(path, options, await this.credentials.get());
  }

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

export function connect(context: KubeContext): Transport {
  return new ContextTransport(context);
}
