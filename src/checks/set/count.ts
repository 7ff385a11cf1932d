// What `min_count`, `exact_count` and `min_passing` make of the states of a set's objects.
import type { CheckResult, ObjectResult, State } from '../result.js';

/** The first of these that any object is in is the state of the whole. */
export const PRECEDENCE: State[] = ['failed', 'pending', 'unknown', 'satisfied'];

export interface Need {
  mode: 'min_count' | 'exact_count' | 'min_passing';
  count: number;
}

export const AT_LEAST_ONE: Need = { mode: 'min_count', count: 1 };

/** How many rows there are, and how many of them are in each state. */
export class Count {
  rows = 0;
  satisfied = 0;
  pending = 0;
  failed = 0;
  unknown = 0;
  /** The rows that block even under `min_passing`. */
  required = 0;
  /** The rows that stand for a missing object. */
  absent = 0;

  constructor(readonly need: Need) {}

  add({ result, isAbsent }: { result: ObjectResult; isAbsent?: boolean }, change: 1 | -1): void {
    this.rows += change;
    this[result.state] += change;
    if (result.required) this.required += change;
    if (isAbsent) this.absent += change;
  }
}

/** The state of the whole, with a reason and a message if the count itself is in the way. */
export function applyCount(
  counted: Count,
  whyEmpty: string,
): { state: State } & Partial<Pick<CheckResult, 'reason' | 'message'>> {
  const { mode, count } = counted.need;
  const { satisfied: passed, unknown: unseen, required } = counted;
  const found = counted.rows - counted.absent;
  const state = PRECEDENCE.find((each) => counted[each] > 0) ?? 'satisfied';
  const someSuffice = mode === 'min_passing';
  if (someSuffice && passed >= count) return { state: required ? 'pending' : 'satisfied' };
  if (!someSuffice && state === 'failed') return { state };
  if (mode === 'exact_count' && found > count) {
    return { state: 'pending', reason: 'TooMany', message: `${found} match, and exactly ${count} should` };
  }
  if (state === 'satisfied' && passed < count) {
    return { state: 'pending', reason: 'TooFew', message: found > 0 ? `only ${found} match` : whyEmpty };
  }
  if (someSuffice || state === 'unknown') return { state: passed + unseen >= count ? 'unknown' : 'pending' };
  return { state };
}
