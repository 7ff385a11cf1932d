import { jitter, now } from '../util/async.js';
import { asError, UnavailableError } from '../util/errors.js';
import { type Details, type OpenProbe, type Probe, type CheckResult } from '../checks/shared/result.js';

const RETRY_MS = 800;

/** A verdict, and what one wait knows about its age. Times are monotonic. */
export interface Reading {
  verdict: CheckResult;
  /** When the newest look that it rests on began. */
  seenAt: number;
  looking: boolean;
  /** Since when it has been satisfied with no break, and with no gap if gaps count. */
  heldSince?: number;
  /** Since when the source has done nothing but refuse. */
  refusedSince?: number;
}

/** All that a reply needs, taken at one instant. */
export interface Report extends Details {
  check: string;
  verdict: CheckResult;
  hostname?: string;
  children?: Report[];
  /** The child that decides a group's verdict. */
  culprit?: number;
}

/** One wait's knowledge of one check, or of a group. */
export interface Witness {
  look(): void;
  /** Throws if the request turns out to be bad. */
  read(): Reading;
  report(): Report;
  close(): void;
}

/** What a witness knows of its wait. */
export interface Owner {
  changed(): void;
  /** Only stability needs every state. A pass that looks merely confirm must not starve while a watch is behind. */
  gapsCount: boolean;
}

const NO_ANSWER = new UnavailableError('the first look has had no answer');

/** The verdict while the source can't be seen. */
export function unseen(blind: UnavailableError, last?: CheckResult): CheckResult {
  return {
    state: 'unknown',
    reason: blind.reason,
    headline: 'state unknown',
    cause: `${blind.reason}: ${blind.message}`,
    lastSeen: last,
    passed: 0,
    total: last?.total ?? 0,
    blockers: [],
    blocked: 0,
  };
}

/**
 * Keeps a wait from believing a probe, which may be shared and may lag, until a look of the wait's own has
 * succeeded. A look that fails is repeated.
 */
export class ProbeWitness implements Witness {
  private readonly probe: Probe;
  private reading: Reading = { verdict: unseen(NO_ANSWER), seenAt: -Infinity, looking: false };
  private failure?: Error = NO_ANSWER;
  private lastSeen?: CheckResult;
  private lookAgain = false;
  private retry?: NodeJS.Timeout;
  private closed = false;

  constructor(
    private readonly plan: { check: string; open: OpenProbe; hostname?: string },
    private readonly owner: Owner,
  ) {
    this.probe = plan.open((gap) => this.update(gap && owner.gapsCount));
  }

  look(): void {
    clearTimeout(this.retry);
    this.lookAgain = this.reading.looking;
    if (this.lookAgain) return;
    this.reading.looking = true;
    const began = now();
    const done = (failure?: Error): void => {
      if (this.closed) return;
      this.failure = failure;
      this.reading.looking = false;
      if (!failure) this.reading.seenAt = began;
      if (this.lookAgain) this.look();
      else if (failure) this.retry = setTimeout(() => this.look(), jitter(RETRY_MS));
      this.update(false);
    };
    this.probe.look().then(
      () => done(),
      (error: unknown) => done(asError(error)),
    );
  }

  private update(gap: boolean): void {
    if (this.closed || this.failure === NO_ANSWER) return;
    let seen: CheckResult | Error;
    try {
      seen = this.failure ?? this.probe.verdict();
    } catch (error) {
      seen = this.failure = asError(error);
    }
    const { reading } = this;
    if (seen instanceof UnavailableError) reading.verdict = unseen(seen, this.lastSeen);
    else if (!(seen instanceof Error)) reading.verdict = this.lastSeen = seen;
    if (reading.verdict.state !== 'satisfied') reading.heldSince = undefined;
    else if (gap || reading.heldSince === undefined) reading.heldSince = now();
    reading.refusedSince =
      seen instanceof UnavailableError && seen.refused ? (reading.refusedSince ?? now()) : undefined;
    this.owner.changed();
  }

  read(): Reading {
    if (this.failure && !(this.failure instanceof UnavailableError)) throw this.failure;
    return this.reading;
  }

  report(): Report {
    const { verdict } = this.reading;
    return { check: this.plan.check, hostname: this.plan.hostname, verdict, ...verdict.details?.() };
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.retry);
    this.probe.close();
  }
}
