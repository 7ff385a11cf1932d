/**
 * As `{ ...base, ...more }`, for objects that an open wait keeps. On Node 20 each result of a spread with further keys
 * gets a hidden class of its own, which takes more memory than the object.
 */
export function extend<T extends object, U extends object>(base: T, more: U): Omit<T, keyof U> & U {
  return Object.assign({}, base, more);
}
