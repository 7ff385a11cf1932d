import { inKey, RequestError } from '../util/errors.js';
import { isRecord, oneLine, own, quote } from '../util/text.js';
import { coerce } from './coerce.js';

/** A CEL expression, with what a blocker says in its place. */
export interface ClauseParams {
  cel: string;
  says?: string;
  reason?: string;
}

/** One entry of `owned`. */
export interface OwnedParams {
  kind: string;
  when?: string;
  where?: string;
  optional?: boolean;
  says?: string;
}

/** A rule of `ready`, as a request, a `--rules` file and the files of rules/ all write it. docs/ready.md has the form. */
export interface RuleParams {
  for?: string[];
  until?: ClauseParams[];
  fail_when?: ClauseParams[];
  unless?: (string | ClauseParams)[];
  exists_when?: string;
  observed_generation?: string;
  observed_when?: ClauseParams[];
  owned?: OwnedParams[];
  owned_workloads?: boolean;
  message?: string[];
}

/** A rule, under the kind or KIND/NAME that it is for. */
export type KeyedRule = [key: string, rule: RuleParams];

/** Checks one value of a rule, and gives it in its clean form. */
type Read = (value: unknown) => unknown;

const MAX_LENGTH = 4096;
const MAX_ITEMS = 100;
const MAX_OWNED_KINDS = 20;

const KIND = /^[A-Za-z][A-Za-z0-9.-]{0,252}$/;
/** PLURAL.GROUP, where each half may have one `*`. */
const PATTERN = /^[A-Za-z0-9-]{0,63}(\*[A-Za-z0-9-]{0,63})?\.[A-Za-z0-9.-]{0,253}(\*[A-Za-z0-9.-]{0,253})?$/;

function text(value: unknown): string {
  const clean = coerce(value, { type: 'string' }) as string;
  if (clean.length > MAX_LENGTH) throw new RequestError(`may have only ${MAX_LENGTH} characters`);
  return clean;
}

const texts: Read = (value) => (coerce(value, { type: 'array', maxItems: MAX_ITEMS }) as string[]).map(text);
const boolean: Read = (value) => coerce(value, { type: 'boolean' });

function kind(value: unknown): string {
  if (KIND.test(text(value))) return text(value);
  throw new RequestError(`${quote(value)} must be a kind, such as jobs.batch`);
}

function readMap(what: string, parts: Record<string, Read>, given: Record<string, unknown>): object {
  const entries = Object.entries(given).map(([part, value]): [string, unknown] => {
    const read = own(parts, part);
    if (!read) throw new RequestError(`${quote(part)} is not part of ${what}; write ${Object.keys(parts).join(', ')}`);
    return [part, inKey(part, () => read(value))];
  });
  return Object.fromEntries(entries);
}

/** Reads one item or a list of them. */
function listOf(read: Read, limit: number): Read {
  return (value) => {
    const items = [value].flat();
    if (items.length === 0) throw new RequestError('the list is empty; is a variable unset?');
    if (items.length > limit) throw new RequestError(`${items.length} items are too many; the limit is ${limit}`);
    return items.flatMap(read);
  };
}

function clause(value: unknown): object {
  if (!isRecord(value)) return { cel: text(value) };
  if (!('cel' in value)) throw new RequestError('a map needs "cel", as in {cel: self.status.up, says: it is not up}');
  return readMap('a clause', { cel: text, says: text, reason: text }, value);
}

function ownedKind(value: unknown): object {
  const given = isRecord(value) ? value : { kind: value };
  if (!('kind' in given)) throw new RequestError('a map needs "kind", as in {kind: jobs.batch}');
  return readMap('an owned kind', { kind, when: text, where: text, optional: boolean, says: text }, given);
}

const PARTS: Record<keyof RuleParams, Read> = {
  for: texts,
  until: listOf(clause, MAX_ITEMS),
  fail_when: listOf(clause, MAX_ITEMS),
  unless: listOf((value) => (isRecord(value) ? clause(value) : texts(value)), MAX_ITEMS),
  exists_when: text,
  observed_generation: text,
  observed_when: listOf(clause, MAX_ITEMS),
  owned: listOf(ownedKind, MAX_OWNED_KINDS),
  owned_workloads: boolean,
  message: texts,
};

function isKey(key: string): boolean {
  const [, name = ''] = /^([^/]+)(?:\/[^/]{1,253})?$/.exec(key) ?? [];
  return (name.includes('*') ? PATTERN : KIND).test(name);
}

export function readRule(rule: unknown): RuleParams {
  if (rule === 'general') return {};
  const given = isRecord(rule) ? rule : { for: rule === 'exists' ? 'create' : rule };
  if (Object.keys(given).length === 0) throw new RequestError('is empty; write exists, or say when it is ready');
  return readMap('a rule', PARTS, given);
}

export function readRules(rules: Record<string, unknown> = {}): KeyedRule[] {
  return Object.entries(rules).map(([key, rule]) =>
    inKey(`rules: ${oneLine(key, 100)}`, (): KeyedRule => {
      if (isKey(key)) return [key, readRule(rule)];
      throw new RequestError('must be a kind or KIND/NAME, such as widgets.example.com, *.example.com or svc/metrics');
    }),
  );
}

export function needsCel(rule: RuleParams): boolean {
  const elsewhere = rule.unless?.some(isRecord) || rule.owned?.some(({ when, where }) => when ?? where);
  return Boolean(rule.until ?? rule.fail_when ?? rule.exists_when ?? rule.observed_when ?? elsewhere);
}

/** The part of a rule, if any, with which it could read out any field of an object. */
export function revealingPart(rule: RuleParams): string | undefined {
  const [part] = Object.entries(rule).find(([each, value]) => value && each !== 'for' && each !== 'unless') ?? [];
  if (part) return part;
  if (rule.unless?.some(isRecord)) return 'unless';
  const isPath = (form: unknown): boolean => typeof form === 'string' && form.startsWith('jsonpath=');
  const byPath = (['for', 'unless'] as const).find((each) => rule[each]?.some(isPath));
  return byPath && `${byPath}=jsonpath`;
}
