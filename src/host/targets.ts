import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import { forbidden } from '../util/errors.js';
import { parseSubnet, splitPort, type Subnet } from '../util/network.js';
import { quote } from '../util/text.js';

/** One `--allow-target`: a name or some addresses, on one port or on any. */
interface Target {
  port?: number;
  name?: string;
  subnet?: Subnet;
}

const NAME_OR_WILDCARD = /^(\*\.)?\w[\w.-]*$/;

/** A host without the brackets of an IPv6 address, a final dot or capitals. */
function normalize(host: string): string {
  const unbracketed = host.replace(/^\[(.*)\]$/, '$1');
  return unbracketed.replace(/\.$/, '').toLowerCase();
}

/** Cloud metadata services live here. Such an address is allowed only if it is listed itself, never through a name. */
const LINK_LOCAL = ['169.254.0.0/16', 'fe80::/10'].map((cidr) => parseSubnet(cidr)!);

const isLinkLocal = (address: string): boolean => LINK_LOCAL.some((covers) => covers(address));

function parseTarget(text: string): Target {
  const { host, port } = splitPort(text);
  const name = normalize(host);
  if (port !== 0) {
    const subnet = parseSubnet(name);
    if (subnet) return { port, subnet };
    if (NAME_OR_WILDCARD.test(name)) return { port, name };
  }
  throw new Error(`${quote(text)} is not a target; write HOST[:PORT], *.DOMAIN or a CIDR`);
}

/** The hosts that `http` and `tcp` may reach. */
export class Targets {
  private readonly listed: Target[];
  private readonly allowsAnyHost: boolean;

  /** Without a list, only a caller who could have set the flag anyway may reach any host. A list limits every caller. */
  constructor(listed: string[], { callerIsOperator = false } = {}) {
    this.listed = listed.map(parseTarget);
    this.allowsAnyHost = callerIsOperator && listed.length === 0;
  }

  /** Whether this very name or address is listed. It makes no DNS lookup. */
  lists(host: string, port: number): boolean {
    const name = normalize(host);
    return this.listedFor(port).some((target) =>
      isIP(name)
        ? target.subnet?.(name)
        : target.name === name || (target.name?.startsWith('*.') && name.endsWith(target.name.slice(1))),
    );
  }

  /** Refuses a host at once, unless it is allowed or DNS might resolve it to an allowed address. */
  admit(host: string, port: number): void {
    const mayResolve = !isIP(normalize(host)) && this.listedFor(port).some(({ subnet }) => subnet);
    if (!mayResolve && !this.allows(host, port)) throw this.refusal(host, port);
  }

  /** The allowed addresses of a host. Connect to these: a second lookup of the name might give others. */
  async resolve(host: string, port: number): Promise<LookupAddress[]> {
    this.admit(host, port);
    const named = this.allows(host, port);
    const found = await lookup(normalize(host), { all: true });
    const allowed = found.filter(({ address }) => this.lists(address, port) || (named && !isLinkLocal(address)));
    if (allowed.length === 0) throw this.refusal(named ? found[0]!.address : host, port);
    return allowed;
  }

  private allows(host: string, port: number): boolean {
    return this.allowsAnyHost ? !isLinkLocal(normalize(host)) : this.lists(host, port);
  }

  private listedFor(port: number): Target[] {
    return this.listed.filter((target) => (target.port ?? port) === port);
  }

  private refusal(host: string, port: number): Error {
    const target = isIP(host) === 6 ? `[${host}]:${port}` : `${host}:${port}`;
    const why = isLinkLocal(normalize(host)) ? ', since it is link-local' : '';
    return forbidden(
      `${target} is not an allowed target${why}; run untild with --allow-target ${target}, or set UNTILD_ALLOW_TARGET`,
    );
  }
}
