import type { KubeObject, Lease } from '../kube/objects.js';
import type { Query } from '../kube/query.js';
import type { Resource } from '../query/kinds.js';
import { UnavailableError } from '../util/errors.js';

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
  /** Whether two reads this far apart have both found the state that `id` names. If not, the wait reads again later. */
  hasLasted(id: string, ms: number): boolean;
  /** Whether a read has found the API server's clock at this time or later. If not, the wait reads again later. */
  isServerPast(time: number): boolean;
  /** A node's Lease as of the last read, for a check that has `readsLeases`. */
  leaseOf(node: string): Lease | undefined;
  /** Whether the object has changed while it was being waited for. */
  hasChangedWhileWatched(object: KubeObject): boolean;
}

/** What `read` gives, or else why something that it asked for can't be seen. */
export function attempt<T>(read: () => T): T | UnavailableError {
  try {
    return read();
  } catch (error) {
    if (error instanceof UnavailableError) return error;
    throw error;
  }
}

/** The same reader, for objects that the check can hold without. A refusal to show them does not end the wait. */
export const optional = <R extends Reader>(reader: R): R => ({
  ...reader,
  objects: (query) => reader.objects({ ...query, optional: true }),
});

/** What `read` gives, or undefined if RBAC hides something that it asks for. During an outage it throws as usual. */
export function unlessForbidden<R extends Reader, T>(reader: R, read: (reader: R) => T): T | undefined {
  const found = attempt(() => read(optional(reader)));
  if (!(found instanceof UnavailableError)) return found;
  if (found.reason === 'Forbidden') return undefined;
  throw found;
}

/** The same for one query. */
export function ifPermitted<T extends KubeObject>(reader: Reader, query: Query<Resource>): T[] | undefined;
export function ifPermitted<T extends KubeObject>(reader: Related, query: Query): T[] | undefined;
export function ifPermitted(reader: Reader, query: Query): KubeObject[] | undefined {
  return unlessForbidden(reader as Related, (each) => each.objects(query));
}

/** As `map`, but it goes on past an item whose objects are not read yet, so that all the reads start together. */
export function mapReading<T, R>(items: T[], read: (item: T) => R): R[] {
  const results = items.map((item) => attempt(() => read(item)));
  const unseen = results.find((result) => result instanceof UnavailableError);
  if (unseen) throw unseen;
  return results as R[];
}
