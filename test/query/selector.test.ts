import { describe, expect, it } from 'vitest';
import { parseFieldSelector, parseSelector } from '../../src/query/selector.js';
import { RequestError } from '../../src/util/errors.js';

describe('a selector', () => {
  it('is the same as a list, as one text and as a map', () => {
    const parsed = parseSelector(['a=x,b']);
    expect(parseSelector(['a=x', 'b'])).toEqual(parsed);
    expect(parseSelector({ a: 'x', b: null })).toEqual(parsed);
  });

  it.each([
    'a=x,',
    ',',
    'a in ()',
    'a in (x,)',
    'a notin (,x)',
    '=x',
    'a: x',
    'a=x b=y',
    '!a=x',
    'a>x',
    '{{ labels }}',
  ])('is not %s', (text) => expect(() => parseSelector([text])).toThrow(RequestError));

  it('of fields is joined, and keeps an escaped comma', () => {
    expect(parseFieldSelector(['a.b = c', 'd!=e\\,f, g==h'])).toBe('a.b=c,d!=e\\,f,g==h');
  });

  it.each(['a', 'a=b,', '=b', 'a in (b)'])('of fields is not %s', (text) => {
    expect(() => parseFieldSelector([text])).toThrow(RequestError);
  });
});
