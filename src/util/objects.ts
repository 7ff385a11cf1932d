/**
 * As `{ ...base, ...more }`, for objects that an open wait keeps. On Node 20 each result of a spread with further keys
 * gets a hidden class of its own, which takes more memory than the object.
 */
export function extend<T extends object, U extends object>(base: T, more: U): Omit<T, keyof U> & U {
  return Object.assign({}, base, more);
}

/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** A copy for an open wait to keep. An array that has grown, by `push`, `filter` or `flatMap`, has room for 16 more. */
export const fitted = <T>(items: T[]): T[] => items.slice();
