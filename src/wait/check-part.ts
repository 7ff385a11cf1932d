import { withRemark, type CheckResult } from '../checks/result.js';
import { confirmInstant, isOfOneInstant } from '../evaluate/instant.js';
import type { Selection } from '../kube/selection/selection.js';
import { charge, MS_PER_CHARACTER } from '../query/cost.js';
import { stuckResult } from '../stuck/clock.js';
import { backoffMs, now } from '../util/async.js';
import { asError, NOT_READ_YET, UnavailableError } from '../util/errors.js';
import type { Evaluation, Follower } from './evaluation.js';
import { checkThatExplains, NodeCause, type OwnHost } from './node-cause.js';
import { unknownResult, type Owner, type Part, type Report, type Status } from './part.js';
import type { SharedCheck } from './shared.js';

/** Without `stable_for`, a pass needs one read that finds no missed change, or this many in a row that pass. */
const MAX_CONFIRMING_READS = 3;
const NO_ANSWER = new UnavailableError('the first read has had no answer');

/** One validated check. */
export interface CheckPlan {
  check: string;
  shared: SharedCheck;
  /** The name of its one object, if waits for other names share the check. */
  onlyName?: string;
  ownHost?: OwnHost;
  /** The nodes that it names. */
  nodes?: string[];
  hostname?: string;
  /** The cluster that it reads, if any. */
  cluster?: { name?: string };
}

/** Advice on how things stood before an outage may no longer apply. */
function withoutHints(result: CheckResult | undefined): CheckResult | undefined {
  return result && { ...result, blockers: result.blockers.map((blocker) => ({ ...blocker, hint: undefined })) };
}

const NOT_READ: CheckResult = { ...unknownResult(NOT_READ_YET), unread: true };

/**
 * One check of one wait. Its evaluator may be shared, and its watch may lag. So the part trusts the result only after a
 * read that began after the request.
 */
export class CheckPart implements Part, Follower {
  private evaluation: Evaluation;
  private node?: NodeCause;
  private readonly current: Status = { result: NOT_READ, readAt: -Infinity, isReading: false };
  /** Why the last read failed. */
  private failure?: Error;
  private failures = 0;
  /** The latest result while the source was in sight, without its causes and with them. */
  private plain?: CheckResult;
  private lastSeen?: CheckResult;
  /** Since when the source has been in sight without a break. Only that time counts for `stuck_for`. */
  private inSightSince?: number;
  /** The first read found no kubeconfig or no server. In an install, refusals then follow until RBAC is set up. */
  private beganBeforeServer?: boolean;
  private confirmingReads = 0;
  private isReadUnderWay = false;
  private needsAnotherRead = false;
  private nextRead?: NodeJS.Timeout;

  constructor(
    private readonly plan: CheckPlan,
    private readonly owner: Owner,
  ) {
    this.evaluation = plan.shared.open(this, plan.onlyName);
  }

  refresh(): void {
    this.failures = 0;
    void this.read(false);
  }

  needsConfirming(): boolean {
    return !isOfOneInstant(this.evaluation.evaluator);
  }

  confirm(): void {
    void this.read(true);
  }

  watch(): void {
    if (this.current.readAt > -Infinity) this.evaluation.watch();
  }

  giveUp(): void {
    if (!this.current.isReading) return;
    if (this.current.result.unread) this.failure = this.evaluation.evaluator.whyStale() ?? NO_ANSWER;
    else if (this.current.result.state !== 'unknown') this.failure ??= this.evaluation.evaluator.whyStale();
    this.update(false);
  }

  status(): Status {
    if (this.failure && !(this.failure instanceof UnavailableError)) throw this.failure;
    return this.current;
  }

  report(): Report {
    if (this.evaluation.hasUntoldChange && this.current.result.state === 'pending') this.update(false);
    const { check, hostname, cluster } = this.plan;
    const { result } = this.current;
    const { node } = this;
    const { state, blockers, noneMatch } = node?.plain ?? result;
    const isExplained = state !== 'satisfied' && (blockers.length > 0 || noneMatch);
    const inCluster = isExplained ? this.evaluation.causes?.forReply(this.plain!) : undefined;
    const explain = node ? () => node.forReply(inCluster) : inCluster;
    const details = result.details?.();
    for (const value of (details?.matched ?? []).flatMap(({ ref }) => Object.values(ref.fields ?? {}))) {
      charge(JSON.stringify(value).length * MS_PER_CHARACTER);
    }
    return { check, hostname, context: cluster?.name, result, explain, ...details };
  }

  selections(): Selection[][] {
    return [this.evaluation.evaluator.selections()];
  }

  close(): void {
    clearTimeout(this.nextRead);
    this.node?.close();
    this.evaluation.leave(this);
  }

  onChange(missed: boolean): void {
    if (this.failure || this.current.result.unread || this.owner.isClosed) return;
    this.update(missed);
    this.owner.onChange();
  }

  onGrowth(): void {
    this.owner.onGrowth();
  }

  private async read(onlyConfirm: boolean): Promise<void> {
    clearTimeout(this.nextRead);
    // The read that is under way began too early to serve this call.
    this.needsAnotherRead = this.isReadUnderWay;
    if (this.isReadUnderWay) return;

    const began = now();
    this.current.isReading = true;
    this.isReadUnderWay = true;
    let failure: Error | undefined;
    try {
      await (onlyConfirm ? confirmInstant(this.evaluation.evaluator) : this.refreshEvaluator());
    } catch (error) {
      failure = asError(error);
    }
    // The other waits get any held-back change first, so that all have one result and can share its summary.
    this.evaluation.flush();
    this.isReadUnderWay = false;
    if (this.owner.isClosed) return;

    this.failure = failure;
    if (!failure) this.current.readAt = began;
    if (this.current.heldSince !== undefined) this.confirmingReads++;
    // An unreachable server may answer the next try, so the read counts as still under way. A refusal ends it.
    this.current.isReading = failure instanceof UnavailableError && failure.reason === 'Unreachable';
    if (this.needsAnotherRead) this.refresh();
    else if (failure) this.readIn(backoffMs(this.failures++));
    this.update(false);
    this.owner.onChange();
  }

  private async refreshEvaluator(): Promise<void> {
    await this.evaluation.evaluator.refresh();
    // The evaluator remembers a Job that may have gone before this wait began, so this wait needs a new one.
    while (this.current.readAt === -Infinity && !this.evaluation.evaluator.isShareable && !this.owner.isClosed) {
      const old = this.evaluation;
      this.evaluation = this.plan.shared.open(this, this.plan.onlyName);
      old.leave(this);
      await this.evaluation.evaluator.refresh();
    }
  }

  private readIn(ms: number): void {
    // A timer may fire a fraction of a millisecond early.
    this.nextRead = setTimeout(() => void this.read(false), Math.ceil(Math.max(0, ms)) + 1);
  }

  /** Adds the causes and `stuck_for`. Where time alone may change the result, it plans a read for that time. */
  private see(plain: CheckResult): CheckResult {
    const { evaluator, causes, stuck } = this.evaluation;
    this.inSightSince ??= now();
    clearTimeout(this.nextRead);
    this.plain = plain;
    const result = causes?.addTo(plain) ?? plain;
    if (plain.state !== 'pending') return result;

    const { stuckMs } = this.owner.clock;
    const error = stuck?.oldest(this.inSightSince);
    const stuckAt = (error?.since ?? Infinity) + stuckMs;
    if (error && this.current.readAt >= stuckAt) {
      this.plain = stuckResult(plain, error, stuckMs);
      return { ...this.plain, blockers: this.plain.blockers.map((blocker) => causes?.known(blocker) ?? blocker) };
    }
    const rereadAt = Math.min(stuckAt, evaluator.rereadAt);
    if (rereadAt < Infinity && !this.isReadUnderWay) this.readIn(rereadAt - now());

    if (!stuck?.blindSpot) return result;
    const warning = `stuck_for may miss an error: ${stuck.blindSpot}`;
    this.plain = withRemark(plain, warning);
    return withRemark(result, warning);
  }

  /** Adds what this host shows. It is polled only while the API server, or this host's own Node, is in the way. */
  private withNode(result: CheckResult): CheckResult {
    const { ownHost, nodes } = this.plan;
    const check = ownHost && checkThatExplains(result, ownHost, nodes);
    if (check !== this.node?.check) {
      this.node?.close();
      this.node =
        check &&
        new NodeCause(check, ownHost, () => {
          this.update(false);
          this.owner.onChange();
        });
    }
    return this.node?.addTo(result) ?? result;
  }

  private update(missed: boolean): void {
    const { current } = this;
    let seen: CheckResult | Error;
    try {
      seen = this.failure ?? this.evaluation.evaluator.result();
    } catch (error) {
      this.failure = asError(error);
      return;
    }
    if (seen instanceof UnavailableError) {
      current.result = unknownResult(seen, withoutHints(this.lastSeen));
      this.inSightSince = undefined;
    } else if (!(seen instanceof Error)) {
      this.lastSeen = this.see(seen);
      current.result = this.lastSeen;
    }

    const { reason } = current.result;
    current.result = this.withNode(current.result);
    if (reason !== NOT_READ_YET.reason)
      this.beganBeforeServer ??= reason === 'NoKubeconfig' || reason === 'Unreachable';
    const isRefused = seen instanceof UnavailableError && seen.refused && !this.beganBeforeServer;
    current.refusedSince = isRefused ? (current.refusedSince ?? now()) : undefined;

    if (current.result.state !== 'satisfied') {
      current.heldSince = undefined;
      this.confirmingReads = 0;
      return;
    }
    // A missed change restarts the hold. Without `stable_for` that happens only twice, or busy objects would never
    // pass.
    const restarts = missed && (this.owner.clock.stableMs > 0 || this.confirmingReads < MAX_CONFIRMING_READS - 1);
    if (restarts || current.heldSince === undefined) current.heldSince = now();
  }
}
