import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { formatSelector, parseSelector, selects } from '../../src/query/selector.js';
import { RequestError } from '../../src/util/errors.js';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';

const KEYS = ['a', 'b', 'in', 'example.com/a', 'constructor'];
const VALUES = ['', 'x', 'X', 'notin', '1', '007', '10', '99999999999999999999'];

const key = fc.constantFrom(...KEYS);
const value = fc.constantFrom(...VALUES);
const space = fc.constantFrom('', '', ' ', '\t ');
const spaced = (...parts) => fc.tuple(...parts.flatMap((part) => [space, part]), space).map((all) => all.join(''));
const words = fc.constantFrom;
const values = fc.array(spaced(words(...VALUES.slice(1))), { minLength: 1, maxLength: 3 }).map((list) => list.join());
const term = fc.oneof(
  spaced(words('', '!'), key),
  spaced(key, words('=', '==', '!='), value),
  spaced(key, words('<', '>'), words('0', '7', '09')),
  spaced(key, words(' in', ' notin'), words('('), values, words(')')),
);
const wellFormed = fc.array(term, { minLength: 1, maxLength: 3 }).map((terms) => terms.join());
const scraps = words('a', 'b', 'x', '1', ' ', ',', '=', '!', '>', '(', ')', ' in ', ' notin ', ' in (', '-', '/');
const anyText = fc.string({ unit: scraps, minLength: 1, maxLength: 6 });

needs('kubernetes-1.34')('a label selector, beside the API server', () => {
  const labelSets = fc.sample(fc.dictionary(key, value), { seed: 1, numRuns: 60 });
  let cluster;
  let namespace;
  beforeAll(async () => {
    cluster = await startCluster();
    namespace = await cluster.namespace();
    for (const [index, labels] of labelSets.entries()) {
      await cluster.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: `${index}`, namespace, labels } });
    }
  });
  afterAll(() => cluster?.stop());

  async function theirs(text) {
    const path = `/api/v1/namespaces/${namespace}/configmaps?labelSelector=${encodeURIComponent(text)}`;
    return (await cluster.api('GET', path)).items.map(({ metadata }) => Number(metadata.name)).sort((a, b) => a - b);
  }
  const ours = (selector) => [...labelSets.keys()].filter((index) => selects(selector, labelSets[index]));

  it('selects the same objects, as it was written and as it is passed on', async () => {
    const agree = fc.asyncProperty(wellFormed, async (text) => {
      const selector = parseSelector([text]);
      expect(ours(selector)).toEqual(await theirs(text));
      expect(ours(selector)).toEqual(await theirs(formatSelector(selector)));
    });
    await fc.assert(agree, { seed: 1, numRuns: 500 });
  });

  it('takes no text that the server refuses or reads otherwise', async () => {
    let taken = 0;
    for (const text of new Set(fc.sample(anyText, { seed: 1, numRuns: 8000 }))) {
      let selector;
      try {
        selector = parseSelector([text]);
      } catch (error) {
        expect(error).toBeInstanceOf(RequestError);
        continue;
      }
      taken++;
      expect([text, ours(selector)]).toEqual([text, await theirs(text)]);
    }
    expect(taken).toBeGreaterThan(100);
  });
});
