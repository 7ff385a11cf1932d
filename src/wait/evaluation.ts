import type { Related } from '../checks/reader.js';
import type { Finding } from '../checks/result.js';
import type { Evaluator, Listener } from '../evaluate/evaluator.js';
import type { LiveCauses } from '../explain/live-causes.js';
import type { StuckClock } from '../stuck/clock.js';
import { now } from '../util/async.js';
import { isCrowded, schedule, scheduleInBackground } from '../util/slices.js';

/** Causes and progress cost time for each object. So a large set that stays pending reports only this often. */
const PACE_MS = 100;
const LARGE_SET = 50;
/** The same for any set while a crowd of waits is busy, as when a thousand hosts wait on one DaemonSet. */
const CROWD_PACE_MS = 1000;
/** A request with too many objects must be refused early, so its size is checked after this many evaluations. */
const WEIGH_EVERY = 200;

/** One wait's use of an evaluation. */
export interface Follower extends Pick<Listener, 'onChange'> {
  /** The check may hold more objects than it did, even if it has no result yet. */
  onGrowth?(): void;
}

/** Makes an evaluator, for one object if `name` is not empty. A check on objects also gets causes and a clock. */
export type Create = (listener: Listener, name: string) => Pick<Evaluation, 'evaluator' | 'causes' | 'stuck'>;

/** What waits with the same parameters share: the evaluator, the live causes, and the clock of `stuck_for`. */
export class Evaluation implements Listener {
  readonly evaluator: Evaluator;
  readonly causes?: LiveCauses;
  readonly stuck?: StuckClock;
  private readonly followers = new Set<Follower>();
  private isWatching = false;
  private evaluated = 0;
  /** When the followers were last told, if that was of a pending result. */
  private toldPendingAt?: number;
  private heldBack?: NodeJS.Timeout;

  constructor(
    create: Create,
    readonly name: string,
    private readonly owner: { forget(evaluation: Evaluation): void },
  ) {
    const { evaluator, causes, stuck } = create(this, name);
    this.evaluator = evaluator;
    this.causes = causes;
    this.stuck = stuck;
  }

  /** The result has changed since the followers were told, and has been pending throughout. */
  get hasUntoldChange(): boolean {
    return this.heldBack !== undefined;
  }

  join(follower: Follower): this {
    this.followers.add(follower);
    return this;
  }

  /** The last follower to leave closes it. */
  leave(follower: Follower): void {
    this.followers.delete(follower);
    if (this.followers.size > 0) return;
    this.owner.forget(this);
    clearTimeout(this.heldBack);
    this.causes?.close();
    this.evaluator.close();
  }

  /** Keeps the result and its causes current. A read must have succeeded. */
  watch(): void {
    this.isWatching = true;
    this.evaluator.watch();
    this.causes?.start();
  }

  /** Tells the followers now of any change that is being held back. */
  flush(): void {
    if (this.hasUntoldChange) this.tell(false, this.pendingTotal() !== undefined);
  }

  /** A change from pending to pending decides nothing, so it may be held back. No other change ever is. */
  onChange(missed: boolean): void {
    const total = this.pendingTotal();
    if (total === undefined || this.toldPendingAt === undefined) return this.tell(missed, total !== undefined);
    const usualMs = total > LARGE_SET ? PACE_MS : 0;
    const leftMs = this.toldPendingAt + (isCrowded() ? CROWD_PACE_MS : usualMs) - now();
    if (leftMs <= 0) this.tell(missed, true);
    else this.heldBack ??= setTimeout(() => schedule(() => this.flush()), leftMs);
  }

  onEvaluated(key: string, finding: Finding | undefined, related: Related): boolean {
    if (++this.evaluated % WEIGH_EVERY === 0) scheduleInBackground(() => this.reportGrowth());
    if (finding) this.causes?.onObjectChanged(finding.ref);
    return this.stuck?.update(key, finding, related) ?? false;
  }

  private reportGrowth(): void {
    for (const follower of this.followers) follower.onGrowth?.();
  }

  private tell(missed: boolean, isPending: boolean): void {
    clearTimeout(this.heldBack);
    this.heldBack = undefined;
    this.toldPendingAt = isPending ? now() : undefined;
    this.reportGrowth();
    for (const follower of this.followers) follower.onChange(missed);
  }

  /** The size of the set, if it is being watched and is pending. */
  private pendingTotal(): number | undefined {
    if (!this.isWatching) return undefined;
    try {
      const result = this.evaluator.result();
      return 'state' in result && result.state === 'pending' ? result.total : undefined;
    } catch {
      // Each follower gets the same error when it asks for the result.
      return undefined;
    }
  }
}
