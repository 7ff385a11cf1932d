import type { Related } from '../checks/reader.js';
import type { CheckResult, Finding } from '../checks/result.js';
import type { Selection } from '../kube/selection/selection.js';
import type { UnavailableError } from '../util/errors.js';

/** Applies one check to its source, and keeps the result. Waits that ask the same thing share one. */
export interface Evaluator {
  /**
   * Resolves once a read that began after this call shows in `result`. With `only`, just those of its selections are
   * read. Rejects with an UnavailableError if the source can't be read.
   */
  refresh(only?: Set<Selection>): Promise<void>;
  /** Keeps the result current from now on. A wait that its first read answers never calls this. */
  watch(): void;
  /** Ends its reads and watches. */
  close(): void;
  /** Valid once `refresh` has succeeded. Throws a RequestError if the request turns out to be bad. */
  result(): CheckResult | UnavailableError;
  /** The selections that the result rests on. */
  selections(): Selection[];
  /** Why the result can't be taken for the present state without a new read, if it can't. */
  whyStale(): UnavailableError | undefined;
  /** When a new read may give another result although nothing has changed, on the monotonic clock. */
  readonly rereadAt: number;
  /** Changes have arrived that do not show in the result yet. */
  readonly isBusy: boolean;
  /** False once it remembers a Job that is gone. A new wait never saw that Job, so it must not count it. */
  readonly isShareable: boolean;
}

export interface Listener {
  /** The result may have changed. With `missed`, the source may have passed through states that were not seen. */
  onChange(missed: boolean): void;
  /**
   * An object has been evaluated, or has gone. What this reads through `related` becomes part of the evaluation.
   * Returns whether `onChange` must follow even if the result stays the same.
   */
  onEvaluated(key: string, finding: Finding | undefined, related: Related): boolean;
}
