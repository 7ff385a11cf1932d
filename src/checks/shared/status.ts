import type { Condition, KubeObject } from '../../kube/objects.js';
import { isRecord, join } from '../../util/text.js';
import { PASS, pending, type ObjectResult } from './result.js';

/** Their controllers always write `observedGeneration`, so without it they have not looked yet. */
const WORKLOAD =
  /^(apps(\.openshift\.io)?\/.* (Deployment(Config)?|(Daemon|Stateful|Replica)Set)|v1 ReplicationController)$/;

/** A custom resource may keep anything under `conditions`. */
export function conditionsOf(object: KubeObject): Condition[] {
  const conditions: unknown = object.status?.conditions;
  if (!Array.isArray(conditions)) return [];
  return conditions.filter((item): item is Condition => isRecord(item) && typeof item.type === 'string');
}

export function conditionOf(object: KubeObject, type: string): Condition | undefined {
  return conditionsOf(object).find((condition) => condition.type.toLowerCase() === type.toLowerCase());
}

/** A blocker in the condition's own words. */
export function fromCondition(condition: Condition, fallback: string): ObjectResult {
  const { type, status, reason, message, lastTransitionTime } = condition;
  const text = (value: unknown): string => (typeof value === 'string' ? value : '');
  return pending(text(reason) || fallback, text(message) || `${type}=${status}`, text(lastTransitionTime) || undefined);
}

export function needCondition(object: KubeObject, type: string, status = 'True'): ObjectResult {
  const condition = conditionOf(object, type);
  if (condition && String(condition.status).toLowerCase() === status.toLowerCase()) return PASS;
  if (condition)
    return fromCondition(condition, status.toLowerCase() === 'true' ? `Not${condition.type}` : 'ConditionNotMet');
  const others = conditionsOf(object).map((other) => other.type);
  return pending(
    'ConditionMissing',
    join('; ', `it has no ${type} condition yet`, others.length > 0 && `it has ${others.join(', ')}`),
  );
}

/** A blocker if the status, or a condition that matters, describes an older spec. */
export function staleness(object: KubeObject, matters: (condition: string) => boolean): ObjectResult | undefined {
  const { generation } = object.metadata;
  if (generation === undefined) return undefined;
  const behind = (what: string, observed: unknown): ObjectResult | undefined =>
    /^\d+$/.test(String(observed)) && Number(observed) < generation
      ? pending(
          'StaleStatus',
          `${what} was observed at generation ${Number(observed)}, and the object is at generation ${generation}`,
        )
      : undefined;
  const absent = WORKLOAD.test(`${object.apiVersion} ${object.kind}`) ? 0 : undefined;
  return (
    behind('its status', object.status?.observedGeneration ?? absent) ??
    conditionsOf(object)
      .filter(({ type }) => matters(type))
      .map(({ type, observedGeneration }) => behind(`its ${type} condition`, observedGeneration))
      .find(Boolean)
  );
}

/**
 * Wraps a check's `evaluate`, so that its result counts only if the status describes the current spec. So must the
 * conditions of the given types.
 */
export function unlessStale<O extends KubeObject, Related>(
  types: string[],
  evaluate: (object: O, related: Related) => ObjectResult | undefined,
): (object: O, related: Related) => ObjectResult | undefined {
  return (object, related) => {
    const result = evaluate(object, related);
    return result && (staleness(object, (type) => types.includes(type)) ?? result);
  };
}
