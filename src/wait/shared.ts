import { hash } from 'node:crypto';
import type { Check, Sources } from '../checks/check.js';
import { readChoice, withName } from '../checks/set/choice.js';
import { ObjectEvaluator } from '../evaluate/object-evaluator.js';
import { PollEvaluator } from '../evaluate/poll-evaluator.js';
import { LiveCauses } from '../explain/live-causes.js';
import type { LogAccess } from '../explain/lookup/logs.js';
import type { Cluster } from '../kube/cluster.js';
import { StuckClock } from '../stuck/clock.js';
import { Evaluation, type Create, type Follower } from './evaluation.js';

/** Gives an evaluation that tells `follower` of its changes until that leaves. */
export type Open = (follower: Follower) => Evaluation;

export interface CheckOptions {
  cluster: Cluster;
  logs: LogAccess;
  /** Time the errors of the pods, for `stuck_for`. */
  findsStuck: boolean;
}

/** Reads the check's choosers at once, so that a bad one is refused before the wait begins. */
export function creatorOf(check: Check, options: CheckOptions, sources: () => Sources): Create {
  if ('observe' in check) return (listener) => ({ evaluator: new PollEvaluator(check, sources(), listener) });
  const choices = ('sets' in check ? check.sets : [check]).map(readChoice);
  return (listener, name) => ({
    evaluator: new ObjectEvaluator(check, name ? [withName(choices[0]!, name)] : choices, options.cluster, listener),
    causes: new LiveCauses(options, listener),
    stuck: options.findsStuck ? new StuckClock() : undefined,
  });
}

/**
 * The checks that open waits are asking. Waits that ask the same share one evaluation. Waits that differ only in their
 * one object's name share the check, with its parsed selectors and expressions. Each name is still read and judged by
 * itself, so that no object's changes, errors or rights bear on the wait for another.
 */
export class SharedChecks {
  private readonly checks = new Map<string, { create: Create; byName: Map<string, Evaluation> }>();

  /** `question` tells requests apart, but for `name`. Without a name, `own` is used unless an evaluation is shared. */
  opener(question: string, own: Create, name = ''): Open {
    // A question may list thousands of objects, and is kept for as long as the wait.
    const key = hash('sha256', question, 'base64');
    const create = (name && this.checks.get(key)?.create) || own;
    return (follower) => this.find(key, name, create).join(follower);
  }

  private find(key: string, name: string, create: Create): Evaluation {
    const check = this.checks.get(key) ?? { create, byName: new Map<string, Evaluation>() };
    this.checks.set(key, check);
    const existing = check.byName.get(name);
    if (existing?.evaluator.isShareable) return existing;

    const evaluation = new Evaluation(create, name, () => {
      if (check.byName.get(name) === evaluation) check.byName.delete(name);
      if (check.byName.size === 0 && this.checks.get(key) === check) this.checks.delete(key);
    });
    check.byName.set(name, evaluation);
    return evaluation;
  }
}
