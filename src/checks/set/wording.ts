// The result of a check on objects: the Tally's count, in the words that suit the objects and the question.
import type { Served, Unserved } from '../../kube/api/discovery.js';
import { readFields } from '../../query/jsonpath.js';
import { formatSelector } from '../../query/selector.js';
import { join } from '../../util/text.js';
import { toBlocker } from '../blocker.js';
import type { CombinedCheck } from '../check.js';
import { pending, type CheckResult, type Details } from '../result.js';
import type { ObjectSet } from './set.js';
import type { Tally } from './tally.js';

const NONE_MATCH = pending('NoneMatch', '');

/** What messages call a kind's objects. The groups are named only where there is a choice. */
function pluralOf({ resources, otherGroups, category }: Served): string {
  if (category) return `objects of the category ${category}`;
  const qualified = resources.map(({ plural, group }) => `${plural}.${group}`).join(' or ');
  const others = otherGroups.length > 0 && `(not those of ${otherGroups.join(', ')})`;
  return resources.length > 1 || others ? join(' ', qualified, others) : resources[0]!.plural;
}

function inNamespace([set, other]: ObjectSet[]): string | undefined {
  return set!.namespace && !other ? `in namespace ${set!.namespace}` : undefined;
}

/** The result while the server lacks the check's one kind. */
function withoutKind({ check, choice }: ObjectSet, { message, isCertain }: Unserved): CheckResult {
  const none = { passed: 0, blockers: [], blocked: 0 };
  if (isCertain && check.absence?.missingKindOk && choice.need.count === 0) {
    return { ...none, state: 'satisfied', reason: 'Satisfied', total: 0, headline: 'none left', remark: message };
  }
  const total = Math.max(choice.need.count, choice.query.names?.length ?? 0);
  return { ...none, state: 'pending', reason: 'KindNotServed', total, headline: `0 of ${total} objects seen`, message };
}

/** In a wait for objects to go, those that have gone count as passed. */
function countGone(result: CheckResult, sets: ObjectSet[]): void {
  const { check, choice } = sets[0]!;
  const left = result.total;
  result.total = Math.max(left, (choice.query.names?.length ?? 0) * sets.length);
  result.passed = result.total - left;
  if (left === 0) {
    result.remark = sets.some(({ everSeen }) => everSeen) ? 'they were seen to go' : 'none was ever seen';
  } else if (check.absence?.forDelete) {
    // The caller gave no count, so the object's own reason says more than TooMany.
    result.reason = result.blockers[0]!.reason;
    result.message = undefined;
  }
}

function detailsOf(sets: ObjectSet[], tally: Tally): Details {
  const matched = tally.passing().map(({ member: { ref, object, set = 0 }, since }) => {
    return { ref: { ...ref, fields: readFields(sets[set]!.choice.fields, object) }, since };
  });
  const groups = sets.flatMap(({ kind }) => (kind?.isServed ? kind.resources.map(({ group }) => group) : []));
  return { matched, mark: sets[0]!.mark(), notes: tally.notes(), groups: [...new Set(groups)].filter(Boolean) };
}

function count(sets: ObjectSet[], tally: Tally, noun: string): CheckResult {
  const result = tally.result(noun, join(' ', 'none match', inNamespace(sets)));
  if (sets[0]!.choice.need.count === 0) countGone(result, sets);
  result.details = () => detailsOf(sets, tally);
  return result;
}

/** The result of a check's only set. */
export function resultOfOneKind(set: ObjectSet, tally: Tally): CheckResult {
  const { check, choice, kind } = set;
  if (!kind!.isServed) return withoutKind(set, kind!);
  const plural = pluralOf(kind!);
  const result = count([set], tally, check.noun.replace('%', plural));
  if (choice.need.count === 0) {
    result.headline = join(' ', `${set.size || 'no'} ${plural} left`, inNamespace([set]));
  }
  const { selector = [] } = choice.query;
  if (result.reason === 'TooFew' && set.kindName === 'Node' && set.size === 0 && selector.length > 0) {
    result.noneMatch = toBlocker({ ref: { kind: 'Node', name: formatSelector(selector) }, result: NONE_MATCH });
  }
  return result;
}

export function resultOfManyKinds(check: CombinedCheck, sets: ObjectSet[], tally: Tally): CheckResult {
  const result = count(sets, tally, check.noun);
  return check.finish({ ...result, headline: `${result.passed} of ${result.total} ${check.noun}`, mixedKinds: true });
}
