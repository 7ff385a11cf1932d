import type { Blocker, CheckResult } from '../checks/result.js';
import { blockersOf, ownWords, splitSummary, summarize, summary } from '../explain/summary.js';
import type { Clock } from '../params/clock.js';
import type { Moment } from '../params/types.js';
import { now } from '../util/async.js';
import { nameOf } from '../util/blocker-text.js';
import { seconds, span } from '../util/text.js';
import { Holdups } from './holdups.js';

export const UNREAD = 'reading the current state';
/** The timeline keeps its first line, the latest few, and of the rest those that lasted longest. */
const MAX_MOMENTS = 21;
const LATEST_KEPT = 5;
/** While a `stable_for` wait holds, its caller is told so this many times, and at most once a second. */
const HOLD_REPORTS = 5;
const MIN_HOLD_REPORT_MS = 1000;

export interface Line extends Moment {
  reason: string;
  /** `msg` without the first blocker's cause, if that is the same as in the line before. */
  brief?: string;
}

export interface LineReader {
  /** Gets each new line of progress, which may quote a container's log. */
  onLine?(this: void, line: Line): void;
}

/** Drops the state that lasted the shortest time, and marks the gap on the one before it. */
function dropShortest(timeline: Moment[]): void {
  const lengths = timeline
    .slice(1, -LATEST_KEPT)
    .map(({ at, left_out }, index) => (left_out ?? timeline[index + 2]!).at - at);
  const index = 1 + lengths.indexOf(Math.min(...lengths));
  const [dropped] = timeline.splice(index, 1) as [Moment];
  const gap = (timeline[index - 1]!.left_out ??= { at: dropped.at, count: 0 });
  gap.count += 1 + (dropped.left_out?.count ?? 0);
}

const isHeld = ({ state, unread, parts }: CheckResult): boolean =>
  state !== 'satisfied' && (parts ? parts.some((part) => isHeld(part.result)) : !unread);

/** The last result from before an outage, also for each part. Without an outage it is the result itself. */
export function asLastSeen(result: CheckResult): CheckResult {
  if (result.lastSeen) return result.lastSeen;
  if (result.state !== 'unknown' || !result.parts) return result;
  const parts = result.parts.map((part) => ({ ...part, result: asLastSeen(part.result) }));
  if (parts.every((part, index) => part.result === result.parts![index]!.result)) return result;
  return { ...result, parts, passed: parts.filter((part) => part.result.state === 'satisfied').length };
}

const isCrashLoop = ({ loop }: Blocker): boolean => loop?.type === 'crash';

/** Progress gets a new line when this changes. It is the line itself, except that a crash loop counts as one state. */
function progressKey(result: CheckResult): string {
  const blockers = blockersOf(result);
  if (!blockers.some(isCrashLoop)) return summary(result);
  const checks = [result, ...(result.parts?.map((part) => part.result) ?? [])];
  return [
    checks.map((each) => [each.state, each.headline, ownWords(each)]),
    blockers.map((each) => [each.kind, nameOf(each), isCrashLoop(each) ? each.causeKey : each.reason + each.message]),
  ].join();
}

/** The progress of one open wait: its latest line, and the timeline of earlier ones. */
export class Progress {
  /** Its lines never quote a container's log. */
  timeline: Moment[] = [];
  result?: CheckResult;
  /** Absent until something holds the wait. */
  holdups?: Holdups;
  private key?: string;
  private heldSince?: number;
  /** The caller's latest line, and what that said of the first blocker. */
  private callerLine?: string;
  private toldFirst?: string;
  /** Whether the caller's latest line quoted a log. */
  private hasToldLog = false;
  private holdTimer?: NodeJS.Timeout;

  constructor(
    private readonly check: string,
    readonly clock: Clock,
    private readonly caller: LineReader,
  ) {}

  /** Returns the line for the timeline, if it is a new one. */
  update(result: CheckResult, heldSince: number | undefined): string | undefined {
    const holdChanged = this.clock.stableMs > 0 && heldSince !== this.heldSince;
    if (result === this.result && !holdChanged) return undefined;
    const key = progressKey(result);
    const hasChanged = key !== this.key;
    this.key = key;
    this.result = result;
    this.heldSince = heldSince;
    if (isHeld(result)) this.holdups ??= new Holdups(this.check, this.clock.arrivedAt);
    this.holdups?.update(result);
    if (this.caller.onLine) this.updateCaller(hasChanged, holdChanged);

    const line = summary(result);
    if (!hasChanged || line === this.timeline.at(-1)?.msg) return undefined;
    this.timeline = this.timeline.concat(this.moment(line));
    if (this.timeline.length > MAX_MOMENTS) dropShortest(this.timeline);
    return line;
  }

  /** Where the wait stands now. Only a trusted reader gets the last line of a container's log. */
  line(trusted: boolean): string {
    const { result, heldSince } = this;
    const { stableMs } = this.clock;
    if (!result) return UNREAD;
    if (stableMs > 0 && heldSince !== undefined) {
      const heldMs = Math.floor((now() - heldSince) / 1000) * 1000;
      const held = `, held for ${span(heldMs)} of ${span(stableMs)}`;
      const unconfirmed = `, but the read that must confirm ${span(stableMs)} of that has had no answer`;
      return summarize(result, { after: heldMs > stableMs ? unconfirmed : held });
    }
    return trusted && this.blockers()[0]?.log ? summarize(result, { withLog: true }) : summary(result);
  }

  /** What is in the way, or was when the source was last seen. */
  blockers(): Blocker[] {
    return this.result ? blockersOf(asLastSeen(this.result)) : [];
  }

  stop(): void {
    clearInterval(this.holdTimer);
  }

  private moment(msg: string): Moment {
    return { at: seconds(now() - this.clock.arrivedAt), msg };
  }

  private updateCaller(hasChanged: boolean, holdChanged: boolean): void {
    if (holdChanged) this.reportHold();
    const hasLog = Boolean(this.blockers()[0]?.log);
    if (!hasChanged && !holdChanged && (this.hasToldLog || !hasLog)) return;
    this.hasToldLog = hasLog;
    this.tellCaller();
  }

  private tellCaller(): void {
    const line = this.line(true);
    if (line === this.callerLine) return;
    this.callerLine = line;
    const { first, brief } = splitSummary(this.result!) ?? {};
    const isRepeated = first === this.toldFirst;
    this.toldFirst = first;
    this.caller.onLine?.({ ...this.moment(line), reason: this.result!.reason, brief: isRepeated ? brief : undefined });
  }

  private reportHold(): void {
    clearInterval(this.holdTimer);
    if (this.heldSince === undefined) return;
    this.holdTimer = setInterval(
      () => this.tellCaller(),
      Math.max(MIN_HOLD_REPORT_MS, this.clock.stableMs / HOLD_REPORTS),
    );
  }
}
