import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseFields, parsePath, readFields } from '../../src/query/jsonpath.js';
import { RequestError } from '../../src/util/errors.js';

const root = {
  labels: { 'app.kubernetes.io/name': 'web' },
  ports: [
    { name: 'a', port: 80, tls: false },
    { name: 'b=]', port: 443, tls: true, cert: { name: 'c' } },
  ],
};

describe('JSONPath', () => {
  it.each([
    ['{.ports[0].port}', [80]],
    ['ports[0].port', [80]],
    ['$.ports[-1].port', [443]],
    ['{ .ports[*].port }', [80, 443]],
    ['.ports[1:].port', [443]],
    ['.ports[:1].port', [80]],
    ['.ports[9].port', []],
    [String.raw`.labels.app\.kubernetes\.io/name`, ['web']],
    [".labels['app.kubernetes.io/name']", ['web']],
    ['.labels.*', ['web']],
    ['.ports[?(@.name=="b=]")].port', [443]],
    [".ports[?(@.name != 'a')].port", [443]],
    ['.ports[?(@.port<443)].port', [80]],
    ['.ports[?(@.port>=80)].port', [80, 443]],
    ['.ports[?(@.tls==false)].port', [80]],
    ['.ports[?(@.cert)].port', [443]],
    ['..name', ['a', 'b=]', 'c']],
    ['.constructor', []],
    ['.ports.length', []],
  ])('%s', (text, found) => expect(parsePath(text).find(root)).toEqual(found));

  it.each(['{}', '.', '.ports[', '.ports[?(@.a=1)]', '.ports[(1+1)]', '{range .ports[*]}{.name}{end}', '..a..b'])(
    'refuses %s',
    (text) => expect(() => parsePath(text)).toThrow(RequestError),
  );

  it('gives a list for a wildcard, whatever its length, and else a value or null', () => {
    const fields = parseFields({ one: '.labels.*', value: '.ports[?(@.tls==true)].port', none: '.nope' });
    expect(readFields(fields, root)).toEqual({ one: ['web'], value: 443, none: null });
  });

  it('refuses or evaluates any text', () => {
    const piece = fc.constantFrom(...`. .. ports [ ] * ?( ) @ == 'a' " { } \\ 0 : - $`.split(' '), ' ');
    const property = fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      try {
        return Array.isArray(parsePath(pieces.join('')).find(root));
      } catch (error) {
        return error instanceof RequestError;
      }
    });
    fc.assert(property, { seed: 4, numRuns: 3000 });
  });
});
