import { now } from '../util/async.js';

/** How long states have been seen to last, by our own clock. Only a read shows that, since a watch may be behind. */
export class Sightings {
  private readonly firstSeenAt = new Map<string, number>();
  /** For each object that waits for a state to last: when a read can show that it has. */
  private readonly dueAt = new Map<string, number>();
  private readAt = -Infinity;

  get nextDueAt(): number {
    return Math.min(...this.dueAt.values());
  }

  hasLasted(asker: string, id: string, ms: number): boolean {
    if (!this.firstSeenAt.has(id)) this.firstSeenAt.set(id, now());
    const dueAt = this.firstSeenAt.get(id)! + ms;
    if (this.readAt >= dueAt) return true;
    this.dueAt.set(asker, Math.min(dueAt, this.dueAt.get(asker) ?? Infinity));
    return false;
  }

  forget(asker: string): void {
    this.dueAt.delete(asker);
  }

  /** Takes note of a read that began at this time. Returns the objects that must be evaluated again. */
  onRead(began: number): string[] {
    this.readAt = Math.max(this.readAt, began);
    return [...this.dueAt].filter(([, dueAt]) => dueAt <= began).map(([asker]) => asker);
  }
}
