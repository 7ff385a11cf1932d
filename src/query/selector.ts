import { RequestError } from '../util/errors.js';
import { own, quote } from '../util/text.js';

interface Requirement {
  key: string;
  operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist' | 'Gt' | 'Lt';
  values?: string[];
}

/** Requirements, ANDed, in the form that workloads carry in `matchExpressions`. */
export type Selector = Requirement[];

const WORD = '[A-Za-z0-9](?:[\\w.-]{0,61}[A-Za-z0-9])?';
const DNS_LABEL = '[a-z0-9](?:[a-z0-9-]*[a-z0-9])?';
const KEY = new RegExp(`^(?:(?=[^/]{1,253}/)${DNS_LABEL}(?:\\.${DNS_LABEL})*/)?${WORD}$`);
const VALUE = new RegExp(`^(?:${WORD})?$`);
const TERM = /^(!?) ?([^ =!<>(),]+) ?(?:(==?|!=|[<>]) ?(.*)| (in|notin) ?\((.*)\))?$/;
const OPERATORS = { '=': 'In', '==': 'In', in: 'In', '!=': 'NotIn', notin: 'NotIn', '>': 'Gt', '<': 'Lt' } as const;
const EXAMPLES = 'write as in app=web, tier!=db, env in (a,b), gpu or !gpu';

/** Whether a label or an annotation can have this key. */
export const isKey = (key: string): boolean => KEY.test(key);

function requirement(key: string, operator: Requirement['operator'], values?: string[]): Requirement {
  if (!isKey(key)) throw new RequestError(`${quote(key)} is not a label key; ${EXAMPLES}`);
  const ordered = operator === 'Gt' || operator === 'Lt';
  const bad = values?.find((value) => !(ordered ? /^\d{1,18}$/ : VALUE).test(value));
  if (bad !== undefined) throw new RequestError(`${quote(bad)} is not ${ordered ? 'a whole number' : 'a label value'}`);
  return { key, operator, values };
}

function parseTerm(term: string): Requirement {
  const [, not, key, sign, value, word, list] = TERM.exec(term.replace(/\s+/g, ' ').trim()) ?? [];
  const operator = (sign ?? word) as keyof typeof OPERATORS | undefined;
  if (key === undefined || (not && operator)) throw new RequestError(`${quote(term)} is not a selector; ${EXAMPLES}`);
  if (!operator) return requirement(key, not ? 'DoesNotExist' : 'Exists');
  const values = list?.split(',').map((item) => item.trim()) ?? [value!];
  if (word && values.includes('')) throw new RequestError(`${quote(term)} has an empty value; is a variable unset?`);
  return requirement(key, OPERATORS[operator], values);
}

/** Splits at the commas outside parentheses. */
function terms(text: string): string[] {
  const found = [''];
  let inside = false;
  for (const char of text) {
    if (char === '(' || char === ')') inside = char === '(';
    if (char === ',' && !inside) found.push('');
    else found[found.length - 1] += char;
  }
  return found;
}

/** Kubernetes label selectors, or a map in which null means that the label exists. */
export function parseSelector(given: string[] | Record<string, string | null>): Selector {
  if (Array.isArray(given)) return given.flatMap(terms).map(parseTerm);
  return Object.entries(given).map(([key, value]) =>
    value === null ? requirement(key, 'Exists') : requirement(key, 'In', [value]),
  );
}

/** Field selectors, as one. The API server checks their fields, but it would ignore an empty term. */
export function parseFieldSelector(given: string[]): string {
  const parts = given.flatMap((text) => text.split(/(?<!\\),/)).map((term) => term.trim());
  const bad = parts.find((term) => !/^[\w.]+\s*(==?|!=)/.test(term));
  if (bad !== undefined)
    throw new RequestError(`${quote(bad)} is not a field selector; write as in spec.nodeName=node-1`);
  return parts.map((term) => term.replace(/\s*(==?|!=)\s*/, '$1')).join(',');
}

/** A selector as objects carry it. */
export interface LabelSelector {
  matchLabels?: Record<string, string>;
  matchExpressions?: Selector;
}

export function fromLabelSelector({ matchLabels, matchExpressions }: LabelSelector): Selector {
  const equal = Object.entries(matchLabels ?? {}).map(([key, value]): Requirement => ({
    key,
    operator: 'In',
    values: [value],
  }));
  return [...equal, ...(matchExpressions ?? [])];
}

/** Kubernetes compares labels as 64-bit integers, and any other value matches neither `<` nor `>`. */
const INT64_LIMIT = 2n ** 63n;

function meets({ operator, values = [] }: Requirement, value: string | undefined): boolean {
  if (value === undefined) return operator === 'NotIn' || operator === 'DoesNotExist';
  if (operator === 'Exists') return true;
  if (operator === 'DoesNotExist') return false;
  if (operator === 'In') return values.includes(value);
  if (operator === 'NotIn') return !values.includes(value);
  if (!/^\d+$/.test(value) || BigInt(value) >= INT64_LIMIT) return false;
  return operator === 'Gt' ? BigInt(value) > BigInt(values[0]!) : BigInt(value) < BigInt(values[0]!);
}

export function selects(selector: Selector, labels: Record<string, string> | undefined): boolean {
  return selector.every((requirement) => meets(requirement, own(labels, requirement.key)));
}

function formatRequirement({ key, operator, values = [] }: Requirement): string {
  if (operator === 'Exists') return key;
  if (operator === 'DoesNotExist') return `!${key}`;
  if (operator === 'Gt') return `${key}>${values[0]}`;
  if (operator === 'Lt') return `${key}<${values[0]}`;
  const distinct = [...new Set(values)].sort();
  if (distinct.length === 1) return `${key}${operator === 'In' ? '=' : '!='}${distinct[0]}`;
  return `${key} ${operator === 'In' ? 'in' : 'notin'} (${distinct.join(',')})`;
}

/** The selector as the API server takes it. */
export const formatSelector = (selector: Selector): string => selector.map(formatRequirement).join(',');
