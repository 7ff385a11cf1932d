import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseLiteral } from '../../src/params/literal.js';
import { parseDuration, parseTime } from '../../src/params/time.js';
import { readParams } from '../../src/params/validate.js';
import { RequestError } from '../../src/util/errors.js';

const holds = (...args) => fc.assert(fc.property(...args), { seed: 1, numRuns: 1000 });
const madeOf = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 12 });

/** What `parse` gives, or undefined if it refuses. Any other error fails the test. */
function unlessRefused(parse) {
  try {
    return parse();
  } catch (error) {
    if (error instanceof RequestError) return undefined;
    throw error;
  }
}

/** As Python's repr prints it. */
function python(value) {
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'number') return String(value);
  if (Array.isArray(value)) return `[${value.map(python).join(', ')}]`;
  if (typeof value === 'object') {
    return `{${Object.entries(value)
      .map(([key, item]) => `${python(key)}: ${python(item)}`)
      .join(', ')}}`;
  }
  const escaped = value.replaceAll('\\', '\\\\').replaceAll('\n', '\\n');
  return value.includes("'") && !value.includes('"') ? `"${escaped}"` : `'${escaped.replaceAll("'", "\\'")}'`;
}

describe('a duration', () => {
  it('is the sum of its parts', () => {
    const units = { h: 3_600_000, m: 60_000, s: 1000, ms: 1, us: 0.001, µs: 0.001, ns: 0.000_001 };
    const part = fc.tuple(
      fc.nat(4000).map((quarters) => quarters / 4),
      fc.constantFrom(...Object.keys(units)),
    );
    holds(fc.array(part, { minLength: 1, maxLength: 5 }), (parts) => {
      const sum = parts.reduce((total, [amount, unit]) => total + amount * units[unit], 0);
      expect(parseDuration(parts.flat().join(''))).toBeCloseTo(sum, 3);
    });
  });

  it('is in seconds without a unit, as a number or as text', () => {
    holds(fc.nat(400_000), (quarters) => {
      expect([parseDuration(quarters / 4), parseDuration(String(quarters / 4))]).toEqual([
        quarters * 250,
        quarters * 250,
      ]);
    });
  });

  it("is refused unless all of it is in Go's grammar", () => {
    const grammar = /^(\d+(\.\d+)?|((\d+\.?\d*|\.\d+)(ms|s|m|h))+)$/;
    holds(madeOf('1', '30', '.', 's', 'm', 'h', 'ms', 'd', '-', ' ', 'e'), (text) => {
      const ms = unlessRefused(() => parseDuration(text));
      expect(ms >= 0).toBe(grammar.test(text));
    });
  });
});

describe('a time', () => {
  it('is the same instant in any zone, with its + eaten or not, and as Unix seconds', () => {
    holds(fc.integer({ min: 1e6, max: 4e9 }), fc.integer({ min: -48, max: 56 }), (seconds, quarters) => {
      const local = new Date((seconds + quarters * 900) * 1000).toISOString().slice(0, 19);
      const zone = (quarters < 0 ? '-' : '+') + new Date(Math.abs(quarters) * 900_000).toISOString().slice(11, 16);
      const forms = [seconds, String(seconds), new Date(seconds * 1000).toISOString(), local + zone];
      forms.push(local + zone.replace('+', ' '), local + zone.replace(':', ''), local.replace('T', ' ') + zone);
      for (const form of forms) expect(parseTime(form)).toBe(seconds * 1000);
    });
  });

  it('is refused, and never guessed, on a day or at an hour that does not exist', () => {
    const two = (max) => fc.nat(max).map((number) => String(number).padStart(2, '0'));
    holds(two(14), two(33), two(23), two(61), (month, day, hour, minute) => {
      const text = `2026-${month}-${day}T${hour}:${minute}:00.000Z`;
      const exists = new Date(Date.UTC(2026, month - 1, day, hour, minute)).toISOString() === text;
      expect(unlessRefused(() => parseTime(text)) !== undefined).toBe(exists);
    });
  });

  it.each(['2026-01-05T07:45:16', '2026-01-05', '05/01/2026', 'tomorrow', -1, 1_767_599_116_000])(
    'is not %s',
    (text) => {
      expect(() => parseTime(text)).toThrow(RequestError);
    },
  );
});

describe('a literal', () => {
  const text = madeOf('a', 'u', ' ', "'", '"', '\\', '\n', ':', ',', '[', '{', '}', 'True', 'None', 'é');
  const leaf = fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null));
  const nest = (inner) => fc.oneof(inner, fc.array(inner), fc.dictionary(text, inner, { noNullPrototype: true }));
  const value = nest(nest(leaf));

  it('means the same as JSON and as Python prints it', () => {
    holds(value, (given) => {
      expect(parseLiteral(JSON.stringify(given, null, 1))).toEqual(given);
      expect(parseLiteral(python(given))).toEqual(given);
    });
  });

  it('is refused when it is cut short', () => {
    holds(fc.array(value), fc.nat(), (given, cut) => {
      const whole = python(given);
      expect(() => parseLiteral(whole.slice(0, cut % whole.length))).toThrow(RequestError);
    });
  });
});

describe('a list of names', () => {
  const namesIn = (name) => readParams('pods', { name }).name;

  it('is the same in each of its forms', () => {
    holds(fc.array(fc.stringMatching(/^[a-z0-9][a-z0-9.-]{0,12}$/), { minLength: 1 }), (names) => {
      const python2 = `[${names.map((name) => `u'${name}'`).join(', ')}]`;
      const forms = [names, names.join(), names.join(', '), JSON.stringify(names), python(names), python2];
      for (const form of forms) expect(namesIn(form)).toEqual(names);
    });
  });

  it('never comes out empty, or with a scrap of syntax for a name', () => {
    holds(madeOf('a', 'b', ',', ' ', '[', ']', "'", '"', '{', '}', 'None'), (given) => {
      const names = unlessRefused(() => namesIn(given)) ?? ['refused'];
      expect(names.join('|')).toMatch(/^\w+(\|\w+)*$/);
      expect(names).not.toContain('None');
    });
  });
});
