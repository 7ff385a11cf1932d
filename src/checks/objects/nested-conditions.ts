import type { Condition, KubeObject } from '../../kube/objects.js';
import { isRecord } from '../../util/text.js';

/** A condition anywhere in a status, such as under an HTTPRoute's `status.parents`. */
export interface FoundCondition {
  /** One that is kept in a map may have no type of its own. */
  condition: Partial<Condition>;
  /** The keys and indexes that lead to it from `status`. */
  path: (string | number)[];
}

/** No status in use is nested this deep. The limit keeps a strange one from overflowing the stack. */
const MAX_DEPTH = 32;

export function allConditionsOf({ status }: KubeObject): FoundCondition[] {
  const found: FoundCondition[] = [];
  const visit = (value: unknown, path: FoundCondition['path']): void => {
    if (typeof value !== 'object' || value === null || path.length > MAX_DEPTH) return;
    const isCondition = isRecord(value) && 'status' in value && ('type' in value || 'observedGeneration' in value);
    if (isCondition && path.length > 0) found.push({ condition: value, path });
    for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      visit(child, [...path, key]);
    }
  };
  visit(status, []);
  return found;
}

/** As in `status.parents[0].conditions`. */
export function formatPath(path: FoundCondition['path']): string {
  return `status${path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('')}`;
}

/** Whether an expression may read what is at this path. When in doubt it does, so that nothing stale passes. */
function mayReach(expression: string, [field, index]: FoundCondition['path']): boolean {
  if (/\.[.*]/.test(expression)) return true;
  const afterEachMention = expression.split(String(field)).slice(1);
  return afterEachMention.some((rest) => {
    // `parents[0]` does not read `parents[1]`, but `conditions[0]` is whichever condition happens to be first.
    const written = /^\[(\d+)\]/.exec(rest)?.[1];
    return written === undefined || field === 'conditions' || Number(written) === index;
  });
}

/**
 * The conditions that these CEL or JSONPath expressions rest on. Of the conditions under one field of the status, an
 * expression rests on those whose type it names, or on all if it names none.
 */
export function conditionsReadBy(expressions: string[], object: KubeObject): FoundCondition[] {
  const conditions = allConditionsOf(object);
  return expressions.flatMap((expression) => {
    const reached = conditions.filter(({ path }) => mayReach(expression, path));
    const isNamed = ({ condition: { type } }: FoundCondition): boolean => !type || expression.includes(type);
    const fieldsWithNamed = new Set(reached.filter(isNamed).map(({ path }) => path[0]));
    return reached.filter((each) => isNamed(each) || !fieldsWithNamed.has(each.path[0]));
  });
}
