import type { KubeObject, Lease } from '../kube/objects.js';
import type { Query } from '../kube/query.js';
import type { Resource } from '../query/kinds.js';
import { UnavailableError } from '../util/errors.js';
import { PASS, type ObjectResult } from './result.js';

/** How checks, `stuck_for` and causes read other objects, such as a workload's pods. */
export interface Reader {
  /**
   * Answers at once, and starts reading what it lacks. Whoever asked is run again when the objects arrive or change.
   * An empty list always means that there are none: while they can't be seen, it throws an UnavailableError.
   */
  objects<T extends KubeObject>(query: Query<Resource>): T[];
}

/** A check's reader. What it gives is as fresh as the check's own objects, so an answer may rest on it. */
export interface Related extends Reader {
  objects<T extends KubeObject>(query: Query): T[];
  /** Whether reads this far apart have both found the state that `id` names. If not, the wait reads again then. */
  hasLasted(id: string, ms: number): boolean;
  /** Whether a read has found the API server's clock at this time or later. If not, the wait reads again then. */
  isServerPast(time: number): boolean;
  /** A node's Lease as of the last read, for a check that has `readsLeases`. */
  leaseOf(node: string): Lease | undefined;
  /** Whether the object has changed while it was being waited for. */
  isNews(object: KubeObject): boolean;
}

export const FORBIDDEN = Symbol('forbidden');

/** Objects that a rule can do without if RBAC hides them. During an outage it throws as usual. */
export function ifPermitted<T extends KubeObject>(reader: Reader, query: Query<Resource>): T[] | typeof FORBIDDEN;
export function ifPermitted<T extends KubeObject>(reader: Related, query: Query): T[] | typeof FORBIDDEN;
export function ifPermitted(reader: Reader, query: Query): KubeObject[] | typeof FORBIDDEN {
  try {
    return (reader as Related).objects({ ...query, optional: true });
  } catch (error) {
    if (error instanceof UnavailableError && error.reason === 'Forbidden') return FORBIDDEN;
    throw error;
  }
}

/** A reader on which whatever RBAC hides counts as not there. */
export const whatIsPermitted = (related: Related): Reader => ({
  objects: <T extends KubeObject>(query: Query): T[] => {
    const found = ifPermitted<T>(related, query);
    return found === FORBIDDEN ? [] : found;
  },
});

/** Starts a read that `ifPermitted` will need later, so that it runs beside the ones before it. */
export function startReading(related: Related, query: Query): void {
  try {
    ifPermitted(related, query);
  } catch (error) {
    if (!(error instanceof UnavailableError)) throw error;
  }
}

/** As `map`, where each item may read something. Stopping at the first that is unread would read them one by one. */
export function mapReading<T, R>(items: T[], read: (item: T) => R): R[] {
  let unavailable: UnavailableError | undefined;
  const results = items.flatMap((item) => {
    try {
      return [read(item)];
    } catch (error) {
      if (!(error instanceof UnavailableError)) throw error;
      unavailable ??= error;
      return [];
    }
  });
  if (unavailable) throw unavailable;
  return results;
}

/** As `ifPermitted`, for a part of a rule that reads several things. Where RBAC hides one, that part passes with this note. */
export function passIfForbidden(
  related: Related,
  note: string,
  evaluate: (related: Related) => ObjectResult,
): ObjectResult {
  try {
    return evaluate({ ...related, objects: (query) => related.objects({ ...query, optional: true }) });
  } catch (error) {
    if (error instanceof UnavailableError && error.reason === 'Forbidden') return { ...PASS, note };
    throw error;
  }
}
