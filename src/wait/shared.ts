import { hash } from 'node:crypto';
import type { ObjectCheck, CombinedCheck } from '../checks/check.js';
import { readChoice } from '../checks/set/choice.js';
import type { Evaluator, Listener as Observer } from '../evaluate/evaluator.js';
import { ObjectEvaluator } from '../evaluate/object-evaluator.js';
import { LiveCauses } from '../explain/live-causes.js';
import type { LogAccess } from '../explain/lookup/logs.js';
import type { Cluster } from '../kube/cluster.js';
import { StuckClock } from '../stuck/clock.js';
import { now } from '../util/async.js';
import { scheduleInBackground } from '../util/slices.js';

/** Causes and progress cost time for each object. So news of a large set that stays pending comes only this often. */
const PACE_MS = 100;
const LARGE_SET = 50;
const TELL_EVERY = 200;

export type Listener = (missed: boolean) => void;

/** What waits with the same parameters share. Only checks on objects have causes, and can be stuck. */
interface Evaluation {
  evaluator: Evaluator;
  causes?: LiveCauses;
  stuck?: StuckClock;
}

/** Makes an evaluation that tells `listener` of its changes. */
export type Create = (listener: Listener) => Evaluation;

export interface Shared extends Evaluation {
  /** The result has changed since the listeners were told, and has been pending throughout. */
  readonly hasUntoldNews: boolean;
  /** Keeps the result and its causes current. A read must have succeeded. */
  watch(): void;
  /** Tells the listeners now of any news that is being held back. */
  flush(): void;
  /** The last one to leave closes it. */
  leave(listener: Listener): void;
}

/** Gives what tells `listener` of its changes until that leaves. */
export type OpenShared = (listener: Listener) => Shared;

export interface ObjectOptions {
  cluster: Cluster;
  logs: LogAccess;
  /** Time the errors of the pods, for `stuck_for`. */
  findsStuck: boolean;
}

/** Reads the check's choosers at once, so that a bad one is refused before the wait begins. */
export function onObjects(check: ObjectCheck | CombinedCheck, { cluster, logs, findsStuck }: ObjectOptions): Create {
  const choices = ('sets' in check ? check.sets : [check]).map(readChoice);
  return (listener) => {
    const causes = new LiveCauses({ cluster, logs }, { onChange: listener });
    const stuck = findsStuck ? new StuckClock() : undefined;
    let evaluations = 0;
    const onEvaluated: Observer['onEvaluated'] = (key, member, related) => {
      // Waits that are past their budget must hear of a large set before all of it has been evaluated.
      if (++evaluations % TELL_EVERY === 0) scheduleInBackground(() => listener(false));
      if (member) causes.onObjectChanged(member.ref);
      return stuck?.update(key, member, related) ?? false;
    };
    return {
      evaluator: new ObjectEvaluator(check, choices, cluster, { onChange: listener, onEvaluated }),
      causes,
      stuck,
    };
  };
}

class Entry implements Shared {
  readonly evaluator: Evaluator;
  readonly causes?: LiveCauses;
  readonly stuck?: StuckClock;
  readonly listeners = new Set<Listener>();
  private isWatching = false;
  private quietUntil = 0;
  private heldBack?: NodeJS.Timeout;

  constructor(
    private readonly entries: Map<string, Entry>,
    private readonly key: string,
    create: Create,
  ) {
    const { evaluator, causes, stuck } = create((missed) => this.onChange(missed));
    this.evaluator = evaluator;
    this.causes = causes;
    this.stuck = stuck;
    entries.set(key, this);
  }

  get hasUntoldNews(): boolean {
    return this.heldBack !== undefined;
  }

  watch(): void {
    this.isWatching = true;
    this.evaluator.watch();
    this.causes?.start();
  }

  flush(): void {
    if (this.hasUntoldNews) this.tell(false, this.isLargeAndPending());
  }

  leave(listener: Listener): void {
    this.listeners.delete(listener);
    if (this.listeners.size > 0) return;
    if (this.entries.get(this.key) === this) this.entries.delete(this.key);
    clearTimeout(this.heldBack);
    this.causes?.close();
    this.evaluator.close();
  }

  /** A change from pending to pending decides nothing, and no other is ever held back. */
  private onChange(missed: boolean): void {
    const isPaced = this.isLargeAndPending();
    const leftMs = this.quietUntil - now();
    if (isPaced && leftMs > 0) this.heldBack ??= setTimeout(() => this.flush(), leftMs);
    else this.tell(missed, isPaced);
  }

  private tell(missed: boolean, isPaced: boolean): void {
    clearTimeout(this.heldBack);
    this.heldBack = undefined;
    this.quietUntil = isPaced ? now() + PACE_MS : 0;
    for (const listener of this.listeners) listener(missed);
  }

  private isLargeAndPending(): boolean {
    if (!this.isWatching) return false;
    try {
      const result = this.evaluator.result();
      return 'state' in result && result.state === 'pending' && result.total > LARGE_SET;
    } catch {
      // Each listener meets the error for itself.
      return false;
    }
  }
}

/** Lets waits that ask the same thing share one evaluator, which ends with the last of them. */
export class SharedEvaluators {
  private readonly entries = new Map<string, Entry>();

  /** `question` tells requests apart, and `create` is called if there is nothing to share. */
  opener(question: string, create: Create): OpenShared {
    // A question may list thousands of objects, and is kept for as long as the wait.
    const key = hash('sha256', question, 'base64');
    return (listener) => {
      const existing = this.entries.get(key);
      const entry = existing?.evaluator.isShareable ? existing : new Entry(this.entries, key, create);
      entry.listeners.add(listener);
      return entry;
    };
  }
}
