import type { KubeObject } from '../../kube/objects.js';
import type { Query } from '../../kube/selection.js';
import type { Resource } from '../../query/kinds.js';
import { UnavailableError } from '../../util/errors.js';
import type { Related } from '../shared/check.js';
import type { ObjectResult } from '../shared/result.js';

export interface RuleContext {
  /** The object's kind, as discovery describes it. */
  resource: Resource;
  /** The caller asked for this very object, and not for whatever a selector matches. */
  isNamed: boolean;
}

/** Says whether one object is ready. Undefined leaves it out of the set. */
export type Rule<O extends KubeObject = KubeObject> = (
  object: O,
  related: Related,
  context: RuleContext,
) => ObjectResult | undefined;

/** Related objects that a rule can do without: undefined if RBAC hides them. During an outage it throws as usual. */
export function ifPermitted<R extends KubeObject>(related: Related, query: Query): R[] | undefined {
  try {
    return related<R>(query, { optional: true });
  } catch (error) {
    if (error instanceof UnavailableError && error.reason === 'Forbidden') return undefined;
    throw error;
  }
}
