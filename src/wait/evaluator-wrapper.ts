import type { CheckResult } from '../checks/shared/result.js';
import type { Selection } from '../kube/selection.js';
import type { UnavailableError } from '../util/errors.js';
import type { Evaluator } from './evaluator.js';

/** An evaluator that adds to the results of another, and leaves the reading to it. */
export abstract class EvaluatorWrapper implements Evaluator {
  protected abstract readonly inner: Evaluator;

  abstract result(): CheckResult | UnavailableError;

  get isBusy(): boolean {
    return this.inner.isBusy;
  }

  get isShareable(): boolean {
    return this.inner.isShareable;
  }

  refresh(only?: Set<Selection>): Promise<void> {
    return this.inner.refresh(only);
  }

  watch(): void {
    this.inner.watch();
  }

  selections(): Selection[] {
    return this.inner.selections();
  }

  whyStale(): UnavailableError | undefined {
    return this.inner.whyStale();
  }
}
