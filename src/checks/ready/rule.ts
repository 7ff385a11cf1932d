import type { KubeObject } from '../../kube/objects.js';
import type { Resource } from '../../query/kinds.js';
import type { Related } from '../reader.js';
import type { ObjectResult } from '../result.js';
import type { Basis } from '../stale/basis.js';

/** How a rule has another object judged by that object's own rule. */
export interface Rules {
  /** Loads the rule for a kind. A query for such objects has this as its `admit`. */
  prepare(this: void, resource: Resource): Promise<void>;
  judge(this: void, object: KubeObject, related: Related): ObjectResult | undefined;
}

export interface RuleContext {
  /** The object's kind, as discovery describes it. */
  resource: Resource;
  /** The caller asked for this very object, and not for whatever a selector matches. */
  isNamed: boolean;
  rules: Rules;
}

/** Says whether one object is ready. Undefined leaves it out of the set. */
export type Rule<O extends KubeObject = KubeObject> = (
  object: O,
  related: Related,
  context: RuleContext,
) => ObjectResult | undefined;

/** A rule, with what `ObjectCheck` needs to know about it. */
export interface KindRule {
  evaluate: Rule;
  basisOf(object: KubeObject, rules: Rules): Basis;
  keepsFinished?(object: KubeObject): boolean;
}
