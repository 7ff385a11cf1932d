// release.json is what the release e75a97a did, and the files named after a commit what that one added. When a test here
// fails, mend the code and leave those files alone.
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { systemdUnit } from '../../src/checks/systemd-unit.js';
import { readParams } from '../../src/params/validate.js';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { startUntild, UNTILD } from '../lab/untild.js';
import { ADDITIONS } from './additions.js';
import { gains, losses } from './compare.js';
import { presentCredentials } from './credentials.js';
import { useStoredFiles } from './files.js';
import { judgeUnit, MARKED_CALLS, MARKED_UNITS, markedObjects, store } from './marks.js';
import release from './release.json' with { type: 'json' };
import { NODES, readSurface } from './surface.js';

describe('the comparison with the release', () => {
  const then = { required: ['a'], properties: { a: { types: ['string'], default: null, maxItems: 5 } } };
  const withA = (changes) => ({ ...then, properties: { a: { ...then.properties.a, ...changes } } });
  it.each([
    ['a lost parameter', { ...then, properties: {} }, 1],
    ['a new required parameter', { ...then, required: ['a', 'b'] }, 1],
    ['a lost type', withA({ types: ['integer'] }), 1],
    ['a new default', withA({ default: 'x' }), 1],
    ['a lower limit', withA({ maxItems: 4 }), 1],
    ['a new type and a higher limit', withA({ types: ['string', 'array'], maxItems: 6 }), 0],
  ])('counts %s', (_, now, count) => expect(losses(then, now, 'checks.pods')).toHaveLength(count));

  it('keeps of a later release only what it adds', () => {
    const now = withA({ types: ['string', 'array'], maxItems: 6 });
    expect(gains(then, now)).toEqual({ properties: { a: { types: ['array'], maxItems: 6 } } });
    expect(losses(gains(then, now), then, 'checks.pods')).toHaveLength(2);
  });
});

needs('kubernetes-1.34')('against the release', () => {
  let cluster;
  beforeAll(async () => (cluster = await startCluster()));
  afterAll(() => cluster?.stop());

  describe('a program keeps working', () => {
    let surface;
    beforeAll(async () => {
      for (const node of NODES) await cluster.create(node);
      surface = await readSurface(join(import.meta.dirname, '../..'), cluster);
    });
    it.each(Object.keys(release.surface))('that depends on its %s', (part) => {
      expect(losses(release.surface[part], surface[part], part)).toEqual([]);
    });
    describe.each(Object.entries(ADDITIONS))('that depends on what %s added', (_, additions) => {
      // Some of the added metrics are read from /proc.
      const parts = Object.keys(additions.surface).filter((part) => part !== 'metrics' || process.platform === 'linux');
      it.each(parts)('to its %s', (part) => expect(losses(additions.surface[part], surface[part], part)).toEqual([]));
    });
  });

  it('the --rules file and the gate of 9f70abf give the same answers', async () => {
    const expected = structuredClone(ADDITIONS['9f70abf'].files);
    // The one change, which CHANGELOG.md has: this object's rule is an addition, and no longer drops its kind's rule.
    expected.rules.reasons.owner = 'FieldMissing';
    expect(await useStoredFiles(UNTILD, cluster)).toEqual(expected);
  });

  describe.each([
    ['before a restart', false, { renewed: 412, same: 200 }],
    ['after a restart', true, { renewed: 200, same: 424 }],
  ])('%s, its mark works', (_, restarted, statuses) => {
    let untild;
    beforeAll(async () => {
      for (const object of markedObjects({ restarted })) await store(cluster, object);
      untild = await startUntild({ kubeconfig: cluster.kubeconfig, args: ['--trust-local'] });
    });
    afterAll(() => untild?.stop());
    it.each(Object.entries(MARKED_CALLS))('for %s', async (name, [check, params, keys]) => {
      for (const mark of [release, ...Object.values(ADDITIONS)].flatMap(({ marks }) => marks?.[name] ?? [])) {
        for (const [wish, key] of Object.entries(keys)) {
          const { status, body } = await untild.check(check, { ...params, [key]: mark });
          expect(status, `${key}: ${body.msg}`).toBe(statuses[wish]);
        }
      }
    });
  });
});

it.each(Object.entries(MARKED_UNITS))("the release's mark works for %s", (name, unit) => {
  const state = (life, key) => judgeUnit({ systemdUnit, readParams }, unit(life), { [key]: release.marks[name] }).state;
  expect([state(1, 'restarted_since'), state(1, 'not_restarted_since')]).toEqual(['pending', 'satisfied']);
  expect([state(2, 'restarted_since'), state(2, 'not_restarted_since')]).toEqual(['satisfied', 'failed']);
});

it("the release's --credentials file presents the same credentials", async () => {
  expect(await presentCredentials(UNTILD)).toEqual(release.credentials);
});
