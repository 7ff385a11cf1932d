import { inKey, RequestError } from '../util/errors.js';
import { isRecord, own, quote } from '../util/text.js';
import { charge, MS_PER_VALUE } from './cost.js';

/** kubectl's dialect of JSONPath. */
export interface JsonPath {
  text: string;
  /** Its field names in order, with `*` for each step that is not a plain name. */
  names: string[];
  /** Whether it is written to give a list. */
  many: boolean;
  find(root: unknown): unknown[];
}

/** One step of a path, from a value to the values that it leads to. */
type PathStep = (value: unknown) => unknown[];

const NAME = String.raw`(?:[^\s.[\]{}()=!<>,'"@$*\\]|\\.)+`;
const STRING = `'[^']*'|"[^"]*"`;
const STEP = new RegExp(
  [
    String.raw`(?<deep>\.(?=\.))`,
    String.raw`(?<all>\.\*|\.?\[\*\])`,
    String.raw`\.(?<name>${NAME})`,
    String.raw`\.?\[(?<quoted>${STRING})\]`,
    String.raw`\[(?<index>-?\d+)\]`,
    String.raw`\[(?<from>-?\d*):(?<to>-?\d*)\]`,
    String.raw`\[\?\( *@(?<left>(?:\.${NAME}|\[(?:\d+|${STRING})\])*) *(?:(?<sign>[=!<>]=|[<>]) *(?<right>${STRING}|-?\d+(?:\.\d+)?|true|false) *)?\)\]`,
  ].join('|'),
  'gy',
);

const items = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const children = (value: unknown): unknown[] => (isRecord(value) ? Object.values(value) : items(value));
const present = (value: unknown): unknown[] => (value === undefined || value === null ? [] : [value]);

function descendants(value: unknown, found: unknown[] = []): unknown[] {
  found.push(value);
  for (const child of children(value)) descendants(child, found);
  return found;
}

function follow(values: unknown[], step: PathStep): unknown[] {
  const found = values.flatMap((value) => step(value));
  charge((values.length + found.length) * MS_PER_VALUE);
  return found;
}

function compare(left: unknown, sign: string, right: string | number | boolean): boolean {
  if (typeof left !== typeof right) return false;
  const value = left as typeof right;
  if (sign === '!=') return value !== right;
  if (value === right) return sign.includes('=');
  return sign.startsWith(value < right ? '<' : '>');
}

function parseOperand(text: string): string | number | boolean {
  if (/^['"]/.test(text)) return text.slice(1, -1);
  if (text === 'true' || text === 'false') return text === 'true';
  return Number(text);
}

/** `status.phase` and `$.status.phase` both mean `.status.phase`. */
function withLeadingDot(path: string): string {
  if (/^[.[]/.test(path)) return path;
  return path.startsWith('$') ? path.slice(1) : `.${path}`;
}

function filter(left: string, sign?: string, right = ''): PathStep {
  const path = left ? parsePath(left) : undefined;
  const wanted = parseOperand(right);
  const keeps = (item: unknown): boolean =>
    (path?.find(item) ?? [item]).some((found) => !sign || compare(found, sign, wanted));
  return (value) => items(value).filter(keeps);
}

/** A step with its name for `JsonPath.names`. `part` holds the groups of STEP. */
function toStep(part: Record<string, string | undefined>): [string, PathStep] {
  const name = (part.name ?? part.quoted?.slice(1, -1))?.replace(/\\(.)/g, '$1');
  if (name !== undefined) return [name, (value) => (isRecord(value) ? present(own(value, name)) : [])];
  if (part.deep) return ['*', descendants];
  if (part.all) return ['*', children];
  if (part.index) return ['*', (value) => present(items(value).at(Number(part.index)))];
  if (part.left !== undefined) return ['*', filter(part.left, part.sign, part.right)];
  return ['*', (value) => items(value).slice(Number(part.from), part.to ? Number(part.to) : undefined)];
}

/** Takes a path with or without its braces and its first dot. Nothing in it is ever run as code. */
export function parsePath(text: string): JsonPath {
  const bare = text.replace(/^\{(.*)\}$/s, '$1').trim();
  const path = withLeadingDot(bare);
  const matches = [...path.matchAll(STEP)];
  const read = matches.map(([step]) => step).join('');
  if (read !== path || matches.length === 0) {
    throw new RequestError(
      `${quote(text)} is not JSONPath at ${quote(path.slice(read.length))}; write as in {.status.phase}`,
    );
  }
  const parts = matches.map(({ groups }) => groups!);
  // Each further `..` would multiply the cost by the object's depth.
  if (parts.filter(({ deep }) => deep).length > 1) throw new RequestError(`${quote(text)} may have only one ".."`);
  const steps = parts.map(toStep);
  return {
    text: `{${path}}`,
    names: steps.map(([name]) => name),
    many: parts.some((part) => (part.deep ?? part.all ?? part.to) !== undefined),
    find: (root) => steps.reduce<unknown[]>((values, [, step]) => follow(values, step), [root]),
  };
}

/** Gives a text with the values of `root` in it, and with `missing` where a path has none. */
export type Template = (root: unknown, missing: string) => string;

/** Takes a text with paths in braces, such as `{.status.ready} of {.spec.size} are ready`. */
export function parseTemplate(text: string): Template {
  // Splitting on a group leaves the paths at the odd places.
  const parts = text.split(/(\{\.[^{}]*\})/).map((part, index) => (index % 2 === 1 ? parsePath(part) : part));
  const show = (value: unknown): string => (typeof value === 'string' ? value : quote(value));
  return (root, missing) =>
    parts.map((part) => (typeof part === 'string' ? part : part.find(root).map(show).join(', ') || missing)).join('');
}

export function parseFields(fields: Record<string, string> = {}): [string, JsonPath][] {
  return Object.entries(fields).map(([name, text]) => [name, inKey(`fields: ${name}`, () => parsePath(text))]);
}

/** A path with a wildcard gives a list. Any other gives its value, or null. */
export function readFields(fields: [string, JsonPath][], root: unknown): Record<string, unknown> | undefined {
  if (fields.length === 0) return undefined;
  const read = (path: JsonPath): unknown => {
    const found = path.find(root);
    return path.many || found.length > 1 ? found : (found[0] ?? null);
  };
  return Object.fromEntries(fields.map(([name, path]) => [name, read(path)]));
}
