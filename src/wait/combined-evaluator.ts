import type { CombinedCheck } from '../checks/shared/check.js';
import { combine } from '../checks/shared/combine.js';
import type { CheckResult } from '../checks/shared/result.js';
import type { Selection } from '../kube/selection.js';
import { UnavailableError } from '../util/errors.js';
import type { Evaluator } from './evaluator.js';

/** Several sets of objects, as of different kinds, that must all hold. Their objects are counted as one set. */
export class CombinedEvaluator implements Evaluator {
  constructor(
    private readonly check: CombinedCheck,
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
    return combine(this.check, all as CheckResult[]);
  }

  selections(): Selection[] {
    return this.sets.flatMap((set) => set.selections());
  }

  whyStale(): UnavailableError | undefined {
    return this.sets.map((set) => set.whyStale()).find(Boolean);
  }
}
