import { blockingOf, type CheckResult } from '../checks/shared/result.js';
import { toBlocker } from '../checks/shared/tally.js';
import type { Blocking } from '../explain/cause.js';
import { withBlockers } from '../explain/causes.js';
import { LiveCauses } from '../explain/live-causes.js';
import type { LogAccess } from '../explain/logs.js';
import { StuckClock, type Stuck } from '../explain/stuck-clock.js';
import type { Cluster } from '../kube/cluster.js';
import { UnavailableError } from '../util/errors.js';
import { join, span } from '../util/text.js';
import { extend } from '../util/objects.js';
import { EvaluatorWrapper } from './evaluator-wrapper.js';
import type { Evaluator, Listener, OnEvaluated } from './evaluator.js';

export interface CauseOptions {
  cluster: Cluster;
  logs: LogAccess;
  /** Time the errors of the pods, for `stuck_for`. */
  findsStuck: boolean;
}

const haveSameItems = <T>(a: T[], b: T[]): boolean => a.length === b.length && a.every((item, at) => item === b[at]);

/**
 * Adds the causes to the blockers of a check on objects. It never changes the state of a result. Waits that ask the
 * same thing share one, and with it the look-ups.
 */
export class CauseEvaluator extends EvaluatorWrapper {
  protected readonly inner: Evaluator;
  private readonly causes: LiveCauses;
  private readonly clock?: StuckClock;
  /** The latest result, and the inner one that it was made from. */
  private latest?: { plain: CheckResult; explained: CheckResult };
  /** The result that all waits were last told of. One of them may have asked for a newer one since. */
  private announced?: CheckResult;
  private wasUnseen = false;

  constructor(
    open: (onEvaluated: OnEvaluated) => Evaluator,
    { cluster, logs, findsStuck }: CauseOptions,
    signal: AbortSignal,
    private readonly listener: Listener,
  ) {
    super();
    this.causes = new LiveCauses(cluster, logs, () => this.onCausesChanged());
    this.clock = findsStuck ? new StuckClock() : undefined;
    this.inner = open((key, member, related) => {
      this.clock?.update(key, member, related);
      if (member && member.result.state !== 'satisfied') this.causes.touch();
    });
    signal.addEventListener('abort', () => this.causes.close());
  }

  override watch(): void {
    super.watch();
    this.causes.start();
  }

  result(): CheckResult | UnavailableError {
    const plain = this.inner.result();
    if (plain instanceof UnavailableError) {
      this.wasUnseen = true;
      return plain;
    }
    if (this.wasUnseen) this.clock?.restart();
    this.wasUnseen = false;
    // An error may end without any change to the result, and a wait must not fail on one that has.
    if (plain !== this.latest?.plain || this.clock) this.explain(plain);
    return this.latest!.explained;
  }

  private onCausesChanged(): void {
    try {
      const plain = this.inner.result();
      if (plain instanceof UnavailableError) return;
      this.explain(plain);
    } catch {
      // The request has turned out to be bad, and the inner evaluator has told the waits so.
      return;
    }
    if (this.latest?.explained === this.announced) return;
    this.announced = this.latest?.explained;
    this.listener(false);
  }

  /** Brings `latest` up to date. It stays the same object if nothing is new, so that no wait is woken for nothing. */
  private explain(plain: CheckResult): void {
    const blocking = (): Blocking[] => blockingOf(plain);
    const blockers = this.causes.isFollowing ? this.causes.follow(blocking()) : plain.blockers;
    const stuck = plain.state === 'pending' ? this.clock?.oldest() : undefined;
    const refusal = plain.state === 'pending' && this.clock?.refusal;
    const cause = refusal ? join('; ', plain.cause, `stuck_for may miss an error: ${refusal}`) : plain.cause;

    const earlier = this.latest?.plain === plain ? this.latest.explained : undefined;
    const isSame = earlier && earlier.stuck?.since === stuck?.since && earlier.cause === cause;
    if (isSame && haveSameItems(earlier.blockers, blockers)) return;
    if (plain.blockers.length === 0) {
      this.latest = { plain, explained: plain };
      return;
    }
    const explained = this.forReply(extend(withBlockers(plain, blockers), { cause }), blocking);
    if (stuck) explained.stuck = { since: stuck.since, toFailure: (ms) => this.failure(plain, stuck, ms) };
    this.latest = { plain, explained };
  }

  /** The result once an error has lasted too long: failed, with the object that it holds up as the first blocker. */
  private failure(plain: CheckResult, { member, words }: Stuck, lastedMs: number): CheckResult {
    const all = blockingOf(plain);
    const first = all.find(({ object }) => object === member.object) ?? { ...member, blocker: toBlocker(member) };
    const blocking = [first, ...all.filter((each) => each !== first)];
    const result: CheckResult = {
      ...plain,
      state: 'failed',
      reason: 'Stuck',
      cause: `Stuck for ${span(lastedMs)} (${words})`,
      blockers: blocking.map(({ blocker }) => this.causes.known(blocker)),
    };
    return this.forReply(result, () => blocking);
  }

  private forReply(result: CheckResult, blocking: () => Blocking[]): CheckResult {
    const { details } = result;
    return extend(result, { details: () => ({ ...details?.(), explain: this.causes.forReply(blocking()) }) });
  }
}
