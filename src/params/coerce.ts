import { inKey, RequestError } from '../util/errors.js';
import { isRecord, quote } from '../util/text.js';
import { parseLiteral } from './literal.js';
import type { Schema } from './schemas.js';

const UNSET = 'is a variable unset? Give a value, or leave the key out';
/** The start of a written-out list, as opposed to `[::1]` or a glob. */
const LIST = /^\[\s*(u?['"]|\d+\s*[,\]]|[\]{]|None\b|null\b)/;

const LONE_SURROGATE = /\p{Cs}/u;
/** Jinja's arithmetic prints whole numbers as `3.0`. */
const WHOLE_NUMBER = /^-?\d+(\.0+)?$/;

const allows = ({ type }: Schema, wanted: string): boolean =>
  Array.isArray(type) ? type.includes(wanted) : type === wanted;

function toBoolean(value: unknown): boolean {
  const word = typeof value === 'object' ? '' : quote(value).replaceAll('"', '').toLowerCase();
  if (['true', 'yes', 'on', '1'].includes(word)) return true;
  if (['false', 'no', 'off', '0'].includes(word)) return false;
  throw new RequestError(`${quote(value)} is not a boolean; write true or false`);
}

function toText(value: unknown, schema: Schema): string {
  const type = schema['x-type'];
  if (typeof value === 'number' && (type === 'version' || !Number.isSafeInteger(value))) {
    throw new RequestError(`${value} came as a number, and YAML turns 4.10 into 4.1; quote it`);
  }
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (typeof value !== 'string') throw new RequestError(`takes one value, not ${quote(value)}`);
  // A `+` that was not escaped in a query arrives as a space.
  return type === 'version' ? value.replaceAll(' ', '+') : value;
}

function toList(value: unknown, schema: Schema): unknown[] {
  const items = (Array.isArray(value) ? (value as unknown[]) : [value]).flatMap((item) => {
    if (typeof item !== 'string') return [item];
    if (!LIST.test(item.trim())) return schema['x-commas'] ? item.split(',') : [item];
    const parsed = parseLiteral(item) as unknown[];
    if (parsed.length === 0) throw new RequestError(`the list is empty; ${UNSET}`);
    return parsed;
  });
  if (items.length === 0) throw new RequestError(`the list is empty; ${UNSET}`);
  if (items.length > (schema.maxItems ?? Infinity)) {
    throw new RequestError(`${items.length} items are too many; the limit is ${schema.maxItems}`);
  }
  return items.map((item) => coerce(item, schema.items ?? {}));
}

function toMap(value: Record<string, unknown>, { additionalProperties: values }: Schema): Record<string, unknown> {
  if (Object.keys(value).length === 0) throw new RequestError(`the map is empty; ${UNSET}`);
  if (!values) return value;
  // Only a selector's map takes null, and there "" is a label's value like any other.
  const literal = (item: unknown): boolean => allows(values, 'null') && (item === null || item === '');
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, literal(item) ? item : inKey(key, () => coerce(item, values))]),
  );
}

/** Trims text, unless its spaces matter, and refuses what an unset variable leaves behind. */
function clean(given: unknown, schema: Schema): unknown {
  if (given === null) throw new RequestError(`is null; ${UNSET}`);
  if (typeof given !== 'string') return given;
  const text = schema['x-type'] === 'text' ? given : given.trim();
  if (text === '') throw new RequestError(`is empty; ${UNSET}`);
  if (LONE_SURROGATE.test(text)) throw new RequestError(`${quote(text)} is not valid Unicode`);
  return text;
}

/** Turns a value as Ansible or a shell sends it into the type that its schema names. Validation comes after. */
export function coerce(given: unknown, schema: Schema): unknown {
  const value = clean(given, schema);
  if (allows(schema, 'object')) {
    const map = typeof value === 'string' && value.startsWith('{') ? parseLiteral(value) : value;
    if (isRecord(map)) return toMap(map, schema);
    const hasOtherForm = allows(schema, 'array') || allows(schema, 'string');
    if (!hasOtherForm) throw new RequestError(`takes a map, as in {"key": "value"}, not ${quote(value)}`);
  }
  if (allows(schema, 'array')) return toList(value, schema);
  if (allows(schema, 'boolean')) return toBoolean(value);
  if (allows(schema, 'integer')) return typeof value === 'string' && WHOLE_NUMBER.test(value) ? Number(value) : value;
  if (allows(schema, 'number') && typeof value === 'number') return value;
  const text = toText(value, schema);
  return schema.enum?.find((word) => word === text.toLowerCase()) ?? text;
}
