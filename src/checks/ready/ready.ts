import type { KubeObject } from '../../kube/objects.js';
import type { Identity } from '../../params/manifests/identities.js';
import type { ObjectParams, ReadyParams } from '../../params/types.js';
import { kindNamed, apiVersionOf, KINDS, type KindName, type Resource } from '../../query/kinds.js';
import { RequestError } from '../../util/errors.js';
import { join } from '../../util/text.js';
import type { CombinedCheck, ObjectCheck } from '../check.js';
import { blockingOf, type ObjectResult, type CheckResult } from '../result.js';
import { needOf, hasCount } from '../set/choice.js';
import type { Need } from '../set/tally.js';
import { Exceptions } from './exceptions.js';
import { evaluateGoneJob } from './gone-job.js';
import type { RuleResult } from './rule.js';
import { ruleFor } from './rules.js';
import { WrittenRule, loadProductRule, type NamedRules } from './written.js';

const NOUN = 'objects ready';
const AT_LEAST_ONE: Need = { mode: 'min_count', count: 1 };
/** With `objects`, these could only make the wait pass without some of them. */
const CHOOSERS = ['kind', 'name', 'selector', 'field_selector', 'where', 'min_count', 'exact_count', 'min_passing'];

/** The objects of one kind in one namespace. Which rule applies is known only once discovery has found the kind. */
function setOf(
  kind: Resource | KindName,
  choose: ObjectParams,
  exceptions: Exceptions,
  sharesCount: boolean,
): ObjectCheck {
  // A category has several kinds.
  const kinds = new Map<string, { resource: Resource; product?: WrittenRule }>();
  const kindOf = (object: KubeObject): { resource: Resource; product?: WrittenRule } =>
    kinds.get(`${object.apiVersion} ${object.kind}`)!;
  const markUsed = (each: Resource | KindName): void =>
    (choose.name ?? ['*']).forEach((name) => exceptions.ruleFor(each, name));
  markUsed(kind);
  return {
    kind,
    choose,
    noun: NOUN,
    keepsFinished: true,
    combined: { sharesCount },
    admit: (resource) => exceptions.admit(resource),
    async prepare(resource) {
      markUsed(resource);
      kinds.set(`${apiVersionOf(resource)} ${resource.kind}`, { resource, product: await loadProductRule(resource) });
    },
    ignores: (name) => [...kinds.values()].some(({ resource }) => exceptions.ignores(resource, name, choose.namespace)),
    filter: (object) => !exceptions.ignores(kindOf(object).resource, object.metadata.name, choose.namespace),
    evaluate(object, related) {
      const { resource, product } = kindOf(object);
      const inCode = (): ObjectResult | undefined =>
        ruleFor(resource)(object as never, related, { resource, isNamed: choose.name !== undefined });
      const builtIn = product ? () => product.evaluate(object, related, inCode) : inCode;
      const written = exceptions.ruleFor(resource, object.metadata.name);
      return written ? written.evaluate(object, related, builtIn) : builtIn();
    },
  };
}

/** Lets a set's Jobs be judged by their events, if their manifests say that they are cleaned up. */
function withGoneJobs(set: ObjectCheck, identities: Identity[]): ObjectCheck {
  const jobs = new Map<string, Parameters<typeof evaluateGoneJob>[1]>();
  for (const { name, cleanedUpBy } of identities) if (cleanedUpBy) jobs.set(name, { cleanedUpBy });
  if (jobs.size === 0 || set.kind !== KINDS.job) return set;
  return {
    ...set,
    gone: { names: [...jobs.keys()], evaluate: (ref, related) => evaluateGoneJob(ref, jobs.get(ref.name)!, related) },
    evaluate(object, related) {
      // The events of an earlier Job of this name say nothing of the one that was seen.
      const job = jobs.get(object.metadata.name);
      if (job) job.uid = object.metadata.uid;
      return set.evaluate(object, related);
    },
  };
}

function setsOfObjects(identities: Identity[], params: ReadyParams, exceptions: Exceptions): ObjectCheck[] {
  const chooser = CHOOSERS.find((key) => key in params);
  if (chooser) throw new RequestError(`${chooser}: cannot be given with objects, which says what to wait for`);
  if (params.namespace === '*') throw new RequestError('namespace: is the default for the objects, so it cannot be *');

  const groups = new Map<string, { kind: Resource | KindName; namespace?: string; members: Identity[] }>();
  for (const identity of identities) {
    const { apiVersion, name, namespace = params.namespace } = identity;
    const key = JSON.stringify([identity.kind, apiVersion, namespace]);
    const group = groups.get(key) ?? { kind: kindNamed(identity.kind, apiVersion), namespace, members: [] };
    groups.set(key, group);
    if (!exceptions.ignores(group.kind, name, namespace)) group.members.push(identity);
  }
  return [...groups.values()]
    .filter(({ members }) => members.length > 0)
    .map(({ kind, namespace, members }) => {
      const choose = { name: members.map(({ name }) => name), namespace, fields: params.fields };
      return withGoneJobs(setOf(kind, choose, exceptions, true), members);
    });
}

function setsOfKinds(params: ReadyParams, exceptions: Exceptions): Pick<CombinedCheck, 'sets' | 'need'> {
  if (!params.kind) {
    throw new RequestError('objects: is required, unless kind is given; send the manifests, as in objects=deploy/web');
  }
  const unique = new Map(params.kind.map((name) => kindNamed(name)).map((kind) => [JSON.stringify(kind), kind]));
  const kinds = [...unique.values()].filter((kind) => !exceptions.ignores(kind, '*'));
  const need = needOf({ choose: params }, params.name);
  // As with kubectl, each kind must have each name, but a selector need not match something of every kind.
  const sharesCount = kinds.length > 1 && need.count > 0 && !(params.name && hasCount(params));
  return {
    need: sharesCount ? need : undefined,
    sets: kinds.map((kind) => setOf(kind, params, exceptions, sharesCount)),
  };
}

/** Gives each blocker that a rule might clear one hint, with the rules for all of them. */
function withSuggestions(result: CheckResult): CheckResult {
  const all = blockingOf(result);
  const suggestionOf = ({ result: { suggestion } }: { result: RuleResult }): RuleResult['suggestion'] => suggestion;
  if (!all.some(suggestionOf)) return result;
  const advice = `If that is how it should be, add rules=${JSON.stringify(Object.assign({}, ...all.map(suggestionOf)))}.`;
  const blocking = all.map((each) => {
    if (!suggestionOf(each)) return each;
    const hint = join(' ', each.result.hint, advice);
    return { ...each, result: { ...each.result, hint }, blocker: { ...each.blocker, hint } };
  });
  return { ...result, blockers: blocking.map(({ blocker }) => blocker), blocking: () => blocking };
}

/** By now `params.objects` holds only identities: see `readObjects`. */
export function ready(params: ReadyParams, _hostname: string, teamRules: NamedRules = []): CombinedCheck {
  const exceptions = new Exceptions(params, teamRules);
  const { sets, need } = params.objects
    ? { sets: setsOfObjects(params.objects as Identity[], params, exceptions), need: AT_LEAST_ONE }
    : setsOfKinds(params, exceptions);
  if (sets.length === 0) throw new RequestError('ignore: leaves nothing to wait for');
  return { noun: NOUN, sets, need, finish: (result) => exceptions.addTo(withSuggestions(result)) };
}
