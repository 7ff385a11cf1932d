import type { CheckResult } from '../checks/shared/result.js';
import { blockersOf, summarize, summary } from '../explain/summary.js';
import type { Blocker, Moment } from '../params/types.js';
import { now } from '../util/async.js';
import { span } from '../util/text.js';
import { seconds } from './reply.js';

/** The timeline keeps its first line and this many of the latest. */
const CHANGES_KEPT = 20;
/** While a `stable_for` wait holds, its caller is told so this many times, and at most once a second. */
const HOLD_REPORTS = 5;
const MIN_HOLD_REPORT_MS = 1000;

export interface ProgressListeners {
  /** Gets each new line that anyone may see. */
  onPublicLine(line: string, result: CheckResult): void;
  /** Gets each new line for the wait's own caller, which may quote a container's log. */
  onCallerLine?(moment: Moment): void;
}

/** What one open wait has to say of itself: its latest line, and the timeline of earlier ones. */
export class Progress {
  /** It never quotes a container's log. */
  readonly timeline: Moment[] = [];
  result?: CheckResult;
  private readonly started = now();
  private heldSince?: number;
  private callerLine?: string;
  private holdTimer?: NodeJS.Timeout;

  constructor(
    private readonly stableMs: number,
    private readonly listeners: ProgressListeners,
  ) {}

  /** `heldSince` is when the check began to hold without a break, if it holds. */
  update(result: CheckResult, heldSince: number | undefined): void {
    const holdChanged = this.stableMs > 0 && heldSince !== this.heldSince;
    if (result === this.result && !holdChanged) return;
    this.result = result;
    this.heldSince = heldSince;

    const line = summary(result);
    if (line !== this.timeline.at(-1)?.msg) {
      this.timeline.push(this.moment(line));
      if (this.timeline.length > CHANGES_KEPT + 1) this.timeline.splice(1, 1);
      this.listeners.onPublicLine(line, result);
    }
    if (!this.listeners.onCallerLine) return;
    if (holdChanged) this.reportHold();
    this.tellCaller();
  }

  /** Where the wait stands now. Only a trusted reader gets the last line of a container's log. */
  line(trusted: boolean): string {
    const { result, heldSince, stableMs } = this;
    if (!result) return 'reading the current state';
    if (stableMs > 0 && heldSince !== undefined) {
      const wholeSeconds = Math.floor((now() - heldSince) / 1000);
      return summarize(result, { after: `, held for ${span(wholeSeconds * 1000)} of ${span(stableMs)}` });
    }
    return trusted && this.blockers()[0]?.log ? summarize(result, { withLog: true }) : summary(result);
  }

  /** What is in the way, or was when the source was last seen. */
  blockers(): Blocker[] {
    return this.result ? blockersOf(this.result.lastSeen ?? this.result) : [];
  }

  stop(): void {
    clearInterval(this.holdTimer);
  }

  private moment(msg: string): Moment {
    return { at: seconds(now() - this.started), msg };
  }

  private tellCaller(): void {
    const line = this.line(true);
    if (line === this.callerLine) return;
    this.callerLine = line;
    this.listeners.onCallerLine?.(this.moment(line));
  }

  private reportHold(): void {
    clearInterval(this.holdTimer);
    if (this.heldSince === undefined) return;
    this.holdTimer = setInterval(() => this.tellCaller(), Math.max(MIN_HOLD_REPORT_MS, this.stableMs / HOLD_REPORTS));
  }
}
