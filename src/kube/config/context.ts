// From kubeconfig files to one context. @kubernetes/client-node's KubeConfig loads them; the code here covers the
// places where it differs from kubectl.
import { dirname, resolve } from 'node:path';
import { KubeConfig, type Cluster, type User } from '@kubernetes/client-node';
import { whyNotValid } from '../../util/certificate.js';
import { parseFile } from '../../util/files.js';
import { isRecord, quote } from '../../util/text.js';
import { readFirstMap } from '../../util/yaml.js';

export const IN_CLUSTER = 'in-cluster';
const EXEC_EXTENSION = 'client.authentication.k8s.io/exec';

type Stanza = Record<string, unknown>;

/** One context, with the certificates that it names read in. It is plain data, so that two can be compared. */
export interface KubeContext {
  name: string;
  /** A URL, perhaps with a path prefix, and with no slash at its end. */
  server: string;
  namespace: string;
  /** PEM. Without it, the system's roots are trusted. */
  ca?: string;
  cluster: Cluster;
  user: User;
  /** The file that holds the user's client certificate, if it has one. That may be the kubeconfig. */
  certFile?: string;
  /** untild reads this file itself, since the library would read it only once. */
  tokenFile?: string;
  /** The `Impersonate-*` headers. The library knows only the user's name. */
  impersonation: Record<string, string[]>;
  /** The cluster's settings for an exec plugin. */
  execExtension?: unknown;
}

export interface ConfigFile {
  path: string;
  config: KubeConfig;
  /** The file as it was written, for the fields that the library drops. */
  document: Stanza;
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function stanzas(document: Stanza, type: 'cluster' | 'user'): Stanza[] {
  const entries = listOf(document[`${type}s`]).filter(isRecord);
  return entries.map((entry) => entry[type]).filter(isRecord);
}

function stanzaNamed(list: unknown, type: 'cluster' | 'user' | 'extension', name: string): Stanza {
  const entries = listOf(list).filter(isRecord);
  const stanza = entries.find((entry) => entry.name === name)?.[type];
  return isRecord(stanza) ? stanza : {};
}

/** kubectl reads YAML 1.1, where `yes` and `on` are true as well. */
export function isTrue(value: unknown): boolean {
  return value === true || (typeof value === 'string' && /^(y|yes|on)$/i.test(value));
}

/** `overrides` may have a `cluster` and a `user`, whose fields replace those of every such stanza. */
export function loadFile(path: string, overrides: Stanza): ConfigFile {
  // The library's own YAML settings would turn the namespace 0042 into 42, and quote a token in a syntax error.
  const document = parseFile(path, '--kubeconfig', readFirstMap);
  for (const cluster of stanzas(document, 'cluster')) {
    Object.assign(cluster, overrides.cluster);
    cluster['insecure-skip-tls-verify'] = isTrue(cluster['insecure-skip-tls-verify']);
  }
  for (const user of stanzas(document, 'user')) {
    user.tokenFile ??= user['token-file'];
    delete user['token-file'];
    Object.assign(user, overrides.user);
  }
  const config = new KubeConfig();
  // As in kubectl, a broken entry matters only to the context that uses it.
  config.loadFromString(JSON.stringify(document), { onInvalidEntry: 'filter' });
  config.makePathsAbsolute(resolve(dirname(path)));
  return { path, config, document };
}

export function isInPod(): boolean {
  return Boolean(process.env.KUBERNETES_SERVICE_HOST && process.env.KUBERNETES_SERVICE_PORT);
}

/** The pod's ServiceAccount, as a file with the one context `in-cluster`. */
export function loadInCluster(): ConfigFile {
  const config = new KubeConfig();
  config.loadFromCluster();
  const context = config.contexts[0]!;
  const namespace = process.env.POD_NAMESPACE || context.namespace?.trim();
  config.contexts = [{ ...context, name: IN_CLUSTER, namespace }];

  // The library would go on sending a rotated token for a minute, so its token file is handled like any other.
  const { name, authProvider } = config.users[0] as { name: string; authProvider: { config: Stanza } };
  config.users = [{ name }];
  return { path: "the pod's ServiceAccount", config, document: { users: [{ name, user: authProvider.config }] } };
}

/** kubectl takes each name from the first file that has it. The library's `mergeConfig` refuses a repeated name. */
function findFirst<T>(files: ConfigFile[], what: string, find: (config: KubeConfig) => T | null): [T, ConfigFile] {
  for (const file of files) {
    const found = find(file.config);
    if (found) return [found, file];
  }
  throw new Error(`${files.map(({ path }) => path).join(', ')} has no ${what}`);
}

type ReadFile = (path: string, field: string) => string;

/** A certificate or key, inline or from its file, as base64. A file that is still being written is refused. */
function pemData(field: string, read: ReadFile, data?: string, path?: string): string | undefined {
  if (!data && !path) return undefined;
  const pem = data ? Buffer.from(data, 'base64').toString() : read(path!, field);
  if (!pem.includes('-----END ')) throw new Error(`${data ? `${field}-data` : path} is not whole PEM`);
  return Buffer.from(pem).toString('base64');
}

function serverUrl({ name, server }: Cluster, defaultScheme: string): string {
  const url = URL.parse(server.includes('://') ? server.trim() : `${defaultScheme}://${server.trim()}`);
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error(`the server of cluster ${quote(name)} is not a URL`);
  return url.origin + url.pathname.replace(/\/+$/, '');
}

function impersonationHeaders(user: Stanza): Record<string, string[]> {
  if (!user.as) return {};
  const headers: Record<string, unknown[]> = {
    'impersonate-user': [user.as],
    'impersonate-uid': user['as-uid'] ? [user['as-uid']] : [],
    'impersonate-group': listOf(user['as-groups']),
  };
  const extra = isRecord(user['as-user-extra']) ? user['as-user-extra'] : {};
  for (const [key, values] of Object.entries(extra)) {
    headers[`impersonate-extra-${encodeURIComponent(key)}`] = listOf(values);
  }
  const given = Object.entries(headers).filter(([, values]) => values.length > 0);
  return Object.fromEntries(given.map(([name, values]) => [name, values.map(String)]));
}

type ResolvedUser = Pick<KubeContext, 'user' | 'certFile' | 'tokenFile' | 'impersonation'>;
const ANONYMOUS: ResolvedUser = { user: { name: 'anonymous' }, impersonation: {} };

function resolveUser(files: ConfigFile[], name: string, read: ReadFile): ResolvedUser {
  const [listed, file] = findFirst(files, `user ${quote(name)}`, (config) => config.getUser(name));
  const written = stanzaNamed(file.document.users, 'user', name);
  const fromFile = (path: string): string => resolve(dirname(file.path), path);

  const { certFile, keyFile, ...user } = listed;
  user.certData = pemData('client-certificate', read, user.certData, certFile);
  user.keyData = pemData('client-key', read, user.keyData, keyFile);
  if (user.certData && !user.keyData) throw new Error(`user ${quote(name)} has a client certificate and no key`);

  if (isRecord(user.exec)) {
    const { command } = user.exec;
    if (typeof command !== 'string' || !command) throw new Error(`the exec of user ${quote(name)} has no command`);
    // A bare name is looked up on the PATH.
    if (command.includes('/')) user.exec = { ...user.exec, command: fromFile(command) };
  }
  const tokenFile =
    typeof written.tokenFile === 'string' && written.tokenFile ? fromFile(written.tokenFile) : undefined;
  const holder = listed.certData ? file.path : certFile;
  return { user, certFile: holder, tokenFile, impersonation: impersonationHeaders(written) };
}

/** Says so if the context's client certificate has expired, or is not valid yet. */
export function certificateProblem({ user, certFile }: KubeContext): string | undefined {
  const why = user.certData && whyNotValid(Buffer.from(user.certData, 'base64'));
  return why && `the client certificate in ${certFile} ${why}`;
}

/** The context of that name in the merged files. No error quotes a credential. */
export function resolveContext(files: ConfigFile[], name: string, read: ReadFile): KubeContext {
  const [context] = findFirst(files, `context ${quote(name)}`, (config) => config.getContextObject(name));
  const wanted = `cluster ${quote(context.cluster)} with a server`;
  const [listed, file] = findFirst(files, wanted, (config) => config.getCluster(context.cluster));
  const { caFile, ...cluster } = listed;
  cluster.caData = pemData('certificate-authority', read, cluster.caData, caFile);

  // A bare `localhost:8001` is plain HTTP to kubectl. We take it for HTTPS if there is anything to protect.
  const usesTls = cluster.caData || cluster.skipTLSVerify || context.user;
  const server = serverUrl(cluster, usesTls ? 'https' : 'http');

  // Plain HTTP carries no credentials, so there the user need not even exist.
  const hasUser = files.some(({ config }) => config.getUser(context.user));
  const needsUser = context.user && server.startsWith('https:');
  const login = hasUser || needsUser ? resolveUser(files, context.user, read) : ANONYMOUS;

  const { extensions } = stanzaNamed(file.document.clusters, 'cluster', cluster.name);
  const execExtension = stanzaNamed(extensions, 'extension', EXEC_EXTENSION);
  return {
    name,
    server,
    namespace: context.namespace || 'default',
    ca: cluster.caData && Buffer.from(cluster.caData, 'base64').toString(),
    cluster: { ...cluster, server },
    ...login,
    execExtension: Object.keys(execExtension).length > 0 ? execExtension : undefined,
  };
}
