import type { ResourceParams } from '../params/types.js';
import { parseCel } from '../query/cel.js';
import { parsePath, type JsonPath } from '../query/jsonpath.js';
import { findKind, KINDS } from '../query/kinds.js';
import type { KubeObject } from '../kube/objects.js';
import { inKey, RequestError } from '../util/errors.js';
import { quote } from '../util/text.js';
import type { ObjectCheck } from './shared/check.js';
import { failed, PASS, pending, type ObjectResult } from './shared/result.js';
import { refuseDropped } from './shared/dropped.js';
import { conditionsOf, needCondition, staleness } from './shared/status.js';
import { evaluateUntil, valuesIn } from './shared/until.js';

/** No other group can take these names ahead of their own, so they need no discovery. */
const BUILT_IN = Object.values(KINDS).filter(({ group }) => !group.includes('.'));
/** The path ends at the first `=` outside its brackets. */
const JSONPATH = /^jsonpath=['"]?((?:[^=[]|\[(?:[^\]'"]|'[^']*'|"[^"]*")*\])*?)['"]?(?:=(.*))?$/s;

type Wanted = 'create' | 'delete' | { condition: string; status?: string } | { path: JsonPath; value?: string };

function parseFor(text: string): Wanted {
  const word = text.toLowerCase();
  if (word === 'create' || word === 'delete') return word;
  const [, condition, status] = /^condition=([^=]+)(?:=(.+))?$/.exec(text) ?? [];
  if (condition) return { condition, status };
  const [, path, given] = JSONPATH.exec(text) ?? [];
  const value = given?.replace(/^['"]+|['"]+$/g, '').trim();
  if (value === '') throw new RequestError(`${quote(text)} has nothing after "="; is a variable unset?`);
  if (value?.startsWith('=')) throw new RequestError(`${quote(text)} compares with a single "="`);
  if (path) return { path: parsePath(path), value };
  throw new RequestError(`${quote(text)} must be create, delete, condition=TYPE[=STATUS] or jsonpath={PATH}[=VALUE]`);
}

function evaluateFor(wanted: Wanted, object: KubeObject): ObjectResult {
  if (typeof wanted === 'string') return PASS;
  if ('condition' in wanted) return needCondition(object, wanted.condition, wanted.status);
  const { path, value } = wanted;
  const [found, ...more] = path.find(object);
  if (found === undefined) return pending('FieldMissing', `${path.text} is not there`);
  if (more.length > 0)
    return pending('ExpressionError', `${path.text} matches ${more.length + 1} values, not one; use "until" for lists`);
  if (value === undefined) return PASS;
  if (typeof found === 'object')
    return pending('ExpressionError', `${path.text} is a list or a map, which cannot equal ${quote(value)}`);
  return `${found as string}`.trim() === value
    ? PASS
    : pending('ValueMismatch', `${path.text} is ${quote(found)}, not ${quote(value)}`);
}

export function resource(params: ResourceParams): ObjectCheck {
  const wanted = (params.for ?? []).map((text) => inKey('for', () => parseFor(text)));
  const until = params.until === undefined ? undefined : parseCel('until', params.until);
  const failWhen = params.fail_when === undefined ? undefined : parseCel('fail_when', params.fail_when);
  const gone = wanted.includes('delete');
  if (gone && (until || wanted.some((each) => each !== 'delete'))) {
    throw new RequestError(
      'for: delete cannot be given with another "for" or with "until"; to choose what must go, use "where"',
    );
  }
  if (params.exact_count === 0 && (until || wanted.some((each) => each !== 'delete'))) {
    throw new RequestError(
      'exact_count: 0 leaves nothing for "for" or "until" to judge; to choose what must go, use "where"',
    );
  }
  const named = { name: params.kind, apiVersion: params.api_version };
  const forms = wanted.filter((each) => typeof each !== 'string');
  const paths = forms.flatMap((each) => ('path' in each ? [each.path] : []));
  const texts = [...paths, until, failWhen]
    .map((each) => each?.text ?? '')
    .filter((text) => text.includes('conditions'));
  /** An expression rests on the conditions that it names; on all of them, if it names none. */
  const reads = (type: string, object: KubeObject): boolean =>
    forms.some((each) => 'condition' in each && each.condition.toLowerCase() === type.toLowerCase()) ||
    texts.some((text) => text.includes(type) || !conditionsOf(object).some((other) => text.includes(other.type)));
  return {
    kind: findKind(BUILT_IN, named) ?? named,
    choose: params,
    noun: forms.length > 0 || until ? '% as wanted' : '% exist',
    absence: { forDelete: gone, missingKindOk: params.missing_kind_ok },
    admit(resource) {
      refuseDropped(
        resource,
        'for',
        paths.map(({ names }) => names.join('.')),
      );
      refuseDropped(resource, 'until', until?.reads ?? []);
      refuseDropped(resource, 'fail_when', failWhen?.reads ?? []);
      if (gone && resource.namespaced && !params.namespace) {
        throw new RequestError(
          'namespace: is required with for=delete, since in the wrong namespace everything looks deleted',
        );
      }
    },
    evaluate(object) {
      const stale = (forms.length > 0 || until || failWhen) && staleness(object, (type) => reads(type, object));
      if (stale) return stale;
      const fails = failWhen?.test(object) ?? false;
      if (fails === true) return failed('FailWhen', `${failWhen!.text} is true${valuesIn(failWhen!, object)}`);
      if (fails !== false && !fails.absent) return pending('ExpressionError', `${failWhen!.text}: ${fails.error}`);
      const unmet = wanted.map((each) => evaluateFor(each, object)).find((result) => result !== PASS);
      return unmet ?? (until ? evaluateUntil(until, object) : PASS);
    },
  };
}
