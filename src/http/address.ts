import { quote } from '../util/text.js';

const MAX_PORT = 65_535;

export type ListenAddress = { path: string } | { host: string; port: number };

/** Reads the value of `--listen`. An empty host means every address. */
export function parseAddress(text: string): ListenAddress {
  const path = /^unix:(.+)$/.exec(text)?.[1];
  if (path) return { path };
  const [, ipv6, host, port] = /^(?:\[(.+)\]|([^:]*)):(\d{1,5})$/.exec(text) ?? [];
  if (port === undefined || Number(port) > MAX_PORT) {
    throw new Error(`${quote(text)} is not HOST:PORT, [::1]:PORT or unix:PATH`);
  }
  return { host: ipv6 ?? (host || '0.0.0.0'), port: Number(port) };
}
