import { toBlocker } from '../checks/blocker.js';
import { optional, type Reader } from '../checks/reader.js';
import { isSameObject, type CheckResult, type Finding } from '../checks/result.js';
import { now } from '../util/async.js';
import { NOT_READ_YET } from '../util/errors.js';
import { span } from '../util/text.js';
import { podErrors, type PodError } from './errors.js';

/** If the same error returns within this time, its clock keeps running. A crash loop has such pauses. */
const BRIEF_MS = 60_000;
/** The kubelet pauses this long after a failed attempt. Any later, a new one may be under way, which no event tells. */
const RETRY_MS = 10_000;

/** An error that shows now, and the member of the set that it holds up. */
export interface Stuck {
  since: number;
  words: string;
  member: Finding;
}

interface Timed extends PodError {
  since: number;
  /** When `failures` was last seen to rise. */
  failedAt?: number;
  /** When it stopped showing, if it has. */
  pausedAt?: number;
  /** The earlier times in which it did not show. */
  pauses: { from: number; to: number }[];
}

/** Since when each pod of a check has been in its error state, by our own clock. */
export class StuckClock {
  private readonly members = new Map<string, { member: Finding; errors: Map<string, Timed> }>();
  private readonly unseen = new Map<string, string>();

  /** Why some objects can't be read, if that may hide an error. */
  get blindSpot(): string | undefined {
    const [first] = this.unseen.values();
    return first;
  }

  /**
   * Takes note of an object that has just been evaluated, and returns whether that may matter to a wait. It reads
   * through the check's own reader, so a refresh covers those reads.
   */
  update(key: string, member: Finding | undefined, related: Reader): boolean {
    const errors = this.members.get(key)?.errors ?? new Map<string, Timed>();
    const didMatter = [this.members.delete(key), this.unseen.delete(key)].includes(true);
    if (!member?.object) return didMatter;

    const found = podErrors(member.object, member.result, optional(related), (error) => {
      if (error !== NOT_READ_YET) this.unseen.set(key, error.message);
    });
    const showing = new Set(found.map(({ id }) => id));
    for (const [id, error] of errors) {
      const isOutOfSight = !showing.has(id) && this.unseen.has(key);
      if (isOutOfSight || now() - (error.pausedAt ?? Infinity) > BRIEF_MS) errors.delete(id);
      if (showing.has(id) && error.pausedAt !== undefined) error.pauses.push({ from: error.pausedAt, to: now() });
      error.pausedAt = showing.has(id) ? undefined : (error.pausedAt ?? now());
    }
    for (const error of found) {
      const timed: Timed = errors.get(error.id) ?? { ...error, since: now(), pauses: [] };
      if ((error.failures ?? 0) > (timed.failures ?? 0)) timed.failedAt = now();
      errors.set(error.id, { ...timed, ...error });
    }
    if (errors.size > 0) this.members.set(key, { member, errors });
    return didMatter || errors.size > 0 || this.unseen.has(key);
  }

  /** The error that has lasted longest, counting only the time since `lookingFrom`. */
  oldest(lookingFrom: number): Stuck | undefined {
    let oldest: (Stuck & { id: string }) | undefined;
    for (const { member, errors } of this.members.values()) {
      for (const [id, { words, pausedAt, pauses, failures, failedAt = -Infinity, ...error }] of errors) {
        const mayBeRetrying = failures !== undefined && now() - failedAt > RETRY_MS;
        if (mayBeRetrying) continue;
        const pause = pauses.find(({ from, to }) => from <= lookingFrom && lookingFrom < to);
        const since = pause?.to ?? Math.max(error.since, lookingFrom);
        if (pausedAt === undefined && since < (oldest?.since ?? Infinity)) oldest = { id, since, words, member };
      }
    }
    if (oldest?.member.object?.kind !== 'Service') return oldest;
    // One pod may hold up both a workload and its Service. Either may notice first, so the workload is always named.
    const workload = [...this.members.values()].find(
      ({ member, errors }) => member.object?.kind !== 'Service' && errors.has(oldest.id),
    );
    return { ...oldest, member: workload?.member ?? oldest.member };
  }
}

/** The result once an error has lasted too long: failed, with the object that it holds up as the first blocker. */
export function stuckResult(pending: CheckResult, { member, words }: Stuck, lastedMs: number): CheckResult {
  const first = pending.blockers.find((blocker) => isSameObject(blocker, member.ref)) ?? toBlocker(member);
  const blockers = [{ ...first, isBroken: true }, ...pending.blockers.filter((each) => each !== first)];
  const remark = `Stuck for ${span(lastedMs)} (${words})`;
  return { ...pending, state: 'failed', reason: 'Stuck', message: undefined, remark, blockers };
}
