// The caller's exceptions to the built-in rules: `ignore`, and `rules` of their own.
import type { Matched, ReadyParams } from '../../params/types.js';
import { findKind, findCategory, matchesPattern, type Resource, type KindName } from '../../query/kinds.js';
import { someOf } from '../../util/text.js';
import { withRemark, type CheckResult, type Details } from '../result.js';
import { LISTED } from '../set/tally.js';
import type { KindRule } from './rule.js';
import type { NamedRules, WrittenRule, WrittenRules } from './written.js';

/** A kind, or one object as KIND/NAME. */
interface Target {
  text: string;
  kind: string;
  /** The kind without its group, in lower case. */
  word: string;
  name?: string;
  /** An entry of `ignore` has none. */
  rule?: WrittenRule;
  /** It has matched something that the wait is for. */
  isUsed?: boolean;
}

function toTarget(text: string, rule?: WrittenRule): Target {
  const [kind = '', name] = text.split('/');
  return { text, kind, word: kind.split('.')[0]!.toLowerCase(), name, rule };
}

/** One object comes before its kind, and a kind with its group before a bare one. Patterns follow, the longest first. */
const precision = ({ text, kind, name }: Target): number =>
  kind.includes('*') ? -1 / text.length : (name ? 2 : 0) + Number(kind.includes('.'));

function targetsOfKind(targets: Target[], resource: Resource): Target[] {
  const { plural, kind, aliases, categories = [] } = resource;
  const words = new Set([plural, kind.toLowerCase(), ...aliases, ...categories]);
  const isOfKind = (name: string): boolean =>
    findKind([resource], { name }) !== undefined || findCategory([resource], { name }).length > 0;
  return targets.filter(({ kind: name, word }) =>
    name.includes('*') ? matchesPattern(name, resource) : words.has(word) && isOfKind(name),
  );
}

/** Guesses a kind's plural and group from its name, so that one which is hidden or not served can be ignored. */
function guessResource(kind: Resource | KindName): Resource {
  if ('plural' in kind) return kind;
  const [word = '', ...rest] = kind.name.toLowerCase().split('.');
  const [version = '', group = rest.join('.')] = kind.apiVersion?.split('/').reverse() ?? [];
  const aliases = [`${word}es`, word.replace(/y$/, 'ies'), word.replace(/s$/, '')];
  return { group, version, kind: word, plural: `${word}s`, aliases, namespaced: true, watchable: true };
}

/** The entries of `ignore` or of `rules`. Thousands of objects may be of one kind, so each kind is matched once. */
class TargetList {
  private readonly byKind = new WeakMap<Resource | KindName, Target[]>();

  constructor(readonly all: Target[]) {}

  ofKind(kind: Resource | KindName): Target[] {
    if (this.all.length === 0) return this.all;
    if (!this.byKind.has(kind)) this.byKind.set(kind, targetsOfKind(this.all, guessResource(kind)));
    return this.byKind.get(kind)!;
  }

  /** The entries for one object or, with the name `*`, for its whole kind. It marks them as used. */
  matching(kind: Resource | KindName, name: string): Target[] {
    const matching = this.ofKind(kind).filter((target) => target.name === undefined || target.name === name);
    for (const target of matching) target.isUsed = true;
    return matching;
  }
}

export class Exceptions {
  private readonly ignore: TargetList;
  private readonly own: Target[];
  /** The request's rules, and then the team's. */
  private readonly rules: TargetList;
  private readonly ignored = new Map<string, Matched>();

  constructor({ ignore = [] }: ReadyParams, { own, team }: WrittenRules) {
    const toTargets = (entries: NamedRules): Target[] =>
      entries.map(([key, rule]) => toTarget(key, rule)).sort((a, b) => precision(b) - precision(a));
    this.ignore = new TargetList(ignore.map((text) => toTarget(text)));
    this.own = toTargets(own);
    this.rules = new TargetList([...this.own, ...toTargets(team)]);
  }

  /** Whether `ignore` leaves this object out. With the name `*`, whether it leaves out the whole kind. */
  ignores(kind: Resource | KindName, name: string, namespace?: string): boolean {
    if (this.ignore.matching(kind, name).length === 0) return false;
    const ref = { kind: 'plural' in kind ? kind.kind : kind.name, name, namespace };
    this.ignored.set(JSON.stringify(ref), ref);
    return true;
  }

  /** Notes that the wait is for these objects, so that their rules are not reported as matching nothing. */
  expect(kind: Resource | KindName, names = ['*']): void {
    for (const name of names) this.rules.matching(kind, name);
  }

  /** An object's most specific rule. If that has neither `for` nor `until`, the next less specific one applies too. */
  ruleFor(resource: Resource, name: string, builtIn: KindRule): KindRule {
    const inLine = this.rules.matching(resource, name).map(({ rule }) => rule!);
    const last = inLine.findIndex(({ addsToWritten }) => !addsToWritten);
    const inForce = last === -1 ? inLine : inLine.slice(0, last + 1);
    return inForce.reduceRight((next, rule) => rule.over(next), builtIn);
  }

  admit(resource: Resource): void {
    for (const { rule } of this.rules.ofKind(resource)) rule!.admit(resource);
  }

  /** Adds to a result what was left out, and the entries that match nothing, which are probably misspelt. */
  addTo(result: CheckResult, noteOnPass: string | false): CheckResult {
    const ignored = [...this.ignored.values()];
    const unused = (key: string, targets: Target[]): string | false => {
      const texts = targets.filter(({ isUsed }) => !isUsed).map(({ text }) => text);
      return texts.length > 0 && `nothing matches ${someOf(texts)} in ${key}`;
    };
    const isLeftOutTold = ignored.length > 0 && result.blocked === 0;
    const notes = [
      unused('ignore', this.ignore.all),
      unused('rules', this.own),
      isLeftOutTold && `ignored ${someOf(ignored.map(({ kind, name }) => `${kind}/${name}`))}`,
      result.blocked === 0 && noteOnPass,
    ].filter((note) => note !== false);
    if (notes.length === 0 && ignored.length === 0) return result;
    const details = (): Details => {
      const others = result.details?.();
      return { ...others, notes: [...notes, ...(others?.notes ?? [])], ignored: ignored.slice(0, LISTED) };
    };
    return { ...withRemark(result, ...notes), details };
  }
}
