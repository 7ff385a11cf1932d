import type { KubeObject } from '../../kube/objects.js';
import { apiVersionOf, type Resource } from '../../query/kinds.js';
import type { Related } from '../reader.js';
import { pending, type ObjectResult } from '../result.js';
import type { Basis } from '../stale/basis.js';
import { unlessStale } from '../stale/stale.js';
import type { Exceptions } from './exceptions.js';
import { loadBuiltInRule } from './products.js';
import type { KindRule, Rules } from './rule.js';

/** Owner references can form a circle, so they are followed only this far. */
const MAX_DEPTH = 8;

/** The rule for each object of one wait, and for the objects that those own. A kind must be prepared first. */
export class RuleBook implements Rules {
  private readonly kinds = new Map<string, { resource: Resource; builtIn: KindRule }>();
  private depth = 0;

  constructor(private readonly exceptions: Exceptions) {}

  readonly prepare = async (resource: Resource): Promise<void> => {
    this.exceptions.admit(resource);
    const builtIn = await loadBuiltInRule(resource);
    this.kinds.set(`${apiVersionOf(resource)} ${resource.kind}`, { resource, builtIn });
  };

  readonly judge = (object: KubeObject, related: Related): ObjectResult | undefined => {
    if (this.depth === MAX_DEPTH) return pending('NotSettled', `its owners are nested more than ${MAX_DEPTH} deep`);
    this.depth += 1;
    try {
      return unlessStale(object, related, this.basisOf(object), () => this.evaluate(object, related, false));
    } finally {
      this.depth -= 1;
    }
  };

  resourceOf(object: KubeObject): Resource {
    return this.kindOf(object).resource;
  }

  ruleOf(object: KubeObject): KindRule {
    const { resource, builtIn } = this.kindOf(object);
    return this.exceptions.ruleFor(resource, object.metadata.name, builtIn);
  }

  basisOf(object: KubeObject): Basis {
    return this.ruleOf(object).basisOf(object, this);
  }

  evaluate(object: KubeObject, related: Related, isNamed: boolean): ObjectResult | undefined {
    return this.ruleOf(object).evaluate(object, related, { resource: this.resourceOf(object), isNamed, rules: this });
  }

  private kindOf({ apiVersion, kind }: KubeObject): { resource: Resource; builtIn: KindRule } {
    return this.kinds.get(`${apiVersion} ${kind}`)!;
  }
}
