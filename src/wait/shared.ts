import type { Check } from '../checks/check.js';
import { readChoice, withName } from '../checks/set/choice.js';
import { ObjectEvaluator } from '../evaluate/object-evaluator.js';
import { PollEvaluator } from '../evaluate/poll-evaluator.js';
import { LiveCauses } from '../explain/live-causes.js';
import type { LogAccess } from '../explain/lookup/logs.js';
import type { Cluster } from '../kube/cluster.js';
import { StuckClock } from '../stuck/clock.js';
import { Evaluation, type Create, type Follower } from './evaluation.js';
import { sourcesFor, type Host } from './sources.js';

export interface CheckOptions {
  cluster: Cluster;
  logs: LogAccess;
  /** Whether to time the errors of the pods, for `stuck_for`. */
  findsStuck: boolean;
}

/** Parses the check's selectors and counts at once, so that a bad one is refused before the wait begins. */
export function creatorOf(check: Check, options: CheckOptions, host: Host): Create {
  if ('observe' in check) {
    const sources = sourcesFor(options.cluster, host, options.logs);
    return (listener) => ({ evaluator: new PollEvaluator(check, sources, listener) });
  }
  const choices = ('sets' in check ? check.sets : [check]).map(readChoice);
  return (listener, name) => ({
    evaluator: new ObjectEvaluator(check, name ? [withName(choices[0]!, name)] : choices, options.cluster, listener),
    causes: new LiveCauses(options, listener),
    stuck: options.findsStuck ? new StuckClock() : undefined,
  });
}

/**
 * One check, for all the open waits that ask it. Waits that differ only in their one object's name share it too, with
 * its parsed selectors and expressions. Each name is still read and judged by itself, so that no object's changes,
 * errors or rights bear on the wait for another.
 */
export class SharedCheck {
  /** What is being evaluated, by name. A check that names no object, or several, has the name ''. */
  private readonly evaluations = new Map<string, Evaluation>();

  /** `inUse` holds the checks that have evaluations, each under a `key` that tells their requests apart. */
  constructor(
    private readonly inUse: Map<string, SharedCheck>,
    private readonly key: string,
    private readonly create: Create,
  ) {}

  /** Gives an evaluation that tells `follower` of its changes until that leaves. */
  open(follower: Follower, name = ''): Evaluation {
    // Another wait may have begun with the same key since this one was planned.
    const shared = this.inUse.get(this.key) ?? this;
    this.inUse.set(shared.key, shared);
    if (!shared.evaluations.get(name)?.evaluator.isShareable) {
      shared.evaluations.set(name, new Evaluation(this.create, name, shared));
    }
    return shared.evaluations.get(name)!.join(follower);
  }

  forget(evaluation: Evaluation): void {
    if (this.evaluations.get(evaluation.name) === evaluation) this.evaluations.delete(evaluation.name);
    if (this.evaluations.size === 0 && this.inUse.get(this.key) === this) this.inUse.delete(this.key);
  }
}
