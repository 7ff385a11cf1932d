// Hosts, ports, subnets and logins, as flags, URLs and HTTP headers write them.
import { BlockList, isIP } from 'node:net';

const MAX_PORT = 65_535;
const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443 };
const SOCKS_PORT = 1080;

/** The host, without the brackets of an IPv6 address. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

export const portOf = (url: URL): number => Number(url.port) || (DEFAULT_PORTS[url.protocol] ?? SOCKS_PORT);

/** Splits `HOST:PORT` or `[IPV6]:PORT`. Any other text, such as a bare IPv6 address, is all host. */
export function splitPort(text: string): { host: string; port?: number } {
  const [, ipv6, host, port] = /^(?:\[(.+)\]|([^:]*)):(\d{1,5})$/.exec(text) ?? [];
  return port && Number(port) <= MAX_PORT ? { host: ipv6 ?? host!, port: Number(port) } : { host: text };
}

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

/** Tells whether a host is one of some IP addresses. A name never is. */
export type Subnet = (host: string) => boolean;

/** The addresses that an IP address or a CIDR covers, if the text is one. */
export function parseSubnet(text: string): Subnet | undefined {
  const [, address = '', prefix] = /^([^/]+)(?:\/(\d+))?$/.exec(text) ?? [];
  const maxBits = isIP(address) === 6 ? 128 : 32;
  const bits = Number(prefix ?? maxBits);
  if (!isIP(address) || bits > maxBits) return undefined;
  const addresses = new BlockList();
  addresses.addSubnet(address, bits, familyOf(address));
  return (host) => isIP(host) > 0 && addresses.check(host, familyOf(host));
}

/** The value of an Authorization header for a user and a password. */
export function basicAuth(username: string, password?: string): string {
  return `Basic ${Buffer.from(`${username}:${password ?? ''}`).toString('base64')}`;
}

/** Whether an HTTP header can carry this value. */
export const fitsInHeader = (value: string): boolean => /^[\x20-\x7e]+$/.test(value);
