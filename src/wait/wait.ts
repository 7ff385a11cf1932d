import type { CheckResult, State } from '../checks/result.js';
import type { Clock } from '../params/clock.js';
import { inOneStep } from '../query/cost.js';
import { now } from '../util/async.js';
import { asError, UnavailableError } from '../util/errors.js';
import { schedule } from '../util/slices.js';
import { span } from '../util/text.js';
import { createPart, type Plan } from './group.js';
import { refuseOverload } from './load.js';
import { unknownResult, type Owner, type Part, type Report, type Status } from './part.js';

/** /v1/check may take ten seconds, and needs one of them for looking up causes. */
const ONLY_READ_MS = 9000;
const LAST_READ_MS = 2000;
/** A starting API server may briefly refuse a caller that it knows. */
const REFUSAL_MS = 15_000;

/** If one part of `all` fails at once, the others get this long to finish their first reads for the reply. */
const OTHER_PARTS_MS = 1000;

/** How often a growing request is checked against its limits. In this time it can gain only a few MB. */
const WEIGH_EVERY_MS = 50;

const REFUSAL_HINT = 'If the rights are still to come, wait for them with fail_fast=false.';

const NOT_CONFIRMED = new UnavailableError('it seemed to hold, but no read confirmed that in time');

export interface Ending {
  /** The state is `pending` if time ran out. */
  state: State;
  report: Report;
  elapsedMs: number;
  /** Advice on why the wait ended as it did. */
  hint?: string;
}

export interface Observer {
  /** `heldSince` is when the check began to hold without a break, if it holds. */
  onResult(result: CheckResult, heldSince?: number): void;
  onEnd(ending: Ending | Error): void;
}

/** A wait is `waiting` until its timeout, then takes a `last read`, and is `overdue` if that does not end in time. */
type Phase = 'waiting' | 'last read' | 'overdue';

const hasUnread = ({ unread = false, parts = [] }: CheckResult): boolean =>
  unread || parts.some(({ result }) => hasUnread(result));

/** One wait under one clock. It decides when a result becomes the answer, and nothing else. */
export class Wait implements Owner {
  isClosed = false;

  private readonly part: Part;
  private phase: Phase = 'waiting';
  private phaseTimer?: NodeJS.Timeout;
  private alarm?: NodeJS.Timeout;
  private weighedAt = -Infinity;

  constructor(
    private readonly plan: Plan,
    readonly clock: Clock,
    private readonly observer: Observer,
  ) {
    this.part = createPart(plan, this);

    if (clock.limitMs === 0) {
      this.readLast(ONLY_READ_MS);
      return;
    }
    // A timer may fire a fraction of a millisecond early.
    const leftMs = Math.ceil(this.clock.arrivedAt + clock.limitMs - now()) + 1;
    this.phaseTimer = setTimeout(() => this.readLast(LAST_READ_MS), Math.max(0, leftMs));
    this.part.refresh();
  }

  onChange(): void {
    schedule(this.step);
  }

  onGrowth(): void {
    if (!('children' in this.plan) || now() - this.weighedAt < WEIGH_EVERY_MS) return;
    this.weighedAt = now();
    this.guarded(() => refuseOverload(this.part.selections()));
  }

  /** Ends the wait without an answer from its source. */
  abandon(why: UnavailableError): void {
    this.guarded(() => {
      const { check, hostname }: Pick<Report, 'check' | 'hostname'> = this.plan;
      const { result } = this.part.status();
      const showsNothing = result.state === 'unknown' && result.blockers.length === 0;
      this.end('unknown', {
        check,
        hostname,
        result: unknownResult(why, showsNothing ? result.lastSeen : result),
      });
    });
  }

  private readLast(limitMs: number): void {
    const enter = (phase: Phase, action: () => void): void =>
      schedule(() => {
        this.phase = phase;
        this.guarded(action);
      });
    this.phaseTimer = setTimeout(() => enter('overdue', this.step), limitMs);
    enter('last read', () => this.part.refresh());
  }

  /** Runs whenever the result or the time may have changed the answer. */
  private readonly step = (): void =>
    this.guarded(() => {
      clearTimeout(this.alarm);
      if (this.phase === 'overdue') this.part.giveUp();
      const status = this.part.status();
      this.observer.onResult(status.result, status.heldSince);

      const answer = this.decide(status);
      const lacksRights = answer === 'unknown' && status.result.reason === 'Forbidden';
      if (answer) return this.end(answer, this.report(), lacksRights ? REFUSAL_HINT : undefined);
      const { isReading, heldSince } = this.part.status();
      if (this.phase === 'overdue' || (this.phase === 'last read' && !isReading)) return this.expire(status);
      // A pass that is only being confirmed needs no watch.
      const isAboutToPass = heldSince !== undefined && this.clock.stableMs === 0;
      if (this.phase === 'waiting' && !isAboutToPass) this.part.watch();
    });

  /** The answer, if there is one now. Otherwise it starts what is needed for one. */
  private decide({ result, readAt, isReading, heldSince, refusedSince }: Status): State | undefined {
    const { stableMs, failFast } = this.clock;
    if (heldSince !== undefined) {
      if (stableMs === 0 && !this.part.needsConfirming()) return 'satisfied';
      // A watch may be behind, so only a read that begins after the whole period shows that nothing broke it.
      const dueAt = heldSince + stableMs;
      if (readAt >= dueAt) return 'satisfied';
      if (isReading || !this.hasCome(dueAt)) return undefined;
      if (stableMs > 0) this.part.refresh();
      else this.part.confirm();
      return undefined;
    }
    if (!failFast) return undefined;
    if (result.state === 'failed')
      return !hasUnread(result) || this.hasCome(this.clock.arrivedAt + OTHER_PARTS_MS) ? 'failed' : undefined;
    if (refusedSince !== undefined && this.hasCome(refusedSince + REFUSAL_MS)) return 'unknown';
    return undefined;
  }

  /** Whether `time` has come. If not, the wait wakes then. */
  private hasCome(time: number): boolean {
    const leftMs = time - now();
    if (leftMs > 0) this.alarm = setTimeout(() => schedule(this.step), Math.ceil(leftMs));
    return leftMs <= 0;
  }

  /** Time is up. It is a timeout only if the check was seen not to hold, or not for long enough. */
  private expire({ result, heldSince }: Status): void {
    const report = this.report();
    if (heldSince !== undefined) {
      const heldMs = now() - heldSince;
      const { stableMs } = this.clock;
      const message = `it has held for ${span(heldMs)} of ${span(stableMs)}`;
      report.result =
        heldMs < stableMs
          ? { ...result, state: 'pending', reason: 'NotStable', message, remark: undefined, culprit: undefined }
          : { ...unknownResult(NOT_CONFIRMED, result), parts: result.parts };
    }
    this.end(report.result.state === 'unknown' ? 'unknown' : 'pending', report);
  }

  private report(): Report {
    return inOneStep(() => this.part.report());
  }

  private end(state: State, report: Report, hint?: string): void {
    this.close();
    this.observer.onEnd({ state, report, elapsedMs: now() - this.clock.arrivedAt, hint });
  }

  /** Runs `action` unless the wait has ended. An error, as for a request that turns out to be bad, ends it. */
  private guarded(action: () => void): void {
    if (this.isClosed) return;
    try {
      action();
    } catch (error) {
      this.close();
      this.observer.onEnd(asError(error));
    }
  }

  private close(): void {
    clearTimeout(this.phaseTimer);
    clearTimeout(this.alarm);
    this.isClosed = true;
    this.part.close();
  }
}
