import type { Identity } from '../../params/manifests/identities.js';
import type { ObjectParams, ReadyParams } from '../../params/types.js';
import { kindNamed, apiVersionOf, KINDS, type KindName, type Resource } from '../../query/kinds.js';
import { RequestError } from '../../util/errors.js';
import { join, someOf } from '../../util/text.js';
import type { CombinedCheck, ObjectCheck } from '../check.js';
import type { CheckResult } from '../result.js';
import { needOf, hasCount } from '../set/choice.js';
import { AT_LEAST_ONE } from '../set/count.js';
import { workloadQueries } from '../stale/owned.js';
import { Exceptions } from './exceptions.js';
import { evaluateGoneJob } from './gone-job.js';
import { RuleBook } from './rule-book.js';
import type { WrittenRules } from './written.js';

const NOUN = 'objects ready';
/** With `objects`, these could only make the wait pass without some of them. */
const CHOOSERS = ['kind', 'name', 'selector', 'field_selector', 'where', 'min_count', 'exact_count', 'min_passing'];

/** The objects of one kind in one namespace. Which rule applies is known only once discovery has found the kind. */
function setOf(kind: Resource | KindName, choose: ObjectParams, exceptions: Exceptions): ObjectCheck {
  const rules = new RuleBook(exceptions);
  // A category has several kinds. The rule book also has those of owned objects, which are no members of the set.
  const resources = new Map<string, Resource>();
  exceptions.expect(kind, choose.name);
  return {
    kind,
    choose,
    noun: NOUN,
    readsLeases: kind === KINDS.node,
    keepsFinished: (object) => rules.ruleOf(object).keepsFinished?.(object) ?? true,
    async prepare(resource) {
      exceptions.expect(resource, choose.name);
      await rules.prepare(resource);
      resources.set(`${resource.plural}.${resource.group}`, resource);
    },
    readAhead(resource, namespace) {
      if (!resource.namespaced || namespace === '*') return [];
      const metadata = { name: choose.name?.[0] ?? '*', namespace };
      const sample = { apiVersion: apiVersionOf(resource), kind: resource.kind, metadata };
      return rules.basisOf(sample).ownedWorkloads ? workloadQueries(sample) : [];
    },
    ignores: (name) => [...resources.values()].some((resource) => exceptions.ignores(resource, name, choose.namespace)),
    filter: (object) => !exceptions.ignores(rules.resourceOf(object), object.metadata.name, choose.namespace),
    basisOf: (object) => rules.basisOf(object),
    evaluate: (object, related) => rules.evaluate(object, related, choose.name !== undefined),
  };
}

/** Makes a set compare each object with the UID and the images that the caller applied. */
function asApplied(set: ObjectCheck, identities: Identity[], matchImages: boolean): ObjectCheck {
  const applied = new Map(
    identities.map(({ name, uid, images }) => [name, { uid, images: matchImages ? images : undefined }]),
  );
  return { ...set, basisOf: (object) => ({ ...set.basisOf(object), applied: applied.get(object.metadata.name) }) };
}

/** Lets a set's Jobs be judged by their events, if their manifests say that they are cleaned up. */
function withGoneJobs(set: ObjectCheck, identities: Identity[]): ObjectCheck {
  const jobs = new Map(identities.filter(({ cleanedUpBy }) => cleanedUpBy).map((job) => [job.name, job]));
  if (jobs.size === 0 || set.kind !== KINDS.job) return set;
  // The UIDs of the Jobs that were seen. They keep the events of an earlier Job of the same name from counting.
  const seen = new Map<string, string | undefined>();
  return {
    ...set,
    gone: {
      names: [...jobs.keys()],
      evaluate: (ref, related) =>
        evaluateGoneJob(ref, { uid: seen.get(ref.name), ...jobs.get(ref.name)! }, set, related),
    },
    // Unlike `evaluate`, this is also called for a Job that is not the one that was applied.
    basisOf(object) {
      seen.set(object.metadata.name, object.metadata.uid);
      return set.basisOf(object);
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
      return withGoneJobs(asApplied(setOf(kind, choose, exceptions), members, params.match_images), members);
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
    sets: kinds.map((kind) => setOf(kind, params, exceptions)),
  };
}

/** Where a rule of the caller's might let blockers pass, each gets a hint with the rules for all of them. */
function withSuggestions(result: CheckResult): CheckResult {
  const suggestions = result.blockers.map(({ finding }) => finding.result.suggestion).filter(Boolean);
  if (suggestions.length === 0) return result;
  const advice = `If that is how it should be, add rules=${JSON.stringify(Object.assign({}, ...suggestions))}.`;
  const blockers = result.blockers.map((blocker) => {
    const { suggestion, hint } = blocker.finding.result;
    return suggestion ? { ...blocker, hint: join(' ', hint, advice) } : blocker;
  });
  return { ...result, blockers };
}

function statusNote(identities: Identity[]): string | false {
  const names = identities.filter(({ expectsStatus }) => expectsStatus).map(({ kind, name }) => `${kind}/${name}`);
  return names.length > 0 && `the status in the manifest of ${someOf(names)} is not compared; write it in rules`;
}

/** By now `params.objects` holds only identities: see `readObjects`. */
export function ready(params: ReadyParams, _hostname: string, rules: WrittenRules): CombinedCheck {
  const exceptions = new Exceptions(params, rules);
  const { sets, need } = params.objects
    ? { sets: setsOfObjects(params.objects as Identity[], params, exceptions), need: AT_LEAST_ONE }
    : setsOfKinds(params, exceptions);
  if (sets.length === 0) throw new RequestError('ignore: leaves nothing to wait for');
  const note = statusNote((params.objects ?? []) as Identity[]);
  return { noun: NOUN, sets, need, finish: (result) => exceptions.addTo(withSuggestions(result), note) };
}
