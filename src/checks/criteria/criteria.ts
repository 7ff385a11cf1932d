import type { KubeObject } from '../../kube/objects.js';
import type { ResourceParams } from '../../params/types.js';
import { parseCel, type Expression } from '../../query/cel.js';
import type { JsonPath } from '../../query/jsonpath.js';
import type { Resource } from '../../query/kinds.js';
import { inKey } from '../../util/errors.js';
import { refuseDropped } from './dropped.js';
import { evaluateFor, parseFor, type For } from './for.js';
import { failed, PASS, pending, type ObjectResult } from '../result.js';
import { withBadConditions } from '../objects/status.js';
import type { Basis } from '../stale/basis.js';
import { evaluateUntil, valuesIn } from './until.js';

/** What a caller asks of each object in its own words: `for`, `until` and `fail_when`. */
export class Criteria {
  readonly forms: For[];
  readonly until?: Expression;
  readonly basis: Basis;
  private readonly failWhen?: Expression;
  private readonly paths: JsonPath[];
  /** The types that `for=condition` names. */
  private readonly conditions: string[];
  /** The text of every JSONPath and CEL expression. */
  private readonly expressions: string[];

  /** `show` gives what messages call a CEL expression. */
  constructor(
    params: Pick<ResourceParams, 'for' | 'until' | 'fail_when'>,
    private readonly show: (text: string, key: string) => string = (text) => text,
  ) {
    this.forms = (params.for ?? []).map((text) => inKey('for', () => parseFor(text)));
    if (params.until !== undefined) this.until = parseCel('until', params.until);
    if (params.fail_when !== undefined) this.failWhen = parseCel('fail_when', params.fail_when);
    this.paths = this.forms.flatMap((each) => (each.form === 'jsonpath' ? [each.path] : []));
    this.conditions = this.forms.flatMap((each) => (each.form === 'condition' ? [each.type] : []));
    this.expressions = [...this.paths, this.until, this.failWhen].flatMap((each) => each?.text ?? []);
    this.basis = { reads: this.reads(), conditions: this.conditions, expressions: this.expressions };
  }

  /** Whether existing is enough to pass. */
  get onlyExistence(): boolean {
    return this.conditions.length === 0 && this.paths.length === 0 && !this.until;
  }

  /**
   * Whether a finished Job or pod keeps its result once it is cleaned up. A pod keeps it only if it passes, or if the
   * caller asks how it ended. Otherwise, as under `condition=Ready`, it would block for good.
   */
  keepsFinished(object: KubeObject): boolean {
    const asksHowItEnded = this.expressions.some((text) => /phase|terminated/.test(text));
    if (object.kind !== 'Pod' || asksHowItEnded) return true;
    // This runs as an event arrives, so it must not evaluate CEL, which can be costly and throw.
    return this.forms.every((form) => evaluateFor(form, object) === PASS) && !/ready/i.test(this.until?.text ?? '');
  }

  /** Refuses expressions that read a field which untild drops from this kind, such as a Secret's values. */
  admit(resource: Resource): void {
    const pathNames = this.paths.map(({ names }) => names.join('.'));
    refuseDropped(resource, 'for', pathNames);
    refuseDropped(resource, 'until', this.until?.reads ?? []);
    refuseDropped(resource, 'fail_when', this.failWhen?.reads ?? []);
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
    const { failWhen, until } = this;
    if (failWhen) {
      const fails = failWhen.test(object);
      const shown = this.show(failWhen.text, 'fail_when');
      if (fails === true) return failed('FailWhen', `${shown} is true${valuesIn(failWhen, object)}`);
      if (fails !== false && !fails.absent) return pending('ExpressionError', `${shown}: ${fails.error}`);
    }
    for (const wanted of this.forms) {
      const result = evaluateFor(wanted, object);
      if (result !== PASS) return result;
    }
    return until ? evaluateUntil(until, object, this.show(until.text, 'until')) : PASS;
  }
}
