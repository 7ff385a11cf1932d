import type { ObjectCheck, CombinedCheck } from '../checks/check.js';
import { readChoice } from '../checks/set/choice.js';
import { CombinedEvaluator } from '../evaluate/combined-evaluator.js';
import type { Evaluator, Listener, OnEvaluated } from '../evaluate/evaluator.js';
import { ObjectEvaluator } from '../evaluate/object-evaluator.js';
import { LiveCauses } from '../explain/live-causes.js';
import type { LogAccess } from '../explain/lookup/logs.js';
import type { Cluster } from '../kube/cluster.js';
import { StuckClock } from '../stuck/clock.js';

/** What waits with the same parameters share. Only checks on objects have causes, and can be stuck. */
interface Evaluation {
  evaluator: Evaluator;
  causes?: LiveCauses;
  stuck?: StuckClock;
}

/** Makes an evaluation that tells `listener` of its changes. */
export type Create = (listener: Listener) => Evaluation;

export interface Shared extends Evaluation {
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
  const sets = ('sets' in check ? check.sets : [check]).map((set) => ({ set, choice: readChoice(set) }));
  return (listener) => {
    const causes = new LiveCauses(cluster, logs, listener);
    const stuck = findsStuck ? new StuckClock() : undefined;
    const onEvaluated: OnEvaluated = (key, member, related) => {
      if (member && member.result.state !== 'satisfied') causes.touch();
      return stuck?.update(key, member, related) ?? false;
    };
    const each = sets.map(({ set, choice }) => new ObjectEvaluator(set, choice, cluster, listener, onEvaluated));
    return { evaluator: 'sets' in check ? new CombinedEvaluator(check, each) : each[0]!, causes, stuck };
  };
}

class Entry implements Shared {
  readonly evaluator: Evaluator;
  readonly causes?: LiveCauses;
  readonly stuck?: StuckClock;
  readonly listeners = new Set<Listener>();

  constructor(
    private readonly entries: Map<string, Entry>,
    private readonly key: string,
    create: Create,
  ) {
    const { evaluator, causes, stuck } = create((missed) => this.listeners.forEach((listener) => listener(missed)));
    this.evaluator = evaluator;
    this.causes = causes;
    this.stuck = stuck;
    entries.set(key, this);
  }

  leave(listener: Listener): void {
    this.listeners.delete(listener);
    if (this.listeners.size > 0) return;
    if (this.entries.get(this.key) === this) this.entries.delete(this.key);
    this.causes?.close();
    this.evaluator.close();
  }
}

/** Lets waits that ask the same thing share one evaluator, which ends with the last of them. */
export class SharedEvaluators {
  private readonly entries = new Map<string, Entry>();

  /** `key` tells requests apart, and `create` is called if there is nothing to share. */
  opener(key: string, create: Create): OpenShared {
    return (listener) => {
      const existing = this.entries.get(key);
      const entry = existing?.evaluator.isShareable ? existing : new Entry(this.entries, key, create);
      entry.listeners.add(listener);
      return entry;
    };
  }
}
