import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { BlockList, isIP } from 'node:net';
import { forbidden } from '../util/errors.js';
import { quote } from '../util/text.js';

/** One `--allow-target`: a name or some addresses, on one port or on any. */
interface Rule {
  port?: number;
  name?: string;
  addresses?: BlockList;
}

const MAX_PORT = 65_535;
const HOST_AND_PORT = /^(?:\[(.+)\]|([^:]+))(?::(\d{1,5}))?$/;
const NAME_OR_WILDCARD = /^(\*\.)?\w[\w.-]*$/;

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

/** A host without the brackets of an IPv6 address, a final dot or capitals. */
function normalize(host: string): string {
  const unbracketed = host.replace(/^\[(.*)\]$/, '$1');
  return unbracketed.replace(/\.$/, '').toLowerCase();
}

export function portOf(url: URL): number {
  return Number(url.port || (url.protocol === 'https:' ? 443 : 80));
}

/** Where cloud metadata services live. A name does not lead there; only a rule that names the address does. */
const linkLocal = new BlockList();
linkLocal.addSubnet('169.254.0.0', 16);
linkLocal.addSubnet('fe80::', 10, 'ipv6');

const isLinkLocal = (address: string): boolean => isIP(address) > 0 && linkLocal.check(address, familyOf(address));

/** The addresses that an IP address or a CIDR covers, if the text is one. */
function parseSubnet(text: string): BlockList | undefined {
  const [, address = '', prefix] = /^([^/]+)(?:\/(\d+))?$/.exec(text) ?? [];
  const maxBits = isIP(address) === 6 ? 128 : 32;
  const bits = Number(prefix ?? maxBits);
  if (!isIP(address) || bits > maxBits) return undefined;
  const addresses = new BlockList();
  addresses.addSubnet(address, bits, familyOf(address));
  return addresses;
}

function parseRule(text: string): Rule {
  const [, bracketed, plain, portText] = HOST_AND_PORT.exec(text) ?? [];
  // An IPv6 address or CIDR without brackets does not match, and has no port.
  const host = normalize(bracketed ?? plain ?? text);
  const port = portText === undefined ? undefined : Number(portText);
  if (port === undefined || (port > 0 && port <= MAX_PORT)) {
    const addresses = parseSubnet(host);
    if (addresses) return { port, addresses };
    if (NAME_OR_WILDCARD.test(host)) return { port, name: host };
  }
  throw new Error(`${quote(text)} is not a target; write HOST[:PORT], *.DOMAIN or a CIDR`);
}

/** The hosts that `http` and `tcp` may reach. */
export class Targets {
  private readonly rules: Rule[];
  private readonly allowsAnyHost: boolean;

  /** A caller who is the operator could write any rule, and so needs none. Rules that are given are still the limit. */
  constructor(rules: string[], { callerIsOperator = false } = {}) {
    this.rules = rules.map(parseRule);
    this.allowsAnyHost = callerIsOperator && rules.length === 0;
  }

  /** Whether a rule names this host itself, with no lookup. */
  names(host: string, port: number): boolean {
    const name = normalize(host);
    return this.rulesFor(port).some((rule) =>
      isIP(name)
        ? rule.addresses?.check(name, familyOf(name))
        : rule.name === name || (rule.name?.startsWith('*.') && name.endsWith(rule.name.slice(1))),
    );
  }

  /** Refuses a host that no lookup could make allowed. */
  admit(host: string, port: number): void {
    const mayResolve = !isIP(normalize(host)) && this.rulesFor(port).some(({ addresses }) => addresses);
    if (!mayResolve && !this.allows(host, port)) throw this.refusal(host, port);
  }

  /** The allowed addresses of a host. Connecting to these, and not to the name, leaves DNS no second chance. */
  async resolve(host: string, port: number): Promise<LookupAddress[]> {
    this.admit(host, port);
    const named = this.allows(host, port);
    const found = await lookup(normalize(host), { all: true });
    const allowed = found.filter(({ address }) => this.names(address, port) || (named && !isLinkLocal(address)));
    if (allowed.length === 0) throw this.refusal(named ? found[0]!.address : host, port);
    return allowed;
  }

  private allows(host: string, port: number): boolean {
    return this.allowsAnyHost ? !isLinkLocal(normalize(host)) : this.names(host, port);
  }

  private rulesFor(port: number): Rule[] {
    return this.rules.filter((rule) => (rule.port ?? port) === port);
  }

  private refusal(host: string, port: number): Error {
    const target = isIP(host) === 6 ? `[${host}]:${port}` : `${host}:${port}`;
    const why = isLinkLocal(normalize(host)) ? ', since it is link-local' : '';
    return forbidden(
      `${target} is not an allowed target${why}; run untild with --allow-target ${target}, or set UNTILD_ALLOW_TARGET`,
    );
  }
}
