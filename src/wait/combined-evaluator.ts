import type { CheckResult, Details, State } from '../checks/shared/result.js';
import type { Selection } from '../kube/selection.js';
import { UnavailableError } from '../util/errors.js';
import type { Evaluator } from './evaluator.js';

const LISTED = 100;
/** How many sets of one reply have the causes of their blockers looked up. */
const EXPLAINED_SETS = 5;
/** The first of these that any set is in is the state of the whole. */
const PRECEDENCE: State[] = ['failed', 'pending', 'unknown', 'satisfied'];

function sum(results: CheckResult[], field: 'passed' | 'total' | 'blocked'): number {
  return results.reduce((total, result) => total + result[field], 0);
}

function combineDetails(results: CheckResult[]): Details {
  const details = results.map((result) => result.details?.() ?? {});
  return {
    matched: details.flatMap(({ matched = [] }) => matched).slice(0, LISTED),
    async explain(logs) {
      const explained = details.map(async (each, index) =>
        each.explain && index < EXPLAINED_SETS ? each.explain(logs) : results[index]!.blockers,
      );
      return (await Promise.all(explained)).flat().slice(0, LISTED);
    },
  };
}

/** Several sets of objects, as of different kinds, that must all hold. Their objects are counted as one set. */
export class CombinedEvaluator implements Evaluator {
  constructor(
    private readonly noun: string,
    private readonly sets: Evaluator[],
  ) {}

  get isShareable(): boolean {
    return this.sets.every(({ isShareable }) => isShareable);
  }

  get isBusy(): boolean {
    return this.sets.some(({ isBusy }) => isBusy);
  }

  async refresh(only?: Set<Selection>): Promise<void> {
    await Promise.all(this.sets.map((set) => set.refresh(only)));
  }

  watch(): void {
    for (const set of this.sets) set.watch();
  }

  result(): CheckResult | UnavailableError {
    const all = this.sets.map((set) => set.result());
    const errors = all.filter((result) => result instanceof UnavailableError);
    if (errors.length > 0) return errors.find(({ refused }) => refused) ?? errors[0]!;

    const results = (all as CheckResult[]).sort((a, b) => PRECEDENCE.indexOf(a.state) - PRECEDENCE.indexOf(b.state));
    const { state, reason, cause } = results[0]!;
    const passed = sum(results, 'passed');
    const total = sum(results, 'total');
    return {
      state,
      reason,
      headline: `${passed} of ${total} ${this.noun}`,
      cause: state === 'satisfied' ? undefined : cause,
      passed,
      total,
      blockers: results.flatMap(({ blockers }) => blockers).slice(0, LISTED),
      blocked: sum(results, 'blocked'),
      details: () => combineDetails(results),
    };
  }

  selections(): Selection[] {
    return this.sets.flatMap((set) => set.selections());
  }

  whyStale(): UnavailableError | undefined {
    return this.sets.map((set) => set.whyStale()).find(Boolean);
  }
}
