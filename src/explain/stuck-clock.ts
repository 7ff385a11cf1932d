import type { Related } from '../checks/shared/check.js';
import type { Member } from '../checks/shared/set.js';
import type { KubeObject } from '../kube/objects.js';
import { now } from '../util/async.js';
import { UnavailableError } from '../util/errors.js';
import type { LookupQuery } from './lookup.js';
import { podErrors } from './stuck.js';

/** An error that comes back within this time never ended: that was a crash loop's brief run, or one more pull. */
const BRIEF_MS = 60_000;

/** An error that shows now, and the member of the set that it holds up. */
export interface Stuck {
  since: number;
  words: string;
  member: Member;
}

interface Timed {
  since: number;
  words: string;
  /** When it stopped showing, if it has. */
  pausedAt?: number;
}

/** Since when each pod of a check has been in its error state, by our own clock. */
export class StuckClock {
  private readonly members = new Map<string, { member: Member; errors: Map<string, Timed> }>();
  private readonly refusals = new Map<string, string>();

  /** Why some pods can't be told to be stuck, if RBAC hides what that takes. */
  get refusal(): string | undefined {
    const [first] = this.refusals.values();
    return first;
  }

  /** Takes note of an object that has just been evaluated. It reads through `related`, so a refresh covers those reads. */
  update(key: string, member: Member | undefined, related: Related): void {
    const errors = this.members.get(key)?.errors ?? new Map<string, Timed>();
    this.members.delete(key);
    this.refusals.delete(key);
    if (!member?.object) return;

    const objects = <T extends KubeObject>(query: LookupQuery): T[] | undefined => {
      try {
        return related<T>(query, { optional: true });
      } catch (error) {
        if (!(error instanceof UnavailableError)) throw error;
        if (error.refused) this.refusals.set(key, error.message);
        return undefined;
      }
    };
    const showing = new Map(podErrors(member.object, member.result, { objects }).map(({ id, words }) => [id, words]));
    for (const [id, error] of errors) {
      if (now() - (error.pausedAt ?? Infinity) > BRIEF_MS) errors.delete(id);
      error.pausedAt = showing.has(id) ? undefined : (error.pausedAt ?? now());
    }
    for (const [id, words] of showing) if (!errors.has(id)) errors.set(id, { since: now(), words });
    if (errors.size > 0) this.members.set(key, { member, errors });
  }

  /** Time in which the cluster could not be seen does not count, and neither does the time before it. */
  restart(): void {
    for (const { errors } of this.members.values()) for (const error of errors.values()) error.since = now();
  }

  oldest(): Stuck | undefined {
    let oldest: Stuck | undefined;
    for (const { member, errors } of this.members.values()) {
      for (const { since, words, pausedAt } of errors.values()) {
        if (pausedAt === undefined && since < (oldest?.since ?? Infinity)) oldest = { since, words, member };
      }
    }
    return oldest;
  }
}
