import type { Identity } from '../../params/manifests/identities.js';
import { readRules } from '../../params/rules.js';
import type { ObjectParams, ReadyParams } from '../../params/types.js';
import { findKind, kindNamed, type KindName, type Resource } from '../../query/kinds.js';
import { inKey, RequestError } from '../../util/errors.js';
import type { CombinedCheck, ObjectCheck } from '../shared/check.js';
import { readChoice } from '../shared/choice.js';
import { Criteria } from '../shared/criteria.js';
import { ruleFor } from './rules.js';

const NOUN = 'objects ready';
/** With `objects`, these could only make the wait pass without some of them. */
const CHOOSERS = ['kind', 'name', 'selector', 'field_selector', 'where', 'min_count', 'exact_count', 'min_passing'];

/** An entry of the caller's `rules`. */
interface Override {
  kind: string;
  criteria: Criteria;
}

/** One with a group comes first, so that it wins over one for the bare kind. */
function readOverrides({ rules }: ReadyParams): Override[] {
  const overrides = readRules(rules).map((rule) =>
    inKey(`rules: ${rule.kind}`, () => {
      const criteria = new Criteria(rule);
      if (criteria.forms.some(({ form }) => form === 'delete')) {
        throw new RequestError('for: a deletion is not readiness; use the check "resource"');
      }
      return { kind: rule.kind, criteria };
    }),
  );
  return overrides.sort((a, b) => Number(b.kind.includes('.')) - Number(a.kind.includes('.')));
}

/** The objects of one kind in one namespace. Which rule applies is known only once discovery has found the kind. */
function setOf(kind: Resource | KindName, choose: ObjectParams, overrides: Override[]): ObjectCheck {
  let resolved: Resource;
  let override: Criteria | undefined;
  return {
    kind,
    choose,
    noun: NOUN,
    keepsFinished: true,
    combined: { sharesCount: false },
    admit(resource) {
      resolved = resource;
      override = overrides.find((each) => findKind([resource], { name: each.kind }))?.criteria;
      override?.admit(resource);
    },
    evaluate(object, related) {
      if (override) return override.evaluate(object);
      return ruleFor(resolved)(object as never, related, { resource: resolved, isNamed: choose.name !== undefined });
    },
  };
}

function setsOfObjects(identities: Identity[], params: ReadyParams, overrides: Override[]): ObjectCheck[] {
  const chooser = CHOOSERS.find((key) => key in params);
  if (chooser) throw new RequestError(`${chooser}: cannot be given with objects, which says what to wait for`);
  if (params.namespace === '*') throw new RequestError('namespace: is the default for the objects, so it cannot be *');

  const sets = new Map<string, ObjectCheck>();
  for (const { kind, apiVersion, name, namespace = params.namespace } of identities) {
    const key = JSON.stringify([kind, apiVersion, namespace]);
    const set =
      sets.get(key) ?? setOf(kindNamed(kind, apiVersion), { name: [], namespace, fields: params.fields }, overrides);
    set.choose.name!.push(name);
    sets.set(key, set);
  }
  return [...sets.values()];
}

/** By now `params.objects` holds only identities: see `keepOnlyIdentities`. */
export function ready(params: ReadyParams): CombinedCheck {
  const overrides = readOverrides(params);
  if (params.objects) return { noun: NOUN, sets: setsOfObjects(params.objects as Identity[], params, overrides) };
  if (!params.kind) {
    throw new RequestError('objects: is required, unless kind is given; send the manifests, as in objects=deploy/web');
  }

  const kinds = new Map(params.kind.map((name) => kindNamed(name)).map((kind) => [JSON.stringify(kind), kind]));
  const sets = [...kinds.values()].map((kind) => setOf(kind, params, overrides));
  const { need } = readChoice(sets[0]!);
  // As with kubectl, each kind must have each name, but a selector need not match something of every kind.
  if (sets.length === 1 || params.name || need.count === 0) return { noun: NOUN, sets };
  return { noun: NOUN, need, sets: sets.map((set) => ({ ...set, combined: { sharesCount: true } })) };
}
