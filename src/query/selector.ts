import { RequestError } from '../util/errors.js';
import { own, quote } from '../util/text.js';

export interface Requirement {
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

/** Field selectors, as one. The API server judges their fields; it would ignore an empty term. */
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

export function selects(selector: Selector, labels: Record<string, string> | undefined): boolean {
  return selector.every(({ key, operator, values = [] }) => {
    const value = own(labels, key);
    if (value === undefined) return operator === 'NotIn' || operator === 'DoesNotExist';
    if (operator === 'In' || operator === 'NotIn') return values.includes(value) === (operator === 'In');
    if (operator === 'Exists' || operator === 'DoesNotExist') return operator === 'Exists';
    if (!/^\d+$/.test(value) || BigInt(value) >= 2n ** 63n) return false;
    return operator === 'Gt' ? BigInt(value) > BigInt(values[0]!) : BigInt(value) < BigInt(values[0]!);
  });
}

/** The selector as the API server takes it. */
export function formatSelector(selector: Selector): string {
  const term = ({ key, operator, values = [] }: Requirement): string => {
    const [equal, word] = operator === 'In' ? ['=', 'in'] : ['!=', 'notin'];
    if (operator === 'Exists' || operator === 'DoesNotExist') return operator === 'Exists' ? key : `!${key}`;
    if (operator === 'Gt' || operator === 'Lt') return `${key}${operator === 'Gt' ? '>' : '<'}${values[0]}`;
    const distinct = [...new Set(values)].sort();
    return distinct.length === 1 ? `${key}${equal}${distinct[0]}` : `${key} ${word} (${distinct.join(',')})`;
  };
  return selector.map(term).join(',');
}
