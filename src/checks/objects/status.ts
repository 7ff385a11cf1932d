import type { Condition, KubeObject } from '../../kube/objects.js';
import { isRecord, join } from '../../util/text.js';
import { PASS, pending, type ObjectResult } from '../result.js';

/** Condition types that report a fault when they are True, and those that do when they are False. */
const BAD_IF_TRUE = /(Degraded|Fail(ed|ing|ure)|Stalled|Errors?|Unhealthy|Unavailable|Invalid|Missing|NotReady)$/;
const BAD_IF_FALSE = /(Ready|Available|Healthy|Synced|Accepted|Admitted|Programmed|ResolvedRefs)$/;
/** As in NotDegraded and NoErrors, which are good when True. */
const NEGATED = /^Not?(?!Ready)[A-Z]/;

const CONDITIONS_SHOWN = 3;

/** An object's kind with its API group, as in `Deployment.apps`. The core group has no name. */
export const typeOf = ({ apiVersion, kind }: Pick<KubeObject, 'apiVersion' | 'kind'>): string =>
  apiVersion.includes('/') ? `${kind}.${apiVersion.split('/')[0]}` : kind;

export const hasStatus = ({ status }: KubeObject): boolean => Object.keys(status ?? {}).length > 0;

/** The conditions in a list. A custom resource may keep anything under `conditions`. */
export function asConditions(list: unknown): Condition[] {
  if (!Array.isArray(list)) return [];
  return list.filter((item): item is Condition => isRecord(item) && typeof item.type === 'string');
}

export const conditionsOf = (object: KubeObject): Condition[] => asConditions(object.status?.conditions);

export function conditionOf(object: KubeObject, type: string): Condition | undefined {
  return conditionsOf(object).find((condition) => condition.type.toLowerCase() === type.toLowerCase());
}

/** The condition of this type, if it is True. */
export function ifTrue(object: KubeObject, type: string): Condition | undefined {
  const condition = conditionOf(object, type);
  return condition?.status === 'True' ? condition : undefined;
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** A blocker in the condition's own words. */
export function fromCondition(condition: Condition, fallbackReason: string): ObjectResult {
  const { type, status, reason, message, lastTransitionTime } = condition;
  const since = textOf(lastTransitionTime) || undefined;
  return pending(textOf(reason) || fallbackReason, textOf(message) || `${type}=${status}`, since);
}

/** As in "Ready=False: the path was not found". */
export function describeCondition({ type, status, reason, message }: Condition): string {
  return join(': ', `${type}=${status}`, textOf(message) || textOf(reason));
}

/** Ignores case, as kubectl does, which also covers a status that is a boolean. */
export function conditionIs(condition: Condition, status: string): boolean {
  return String(condition.status).toLowerCase() === status.toLowerCase();
}

export function needCondition(object: KubeObject, type: string, status = 'True'): ObjectResult {
  const condition = conditionOf(object, type);
  if (!condition) {
    const others = conditionsOf(object).map((other) => other.type);
    const has = others.length > 0 && `it has ${others.join(', ')}`;
    return pending('ConditionMissing', join('; ', `it has no ${type} condition yet`, has));
  }
  if (conditionIs(condition, status)) return PASS;
  return fromCondition(condition, status.toLowerCase() === 'true' ? `Not${condition.type}` : 'ConditionNotMet');
}

/** Whether a condition says that something is wrong, going by the usual names of conditions. */
export function isBadCondition(condition: Condition): boolean {
  if (NEGATED.test(condition.type)) return false;
  if (BAD_IF_TRUE.test(condition.type)) return conditionIs(condition, 'True');
  return BAD_IF_FALSE.test(condition.type) && conditionIs(condition, 'False');
}

/** Some controllers write `observedGeneration` as a string, and some put a hash there, which is no generation. */
export const generationOf = (observed: unknown): number | undefined =>
  /^\d+$/.test(String(observed)) ? Number(observed) : undefined;

export const isOlderGeneration = ({ metadata }: KubeObject, observed: unknown): boolean =>
  (generationOf(observed) ?? Infinity) < (metadata.generation ?? 0);

/** Adds to a blocker what the object's current conditions say is wrong, unless the blocker says so already. */
export function withBadConditions(result: ObjectResult, object: KubeObject): ObjectResult {
  const isTold = (condition: Condition): boolean => result.message.includes(fromCondition(condition, '').message);
  const bad = conditionsOf(object)
    .filter((each) => isBadCondition(each) && !isOlderGeneration(object, each.observedGeneration) && !isTold(each))
    .slice(0, CONDITIONS_SHOWN)
    .map(describeCondition);
  return bad.length > 0 ? { ...result, message: join('; ', result.message, ...bad) } : result;
}
