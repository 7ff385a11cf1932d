// A rule that is written as data: in a request, in a --rules file, or under rules/.
import type { KubeObject } from '../../kube/objects.js';
import { needsCel, type RuleParams, type KeyedRule } from '../../params/rules.js';
import { parseCel, loadCel, type Expression } from '../../query/cel.js';
import { parsePath, type JsonPath } from '../../query/jsonpath.js';
import type { Resource } from '../../query/kinds.js';
import { RequestError, inKey } from '../../util/errors.js';
import { giveWay } from '../../util/slices.js';
import { join } from '../../util/text.js';
import { Clause, readsOf } from '../criteria/clause.js';
import { Criteria } from '../criteria/criteria.js';
import { refuseDropped } from '../criteria/dropped.js';
import { evaluateFor, fieldName, parseFor, type For } from '../criteria/for.js';
import { conditionOf, fromCondition, describeCondition, hasStatus, withBadConditions } from '../objects/status.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import { NO_STATUS, type Basis } from '../stale/basis.js';
import { compileOwned } from './owned-kinds.js';
import type { KindRule, Rules } from './rule.js';

/** Blockers with these reasons keep their own message, even if the object has no status at all. */
const CLEAR_WITHOUT_STATUS = ['ConditionMissing', 'ExpressionError'];

/** An `unless` that never holds lets every object pass, so what looks like several values in one is refused. */
function parseUnless(text: string): For {
  const parsed = parseFor(text);
  if (parsed.form === 'create' || parsed.form === 'delete') {
    throw new RequestError('takes condition=TYPE[=STATUS] or jsonpath={PATH}[=VALUE]');
  }
  if (parsed.form === 'condition' && /\s/.test(parsed.type + (parsed.status ?? ''))) {
    throw new RequestError('a condition is one word; write several as a list');
  }
  if (parsed.form === 'jsonpath' && /[,|]/.test(parsed.value ?? '') && !/['"]$/.test(text)) {
    throw new RequestError('write several values as a list, or put one value that has "," or "|" in quotes');
  }
  return parsed;
}

/** The fields that one of a rule's `unless` reads. */
function fieldsOf(form: For | Clause): string[] {
  if (form instanceof Clause) return form.expression.reads;
  return [form.form === 'jsonpath' ? form.path.names.join('.') : 'status.conditions'];
}

/** A blocker if one of a rule's `unless` holds. */
function objection(form: For | Clause, object: KubeObject): ObjectResult | undefined {
  if (form instanceof Clause) return form.forbid(object, 'pending', 'NotSettled');
  if (form.form === 'condition') {
    const condition = conditionOf(object, form.type);
    if (!condition || evaluateFor(form, object) !== PASS) return undefined;
    return { ...fromCondition(condition, condition.type), message: describeCondition(condition) };
  }
  if (form.form !== 'jsonpath') return undefined;
  const values = form.path.find(object);
  const holds = form.value === undefined ? values.length > 0 : values.some((value) => String(value) === form.value);
  const field = fieldName(form.path);
  return holds
    ? pending('NotSettled', `${field ? `its ${field}` : form.path.text} is ${form.value ?? 'set'}`)
    : undefined;
}

export class WrittenRule {
  /** `for`, `until` and `fail_when`. */
  private readonly criteria: Criteria;
  /** It has neither `for` nor `until`, so the next less specific rule must hold too. */
  private readonly isAddition: boolean;
  /** The same, except for the rule `general`. That one skips all other written rules, and uses the built-in one. */
  readonly addsToWritten: boolean;
  private readonly unless: (For | Clause)[];
  private readonly existsWhen?: Expression;
  private readonly generation?: JsonPath;
  private readonly observedWhen: Clause[];
  private readonly owned: ReturnType<typeof compileOwned>[];
  private readonly messages: JsonPath[];

  constructor(private readonly params: RuleParams) {
    const { exists_when: existsWhen, observed_generation: generation } = params;
    this.criteria = new Criteria(params, true);
    if (this.criteria.forms.some(({ form }) => form === 'delete')) {
      throw new RequestError('for: a deletion is not readiness; use the check "resource"');
    }
    this.isAddition = !params.for && !params.until;
    this.addsToWritten = this.isAddition && Object.keys(params).length > 0;
    this.unless = (params.unless ?? []).map((each) =>
      typeof each === 'string' ? inKey('unless', () => parseUnless(each)) : new Clause('unless', each),
    );
    if (existsWhen) this.existsWhen = parseCel('exists_when', existsWhen);
    if (generation) this.generation = inKey('observed_generation', () => parsePath(generation));
    this.observedWhen = (params.observed_when ?? []).map((clause) => new Clause('observed_when', clause));
    this.owned = (params.owned ?? []).map((entry) => inKey('owned', () => compileOwned(entry)));
    this.messages = (params.message ?? []).map((text) => inKey('message', () => parsePath(text)));
  }

  admit(resource: Resource): void {
    this.criteria.admit(resource);
    refuseDropped(resource, 'unless', this.unless.flatMap(fieldsOf));
    refuseDropped(resource, 'observed_when', readsOf(this.observedWhen));
    refuseDropped(resource, 'exists_when', this.existsWhen?.reads ?? []);
  }

  /** This rule for a kind that would otherwise have the rule `usual`. */
  over(usual: KindRule): KindRule {
    return {
      evaluate: (object, related, context) => {
        if (this.onlyHasToExist(object)) return PASS;
        const result = this.decide(object, () => usual.evaluate(object, related, context));
        return !result || result.state === 'satisfied' || result.isOfSpec ? result : this.withMessages(result, object);
      },
      basisOf: (object, rules) =>
        this.basisOf(object, rules, this.isAddition ? usual.basisOf(object, rules) : NO_STATUS),
      keepsFinished: (object) =>
        this.isAddition ? (usual.keepsFinished?.(object) ?? true) : this.criteria.keepsFinished(object),
    };
  }

  private onlyHasToExist(object: KubeObject): boolean {
    return this.existsWhen?.test(object) === true;
  }

  /** What this rule rests on, together with what the rule that it adds to does. */
  private basisOf(object: KubeObject, rules: Rules, usual: Basis): Basis {
    const { owned_workloads: hasWorkloads } = this.params;
    const ownedWorkloads = hasWorkloads ? 'expected' : undefined;
    if (this.onlyHasToExist(object)) return { ...NO_STATUS, ownedWorkloads };

    const own = this.criteria.basis;
    // Under `unless: condition=Accepted=False`, Accepted=True is an approval, and must be about the present spec.
    const approvals = this.unless.flatMap((each) =>
      'form' in each && each.form === 'condition' && each.status?.toLowerCase() === 'false' ? each.type : [],
    );
    const reads = own.reads === 'nothing' && this.unless.length > 0 ? 'objections' : own.reads;
    return {
      reads: usual.reads === 'status' || this.generation || this.observedWhen.length > 0 ? 'status' : reads,
      conditions: [usual.conditions ?? [], own.conditions ?? [], approvals].flat(),
      expressions: [usual.expressions ?? [], own.expressions ?? []].flat(),
      generationPath: this.generation ?? usual.generationPath,
      observedWhen: [...this.observedWhen, ...(usual.observedWhen ?? [])],
      isBuiltIn: usual.isBuiltIn,
      owned: [...this.owned.flatMap((entry) => entry(object, rules)), ...(usual.owned ?? [])],
      ownedWorkloads: hasWorkloads === undefined ? usual.ownedWorkloads : ownedWorkloads,
    };
  }

  private decide(object: KubeObject, usual: () => ObjectResult | undefined): ObjectResult | undefined {
    const own = this.evaluateCriteria(object);
    const result = own === PASS && this.isAddition ? usual() : own;
    if (!result || result.state === 'failed') return result;
    // A reason such as a pause comes first, since it explains whatever else the object lacks.
    const form = this.unless.find((each) => objection(each, object));
    if (!form) return result;
    const stopped = objection(form, object)!;
    if (fieldsOf(form).every((field) => /^(spec|metadata)\b/.test(field))) return { ...stopped, isOfSpec: true };
    const addsNothing = result.state === 'satisfied' || stopped.message.includes(result.message);
    const message = join('; ', stopped.message, !addsNothing && result.reason !== 'ConditionMissing' && result.message);
    return { ...withBadConditions({ ...stopped, message }, object), lastWords: [stopped.message] };
  }

  private evaluateCriteria(object: KubeObject): ObjectResult {
    const result = this.criteria.evaluate(object);
    const lacksStatus = result.state === 'pending' && this.criteria.basis.reads === 'status' && !hasStatus(object);
    if (!lacksStatus || CLEAR_WITHOUT_STATUS.includes(result.reason)) return result;
    return { ...result, message: 'no controller has written its status' };
  }

  private withMessages(result: ObjectResult, object: KubeObject): ObjectResult {
    const texts = this.messages.flatMap((path) => path.find(object)).filter((value) => typeof value === 'string');
    const untold = [...new Set(texts)].filter((text) => !result.message.includes(text));
    const lastWords = [...new Set([...(result.lastWords ?? []), ...texts])].filter(Boolean);
    return { ...result, message: join('; ', result.message, ...untold), lastWords };
  }
}

export async function compileRule(params: RuleParams, key = 'rules'): Promise<WrittenRule> {
  if (needsCel(params)) await loadCel();
  await giveWay();
  return inKey(key, () => new WrittenRule(params));
}

/** The rules that a caller or a team wrote, each under its key. */
export type NamedRules = [key: string, rule: WrittenRule][];

/** The rules of one request, and those of `--rules`. */
export interface WrittenRules {
  own: NamedRules;
  team: NamedRules;
}

export async function compileRules(entries: KeyedRule[]): Promise<NamedRules> {
  const rules: NamedRules = [];
  for (const [key, rule] of entries) rules.push([key, await compileRule(rule, `rules: ${key}`)]);
  return rules;
}
