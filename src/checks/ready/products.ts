// The rules that come with untild: those in rules/, each on top of what the code has for its kind.
import type { KubeObject } from '../../kube/objects.js';
import { readRule, type RuleParams } from '../../params/rules.js';
import { matchesPattern, type Resource } from '../../query/kinds.js';
import { join } from '../../util/text.js';
import { conditionOf } from '../objects/status.js';
import type { KindRule } from './rule.js';
import { ruleFor } from './rules.js';
import { compileRule } from './written.js';

const compiled = new Map<string, Promise<KindRule>>();

/** A kind's own key, or else the longest pattern that matches it. */
function keyOf(resource: Resource, keys: string[]): string | undefined {
  const exact = join('.', resource.plural, resource.group);
  if (keys.includes(exact)) return exact;
  const patterns = keys.filter((key) => key.includes('*') && matchesPattern(key, resource));
  return patterns.sort((a, b) => b.length - a.length)[0];
}

/** A pattern may match kinds that its author never saw. A Ready condition on one replaces its `for` and `until`. */
async function compilePattern(params: RuleParams, general: KindRule): Promise<KindRule> {
  const whole = (await compileRule(params)).over(general);
  const addition = (await compileRule({ ...params, for: undefined, until: undefined })).over(general);
  const ruleOf = (object: KubeObject): KindRule => (conditionOf(object, 'Ready') ? addition : whole);
  return {
    evaluate: (object, related, context) => ruleOf(object).evaluate(object, related, context),
    basisOf: (object, rules) => ruleOf(object).basisOf(object, rules),
  };
}

async function compile(key: string, written: unknown, inCode: KindRule): Promise<KindRule> {
  const params = readRule(written);
  if (key.includes('*')) return compilePattern(params, inCode);
  const rule = (await compileRule(params)).over(inCode);
  return {
    ...rule,
    evaluate(object, related, context) {
      const result = rule.evaluate(object, related, context);
      // The rule for this kind is known, so advice to write one would only lead to a false pass.
      return result?.suggestion ? { ...result, suggestion: undefined } : result;
    },
  };
}

/** The built-in rule for a kind. Nothing of a product is compiled before one of its kinds is asked for. */
export async function loadBuiltInRule(resource: Resource): Promise<KindRule> {
  const { productRules } = await import('../../params/product-rules.js');
  const key = keyOf(resource, [...productRules.keys()]);
  if (!key) return ruleFor(resource);
  if (!compiled.has(key)) compiled.set(key, compile(key, productRules.get(key), ruleFor(resource)));
  return compiled.get(key)!;
}
