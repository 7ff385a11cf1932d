// Where the caller has the last word: `ignore`, and rules of their own.
import { readRules } from '../../params/rules.js';
import type { Matched, ReadyParams } from '../../params/types.js';
import { findKind, findCategory, type Resource, type KindName } from '../../query/kinds.js';
import { join } from '../../util/text.js';
import type { CheckResult, Details } from '../result.js';
import { LISTED } from '../set/tally.js';
import { WrittenRule, compileRules, type NamedRules } from './written.js';

const NAMED = 3;

/** A kind, or one object as KIND/NAME. */
interface Target {
  text: string;
  kind: string;
  name?: string;
  /** It has matched something that the wait is for. */
  isUsed?: boolean;
}

function toTarget(text: string): Target {
  const [kind = '', name] = text.split('/');
  return { text, kind, name };
}

/** One object comes before its kind, a kind with its group before a bare one, and `*.group` last. */
const precision = ({ kind, name }: Target): number =>
  kind.startsWith('*') ? -1 : (name ? 2 : 0) + Number(kind.includes('.'));

function isOfKind({ kind: name }: Target, resource: Resource): boolean {
  if (name === `*.${resource.group}`) return true;
  return findKind([resource], { name }) !== undefined || findCategory([resource], { name }).length > 0;
}

/** What a kind's name alone tells of it, which is enough to ignore one that can't be read or is not served. */
function guessResource(kind: Resource | KindName): Resource {
  if ('plural' in kind) return kind;
  const [word = '', ...rest] = kind.name.toLowerCase().split('.');
  const [version = '', group = rest.join('.')] = kind.apiVersion?.split('/').reverse() ?? [];
  const aliases = [`${word}es`, word.replace(/y$/, 'ies'), word.replace(/s$/, '')];
  return { group, version, kind: word, plural: `${word}s`, aliases, namespaced: true, watchable: true };
}

function someOf(texts: string[]): string {
  return join(' and ', texts.slice(0, NAMED).join(', '), texts.length > NAMED && `${texts.length - NAMED} more`);
}

export class Exceptions {
  private readonly ignore: Target[];
  private readonly own: (Target & { rule: WrittenRule })[];
  /** The request's rules, and then the team's. */
  private readonly rules: (Target & { rule: WrittenRule })[];
  private readonly ignored = new Map<string, Matched>();

  constructor({ ignore = [], rules }: ReadyParams, teamRules: NamedRules) {
    const toTargets = (entries: NamedRules): (Target & { rule: WrittenRule })[] =>
      entries.map(([key, rule]) => ({ ...toTarget(key), rule })).sort((a, b) => precision(b) - precision(a));
    this.ignore = ignore.map(toTarget);
    this.own = toTargets(compileRules(readRules(rules)));
    this.rules = [...this.own, ...toTargets(teamRules)];
  }

  /** Whether `ignore` leaves this object out. With the name `*`, whether it leaves out the whole kind. */
  ignores(kind: Resource | KindName, name: string, namespace?: string): boolean {
    const matching = this.matching(this.ignore, kind, name);
    const ref = { kind: 'plural' in kind ? kind.kind : kind.name, name, namespace };
    if (matching.length > 0) this.ignored.set(JSON.stringify(ref), ref);
    return matching.length > 0;
  }

  /** The caller's or the team's rule for an object. With the name `*`, that for its kind. */
  ruleFor(kind: Resource | KindName, name: string): WrittenRule | undefined {
    return this.matching(this.rules, kind, name)[0]?.rule;
  }

  admit(resource: Resource): void {
    for (const target of this.rules) if (isOfKind(target, resource)) target.rule.admit(resource);
  }

  /** Adds to a result what was left out, and the entries that match nothing, which are probably misspelt. */
  addTo(result: CheckResult): CheckResult {
    const ignored = [...this.ignored.values()];
    const unused = (key: string, targets: Target[]): string | false => {
      const texts = targets.filter(({ isUsed }) => !isUsed).map(({ text }) => text);
      return texts.length > 0 && `nothing matches ${someOf(texts)} in ${key}`;
    };
    const isLeftOutTold = ignored.length > 0 && result.blocked === 0;
    const notes = [
      unused('ignore', this.ignore),
      unused('rules', this.own),
      isLeftOutTold && `ignored ${someOf(ignored.map(({ kind, name }) => `${kind}/${name}`))}`,
    ].filter((note) => note !== false);
    if (notes.length === 0 && ignored.length === 0) return result;
    const details = (): Details => {
      const others = result.details?.();
      return { ...others, notes: [...notes, ...(others?.notes ?? [])], ignored: ignored.slice(0, LISTED) };
    };
    return { ...result, cause: join('; ', result.cause, ...notes) || undefined, details };
  }

  private matching<T extends Target>(targets: T[], kind: Resource | KindName, name: string): T[] {
    if (targets.length === 0) return targets;
    const resource = guessResource(kind);
    const matching = targets.filter((target) => (target.name ?? name) === name && isOfKind(target, resource));
    for (const target of matching) target.isUsed = true;
    return matching;
  }
}
