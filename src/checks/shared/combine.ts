import type { CombinedCheck } from './check.js';
import { blockingOf, type CheckResult, type State } from './result.js';
import { LISTED, type Need } from './tally.js';

/** The first of these that any set is in is the state of the whole. */
const PRECEDENCE: State[] = ['failed', 'pending', 'unknown', 'satisfied'];

function sum(results: CheckResult[], field: 'passed' | 'total' | 'blocked'): number {
  return results.reduce((total, result) => total + result[field], 0);
}

/** What a count over all sets changes in a result that says whether every object passes. */
function applyCount({ state, passed, total }: CheckResult, { mode, count }: Need): Partial<CheckResult> {
  if (mode === 'min_passing' && passed >= count) {
    return { state: 'satisfied', reason: 'Satisfied', cause: undefined, blockers: [], blocked: 0, blocking: () => [] };
  }
  if (state === 'failed') return mode === 'min_passing' ? { state: 'pending' } : {};
  if (mode === 'exact_count' && total > count) {
    return { state: 'pending', reason: 'TooMany', cause: `TooMany: ${total} match, and exactly ${count} should` };
  }
  if (state === 'satisfied' && total < count) {
    return { state: 'pending', reason: 'TooFew', cause: `TooFew: ${total > 0 ? `only ${total}` : 'none'} match` };
  }
  return {};
}

/** The results of a check's sets, as the result of one set of all their objects. */
export function combine({ noun, need }: CombinedCheck, ofSets: CheckResult[]): CheckResult {
  const results = ofSets.toSorted((a, b) => PRECEDENCE.indexOf(a.state) - PRECEDENCE.indexOf(b.state));
  const { state, reason, cause } = results[0]!;
  const result: CheckResult = {
    state,
    reason,
    headline: '',
    cause: state === 'satisfied' ? results.find((each) => each.cause)?.cause : cause,
    passed: sum(results, 'passed'),
    total: sum(results, 'total'),
    blockers: results.flatMap(({ blockers }) => blockers).slice(0, LISTED),
    blocked: sum(results, 'blocked'),
    mixedKinds: true,
    blocking: () => results.flatMap(blockingOf).slice(0, LISTED),
    details() {
      const details = results.map((each) => each.details?.() ?? {});
      const groups = new Set(details.flatMap((each) => each.groups ?? []));
      return {
        matched: details.flatMap((each) => each.matched ?? []).slice(0, LISTED),
        groups: [...groups],
      };
    },
  };
  if (need) Object.assign(result, applyCount(result, need), { total: Math.max(result.total, need.count) });
  result.headline = `${result.passed} of ${result.total} ${noun}`;
  return result;
}
