import { existsSync, statSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { UnavailableError, codeOf, messageOf } from '../util/errors.js';
import { parseYamlMap, readText } from '../util/files.js';
import { isRecord, quote } from '../util/text.js';

const ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';
const PATH_KEYS = ['certificate-authority', 'client-certificate', 'client-key', 'tokenFile', 'token-file'];

type Stanza = Record<string, unknown>;

/** One context of a kubeconfig, with the certificates that it names read in. */
export interface Target {
  context: string;
  server: string;
  namespace: string;
  tls: { ca?: string; cert?: string; key?: string; servername?: string; rejectUnauthorized: boolean };
  cluster: Stanza;
  user: Stanza;
}

export const textAt = (stanza: Stanza, key: string): string | undefined =>
  typeof stanza[key] === 'string' && stanza[key] !== '' ? stanza[key] : undefined;

function stamp(path: string): string {
  try {
    const stat = statSync(path, { bigint: true, throwIfNoEntry: false });
    return stat ? `${stat.ino}/${stat.size}/${stat.ctimeNs}` : 'absent';
  } catch (error) {
    return String(codeOf(error));
  }
}

/** The stanza of that name in the first file that has one, as kubectl merges them, with its paths made absolute. */
function find(files: [string, Stanza][], type: 'cluster' | 'user' | 'context', name: unknown): Stanza {
  for (const [path, document] of files) {
    const list: unknown = document[`${type}s`];
    const entry = (Array.isArray(list) ? list : []).filter(isRecord).find((item) => item.name === name);
    const stanza = entry?.[type];
    if (!isRecord(stanza)) continue;
    const absolute = (key: string, within: Stanza): Stanza => ({ [key]: resolve(dirname(path), textAt(within, key)!) });
    const paths = PATH_KEYS.filter((key) => textAt(stanza, key)).map((key) => absolute(key, stanza));
    const { exec } = stanza;
    if (isRecord(exec) && textAt(exec, 'command')?.includes('/'))
      paths.push({ exec: { ...exec, ...absolute('command', exec) } });
    return Object.assign({}, stanza, ...paths) as Stanza;
  }
  throw new Error(`${files.map(([path]) => path).join(', ')} has no ${type} ${quote(name)}`);
}

/**
 * Where a context points now. The files may not exist yet, be half written or be replaced at any time, so they
 * are checked at each use. There is no fallback: an older version may point at another cluster.
 */
export class Kubeconfig {
  private stamps = new Map<string, string>();
  private target?: Target | UnavailableError;
  private readonly paths: string[];
  private readonly explicit: boolean;

  constructor(
    flag: string | undefined,
    private readonly context: string | undefined,
  ) {
    const listed = (flag ?? process.env.KUBECONFIG ?? '').split(delimiter).filter(Boolean);
    this.explicit = listed.length > 0;
    this.paths = this.explicit ? listed : [join(process.env.HOME ?? homedir(), '.kube', 'config')];
  }

  /** The same object for as long as nothing that matters has changed. */
  current(): Target | UnavailableError {
    if (this.target && [...this.stamps].every(([path, seen]) => stamp(path) === seen)) return this.target;
    this.stamps = new Map(this.paths.map((path) => [path, stamp(path)]));
    try {
      const target = this.load();
      if (JSON.stringify(target) !== JSON.stringify(this.target)) this.target = target;
    } catch (error) {
      this.target = new UnavailableError(messageOf(error), 'NoKubeconfig');
    }
    return this.target!;
  }

  private load(): Target {
    const present = this.paths.filter((path) => this.stamps.get(path) !== 'absent');
    const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = '443' } = process.env;
    if (present.length === 0 && !this.explicit && !this.context && host) {
      const cluster = {
        server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
        'certificate-authority': `${ACCOUNT}/ca.crt`,
      };
      const namespace = existsSync(`${ACCOUNT}/namespace`) ? readText(`${ACCOUNT}/namespace`).trim() : undefined;
      return this.assemble('in-cluster', cluster, { tokenFile: `${ACCOUNT}/token` }, namespace);
    }
    if (present.length === 0) throw new Error(`${this.paths.join(', ')} does not exist`);
    const files = present.map((path): [string, Stanza] => [path, parseYamlMap(readText(path), path)]);
    const name = this.context ?? files.map(([, document]) => textAt(document, 'current-context')).find(Boolean);
    if (!name) throw new Error(`${present.join(', ')} has no current-context; set one, or start with --context`);
    const context = find(files, 'context', name);
    const user = context.user ? find(files, 'user', context.user) : {};
    return this.assemble(name, find(files, 'cluster', context.cluster), user, textAt(context, 'namespace'));
  }

  private assemble(context: string, cluster: Stanza, user: Stanza, namespace = 'default'): Target {
    const given = textAt(cluster, 'server')?.trim() ?? '';
    const url = URL.parse(given.includes('://') ? given : `https://${given}`);
    if (!url || !/^https?:$/.test(url.protocol)) throw new Error(`context ${quote(context)} has no server URL`);
    const tls = {
      ca: this.pem(cluster, 'certificate-authority'),
      cert: this.pem(user, 'client-certificate'),
      key: this.pem(user, 'client-key'),
      servername: textAt(cluster, 'tls-server-name'),
      rejectUnauthorized: cluster['insecure-skip-tls-verify'] !== true,
    };
    return { context, server: url.origin + url.pathname.replace(/\/+$/, ''), namespace, tls, cluster, user };
  }

  private pem(stanza: Stanza, key: string): string | undefined {
    const data = textAt(stanza, `${key}-data`);
    const path = textAt(stanza, key);
    if (!data && !path) return undefined;
    if (!data) this.stamps.set(path!, stamp(path!));
    const pem = data ? Buffer.from(data, 'base64').toString() : readText(path!);
    if (!pem.includes('-----END ')) throw new Error(`${data ? `${key}-data` : path} is not whole PEM`);
    return pem;
  }
}
