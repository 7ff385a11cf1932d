import type { CheckResult } from '../checks/result.js';
import type { Blocker, Holdup, Matched } from '../params/types.js';
import { now } from '../util/async.js';
import { seconds } from '../util/text.js';
import { Scene, type Stay } from './scene.js';
import { moreTelling, objectKey, troubleKey } from './trouble.js';

const LISTED = 5;
/** Of the troubles that are over, this many of the longest are kept, in case they come back. */
const KEPT = 12;

interface Total {
  key: string;
  blocker: Blocker;
  ms: number;
}

const longestFirst = (one: Total, other: Total): number => other.ms - one.ms;

function addTo(totals: Total[], { key, blocker }: Stay, ms: number): void {
  const total = totals.find((each) => each.key === key);
  if (total) Object.assign(total, { ms: total.ms + ms, blocker: moreTelling(total.blocker, blocker) });
  else totals.push({ key, blocker, ms });
}

/** Where the time of one wait, or of one part of it, has gone. Times are monotonic. */
export class Holdups {
  /** Those of the checks under `all` or `any`. */
  parts?: Holdups[];
  private scene?: Scene;
  /** What holds the check up when no object does: too few objects, or an outage. */
  private own?: Stay;
  /** Since when the scene has been in sight. A shared one may be older than the wait. */
  private inSightSince?: number;
  private firstSeenAt?: number;
  private totals?: Total[];

  constructor(
    private readonly check: string,
    private readonly started: number,
  ) {}

  update(result: CheckResult): void {
    if (result.unread && !result.parts) return;
    if (result.parts) {
      this.parts ??= result.parts.map(({ check }) => new Holdups(check, this.started));
      return result.parts.forEach((part, index) => this.parts![index]!.update(part.result));
    }
    const isUnexplained = result.state !== 'satisfied' && result.blockers.length === 0;
    if (isUnexplained && result.state === 'unknown') {
      this.count(this.scene?.stays);
      this.inSightSince = undefined;
    } else {
      const scene = Scene.of(result, this.scene);
      if (this.scene && scene !== this.scene) this.count(scene.ended);
      this.scene = scene;
      this.firstSeenAt ??= this.own ? now() : this.started;
      this.inSightSince ??= now();
    }
    this.setOwn(isUnexplained ? result : undefined);
  }

  /** What has held it longest by `time`. `latest` are its blockers, if more is known of their causes by now. */
  list(time: number, latest: Blocker[] = []): Holdup[] {
    const totals = this.allTotals(time, latest).sort(longestFirst);
    // Two parts may be held by the same thing at the same time.
    const distinct = new Map<string, Total>();
    for (const total of totals) if (distinct.size < LISTED && !distinct.has(total.key)) distinct.set(total.key, total);
    return [...distinct.values()].map(({ blocker: { kind, name, namespace, reason, message, cause }, ms }) => {
      return { kind, name, namespace, reason, message, cause, seconds: seconds(ms) };
    });
  }

  /** The seconds until an object last began to pass, which was by `time`. */
  after(match: Matched, time: number): number {
    const since = this.scene?.passing?.get(objectKey(match)) ?? time;
    return seconds(Math.min(time, Math.max(since, this.firstSeenAt ?? time)) - this.started);
  }

  private allTotals(time: number, latest: Blocker[]): Total[] {
    if (this.parts) return this.parts.flatMap((part) => part.allTotals(time, latest));
    const totals = (this.totals ?? []).map((total) => ({ ...total }));
    if (this.own) addTo(totals, this.own, Math.max(0, time - this.own.since));
    if (this.inSightSince === undefined) return totals;
    const explained = new Map(latest.map((blocker) => [objectKey(blocker), blocker]));
    for (const stay of this.scene!.stays) {
      const blocker = moreTelling(stay.blocker, explained.get(objectKey(stay.blocker)) ?? stay.blocker);
      addTo(totals, { ...stay, blocker }, this.lengthOf(stay, time));
    }
    return totals;
  }

  private lengthOf({ since }: Stay, time: number): number {
    return Math.max(0, time - Math.max(since, this.inSightSince!));
  }

  private count(ended: Stay[] | undefined): void {
    if (this.inSightSince === undefined) return;
    const time = now();
    for (const stay of ended ?? []) this.keep(stay, this.lengthOf(stay, time));
  }

  private keep(stay: Stay, ms: number): void {
    addTo((this.totals ??= []), stay, ms);
    if (this.totals.length > KEPT) this.totals.sort(longestFirst).pop();
  }

  private setOwn(result: CheckResult | undefined): void {
    const { own } = this;
    const goesOn = own && own.blocker.reason === result?.reason;
    if (own && !goesOn) this.keep(own, now() - own.since);
    this.own = undefined;
    if (!result) return;
    const { reason, cause, headline } = result;
    const message = cause?.replace(`${reason}: `, '') ?? headline;
    const blocker = { kind: 'Check', name: this.check, reason, message };
    this.own = { key: goesOn ? own.key : troubleKey(blocker), blocker, since: goesOn ? own.since : now() };
  }
}
