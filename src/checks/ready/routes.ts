import type { Condition, KubeObject } from '../../kube/objects.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import { asConditions, describeCondition, fromCondition, conditionIs, isBadCondition } from '../objects/status.js';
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

/** Not every controller writes these in every list, so they count only where they are. */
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

/** Each parent that the spec names has accepted the route. The status may still list parents that it no longer names. */
export const gatewayRoute: Rule<GatewayRoute> = (object) => {
  const { metadata, spec, status } = object;
  const keyOf = ({ kind = 'Gateway', namespace = metadata.namespace, name, sectionName }: ParentRef): string =>
    JSON.stringify([kind, namespace, name, sectionName]);
  if (!spec?.parentRefs?.length) return pending('NoParent', 'it has no parentRefs, so nothing serves it');
  const results = spec.parentRefs.flatMap((ref) => {
    const who = `${ref.kind ?? 'Gateway'} ${ref.name}`;
    // Some controllers leave the port out of their answer.
    const answers = (status?.parents ?? []).filter(
      ({ parentRef }) => keyOf(parentRef) === keyOf(ref) && (parentRef.port ?? ref.port) === ref.port,
    );
    if (answers.length === 0) return pending('NotAccepted', `${who} has not accepted it yet`);
    return answers.map((answer) => evaluateList(object, who, answer, ['Accepted']));
  });
  return firstBlocker(results);
};

export const gatewayPolicy: Rule<GatewayPolicy> = (object) => {
  const ancestors = object.status?.ancestors ?? [];
  if (ancestors.length === 0) return pending('NotAccepted', 'no controller has accepted it yet');
  return firstBlocker(ancestors.map((each) => evaluateList(object, each.ancestorRef.name, each, ['Accepted'])));
};

/** Every router that has answered for the Route's present host has admitted it. */
export const openShiftRoute: Rule<Route> = (object) => {
  const wanted = object.spec?.host;
  const routers = (object.status?.ingress ?? []).filter(({ host }) => !wanted || !host || host === wanted);
  if (routers.length === 0) return pending('NotAdmitted', 'no router has admitted it yet');
  return firstBlocker(routers.map((each) => evaluateList(object, `router ${each.routerName}`, each, ['Admitted'])));
};
