import type { CombinedCheck, ObjectCheck } from '../checks/check.js';
import type { CheckResult } from '../checks/result.js';
import type { Choice } from '../checks/set/choice.js';
import { ObjectSet } from '../checks/set/set.js';
import { Tally, type Member } from '../checks/set/tally.js';
import { resultOfManyKinds, resultOfOneKind } from '../checks/set/wording.js';
import type { Cluster } from '../kube/cluster.js';
import type { Selection } from '../kube/selection/selection.js';
import { UnavailableError } from '../util/errors.js';
import { schedule } from '../util/slices.js';
import type { Evaluator, Listener } from './evaluator.js';
import { SetEvaluator } from './set-evaluator.js';

const CLUSTER_CHANGED = new UnavailableError(
  'the context got another server or CA during the wait, and on another cluster everything looks gone; ' +
    'if it is the same cluster, repeat the call',
  'ClusterChanged',
);

/** A check on Kubernetes objects. Most have one set, and `ready` has one for each kind and namespace, in one Tally. */
export class ObjectEvaluator implements Evaluator {
  private readonly tally: Tally;
  private readonly sets: SetEvaluator[];
  private isWatching = false;
  /** The latest result, and whether a set has changed since it was made. */
  private latest?: CheckResult;
  private isOutdated = true;

  /** `choices` has one entry for each of the check's sets. */
  constructor(
    private readonly check: ObjectCheck | CombinedCheck,
    choices: Choice[],
    cluster: Cluster,
    readonly listener: Listener,
  ) {
    const { sets, need } = 'sets' in check ? check : { sets: [check], need: undefined };
    this.tally = new Tally(need ? [need] : choices.map((choice) => choice.need));
    this.sets = sets.map(
      (set, index) => new SetEvaluator(new ObjectSet(set, choices[index]!, this.tally, index), cluster, this),
    );
  }

  get isShareable(): boolean {
    return this.sets.every(({ isShareable }) => isShareable);
  }

  get rereadAt(): number {
    return this.sets.reduce((earliest, { rereadAt }) => Math.min(earliest, rereadAt), Infinity);
  }

  get isBusy(): boolean {
    return this.sets.some(({ isBusy }) => isBusy);
  }

  async refresh(only?: Set<Selection>): Promise<void> {
    // Hundreds of reads take turns. A timeout needs only those of the sets that are in the way, so they go first.
    await Promise.all([...new Set([...this.pendingSets(), ...this.sets])].map((set) => set.refresh(only)));
    // `ready` reports what it has ignored, and such an object changes no row.
    if ('sets' in this.check) this.isOutdated = true;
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
    let unavailable: UnavailableError | undefined;
    for (const { error } of this.sets) {
      if (error && !(error instanceof UnavailableError)) throw error;
      // A refusal can end the wait, so no outage may hide it.
      if (!unavailable || (error?.refused && !unavailable.refused)) unavailable = error;
    }
    if (unavailable) return unavailable;

    if (this.isOutdated) {
      const { check, tally } = this;
      const sets = this.sets.map(({ set }) => set);
      this.latest = 'sets' in check ? resultOfManyKinds(check, sets, tally) : resultOfOneKind(sets[0]!, tally);
      this.isOutdated = false;
    }
    const { state } = this.latest!;
    return this.sets.some((set) => set.mayBeOfOtherCluster(state)) ? CLUSTER_CHANGED : this.latest!;
  }

  selections(): Selection[] {
    return this.sets.flatMap((set) => set.selections());
  }

  whyStale(): UnavailableError | undefined {
    // If all sets must hold, then one set that is current and does not hold is enough for a timeout.
    const mustAllHold = !('sets' in this.check && this.check.need?.mode === 'min_passing');
    if (mustAllHold && this.pendingSets().some((set) => !set.whyStale())) return undefined;
    return this.sets.map((set) => set.whyStale()).find(Boolean);
  }

  /** A set has changed its rows of the Tally. */
  onRowsChanged(): void {
    this.isOutdated = true;
  }

  private pendingSets(): SetEvaluator[] {
    const members: Member[] = this.latest?.blockers.map(({ finding }) => finding) ?? [];
    return members.filter(({ result }) => result.state === 'pending').map(({ set = 0 }) => this.sets[set]!);
  }
}
