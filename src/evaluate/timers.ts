import { now } from '../util/async.js';

/** A read that has ended: when it began by our clock, and the API server's time in its answer. */
export interface Read {
  began: number;
  serverTime: number;
}

export const NO_READ: Read = { began: -Infinity, serverTime: 0 };

/**
 * Answers a check's questions about time, and remembers when to evaluate each object again. Only a read shows that a
 * state has lasted, since a watch may be behind.
 */
export class Timers {
  private readonly firstSeenAt = new Map<string, number>();
  /** For each object that waits for some time: when, by our clock, a read can show that it has come. */
  private readonly dueAt = new Map<string, number>();

  get nextDueAt(): number {
    return Math.min(...this.dueAt.values());
  }

  hasLasted(asker: string, id: string, ms: number, lastRead: Read): boolean {
    if (!this.firstSeenAt.has(id)) this.firstSeenAt.set(id, now());
    const dueAt = this.firstSeenAt.get(id)! + ms;
    if (lastRead.began < dueAt) this.askAgainAt(asker, dueAt);
    return lastRead.began >= dueAt;
  }

  isServerPast(asker: string, time: number, { began, serverTime }: Read): boolean {
    if (serverTime < time) this.askAgainAt(asker, began + time - serverTime);
    return serverTime >= time;
  }

  forget(asker: string): void {
    this.dueAt.delete(asker);
  }

  /** The objects that must be evaluated again after this read. Each is given out once. */
  takeDue({ began }: Read): string[] {
    const due = [...this.dueAt].filter(([, dueAt]) => dueAt <= began).map(([asker]) => asker);
    for (const asker of due) this.forget(asker);
    return due;
  }

  private askAgainAt(asker: string, time: number): void {
    this.dueAt.set(asker, Math.min(time, this.dueAt.get(asker) ?? Infinity));
  }
}
