// A rule that is written as data: in a request, in a --rules file, or under rules/.
import type { KubeObject, Workload } from '../../kube/objects.js';
import { readRule, needsCel, type RuleParams, type RuleEntry } from '../../params/rules.js';
import { parseCel, loadCel, type Expression } from '../../query/cel.js';
import { parsePath, type JsonPath } from '../../query/jsonpath.js';
import { KINDS, type Resource } from '../../query/kinds.js';
import { RequestError, inKey } from '../../util/errors.js';
import { join } from '../../util/text.js';
import { Criteria } from '../criteria/criteria.js';
import { refuseDropped } from '../criteria/dropped.js';
import { evaluateFor, parseFor, type For } from '../criteria/for.js';
import { ownedBy } from '../objects/owned.js';
import {
  conditionOf,
  fromCondition,
  describeCondition,
  staleIfBehind,
  withTroubles,
  staleness,
} from '../objects/status.js';
import { passIfForbidden, type Related } from '../reader.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import { evaluateRollout } from '../rollout.js';
import { passOfUnknownAge } from './custom.js';

const MAX_QUOTED_LENGTH = 80;

/** A blocker if one of a rule's `unless` holds. */
function objection(form: For, object: KubeObject): ObjectResult | undefined {
  if (form.form === 'condition') {
    const condition = conditionOf(object, form.type);
    if (!condition || evaluateFor(form, object) !== PASS) return undefined;
    return { ...fromCondition(condition, condition.type), message: describeCondition(condition) };
  }
  if (form.form !== 'jsonpath') return undefined;
  const values = form.path.find(object);
  const holds = form.value === undefined ? values.length > 0 : values.some((value) => String(value) === form.value);
  return holds ? pending('NotSettled', `${form.path.text} is ${form.value ?? 'set'}`) : undefined;
}

function generationIn(path: JsonPath, object: KubeObject): ObjectResult | undefined {
  const observed = /^\d+/.exec(String(path.find(object)[0]))?.[0];
  if (observed !== undefined) return staleIfBehind(object, 'its status', observed);
  return withTroubles(pending('StaleStatus', `its controller has not written ${path.text} yet`), object);
}

function evaluateOwnedWorkloads(object: KubeObject, related: Related): ObjectResult {
  const kinds = [KINDS.deployment, KINDS.statefulSet, KINDS.daemonSet];
  for (const workload of kinds.flatMap((kind) => ownedBy<Workload>(object, kind, related))) {
    const result = staleness(workload, () => false) ?? evaluateRollout(workload, related);
    if (result.state === 'satisfied') continue;
    return pending(result.reason, `its ${workload.kind} ${workload.metadata.name}: ${result.message}`);
  }
  return PASS;
}

export class WrittenRule {
  /** `for`, `until` and `fail_when`. */
  private readonly criteria: Criteria;
  /** It only adds to the rule that the kind has without it. */
  private readonly isAddition: boolean;
  private readonly unless: For[];
  private readonly existsWhen?: Expression;
  private readonly generation?: JsonPath;
  private readonly messages: JsonPath[];

  constructor(private readonly params: RuleParams) {
    const { exists_when: existsWhen, observed_generation: generation } = params;
    this.criteria = new Criteria(params);
    if (this.criteria.forms.some(({ form }) => form === 'delete')) {
      throw new RequestError('for: a deletion is not readiness; use the check "resource"');
    }
    this.isAddition = !params.for && !params.until;
    this.unless = (params.unless ?? []).map((text) => inKey('unless', () => parseFor(text)));
    if (this.unless.some(({ form }) => form === 'create' || form === 'delete')) {
      throw new RequestError('unless: takes condition=TYPE[=STATUS] or jsonpath={PATH}[=VALUE]');
    }
    if (existsWhen) this.existsWhen = parseCel('exists_when', existsWhen);
    if (generation) this.generation = inKey('observed_generation', () => parsePath(generation));
    this.messages = (params.message ?? []).map((text) => inKey('message', () => parsePath(text)));
  }

  admit(resource: Resource): void {
    this.criteria.admit(resource);
    const paths = this.unless.flatMap((each) => (each.form === 'jsonpath' ? each.path.names.join('.') : []));
    refuseDropped(resource, 'unless', paths);
    refuseDropped(resource, 'exists_when', this.existsWhen?.reads ?? []);
  }

  /** `usual` gives the result of the kind's rule in code. */
  evaluate(object: KubeObject, related: Related, usual: () => ObjectResult | undefined): ObjectResult | undefined {
    const result = this.existsWhen?.test(object) === true ? PASS : this.evaluateStatus(object, usual);
    if (result?.state !== 'satisfied' || !this.params.owned_workloads) return result;
    const note = `untild may not read the workloads of ${object.kind} ${object.metadata.name}`;
    const owned = passIfForbidden(related, note, (reader) => evaluateOwnedWorkloads(object, reader));
    return owned === PASS ? result : owned;
  }

  private evaluateStatus(object: KubeObject, usual: () => ObjectResult | undefined): ObjectResult | undefined {
    const result = this.decide(object, usual);
    if (!result) return undefined;
    if (result.state !== 'satisfied') return this.withMessages(result, object);
    const { onlyExistence, readsGeneration } = this.criteria;
    return this.isAddition || onlyExistence || readsGeneration || this.generation ? result : passOfUnknownAge(object);
  }

  private decide(object: KubeObject, usual: () => ObjectResult | undefined): ObjectResult | undefined {
    const stale = this.generation && generationIn(this.generation, object);
    if (stale) return stale;
    const own = this.criteria.evaluate(object);
    const result = own === PASS && this.isAddition ? usual() : own;
    if (!result || result.state === 'failed') return result;
    // What stops an object, such as a pause, tells more than what it lacks for that reason.
    const [stopped] = this.unless.flatMap((form) => objection(form, object) ?? []);
    if (!stopped) return result;
    const isTold = result.state === 'satisfied' || stopped.message.includes(result.message);
    return isTold ? stopped : { ...stopped, message: join('; ', stopped.message, result.message) };
  }

  private withMessages(result: ObjectResult, object: KubeObject): ObjectResult {
    const texts = this.messages.flatMap((path) => path.find(object)).filter((value) => typeof value === 'string');
    const untold = [...new Set(texts)].filter((text) => !result.message.includes(text));
    // A long expression would push out the values that it read, and the operator's words.
    const isUnwritten = result.reason === 'FieldMissing' && !object.status && result.message.includes('status');
    let message = isUnwritten ? 'no controller has written its status' : result.message;
    for (const part of ['until', 'fail_when'] as const) {
      const text = this.params[part];
      if (text && text.length > MAX_QUOTED_LENGTH) message = message.replace(text, `its rule's "${part}"`);
    }
    return { ...result, message: join('; ', message, ...untold) };
  }
}

const products = new Map<string, WrittenRule>();

/** The rule in rules/ for a kind, if there is one. Nothing of it is loaded before that kind is asked for. */
export async function loadProductRule({ plural, group }: Resource): Promise<WrittenRule | undefined> {
  const { productRules } = await import('../../params/product-rules.js');
  const key = [join('.', plural, group), `*.${group}`].find((each) => productRules.has(each));
  if (key && !products.has(key)) {
    const params = readRule(productRules.get(key));
    if (needsCel(params)) await loadCel();
    products.set(key, new WrittenRule(params));
  }
  return key ? products.get(key) : undefined;
}

/** The rules that a caller or a team wrote, each under its key. */
export type NamedRules = [key: string, rule: WrittenRule][];

/** Expressions need `loadCel`. */
export function compileRules(entries: RuleEntry[]): NamedRules {
  return entries.map(([key, rule]) => [key, inKey(`rules: ${key}`, () => new WrittenRule(rule))]);
}
