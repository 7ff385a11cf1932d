import type { Condition, KubeObject } from '../../kube/objects.js';
import { groupBy } from '../../util/objects.js';
import { isRecord } from '../../util/text.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import {
  asConditions,
  describeCondition,
  fromCondition,
  conditionIs,
  isBadCondition,
  isOlderGeneration,
} from '../objects/status.js';
import { olderPart } from '../stale/generation.js';
import type { Rule } from './rule.js';

interface ParentRef {
  name: string;
  kind?: string;
  namespace?: string;
  sectionName?: string;
  port?: number;
}

interface HasConditions {
  conditions?: Condition[];
}

type Gateway = KubeObject<unknown, { listeners?: (HasConditions & { name: string })[] }>;
type GatewayRoute = KubeObject<
  { parentRefs?: ParentRef[] },
  { parents?: (HasConditions & { parentRef: ParentRef })[] }
>;
type GatewayPolicy = KubeObject<unknown, { ancestors?: (HasConditions & { ancestorRef: ParentRef })[] }>;
type Route = KubeObject<{ host?: string }, { ingress?: (HasConditions & { host?: string; routerName?: string })[] }>;

/** These are True when a listener, or a part of a route, was turned down. */
const REJECTED = ['Conflicted', 'PartiallyInvalid'];

/** Not every controller writes these conditions in every list, so a missing one does not block. */
const WHERE_PRESENT = ['Accepted', 'Programmed', 'ResolvedRefs'];

function isRefusal(condition: Condition): boolean {
  return isBadCondition(condition) || (REJECTED.includes(condition.type) && conditionIs(condition, 'True'));
}

/** One list of conditions, by or about `who`. The `needed` ones must be True and current, and none may be a refusal. */
function evaluateList(object: KubeObject, who: string, holder: HasConditions, needed: string[]): ObjectResult {
  const conditions = asConditions(holder.conditions);
  const mustBeTrue = [...needed, ...WHERE_PRESENT];
  for (const condition of conditions.filter((each) => mustBeTrue.includes(each.type) || isRefusal(each))) {
    const stale = olderPart(object, `${who}'s ${condition.type} condition`, condition.observedGeneration);
    if (stale) return stale;
    if (isRefusal(condition) || !conditionIs(condition, 'True')) {
      return { ...fromCondition(condition, 'NotAccepted'), message: `${who} says ${describeCondition(condition)}` };
    }
  }
  const missing = needed.find((type) => !conditions.some((each) => each.type === type));
  return missing ? pending('ConditionMissing', `${who} has no ${missing} condition yet`) : PASS;
}

const firstBlocker = (results: ObjectResult[]): ObjectResult => results.find((result) => result !== PASS) ?? PASS;

export const gateway: Rule<Gateway> = (object) => {
  const { status = {} } = object;
  const listeners = (status.listeners ?? []).map((each) => evaluateList(object, `listener ${each.name}`, each, []));
  return firstBlocker([evaluateList(object, 'the status', status, ['Accepted', 'Programmed']), ...listeners]);
};

const keyOf = (ref: ParentRef, { metadata }: KubeObject): string =>
  JSON.stringify([ref.kind ?? 'Gateway', ref.namespace ?? metadata.namespace, ref.name, ref.sectionName, ref.port]);

const acceptedIn = ({ conditions }: HasConditions): Condition | undefined =>
  asConditions(conditions).find(({ type }) => type === 'Accepted');

/**
 * What the controllers say for one parent or ancestor. Some add an entry only to report on a policy of their own, and
 * a former controller's entry stays at its last generation. Neither counts beside one that answers for this spec.
 */
function evaluateAnswers(object: KubeObject, who: string, entries: HasConditions[]): ObjectResult {
  if (entries.length === 0) return pending('NotAccepted', `${who} has not accepted it yet`);
  const answers = entries.filter(acceptedIn);
  const current = answers.filter((each) => !isOlderGeneration(object, acceptedIn(each)!.observedGeneration));
  const counted = [current, answers, entries].find(({ length }) => length > 0)!;
  return firstBlocker(counted.map((each) => evaluateList(object, who, each, ['Accepted'])));
}

/** Each parent that the spec names has accepted the route. The status may still list parents that it no longer names. */
export function gatewayRoute(object: GatewayRoute): ObjectResult {
  const { spec, status } = object;
  if (!spec?.parentRefs?.length) return pending('NoParent', 'it has no parentRefs, so nothing serves it');
  const results = spec.parentRefs.map((ref) => {
    // Some controllers leave the port or the section out of their answer.
    const { port, sectionName } = ref;
    const entries = (status?.parents ?? []).filter(
      ({ parentRef }) => keyOf({ port, sectionName, ...parentRef }, object) === keyOf(ref, object),
    );
    return evaluateAnswers(object, `${ref.kind ?? 'Gateway'} ${ref.name}`, entries);
  });
  return firstBlocker(results);
}

export function gatewayPolicy(object: GatewayPolicy): ObjectResult {
  const ancestors = groupBy(object.status?.ancestors ?? [], ({ ancestorRef }) => keyOf(ancestorRef, object));
  if (ancestors.size === 0) return pending('NotAccepted', 'no controller has accepted it yet');
  return firstBlocker(
    [...ancestors.values()].map((entries) => evaluateAnswers(object, entries[0]!.ancestorRef.name, entries)),
  );
}

/** The result for an object of any kind whose status is that of a route or of a policy. Undefined for any other. */
export function byGatewayApi(object: KubeObject<unknown, Record<string, unknown>>): ObjectResult | undefined {
  const isListOf = (list: unknown, ref: string): boolean =>
    Array.isArray(list) && list.length > 0 && list.every((each) => isRecord(each) && isRecord(each[ref]));
  if (isListOf(object.status?.ancestors, 'ancestorRef')) return gatewayPolicy(object);
  if (!isListOf(object.status?.parents, 'parentRef')) return undefined;
  const route = object as GatewayRoute;
  // A kind that names its parents in some other field is judged by those in its status.
  const named = route.spec?.parentRefs;
  const parentRefs = Array.isArray(named)
    ? named.filter(isRecord)
    : route.status!.parents!.map(({ parentRef }) => parentRef);
  return gatewayRoute({ ...route, spec: { parentRefs } });
}

/** Every router that has answered for the Route's present host has admitted it. */
export const openShiftRoute: Rule<Route> = (object) => {
  const wanted = object.spec?.host;
  const routers = (object.status?.ingress ?? []).filter(({ host }) => !wanted || !host || host === wanted);
  if (routers.length === 0) return pending('NotAdmitted', 'no router has admitted it yet');
  return firstBlocker(routers.map((each) => evaluateList(object, `router ${each.routerName}`, each, ['Admitted'])));
};
