import type { KubeObject } from '../../kube/objects.js';
import type { RuleParams } from '../../params/rules.js';
import type { JsonPath } from '../../query/jsonpath.js';
import type { Resource } from '../../query/kinds.js';
import { inKey } from '../../util/errors.js';
import { Clause, readsOf } from './clause.js';
import { refuseDropped } from './dropped.js';
import { evaluateFor, parseFor, type For } from './for.js';
import { PASS, type ObjectResult } from '../result.js';
import { withBadConditions } from '../objects/status.js';
import type { Basis } from '../stale/basis.js';

const textsOf = (clauses: Clause[]): string[] => clauses.map(({ expression }) => expression.text);

/** What a caller asks of each object in its own words: `for`, `until` and `fail_when`. */
export class Criteria {
  readonly forms: For[];
  readonly basis: Basis;
  private readonly until: Clause[];
  private readonly failWhen: Clause[];
  private readonly paths: JsonPath[];
  /** The types that `for=condition` names. */
  private readonly conditions: string[];
  /** The text of every JSONPath and CEL expression. */
  private readonly expressions: string[];

  /** `inWords` is for a rule, whose blockers are read by people who have not written it. */
  constructor(
    params: Pick<RuleParams, 'for' | 'until' | 'fail_when'>,
    private readonly inWords = false,
  ) {
    this.forms = (params.for ?? []).map((text) => inKey('for', () => parseFor(text)));
    this.until = (params.until ?? []).map((clause) => new Clause('until', clause));
    this.failWhen = (params.fail_when ?? []).map((clause) => new Clause('fail_when', clause));
    this.paths = this.forms.flatMap((each) => (each.form === 'jsonpath' ? [each.path] : []));
    this.conditions = this.forms.flatMap((each) => (each.form === 'condition' ? [each.type] : []));
    const clauses = [...this.until, ...this.failWhen];
    const paths = this.paths.map(({ text }) => text);
    this.expressions = [...paths, ...textsOf(clauses)];
    const mustBeCurrent = [...paths, ...textsOf(clauses.filter((clause) => !clause.comparesGenerations))];
    this.basis = { reads: this.reads(), conditions: this.conditions, expressions: mustBeCurrent };
  }

  /** Whether existing is enough to pass. */
  get onlyExistence(): boolean {
    return this.conditions.length === 0 && this.paths.length === 0 && this.until.length === 0;
  }

  /**
   * Whether a finished Job or pod keeps its result once it is cleaned up. A pod keeps it only if it passes, or if the
   * caller asks how it ended. Otherwise, as under `condition=Ready`, it would block for good.
   */
  keepsFinished(object: KubeObject): boolean {
    const asksHowItEnded = this.expressions.some((text) => /phase|terminated/.test(text));
    if (object.kind !== 'Pod' || asksHowItEnded) return true;
    // This runs as an event arrives, so it must not evaluate CEL, which can be costly and throw.
    return this.forms.every((form) => evaluateFor(form, object) === PASS) && !/ready/i.test(textsOf(this.until).join());
  }

  /** Refuses expressions that read a field which untild drops from this kind, such as a Secret's values. */
  admit(resource: Resource): void {
    const pathNames = this.paths.map(({ names }) => names.join('.'));
    refuseDropped(resource, 'for', pathNames);
    refuseDropped(resource, 'until', readsOf(this.until));
    refuseDropped(resource, 'fail_when', readsOf(this.failWhen));
  }

  evaluate(object: KubeObject): ObjectResult {
    const result = this.decide(object);
    return result === PASS ? PASS : withBadConditions(result, object);
  }

  private reads(): Basis['reads'] {
    if (this.conditions.length > 0 || this.expressions.some((text) => /status|\.[.*]/.test(text))) return 'status';
    return this.expressions.length > 0 ? 'spec' : 'nothing';
  }

  private decide(object: KubeObject): ObjectResult {
    for (const clause of this.failWhen) {
      const result = clause.forbid(object, 'failed', 'FailWhen');
      if (result) return result;
    }
    for (const wanted of this.forms) {
      const result = evaluateFor(wanted, object, this.inWords);
      if (result !== PASS) return result;
    }
    for (const clause of this.until) {
      const result = clause.require(object);
      if (result !== PASS) return result;
    }
    return PASS;
  }
}
