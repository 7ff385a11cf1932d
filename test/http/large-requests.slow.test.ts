import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { tempDir } from '../lab/cleanup.js';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { deployment } from '../lab/objects.js';
import { startUntild, UNTILD } from '../lab/untild.js';
import { mapOf, noRuntimes, PAST_LIMITS, times, WITHIN_LIMITS } from './large-requests.js';

needs('kubernetes-1.34')('with a heap of 256 MB', () => {
  let cluster, untild;
  beforeAll(async () => {
    cluster = await startCluster();
    const command = [UNTILD[0], '--max-old-space-size=256', UNTILD[1]];
    const args = ['--trust-local', ...noRuntimes(tempDir('runtimes').dir)];
    untild = await startUntild({ kubeconfig: cluster.kubeconfig, command, args });
  });
  afterAll(async () => {
    await untild?.stop();
    await cluster?.stop();
  });

  const wait = (check, params) => untild.request('POST', `/v1/wait/${check}?timeout=500ms`, params);
  const expectAlive = async () => expect((await untild.check('api-ready')).status).toBe(200);

  it.each(WITHIN_LIMITS)('a request for %s is served', async (_title, check, make) => {
    const { status, body } = await wait(check, make());
    expect([412, 424, 502], body.msg).toContain(status);
    await expectAlive();
  });

  it.each(PAST_LIMITS)('a request for %s is refused', async (_title, check, make, limit) => {
    const { status, body } = await wait(check, make());
    expect([status, body.msg]).toEqual([400, expect.stringContaining(`may have only ${limit}`)]);
  });

  /** `all` with so many of each thing in all, shared out among its parts. */
  function requestOf({ parts, objects, kinds, places, rules, nests }) {
    const share = (total, part) => Math.floor(total / parts) + Number(part < total % parts);
    const checks = times(parts, (part) => {
      const first = times(part, (earlier) => share(places, earlier)).reduce((sum, count) => sum + count, 0);
      const object = (index) => {
        const place = first + (index % share(places, part));
        return { kind: place % kinds ? `k${place % kinds}` : 'po', name: index.toString(36), namespace: `n${place}` };
      };
      const entries = share(rules, part);
      return {
        check: 'ready',
        objects: times(share(objects, part), object),
        rules: mapOf(Math.ceil(entries / 2), (index) => [`k${index}/a`, 'exists']),
        ignore: times(Math.floor(entries / 2), (index) => `k${index}/none`),
      };
    });
    return { checks: nests ? [{ check: 'any', checks: checks.slice(1) }, checks[0]] : checks };
  }

  it('a request near the limits is served, or else refused with a limit that it is past', async () => {
    const near = (limit) =>
      fc.oneof({ arbitrary: fc.integer({ min: limit - 2, max: limit }), weight: 5 }, fc.constant(limit + 1));
    const sizes = fc.record({
      parts: fc.integer({ min: 11, max: 50 }),
      objects: near(20_000),
      kinds: near(500),
      places: near(2000),
      rules: near(4000),
      nests: fc.boolean(),
    });
    const outcomes = new Set();
    const property = fc.asyncProperty(sizes, async (size) => {
      const past = [
        size.objects > 20_000 && '20000 objects',
        size.kinds > 500 && '500 kinds',
        size.places > 2000 && '2000 pairs',
        size.rules > 4000 && '4000 entries',
      ].filter(Boolean);
      const { status, body } = await wait('all', requestOf(size));
      if (past.length > 0) expect([status, body.msg]).toEqual([400, expect.stringMatching(past.join('|'))]);
      else expect([412, 502], body.msg).toContain(status);
      outcomes.add(past.length > 0);
      await expectAlive();
    });
    await fc.assert(property, { seed: 29, numRuns: 12, endOnFailure: true });
    expect(outcomes.size).toBe(2);
  }, 180_000);

  it('checks that each match a great deal are refused together, and two of them are served', async () => {
    const namespace = await cluster.namespace();
    for (let batch = 0; batch < 30; batch++) {
      await Promise.all(times(10, (index) => cluster.create(deployment(namespace, `web-${batch}-${index}`))));
    }
    const check = (index) => ({ check: 'ready', kind: 'deploy', namespace, ignore: `other${index}` });
    const ask = async (count) => (await untild.wait('all', { checks: times(count, check), timeout: 60 })).body;
    expect(await ask(50)).toMatchObject({ outcome: 'error', msg: expect.stringContaining('6000 reads') });
    expect(await ask(2)).toMatchObject({ ok: true });
  });

  it('paths that go over too much of a large object, or make too large a reply, are refused', async () => {
    const data = mapOf(40_000, (index) => [`k${index}`, 'a value']);
    await cluster.create({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'large', namespace: 'default' },
      data,
    });
    const reasonOf = async (params) =>
      (await untild.check('resource', { kind: 'cm', name: 'large', ...params })).body.reason;
    expect(await reasonOf({ for: 'jsonpath={..k7}', fields: { all: '.data' } })).toBe('Satisfied');
    expect(await reasonOf({ for: times(100, (index) => `jsonpath={..k${index}}`) })).toBe('ExpressionTooCostly');
    expect(await reasonOf({ fields: mapOf(50, (index) => [`f${index}`, '.data']) })).toBe('ExpressionTooCostly');
  });
});
