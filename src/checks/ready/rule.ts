import type { KubeObject } from '../../kube/objects.js';
import type { Resource } from '../../query/kinds.js';
import type { Related } from '../reader.js';
import type { ObjectResult } from '../result.js';
import type { Basis } from '../stale/basis.js';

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

/** A rule, with what `ObjectCheck` needs to know about it. */
export interface KindRule {
  evaluate: Rule;
  basisOf(object: KubeObject): Basis;
  keepsFinished?(object: KubeObject): boolean;
}
