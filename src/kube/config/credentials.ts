import type { OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import { KubeConfig } from '@kubernetes/client-node';
import { UnavailableError, messageOf } from '../../util/errors.js';
import { readText } from '../../util/files.js';
import { basicAuth, fitsInHeader } from '../../util/network.js';
import { quote } from '../../util/text.js';
import type { TlsSettings } from '../connection/dial.js';
import type { KubeContext } from './context.js';
import { ExecPlugin, type PluginCredential } from './exec-plugin.js';

/** What one request needs to reach the server and to say who it is. */
export interface Credential {
  headers: OutgoingHttpHeaders;
  tls: TlsSettings;
  /** Set if a plugin gave it. */
  issued?: PluginCredential;
}

/** An Authorization header. Over HTTP/2, a value that can't be sent would show only as a protocol error. */
function authorization(value: string | undefined): OutgoingHttpHeaders {
  if (!value) return {};
  if (fitsInHeader(value)) return { authorization: value };
  throw new UnavailableError('the token has a line break or another character that cannot be sent', 'NoKubeconfig');
}

const bearer = (token: string | undefined): OutgoingHttpHeaders => authorization(token && `Bearer ${token}`);

/** The credentials of one context. The library supplies them, except for a token file and an exec plugin. */
export class Credentials {
  private readonly library = new KubeConfig();
  private readonly plugin?: ExecPlugin;
  private fixed?: Credential;

  constructor(
    private readonly context: KubeContext,
    closed: AbortSignal,
  ) {
    const { cluster, user, tokenFile } = context;
    // The library's agents are not used, since they can't speak HTTP/2, so it need not know of a proxy.
    this.library.loadFromClusterAndUser({ ...cluster, proxyUrl: undefined }, { ...user, exec: undefined });
    // kubectl runs a plugin only if the user has no other credential.
    const hasOther = user.token || tokenFile || user.username || user.certData;
    if (user.exec && !hasOther) this.plugin = new ExecPlugin(context, closed);
  }

  /** Throws UnavailableError. */
  async get(): Promise<Credential> {
    const { server, user, tokenFile, impersonation } = this.context;
    // Like kubectl, we send no secret in the clear.
    if (server.startsWith('http:')) return { headers: impersonation, tls: {} };

    // An auth provider's token expires, so the library is asked each time.
    if (!this.fixed || user.authProvider) this.fixed = await this.askLibrary();
    const { headers, tls } = this.fixed;
    if (tokenFile) return { headers: { ...headers, ...bearer(this.readToken(tokenFile)) }, tls };
    if (!this.plugin) return this.fixed;

    const issued = await this.plugin.credential();
    return {
      headers: { ...headers, ...bearer(issued.token) },
      tls: { ...tls, cert: issued.clientCertificateData, key: issued.clientKeyData },
      issued,
    };
  }

  /** The server answered 401 to `credential`. Returns whether `get` may now give a better one. */
  renew({ issued }: Credential): boolean {
    return issued !== undefined && this.plugin!.discard(issued);
  }

  private async askLibrary(): Promise<Credential> {
    const options: RequestOptions = {};
    try {
      await this.library.applyToHTTPSOptions(options);
    } catch {
      // The library's error may hold the provider's output, and with it a token.
      const provider = quote((this.context.user.authProvider as { name?: string } | undefined)?.name);
      const message = `the auth-provider ${provider} gave no token (run kubectl with this kubeconfig to renew it)`;
      throw new UnavailableError(message, 'Unauthorized');
    }
    const { Authorization: token } = options.headers as Record<string, string | undefined>;
    const { username, password } = this.context.user;
    const basic = username && basicAuth(username, password);
    return {
      headers: { ...this.context.impersonation, ...authorization(token?.trim() ?? basic) },
      tls: {
        ca: options.ca?.toString(),
        cert: options.cert?.toString(),
        key: (options.key as Buffer | undefined)?.toString(),
        servername: options.servername,
        rejectUnauthorized: options.rejectUnauthorized,
      },
    };
  }

  /** It is read for each request, so that a rotation is never missed. A `token` beside it is the fallback. */
  private readToken(path: string): string | undefined {
    try {
      return readText(path, 'tokenFile').trim();
    } catch (error) {
      if (this.context.user.token) return undefined;
      throw new UnavailableError(messageOf(error), 'NoKubeconfig');
    }
  }
}
