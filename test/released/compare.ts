/** Where `now` offers less than `then`. Maps and lists may grow, limits may rise, and a request may need fewer keys. */
export function losses(then, now, path) {
  const lost = [`${path}: was ${JSON.stringify(then)}, is ${JSON.stringify(now)}`];
  if (now === undefined) return lost;
  if (/^checks\..*\.required$/.test(path)) return now.every((key) => then.includes(key)) ? [] : lost;
  if (/\.max(Items|Length)$/.test(path)) return (now ?? Infinity) >= (then ?? Infinity) ? [] : lost;
  if (Array.isArray(then) && !path.includes('.default')) {
    return then.filter((item) => !now.includes(item)).map((item) => `${path}: lacks ${item}`);
  }
  if (then?.constructor !== Object) return JSON.stringify(then) === JSON.stringify(now) ? [] : lost;
  return Object.keys(then).flatMap((key) => losses(then[key], now?.[key], `${path}.${key}`));
}

/** What `now` has that `then` does not, or undefined. A default and a list of required keys stay whole. */
export function gains(then, now, key) {
  if (JSON.stringify(then) === JSON.stringify(now)) return undefined;
  if (then == null || key === 'default' || key === 'required') return now;
  if (Array.isArray(now)) {
    const added = now.filter((item) => !then.includes(item));
    return added.length > 0 ? added : undefined;
  }
  if (now?.constructor !== Object) return now;
  const entries = Object.keys(now).map((each) => [each, gains(then[each], now[each], each)]);
  const added = entries.filter(([, value]) => value !== undefined);
  return added.length > 0 ? Object.fromEntries(added) : undefined;
}
