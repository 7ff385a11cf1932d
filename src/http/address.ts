import { splitPort } from '../util/network.js';
import { quote } from '../util/text.js';

export type ListenAddress = { path: string } | { host: string; port: number };

/** Reads the value of `--listen`. An empty host means every address. */
export function parseAddress(text: string): ListenAddress {
  const path = /^unix:(.+)$/.exec(text)?.[1];
  if (path) return { path };
  const { host, port } = splitPort(text);
  if (port === undefined) throw new Error(`${quote(text)} is not HOST:PORT, [::1]:PORT or unix:PATH`);
  return { host: host || '0.0.0.0', port };
}
