/** How many ended waits a history keeps, and how many characters of their text. */
const MAX_WAITS = 1000;
const MAX_SIZE = 4_000_000;

export interface Kept {
  id: number;
  /** Roughly, the characters that it holds. */
  size: number;
}

/**
 * Ended waits, within a fixed amount of memory. When it is full, the oldest wait of the largest group goes. So a
 * thousand failures of one kind push out each other, and not the one failure of another kind.
 */
export class History<T extends Kept> {
  /** In the order in which they ended. */
  private readonly byId = new Map<number, T>();
  private readonly groups = new Map<string, T[]>();
  private size = 0;

  get count(): number {
    return this.byId.size;
  }

  add(wait: T, groupKey: string): void {
    const group = this.groups.get(groupKey);
    if (group) group.push(wait);
    else this.groups.set(groupKey, [wait]);
    this.byId.set(wait.id, wait);
    this.size += wait.size;
    while (this.byId.size > MAX_WAITS || (this.size > MAX_SIZE && this.byId.size > 1)) this.dropOne();
  }

  get(id: number): T | undefined {
    return this.byId.get(id);
  }

  newestFirst(): T[] {
    return [...this.byId.values()].reverse();
  }

  private dropOne(): void {
    let largestKey = '';
    let largest: T[] = [];
    for (const [key, group] of this.groups) {
      if (group.length > largest.length) [largestKey, largest] = [key, group];
    }
    const dropped = largest.shift()!;
    if (largest.length === 0) this.groups.delete(largestKey);
    this.byId.delete(dropped.id);
    this.size -= dropped.size;
  }
}
