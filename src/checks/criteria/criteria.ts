import type { KubeObject } from '../../kube/objects.js';
import type { ResourceParams } from '../../params/types.js';
import { parseCel, type Expression } from '../../query/cel.js';
import type { JsonPath } from '../../query/jsonpath.js';
import type { Resource } from '../../query/kinds.js';
import { inKey } from '../../util/errors.js';
import { refuseDropped } from './dropped.js';
import { evaluateFor, parseFor, type For } from './for.js';
import { staleConditionIn } from '../objects/nested-conditions.js';
import { failed, PASS, pending, type ObjectResult } from '../result.js';
import { staleness, withTroubles } from '../objects/status.js';
import { evaluateUntil, valuesIn } from './until.js';

/** What a caller asks of each object in its own words: `for`, `until` and `fail_when`. */
export class Criteria {
  readonly forms: For[];
  readonly until?: Expression;
  private readonly failWhen?: Expression;
  private readonly paths: JsonPath[];
  /** The types that `for=condition` names, in lower case. */
  private readonly conditions: string[];
  /** The text of every JSONPath and CEL expression. */
  private readonly expressions: string[];

  constructor(params: Pick<ResourceParams, 'for' | 'until' | 'fail_when'>) {
    this.forms = (params.for ?? []).map((text) => inKey('for', () => parseFor(text)));
    if (params.until !== undefined) this.until = parseCel('until', params.until);
    if (params.fail_when !== undefined) this.failWhen = parseCel('fail_when', params.fail_when);
    this.paths = this.forms.flatMap((each) => (each.form === 'jsonpath' ? [each.path] : []));
    this.conditions = this.forms.flatMap((each) => (each.form === 'condition' ? [each.type.toLowerCase()] : []));
    this.expressions = [...this.paths, this.until, this.failWhen].flatMap((each) => each?.text ?? []);
  }

  /** Whether existing is enough to pass. */
  get onlyExistence(): boolean {
    return this.conditions.length === 0 && this.paths.length === 0 && !this.until;
  }

  /** Whether it compares generations by itself. */
  get readsGeneration(): boolean {
    return this.expressions.some((text) => text.includes('metadata.generation'));
  }

  /** Refuses expressions that read what this kind loses on arrival. */
  admit(resource: Resource): void {
    const pathNames = this.paths.map(({ names }) => names.join('.'));
    refuseDropped(resource, 'for', pathNames);
    refuseDropped(resource, 'until', this.until?.reads ?? []);
    refuseDropped(resource, 'fail_when', this.failWhen?.reads ?? []);
  }

  evaluate(object: KubeObject): ObjectResult {
    if (this.onlyExistence && !this.failWhen) return PASS;
    const stale =
      staleness(object, (type) => this.conditions.includes(type.toLowerCase())) ??
      staleConditionIn(this.expressions, object);
    if (stale) return stale;
    const result = this.evaluateCurrent(object);
    return result === PASS ? PASS : withTroubles(result, object);
  }

  private evaluateCurrent(object: KubeObject): ObjectResult {
    const { failWhen, until } = this;
    if (failWhen) {
      const fails = failWhen.test(object);
      if (fails === true) return failed('FailWhen', `${failWhen.text} is true${valuesIn(failWhen, object)}`);
      if (fails !== false && !fails.absent) return pending('ExpressionError', `${failWhen.text}: ${fails.error}`);
    }
    for (const wanted of this.forms) {
      const result = evaluateFor(wanted, object);
      if (result !== PASS) return result;
    }
    return until ? evaluateUntil(until, object) : PASS;
  }
}
