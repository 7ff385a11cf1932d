// `metadata.generation` counts the edits of a spec, and many controllers write back the one that they have seen.
import type { Condition, KubeObject } from '../../kube/objects.js';
import type { JsonPath } from '../../query/jsonpath.js';
import { workloadKindOf } from '../../query/kinds.js';
import { allConditionsOf, conditionsReadBy, formatPath } from '../objects/nested-conditions.js';
import {
  conditionOf,
  conditionsOf,
  generationOf,
  isOlderGeneration,
  typeOf,
  withBadConditions,
} from '../objects/status.js';
import { pending, type ObjectResult } from '../result.js';
import type { Basis } from './basis.js';

/** After an edit that needs no work, such as a new channel, the operator writes `observedGeneration` minutes late. */
const OBSERVED_LATE = 'ClusterVersion.config.openshift.io';

const hasGeneration = (holder?: { observedGeneration?: unknown }): boolean =>
  generationOf(holder?.observedGeneration) !== undefined;

const comparesGenerations = ({ generationPath, expressions = [] }: Basis): boolean =>
  generationPath !== undefined || expressions.some((text) => text.includes('metadata.generation'));

/** A blocker if `what`, a part of the status, was observed at an older generation. */
export function olderPart(object: KubeObject, what: string, observed: unknown): ObjectResult | undefined {
  if (!isOlderGeneration(object, observed)) return undefined;
  const { generation } = object.metadata;
  const message = `${what} was observed at generation ${Number(observed)}, and the object is at generation ${generation}`;
  // A controller that fails on the new spec often leaves observedGeneration behind, and says why in a condition.
  return withBadConditions(pending('StaleStatus', message), object);
}

/** A blocker if the status as a whole was observed at an older generation. */
export function olderStatus(object: KubeObject): ObjectResult | undefined {
  // These controllers always write `observedGeneration`, so without it they have not seen the object yet.
  const isAlwaysObserved = workloadKindOf(object) && object.kind !== 'Job';
  const observed = object.status?.observedGeneration ?? (isAlwaysObserved ? 0 : undefined);
  return olderPart(object, 'its status', observed);
}

function olderCondition(object: KubeObject, conditions: Condition[]): ObjectResult | undefined {
  const older = conditions.find((each) => isOlderGeneration(object, each.observedGeneration));
  return older && olderPart(object, `its ${older.type} condition`, older.observedGeneration);
}

/** A blocker if these CEL or JSONPath expressions read a condition of an older generation, anywhere in the status. */
export function olderConditionIn(expressions: string[], object: KubeObject): ObjectResult | undefined {
  if (expressions.length === 0 || !object.metadata.generation) return undefined;
  const older = conditionsReadBy(expressions, object).find(({ condition }) =>
    isOlderGeneration(object, condition.observedGeneration),
  );
  if (!older) return undefined;
  const { condition, path } = older;
  if (conditionsOf(object).includes(condition as Condition)) return olderCondition(object, [condition as Condition]);
  const what = `its ${condition.type ? `${condition.type} ` : ''}condition at ${formatPath(path)}`;
  return olderPart(object, what, condition.observedGeneration);
}

function olderAtPath(object: KubeObject, path: JsonPath): ObjectResult | undefined {
  const observed = /^\d+/.exec(String(path.find(object)[0]))?.[0];
  if (observed !== undefined) return olderPart(object, 'its status', observed);
  return withBadConditions(pending('StaleStatus', 'its controller has not said which generation it has seen'), object);
}

/** A condition that is no longer in use keeps an old generation for good, so only the newest of them counts. */
function olderOtherConditions(object: KubeObject): ObjectResult | undefined {
  const dated = conditionsOf(object).filter(hasGeneration);
  const areAllOlder = dated.every((each) => isOlderGeneration(object, each.observedGeneration));
  return areAllOlder ? olderCondition(object, dated) : undefined;
}

/** A blocker if a generation shows that what `result` rests on describes an older spec. */
export function olderGeneration(object: KubeObject, basis: Basis, result: ObjectResult): ObjectResult | undefined {
  if (basis.reads === 'nothing' || typeOf(object) === OBSERVED_LATE) return undefined;
  const { conditions = [], expressions = [], generationPath } = basis;
  const deciding = conditions.flatMap((type) => conditionOf(object, type) ?? []);
  if (basis.reads === 'objections') return olderCondition(object, deciding);
  // A controller that gives up on a spec may say so in a condition alone, and leave the status's generation behind.
  const failsByCondition = result.state === 'failed' && expressions.length === 0 && deciding.some(hasGeneration);
  const inUsualPlace = failsByCondition ? undefined : olderStatus(object);
  const olderWhole = generationPath ? olderAtPath(object, generationPath) : inUsualPlace;
  const older = olderWhole ?? olderCondition(object, deciding) ?? olderConditionIn(expressions, object);
  if (older || basis.reads !== 'status' || hasGeneration(object.status) || comparesGenerations(basis)) return older;
  return olderOtherConditions(object);
}

/** Whether a generation shows that a controller has seen the last edit. Call it after `olderGeneration`. */
export function hasPresentGeneration(object: KubeObject, basis: Basis): boolean {
  const isPresent = (holder?: { observedGeneration?: unknown }): boolean =>
    hasGeneration(holder) && !isOlderGeneration(object, holder!.observedGeneration);
  if (isPresent(object.status) || comparesGenerations(basis)) return true;
  return allConditionsOf(object).some(({ condition }) => isPresent(condition));
}
