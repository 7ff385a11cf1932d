import type { KubeObject } from '../../kube/objects.js';
import type { Resource } from '../../query/kinds.js';
import type { Related } from '../reader.js';
import type { ObjectResult } from '../result.js';

export interface RuleContext {
  /** The object's kind, as discovery describes it. */
  resource: Resource;
  /** The caller asked for this very object, and not for whatever a selector matches. */
  isNamed: boolean;
}

export interface RuleResult extends ObjectResult {
  /** An entry of `rules` with which the object might pass. */
  suggestion?: Record<string, string>;
}

/** Says whether one object is ready. Undefined leaves it out of the set. */
export type Rule<O extends KubeObject = KubeObject> = (
  object: O,
  related: Related,
  context: RuleContext,
) => RuleResult | undefined;
