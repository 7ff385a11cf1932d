import type { KubeObject } from '../../kube/objects.js';
import { parsePath, type JsonPath } from '../../query/jsonpath.js';
import { RequestError } from '../../util/errors.js';
import { quote } from '../../util/text.js';
import { allConditionsOf, formatPath } from '../objects/nested-conditions.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import { conditionOf, needCondition } from '../objects/status.js';

/** One value of `kubectl wait --for`. */
export type For =
  | { form: 'create' | 'delete' }
  | { form: 'condition'; type: string; status?: string }
  | { form: 'jsonpath'; path: JsonPath; value?: string };

const CONDITION = /^condition=([^=]+)(?:=([^=]+))?$/;
/** Values that match these two could never hold. `for` would wait in vain, and `unless` would let everything pass. */
const SEVERAL = /^condition=.*[,;|&\n]|[\s,;|&](condition|jsonpath)=/;
const MISTYPED = /^\s|\s$|['"]/;
/** The path ends at the first `=` outside its brackets. */
const JSONPATH = /^jsonpath=['"]?((?:[^=[]|\[(?:[^\]'"]|'[^']*'|"[^"]*")*\])*?)['"]?(?:=(.*))?$/s;

export function parseFor(text: string): For {
  const word = text.toLowerCase();
  if (word === 'create' || word === 'delete') return { form: word };
  if (SEVERAL.test(text)) throw new RequestError(`${quote(text)} is several values in one; write them as a list`);
  const [, type, status] = CONDITION.exec(text) ?? [];
  if (type && [type, status].some((word) => word && MISTYPED.test(word))) {
    throw new RequestError(`${quote(text)} has a stray space or quote; write condition=TYPE or condition=TYPE=STATUS`);
  }
  if (type) return { form: 'condition', type, status };
  const [, path, quoted] = JSONPATH.exec(text) ?? [];
  const value = quoted?.replace(/^['"]+|['"]+$/g, '').trim();
  if (value === '') throw new RequestError(`${quote(text)} has nothing after "="; is a variable unset?`);
  if (value?.startsWith('=')) throw new RequestError(`${quote(text)} compares with a single "="`);
  if (path) return { form: 'jsonpath', path: parsePath(path), value };
  throw new RequestError(`${quote(text)} must be create, delete, condition=TYPE[=STATUS] or jsonpath={PATH}[=VALUE]`);
}

function evaluateCondition(object: KubeObject, type: string, status = 'True', inWords: boolean): ObjectResult {
  if (inWords || conditionOf(object, type)) return needCondition(object, type, status);
  const elsewhere = allConditionsOf(object).find(
    ({ condition, path }) =>
      String(condition.type).toLowerCase() === type.toLowerCase() && typeof path.at(-1) === 'number',
  );
  if (!elsewhere) return needCondition(object, type, status);
  const list = formatPath(elsewhere.path.slice(0, -1));
  const instead = `jsonpath={.${list}[?(@.type=="${elsewhere.condition.type}")].status}=${status}`;
  return pending('ConditionMissing', `it keeps its ${type} condition under ${list}; use for=${instead}`);
}

/** A plain path in words: `{.status.sync.status}` is "sync status". Undefined for a path with a filter or an index. */
export function fieldName({ names }: JsonPath): string | undefined {
  if (names.includes('*')) return undefined;
  return names[0] === 'status' && names.length > 1 ? names.slice(1).join(' ') : names.join('.');
}

function evaluatePath(object: KubeObject, path: JsonPath, value: string | undefined, field?: string): ObjectResult {
  const matches = path.find(object);
  if (matches.length === 0)
    return pending('FieldMissing', field ? `its ${field} is not set` : `${path.text} is not there`);
  if (matches.length > 1) {
    return pending('ExpressionError', `${path.text} matches ${matches.length} values, not one; use "until" for lists`);
  }
  if (value === undefined) return PASS;
  const [found] = matches;
  if (typeof found === 'object') {
    return pending('ExpressionError', `${path.text} is a list or a map, which cannot equal ${quote(value)}`);
  }
  if (`${found as string}`.trim() === value) return PASS;
  return pending('ValueMismatch', `${field ? `its ${field}` : path.text} is ${quote(found)}, not ${quote(value)}`);
}

/**
 * The ObjectSet decides whether an object exists or has gone, so `create` and `delete` pass here. With `inWords`, a
 * blocker names a field in place of its path, for a reader who has not written the path.
 */
export function evaluateFor(wanted: For, object: KubeObject, inWords = false): ObjectResult {
  if (wanted.form === 'condition') return evaluateCondition(object, wanted.type, wanted.status, inWords);
  if (wanted.form !== 'jsonpath') return PASS;
  return evaluatePath(object, wanted.path, wanted.value, inWords ? fieldName(wanted.path) : undefined);
}
