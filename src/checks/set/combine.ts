import type { CombinedCheck } from '../check.js';
import type { CheckResult } from '../result.js';
import { applyCount, LISTED, PRECEDENCE } from './tally.js';

const ENOUGH_PASS = { reason: 'Satisfied', message: undefined, remark: undefined, blockers: [], blocked: 0 };

function sum(results: CheckResult[], field: 'passed' | 'total' | 'blocked'): number {
  return results.reduce((total, result) => total + result[field], 0);
}

/** As many items as a reply lists. There may be thousands of sets, so no more of them are asked than that takes. */
function firstListed<T>(results: CheckResult[], itemsOf: (result: CheckResult) => T[]): T[] {
  const items: T[] = [];
  for (const result of results) if (items.length < LISTED) items.push(...itemsOf(result));
  return items.slice(0, LISTED);
}

/** The results of a check's sets, as the result of one set of all their objects. */
export function combine({ noun, need, finish }: CombinedCheck, ofSets: CheckResult[]): CheckResult {
  const results = ofSets.toSorted((a, b) => PRECEDENCE.indexOf(a.state) - PRECEDENCE.indexOf(b.state));
  const { state, reason, message, remark } = results[0]!;
  const result: CheckResult = {
    state,
    reason,
    headline: '',
    message,
    remark: state === 'satisfied' ? results.find((each) => each.remark)?.remark : remark,
    passed: sum(results, 'passed'),
    total: sum(results, 'total'),
    blockers: firstListed(results, ({ blockers }) => blockers),
    blocked: sum(results, 'blocked'),
    mixedKinds: true,
    details() {
      const details = results.map((each) => each.details?.() ?? {});
      const groups = new Set(details.flatMap((each) => each.groups ?? []));
      return {
        matched: details.flatMap((each) => each.matched ?? []).slice(0, LISTED),
        groups: [...groups],
        notes: details.flatMap((each) => each.notes ?? []).slice(0, LISTED),
      };
    },
  };
  if (need) {
    // A set that can't be seen may hold any number of objects.
    const unseen = state === 'unknown' ? Infinity : 0;
    Object.assign(result, applyCount(need, { state, found: result.total, passed: result.passed, unseen }));
    if (result.state === 'satisfied' && need.mode === 'min_passing') Object.assign(result, ENOUGH_PASS);
    result.total = Math.max(result.total, need.count);
  }
  result.headline = `${result.passed} of ${result.total} ${noun}`;
  return finish?.(result) ?? result;
}
