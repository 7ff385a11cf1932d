import http from 'node:http';
import https from 'node:https';
import { KubeConfig } from '@kubernetes/client-node';
import { now, within } from '../util/async.js';
import { UnavailableError, codeOf, messageOf } from '../util/errors.js';
import { readText } from '../util/files.js';
import { isRecord } from '../util/text.js';
import { textAt, type Target } from './config.js';

const PLUGIN_LIMIT_MS = 15_000;
/** client-node runs a plugin for every request unless its credential has an expiry. */
const PLUGIN_REUSE_MS = 30_000;
const POOL = { keepAlive: true, maxFreeSockets: 16, timeout: 30_000 };

export interface Access {
  agent: http.Agent;
  headers: Record<string, string>;
}

/**
 * The connections and headers for a target. This is the only module that knows @kubernetes/client-node. Importing
 * it takes 0.6 s and 70 MB, so that happens only for what needs it: exec plugins, auth providers and proxies.
 */
export class Credentials {
  private agent?: http.Agent;
  private agentKey?: string;
  private library?: KubeConfig;
  private issued?: { access: Promise<Access>; until: number };
  readonly delegated: boolean;

  constructor(private readonly target: Target) {
    this.delegated = Boolean(target.user.exec ?? target.user['auth-provider'] ?? target.cluster['proxy-url']);
  }

  async access(): Promise<Access> {
    const headers = this.plainHeaders();
    if (!this.delegated) return { agent: this.pool(this.target.tls), headers };
    if (!this.issued || now() > this.issued.until) {
      const issued = (this.issued = { access: this.delegate(), until: now() + PLUGIN_REUSE_MS });
      issued.access.catch(() => (issued.until = now() + 1000));
    }
    const access = await this.issued.access;
    return { agent: access.agent, headers: { ...headers, ...access.headers } };
  }

  /** The server turned a plugin's credential down, so the next request gets a new one. At most once a second. */
  renew(): boolean {
    if (!this.issued || this.issued.until - now() > PLUGIN_REUSE_MS - 1000) return false;
    this.issued = this.library = undefined;
    return true;
  }

  /** After a silence, the connections that sit idle may be dead too. */
  dropIdle(): void {
    for (const sockets of Object.values(this.agent?.freeSockets ?? {})) sockets?.forEach((socket) => socket.destroy());
  }

  close(): void {
    this.agent?.destroy();
  }

  /** A token file is read for each request, so that a rotation is never missed. */
  private plainHeaders(): Record<string, string> {
    const { user } = this.target;
    const file = textAt(user, 'tokenFile') ?? textAt(user, 'token-file');
    const headers: Record<string, string> = {};
    try {
      const token = (file ? readText(file) : textAt(user, 'token'))?.trim();
      const basic = `${textAt(user, 'username')}:${textAt(user, 'password') ?? ''}`;
      if (token) headers.authorization = `Bearer ${token}`;
      else if (user.username) headers.authorization = `Basic ${Buffer.from(basic).toString('base64')}`;
    } catch (error) {
      throw new UnavailableError(messageOf(error), 'NoKubeconfig');
    }
    const as = textAt(user, 'as');
    return as ? { ...headers, 'impersonate-user': as } : headers;
  }

  private pool(tls: Target['tls'], proxied?: http.Agent): http.Agent {
    if (this.agent && this.agentKey === tls.cert) return this.agent;
    this.dropIdle();
    this.agentKey = tls.cert;
    const secure = this.target.server.startsWith('https:');
    return (this.agent = proxied ?? (secure ? new https.Agent({ ...POOL, ...tls }) : new http.Agent(POOL)));
  }

  private async delegate(): Promise<Access> {
    const { cluster, user, server, tls } = this.target;
    const exec = isRecord(user.exec) ? user.exec : undefined;
    const options: https.RequestOptions = { headers: {} };
    try {
      if (!this.library) {
        const info = JSON.stringify({
          apiVersion: exec?.apiVersion,
          kind: 'ExecCredential',
          spec: { interactive: false },
        });
        const env = [{ name: 'KUBERNETES_EXEC_INFO', value: info }, ...((exec?.env as unknown[] | null) ?? [])];
        const base64 = (pem?: string): string | undefined => pem && Buffer.from(pem).toString('base64');
        const library = new KubeConfig();
        library.loadFromClusterAndUser(
          {
            name: 'cluster',
            server,
            caData: base64(tls.ca),
            tlsServerName: tls.servername,
            skipTLSVerify: !tls.rejectUnauthorized || server.startsWith('http:'),
            proxyUrl: textAt(cluster, 'proxy-url'),
          },
          {
            name: 'user',
            certData: base64(tls.cert),
            keyData: base64(tls.key),
            exec: exec && { ...exec, args: exec.args ?? [], env },
            authProvider: user['auth-provider'],
          },
        );
        this.library = library;
      }
      const applied = this.library.applyToHTTPSOptions(options).then(() => true);
      if (!(await within(PLUGIN_LIMIT_MS, applied))) throw Object.assign(new Error(), { code: 'no answer' });
    } catch (error) {
      // A plugin's output may hold the credential, so none of it is passed on.
      const what = exec
        ? `the credential plugin ${textAt(exec, 'command')}`
        : "the kubeconfig's auth-provider or proxy-url";
      throw new UnavailableError(
        `${what} failed (${codeOf(error) ?? 'run kubectl with this kubeconfig to see why'})`,
        'Unauthorized',
      );
    }
    const { cert, key } = options as { cert?: string | Buffer; key?: string | Buffer };
    const { Authorization: authorization } = options.headers as Record<string, string | undefined>;
    const proxied = cluster['proxy-url'] ? (options.agent as http.Agent) : undefined;
    const agent = this.pool({ ...tls, cert: cert?.toString(), key: key?.toString() }, proxied);
    return { agent, headers: authorization ? { authorization } : {} };
  }
}
