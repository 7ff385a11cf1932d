import type { CombinedCheck } from '../checks/check.js';
import { combine } from '../checks/set/combine.js';
import type { CheckResult } from '../checks/result.js';
import type { Selection } from '../kube/selection/selection.js';
import { UnavailableError } from '../util/errors.js';
import { schedule } from '../util/slices.js';
import type { Evaluator } from './evaluator.js';

/** Several sets of objects, as of different kinds, that must all hold. Their objects are counted as one set. */
export class CombinedEvaluator implements Evaluator {
  /** The sets that were last seen not to hold. */
  private pending: Evaluator[] = [];
  private isWatching = false;

  constructor(
    private readonly check: CombinedCheck,
    private readonly sets: Evaluator[],
  ) {}

  get isShareable(): boolean {
    return this.sets.every(({ isShareable }) => isShareable);
  }

  get rereadAt(): number {
    return Math.min(...this.sets.map(({ rereadAt }) => rereadAt));
  }

  get isBusy(): boolean {
    return this.sets.some(({ isBusy }) => isBusy);
  }

  async refresh(only?: Set<Selection>): Promise<void> {
    // Hundreds of reads take turns, and those of the sets in the way are the ones that a timeout needs.
    await Promise.all([...new Set([...this.pending, ...this.sets])].map((set) => set.refresh(only)));
  }

  watch(): void {
    if (this.isWatching) return;
    this.isWatching = true;
    for (const set of this.sets) schedule(() => set.watch());
  }

  close(): void {
    for (const set of this.sets) schedule(() => set.close());
  }

  result(): CheckResult | UnavailableError {
    const all = this.sets.map((set) => set.result());
    const errors = all.filter((result) => result instanceof UnavailableError);
    if (errors.length > 0) return errors.find(({ refused }) => refused) ?? errors[0]!;
    this.pending = this.sets.filter((_set, index) => (all[index] as CheckResult).state === 'pending');
    return combine(this.check, all as CheckResult[]);
  }

  selections(): Selection[] {
    return this.sets.flatMap((set) => set.selections());
  }

  whyStale(): UnavailableError | undefined {
    // Where all must hold, one that is known not to settles it.
    if (this.check.need?.mode !== 'min_passing' && this.pending.some((set) => !set.whyStale())) return undefined;
    return this.sets.map((set) => set.whyStale()).find(Boolean);
  }
}
