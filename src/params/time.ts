import { RequestError } from '../util/errors.js';
import { quote } from '../util/text.js';

const UNIT_MS: Record<string, number> = { ns: 1e-6, us: 1e-3, µs: 1e-3, μs: 1e-3, ms: 1, s: 1e3, m: 6e4, h: 36e5 };
const MAX_DURATION_LENGTH = 64;
/** As seconds this is past the year 5000, so such a number is most likely in milliseconds. */
const MAX_UNIX_SECONDS = 1e11;
const SECONDS = /^\d+(\.\d+)?$/;
const PART = /(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h)/gy;
// A `+` that was not escaped in a query arrives as a space.
const RFC_3339 = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(\.\d+)?(Z|[-+ ]\d\d:?\d\d)$/i;

/** Milliseconds, from seconds or Go's style. */
export function parseDuration(value: string | number): number {
  if (typeof value === 'number' ? value >= 0 : SECONDS.test(value)) return Number(value) * 1000;
  const parts = [...String(value).slice(0, MAX_DURATION_LENGTH).matchAll(PART)];
  if (parts.length === 0 || parts.map(([text]) => text).join('') !== value) {
    throw new RequestError(`${quote(value)} is not a duration; write seconds, or as in 90s, 1h30m, 500ms`);
  }
  return parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * UNIT_MS[unit!]!, 0);
}

/** Unix milliseconds, from RFC 3339 or Unix seconds. */
export function parseTime(value: string | number): number {
  const text = String(value);
  if (SECONDS.test(text)) {
    if (Number(text) < MAX_UNIX_SECONDS) return Number(text) * 1000;
    throw new RequestError(
      `${quote(value)} is too large for Unix seconds; if it is in milliseconds, divide it by 1000`,
    );
  }
  const [, day, time, fraction = '', zone = ''] = RFC_3339.exec(text) ?? [];
  const offset = zone.toUpperCase().replace(' ', '+');
  const ms = Date.parse(`${day}T${time}${fraction}${offset}`);
  // Date.parse takes 30 February for a day in March.
  if (day && !Number.isNaN(ms) && new Date(`${day}T00:00:00Z`).toISOString().startsWith(day)) return ms;
  throw new RequestError(
    `${quote(value)} is not a time; write Unix seconds, or RFC 3339 with a zone: 2026-01-05T07:45:16Z`,
  );
}
