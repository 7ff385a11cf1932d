// Which proxy leads to a server, by the rules of Go's http.ProxyFromEnvironment, which kubectl follows.
import { BlockList, isIP } from 'node:net';
import { UnavailableError } from '../../util/errors.js';

const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443 };
const SOCKS_PORT = 1080;
const LOOPBACK = ['127.0.0.0/8', '::1'];

/** The host, without the brackets of an IPv6 address. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

export function portOf(url: URL): number {
  return Number(url.port) || (DEFAULT_PORTS[url.protocol] ?? SOCKS_PORT);
}

/** Whether `host` is the IP address `range`, or lies in it if that is a CIDR. */
function inRange(host: string, range: string): boolean {
  const [address = '', bits] = range.split('/');
  const version = isIP(address);
  if (version === 0 || version !== isIP(host)) return false;
  const [family, allBits] = version === 6 ? (['ipv6', 128] as const) : (['ipv4', 32] as const);
  const prefix = bits === undefined ? allBits : parseInt(bits, 10);
  if (!(prefix >= 0 && prefix <= allBits)) return false;
  const list = new BlockList();
  list.addSubnet(address, prefix, family);
  return list.check(host, family);
}

/** One entry of NO_PROXY: `*`, a CIDR, or an address or a domain with an optional port. */
function isExempt(server: URL, entry: string): boolean {
  const host = hostOf(server);
  if (entry === '*' || inRange(host, entry)) return true;
  const [, name = entry, port] = /^\[?(.*?)\]?:(\d+)$/.exec(entry) ?? [];
  if (port && Number(port) !== portOf(server)) return false;
  if (isIP(host)) return inRange(host, name);
  // `example.com` covers itself and its subdomains. `.example.com` and `*.example.com` cover only the subdomains.
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

function parseProxy(text: string, source: string): URL {
  const url = URL.parse(text.includes('://') ? text : `http://${text}`);
  if (url && /^(https?|socks(4a?|5h?)?):$/.test(url.protocol)) return url;
  // The text may hold a password, so it is not quoted.
  throw new UnavailableError(`${source} is not an http, https or socks5 URL`, 'NoKubeconfig');
}

/** The kubeconfig's `proxy-url` always applies. The environment's proxy is not used for loopback or for NO_PROXY. */
export function chooseProxy(server: URL, proxyUrl: string | undefined, env: NodeJS.ProcessEnv): URL | undefined {
  if (proxyUrl) return parseProxy(proxyUrl, "the kubeconfig's proxy-url");
  const read = (name: string): string => env[name] || env[name.toLowerCase()] || '';
  const variable = server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  if (!read(variable) || server.hostname === 'localhost') return undefined;
  const entries = read('NO_PROXY').toLowerCase().split(',');
  const exemptions = [...LOOPBACK, ...entries.map((entry) => entry.trim()).filter(Boolean)];
  return exemptions.some((entry) => isExempt(server, entry)) ? undefined : parseProxy(read(variable), variable);
}
