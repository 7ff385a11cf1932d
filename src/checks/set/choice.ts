import type { Query } from '../../kube/query.js';
import type { NodeSetParams, ObjectParams, WaitParams } from '../../params/types.js';
import { parseCel, type Expression } from '../../query/cel.js';
import { parseFields, type JsonPath } from '../../query/jsonpath.js';
import type { Resource } from '../../query/kinds.js';
import { formatSelector, parseFieldSelector, parseSelector, type Selector } from '../../query/selector.js';
import { inKey, RequestError } from '../../util/errors.js';
import { extend } from '../../util/objects.js';
import type { ObjectCheck } from '../check.js';
import { refuseDropped } from '../criteria/dropped.js';
import { AT_LEAST_ONE, type Need } from './count.js';

const COUNTS = ['min_count', 'exact_count', 'min_passing'] as const;

/** Which objects a request is about, and how many of them it needs. */
export interface Choice {
  query: Query;
  need: Need;
  where?: Expression;
  fields: [string, JsonPath][];
}

export const lowerCased = (names: string[]): string[] => [...new Set(names.map((name) => name.toLowerCase()))];

export const hasCount = (params: ObjectParams): boolean => COUNTS.some((key) => params[key] !== undefined);

const selectorOf = ({ selector }: ObjectParams): Selector =>
  selector ? inKey('selector', () => parseSelector(selector)) : [];

const fieldSelectorOf = ({ field_selector: given }: ObjectParams): string | undefined =>
  given && inKey('field_selector', () => parseFieldSelector(given));

/** The parameters of a check on nodes. It refuses a request that does not say which nodes to expect. */
export function expectedNodes(params: ObjectParams & NodeSetParams): ObjectParams {
  if (!params.name && !hasCount(params) && !params.registered_only) {
    throw new RequestError(
      'name: say which nodes to expect with name, min_count, exact_count or min_passing, or accept those that have joined with registered_only=true',
    );
  }
  return extend(params, { name: params.name && lowerCased(params.name), namespace: undefined });
}

/** What a mark of these objects is bound to. */
export function binding(check: string, params: ObjectParams & Pick<WaitParams, 'context'>): unknown[] {
  const labels = selectorOf(params).map((requirement) => formatSelector([requirement]));
  return [
    check,
    params.context,
    params.name,
    params.namespace,
    labels,
    fieldSelectorOf(params)?.split(','),
    params.where,
  ];
}

export function needOf({ choose, absence }: Pick<ObjectCheck, 'choose' | 'absence'>, names?: string[]): Need {
  const [mode, other] = COUNTS.filter((key) => choose[key] !== undefined);
  if (other) throw new RequestError(`${other}: cannot be given with ${mode}; keep one`);
  if (absence?.forDelete && mode)
    throw new RequestError(`${mode}: cannot be given with for=delete; to wait for a count, drop for=delete`);
  if (absence?.forDelete) return { mode: 'exact_count', count: 0 };
  if (!mode) return AT_LEAST_ONE;
  const count = choose[mode]!;
  // Across namespaces, one name can match any number of objects.
  if (names && choose.namespace !== '*') {
    const tooHigh = count > names.length;
    const tooLow = mode === 'exact_count' && count > 0 && count < names.length;
    if (tooHigh || tooLow) {
      throw new RequestError(`${mode}: ${count} can never hold of ${names.length} names; change one of the two`);
    }
  }
  return { mode, count };
}

export function namesOf({ choose, kind }: ObjectCheck): string[] | undefined {
  const isNode = 'plural' in kind && kind.kind === 'Node';
  return choose.name && (isNode ? lowerCased(choose.name) : [...new Set(choose.name)]);
}

export function readChoice(check: ObjectCheck): Choice {
  const { choose, kind } = check;
  const names = namesOf(check);
  const where = choose.where === undefined ? undefined : parseCel('where', choose.where);
  const fields = parseFields(choose.fields);
  const fieldPaths = fields.map(([, path]) => path.names.join('.'));
  const refuseUnfit = (resource: Resource): void => {
    check.admit?.(resource);
    refuseDropped(resource, 'where', where?.reads ?? []);
    refuseDropped(resource, 'fields', fieldPaths);
  };
  const admit = (resource: Resource): Promise<void> | undefined => {
    refuseUnfit(resource);
    return check.prepare?.(resource);
  };
  if ('plural' in kind) refuseUnfit(kind);
  const need = needOf(check, names);
  const query = {
    kind,
    names,
    nodes: check.onNodes,
    everyGroup: need.count === 0,
    // A kind that is known beforehand has been admitted above.
    admit: 'plural' in kind && !check.prepare ? undefined : admit,
    namespace: choose.namespace,
    selector: selectorOf(choose),
    fieldSelector: fieldSelectorOf(choose),
  };
  return { query, need, where, fields };
}

/** The same choice for the one object of this name. */
export const withName = (choice: Choice, name: string): Choice => ({
  ...choice,
  query: { ...choice.query, names: [name] },
});
