// Which proxy leads to a server, by the rules of Go's http.ProxyFromEnvironment, which kubectl follows.
import { isIP } from 'node:net';
import { UnavailableError } from '../../util/errors.js';
import { hostOf, parseSubnet, portOf, splitPort } from '../../util/network.js';

const LOOPBACK = ['127.0.0.0/8', '::1'];

/** Whether `host` is the IP address `range`, or lies in it if that is a CIDR. */
function inRange(host: string, range: string): boolean {
  // To Node, `::/0` covers the IPv4 addresses too. To Go it does not.
  const isSameFamily = host.includes(':') === range.includes(':');
  return isSameFamily && Boolean(parseSubnet(range)?.(host));
}

/** One entry of NO_PROXY: `*`, a CIDR, or an address or a domain with an optional port. */
function isExempt(server: URL, entry: string): boolean {
  const host = hostOf(server);
  if (entry === '*') return true;
  const { host: name, port } = splitPort(entry);
  if (port !== undefined && port !== portOf(server)) return false;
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
