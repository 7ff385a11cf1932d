import type { Clock } from '../params/clock.js';
import { now } from '../util/async.js';
import { asError, type UnavailableError } from '../util/errors.js';
import { span } from '../util/text.js';
import { witness } from './group.js';
import type { Plan, State, CheckResult } from '../checks/shared/result.js';
import { unseen, type Reading, type Report, type Witness } from './witness.js';

/** Leaves a second for explaining, within the ten that one look may take. */
const ONE_LOOK_MS = 9000;
const LAST_LOOK_MS = 2000;
/** A starting API server may briefly refuse a caller that it knows. */
const REFUSAL_MS = 15_000;

export interface Ending {
  /** `pending` means that time ran out. */
  state: State;
  report: Report;
  elapsedMs: number;
}

/** One wait under one clock. It decides when a verdict becomes the answer, and nothing else. */
export class Wait {
  readonly started = now();
  readonly ended: Promise<Ending>;
  private readonly witness: Witness;
  private resolve!: (ending: Ending) => void;
  private reject!: (error: Error) => void;
  private limit?: NodeJS.Timeout;
  private alarm?: NodeJS.Timeout;
  private timeIsUp = false;
  private over = false;

  constructor(
    private readonly plan: Plan,
    private readonly clock: Clock,
    private readonly onVerdict: (verdict: CheckResult, heldSince?: number) => void,
  ) {
    this.ended = new Promise((resolve, reject) => ([this.resolve, this.reject] = [resolve, reject]));
    this.witness = witness(plan, { changed: () => this.step(), gapsCount: clock.stableMs > 0 });
    if (clock.limitMs === 0) this.lastLook(ONE_LOOK_MS);
    else {
      this.limit = setTimeout(() => this.lastLook(LAST_LOOK_MS), Math.ceil(clock.limitMs) + 1);
      this.witness.look();
    }
  }

  /** Ends the wait without an answer from its source. */
  abandon(why: UnavailableError): void {
    if (this.over) return;
    const { check, hostname }: Pick<Report, 'check' | 'hostname'> = this.plan;
    const { verdict } = this.witness.read();
    this.end('unknown', { check, hostname, verdict: unseen(why, verdict.state === 'unknown' ? undefined : verdict) });
  }

  private lastLook(ms: number): void {
    this.timeIsUp = true;
    this.limit = setTimeout(() => this.step(true), ms);
    this.witness.look();
  }

  private step(giveUp = false): void {
    if (this.over) return;
    clearTimeout(this.alarm);
    try {
      const reading = this.witness.read();
      this.onVerdict(reading.verdict, reading.heldSince);
      const state = this.decide(reading);
      if (state) this.end(state, this.witness.report());
      else if (giveUp || (this.timeIsUp && !this.witness.read().looking)) this.expire(reading);
    } catch (error) {
      this.close();
      this.reject(asError(error));
    }
  }

  /** The answer, if there is one now. Otherwise it sets in motion what is needed for one. */
  private decide({ verdict, seenAt, looking, heldSince, refusedSince }: Reading): State | undefined {
    const { stableMs, failFast } = this.clock;
    if (heldSince !== undefined) {
      const confirmFrom = stableMs > 0 || verdict.provisional ? heldSince + stableMs : -Infinity;
      if (seenAt >= confirmFrom) return 'satisfied';
      if (this.reached(confirmFrom) && !looking) this.witness.look();
    } else if (failFast && verdict.state === 'failed') return 'failed';
    else if (failFast && refusedSince !== undefined && this.reached(refusedSince + REFUSAL_MS)) return 'unknown';
    return undefined;
  }

  /** Whether `time` has come. If not, the wait wakes then. */
  private reached(time: number): boolean {
    const left = time - now();
    if (left > 0) this.alarm = setTimeout(() => this.step(), Math.ceil(left));
    return left <= 0;
  }

  private expire({ verdict, heldSince }: Reading): void {
    const report = this.witness.report();
    if (heldSince !== undefined) {
      const [held, wanted] = [now() - heldSince, this.clock.stableMs];
      const why =
        held < wanted ? `it has held for ${span(held)} of ${span(wanted)}` : 'no fresh look confirmed it in time';
      report.verdict = {
        ...verdict,
        state: 'pending',
        reason: 'NotStable',
        cause: `NotStable: ${why}`,
        culprit: undefined,
      };
      report.culprit = undefined;
    }
    this.end(verdict.state === 'unknown' ? 'unknown' : 'pending', report);
  }

  private end(state: State, report: Report): void {
    this.close();
    this.resolve({ state, report, elapsedMs: now() - this.started });
  }

  private close(): void {
    this.over = true;
    clearTimeout(this.limit);
    clearTimeout(this.alarm);
    this.witness.close();
  }
}
