import { lookup } from 'node:dns/promises';
import { BlockList, isIP } from 'node:net';
import { forbidden } from '../util/errors.js';
import { quote } from '../util/text.js';

export interface Address {
  address: string;
  family: number;
}

interface Rule {
  port?: number;
  name?: string;
  addresses?: BlockList;
}

const RULE = /^(?:\[(.+)\]|([^:]+))(?::(\d{1,5}))?$/;
const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');
const bare = (host: string): string =>
  host
    .replace(/^\[(.*)\]$/, '$1')
    .replace(/\.$/, '')
    .toLowerCase();

/** Where cloud metadata services live. A name does not lead there; only a rule that names the address does. */
const linkLocal = new BlockList();
linkLocal.addSubnet('169.254.0.0', 16);
linkLocal.addSubnet('fe80::', 10, 'ipv6');

function parseRule(text: string): Rule {
  const [, bracketed, plain, port] = RULE.exec(text) ?? [];
  const [host = '', prefix, ...extra] = bare(bracketed ?? plain ?? text).split('/');
  const rule = { port: port === undefined ? undefined : Number(port) };
  const bits = isIP(host) === 6 ? 128 : 32;
  if (rule.port !== 0 && (rule.port ?? 1) <= 65_535 && extra.length === 0) {
    if (isIP(host) && /^\d+$/.test(prefix ?? '0') && Number(prefix ?? bits) <= bits) {
      const addresses = new BlockList();
      addresses.addSubnet(host, Number(prefix ?? bits), familyOf(host));
      return { ...rule, addresses };
    }
    if (prefix === undefined && /^(\*\.)?\w[\w.-]*$/.test(host)) return { ...rule, name: host };
  }
  throw new Error(`${quote(text)} is not a target; write HOST[:PORT], *.DOMAIN or a CIDR`);
}

/** The hosts that `http` and `tcp` may reach. */
export class Targets {
  private readonly rules: Rule[];

  constructor(rules: string[]) {
    this.rules = rules.map(parseRule);
  }

  /** Whether a rule names this host itself, with no lookup. */
  names(host: string, port: number): boolean {
    const name = bare(host);
    return this.on(port).some((rule) =>
      isIP(name)
        ? rule.addresses?.check(name, familyOf(name))
        : rule.name === name || (rule.name?.startsWith('*.') && name.endsWith(rule.name.slice(1))),
    );
  }

  /** Refuses a host that no lookup could make allowed. */
  admit(host: string, port: number): void {
    const mayResolve = !isIP(bare(host)) && this.on(port).some(({ addresses }) => addresses);
    if (!mayResolve && !this.names(host, port)) throw this.refusal(host, port);
  }

  /** The allowed addresses of a host. Connecting to these, and not to the name, leaves DNS no second chance. */
  async resolve(host: string, port: number): Promise<Address[]> {
    this.admit(host, port);
    const named = this.names(host, port);
    const allowed = (await lookup(bare(host), { all: true })).filter(
      ({ address }) => this.names(address, port) || (named && !linkLocal.check(address, familyOf(address))),
    );
    if (allowed.length === 0) throw this.refusal(host, port);
    return allowed;
  }

  private on(port: number): Rule[] {
    return this.rules.filter((rule) => (rule.port ?? port) === port);
  }

  private refusal(host: string, port: number): Error {
    return forbidden(`${host}:${port} is not an allowed target; start untild with --allow-target ${host}:${port}`);
  }
}
