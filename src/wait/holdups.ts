import { hasSameCause, toBlocker } from '../checks/blocker.js';
import { isSameObject, pending, type Blocker, type CheckResult } from '../checks/result.js';
import type { Holdup } from '../params/types.js';
import { now } from '../util/async.js';
import { NOT_READ_YET } from '../util/errors.js';
import { join, seconds } from '../util/text.js';

const LISTED = 5;
/** Of the causes that are over, this many of the longest are kept, in case they come back. */
const KEPT = 12;
/** What lasts less than this is only a moment, and explains nothing. */
const MOMENT_MS = 1000;
/** An error that was there from the start has been looked up by this time. One that shows later is new. */
const LOOK_UP_MS = 5000;

/** An object that is in the way now, and has been for the same cause without a break. */
interface Ongoing {
  latest: Blocker;
  /** The blocker that `held_by` shows. It is an earlier one if that said more. */
  shown: Blocker;
  since: number;
  changedAt: number;
  /** The last blocker before `shown` that was there for more than a moment. */
  steady?: Blocker;
}

/** How long one object has been in the way for one cause. It does not keep the object in memory. */
interface Total extends Omit<Holdup, 'seconds'>, Pick<Blocker, 'causeKey' | 'loop'> {
  ms: number;
}

const longestFirst = (one: Total, other: Total): number => other.ms - one.ms;
const isSame = (one: Total, other: Total): boolean => one.causeKey === other.causeKey && isSameObject(one, other);

/** Picks the later of two blockers, unless only the earlier is a back-off and so shows that the failure repeats. */
function clearer<T extends Pick<Blocker, 'loop'>>(earlier: T, later: T): T {
  return earlier.loop?.isBackingOff && !later.loop?.isBackingOff ? earlier : later;
}

/** Whether a later blocker of the same object has an error that came only after the time that has been counted. */
const hasNewError = ({ latest, since }: Ongoing, later: Blocker, time: number): boolean =>
  later.isBroken && !latest.isBroken && time - since > LOOK_UP_MS;

/** A count often changes just before its cause ends, as to "0 pods active". The earlier one says what the time was. */
function asEnded(ongoing: Ongoing, time: number): Ongoing {
  const { shown, steady, changedAt } = ongoing;
  const isLastMoment = time - changedAt < MOMENT_MS && !shown.loop && steady?.causeKey === shown.causeKey;
  return isLastMoment ? { ...ongoing, shown: steady } : ongoing;
}

function addTo(totals: Total[], { latest, shown, since }: Ongoing, time: number): void {
  const { kind, name, namespace, reason, message, cause, loop } = shown;
  const ms = Math.max(0, time - since);
  const total: Total = { kind, name, namespace, reason, message, cause, loop, causeKey: latest.causeKey, ms };
  const earlier = totals.find((each) => isSame(each, total));
  if (earlier) Object.assign(earlier, clearer(earlier, total), { ms: earlier.ms + ms });
  else totals.push(total);
}

/** Where the time of one wait, or of one part of it, has gone. Times are monotonic. */
export class Holdups {
  /** Under `all` or `any`: the holdups of each check. */
  parts?: Holdups[];
  private ongoing: Ongoing[] = [];
  private ended?: Total[];
  /** When the check's objects were first seen, and whether an outage came before that. */
  private firstSeenAt?: number;
  private beganUnseen = false;

  constructor(
    private readonly check: string,
    private readonly started: number,
  ) {}

  /** `isSpare` is for a part that holds nothing up, since another part of its `any` holds or may turn out to. */
  update(result: CheckResult, isSpare = false): void {
    const { parts } = result;
    if (parts) {
      const mayHold = this.check === 'any' && parts.some(({ result }) => result.state === 'satisfied' || result.unread);
      this.parts ??= parts.map(({ check }) => new Holdups(check, this.started));
      return parts.forEach((part, index) => this.parts![index]!.update(part.result, isSpare || mayHold));
    }
    if (result.unread) return;
    const isCheckInTheWay = result.state !== 'satisfied' && result.blockers.length === 0;
    if (isCheckInTheWay && result.state === 'unknown') this.beganUnseen ||= this.firstSeenAt === undefined;
    else this.firstSeenAt ??= now();
    if (isSpare) this.follow([]);
    else this.follow(isCheckInTheWay ? [this.blockerOfCheck(result)] : result.blockers);
  }

  /** What has held it longest by `time`. `explained` are its blockers, if more is known of their causes by now. */
  list(time: number, explained: Blocker[] = []): Holdup[] {
    const listed: Total[] = [];
    for (const total of this.totals(time, explained).sort(longestFirst)) {
      if (total.reason === NOT_READ_YET.reason && total.ms < MOMENT_MS) continue;
      // Two parts may be held by the same thing at the same time.
      if (listed.length < LISTED && !listed.some((each) => isSame(each, total))) listed.push(total);
    }
    return listed.map(({ kind, name, namespace, reason, message, cause, ms }) => {
      return { kind, name, namespace, reason, message, cause, seconds: seconds(ms) };
    });
  }

  /** The seconds that the wait spent on an object that has passed from `since` on. The wait ended at `time`. */
  after(since: number, time: number): number {
    const { firstSeenAt = time } = this;
    if (since <= firstSeenAt && !this.beganUnseen) return 0;
    return seconds(Math.min(time, Math.max(since, firstSeenAt)) - this.started);
  }

  private follow(blockers: Blocker[]): void {
    const time = now();
    const before = this.ongoing;
    // Every wait on the set does this at every change, and most blockers are the same ones in the same places.
    const left = before.filter(({ latest }, place) => latest !== blockers[place]);
    this.ongoing = blockers.map((blocker, place) => {
      if (before[place]?.latest === blocker) return before[place];
      const index = left.findIndex(
        (each) =>
          isSameObject(each.latest, blocker) && hasSameCause(each.latest, blocker) && !hasNewError(each, blocker, time),
      );
      if (index === -1) return { latest: blocker, shown: blocker, since: time, changedAt: time };
      const [ongoing] = left.splice(index, 1) as [Ongoing];
      if (time - ongoing.changedAt >= MOMENT_MS) ongoing.steady = ongoing.shown;
      ongoing.changedAt = time;
      ongoing.latest = blocker;
      ongoing.shown = clearer(ongoing.shown, blocker);
      return ongoing;
    });
    for (const ongoing of left) {
      addTo((this.ended ??= []), asEnded(ongoing, time), time);
      if (this.ended.length > KEPT) this.ended.sort(longestFirst).pop();
    }
  }

  private totals(time: number, explained: Blocker[]): Total[] {
    if (this.parts) return this.parts.flatMap((part) => part.totals(time, explained));
    const totals = (this.ended ?? []).map((total) => ({ ...total }));
    for (const ongoing of this.ongoing) {
      const found = explained.find((blocker) => isSameObject(blocker, ongoing.latest));
      const newest = found && !hasNewError(ongoing, found, time) ? found : ongoing.shown;
      addTo(totals, { ...ongoing, shown: clearer(ongoing.shown, newest) }, time);
    }
    return totals;
  }

  /** Stands for the check itself where no object is in the way, as in an outage or with too few objects. */
  private blockerOfCheck({ reason, message, remark, headline }: CheckResult): Blocker {
    const result = pending(reason, join('; ', message, remark) || headline);
    return { ...toBlocker({ ref: { kind: 'Check', name: this.check }, result }), causeKey: reason };
  }
}
