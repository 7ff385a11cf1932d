import { RE2JS } from '@bufbuild/re2';
import { describe, expect, it, vi } from 'vitest';
import { loadCel, parseCel } from '../../src/query/cel.js';

await loadCel();

const self = { n: 2, half: 0.5, name: 'Web-1', list: [1, 2, 3], none: null, map: { $typeName: 'x', constructor: 'c' } };
const run = (text, object = self) => parseCel('until', text).test(object);

describe('CEL', () => {
  it.each([
    'self.n + 1 == 3',
    'self.half < 1 && self.n > 1.5',
    'self.name.lowerAscii().startsWith("web")',
    'self.list.all(x, x > 0) && self.list.map(x, x * 2)[2] == 6',
    'self.name.matches("^Web-[0-9]+$")',
    '!has(self.other) && type(self.n) == int',
    'self.map.constructor == "c"',
    'timestamp("2026-01-05T08:00:00Z") + duration("1h") > timestamp("2026-01-05T08:30:00Z")',
  ])('%s', (text) => expect(run(text)).toBe(true));

  it.each([
    ['self.other.x == 1', true],
    ['self.list[5] == 1', true],
    ['size(self.none) == 0', true],
    ['self.toString == 1', true],
    ['self.name > 1', false],
    ['self.n / 0 == 1', false],
    ['self.name', false],
  ])('%s is an error; of absence: %s', (text, absent) => expect(run(text)).toMatchObject({ absent }));

  it.each([
    ['self.n ==', /until: does not parse/],
    ['self.n = 2', /does not parse/],
    ['status.phase == "Bound"', /write self.status/],
    ['self.phase == Bound', /"Bound" for text/],
    ['self.list.includes(1)', /no function "includes"/],
    ['process.exit(1)', /no function "exit"/],
    ['self.constructor.constructor("return 1")()', /until: /],
    ['('.repeat(2000) + 'true' + ')'.repeat(2000), /until: /],
  ])('refuses %#', (text, message) => expect(() => parseCel('until', text)).toThrow(message));

  it.each([
    ['nested loops', `${[...'abcdefgh'].map((name) => `self.list.all(${name}, `).join('')}true${')'.repeat(8)}`],
    ['a doubling tree', `[1]${'.map(a, [a, a])'.repeat(60)} == [1]${'.map(a, [a, a])'.repeat(60)}`],
  ])('stops %s', (_title, text) => {
    expect(() => run(text, { list: Array.from({ length: 100 }, (_, index) => index) })).toThrow(
      /until: takes more than/,
    );
  });

  it('does not build a huge string', () => {
    const text = `["${'a'.repeat(1000)}"]${'.map(a, a + a)'.repeat(18)}[0].contains("b")`;
    expect(run(text)).toEqual({ error: '+ would give more than 65536 characters', absent: false });
    expect(run('self.name + "x" == "Web-1x" && b"a" + b"b" == b"ab"')).toBe(true);
  });

  it('compiles a pattern once for all the rows that it is matched on', () => {
    const compile = vi.spyOn(RE2JS, 'compile');
    const rows = Array.from({ length: 20 }, (_, index) => ({ name: `r${index}` }));
    expect(run('self.rows.all(r, r.name.matches("^r[0-9]+$"))', { rows })).toBe(true);
    // A try that a busy machine cuts short is made again, with a new matcher.
    expect(compile).toHaveBeenCalled();
    expect(compile.mock.calls.length).toBeLessThan(rows.length);
    compile.mockRestore();
  });

  it.each([
    ['self.none.all(x, x > 0)', 'none is null'],
    ['size(self.none) == 0', 'none is null'],
    ['[self].all(each, each.none.exists(x, x > 0))', 'none is null'],
  ])('names what is null in %s', (text, error) => expect(run(text)).toEqual({ error, absent: true }));

  it('matches in linear time', () => {
    expect(run('self.name.matches("^(a+)+$")', { name: `${'a'.repeat(200)}!` })).toBe(false);
  });
});
