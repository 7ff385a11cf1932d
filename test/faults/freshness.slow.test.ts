import { afterAll, beforeAll, expect, it } from 'vitest';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { showing } from '../lab/observe.js';
import { requestsFor, rig } from './rig.js';

const ROUNDS = 1000;

needs('kubernetes-1.34')('behind a watch that lags', () => {
  let cluster;
  beforeAll(async () => (cluster = await startCluster()));
  afterAll(() => cluster?.stop());

  const rule = { kind: 'ConfigMap', until: 'self.data.state == "good"', fail_when: 'self.data.state == "bad"' };
  const STATUS = { good: 200, bad: 424, neither: 412 };

  /** Each state follows each other one. */
  const ORDER = ['good', 'bad', 'neither', 'good', 'neither', 'bad'];

  async function changeThenAsk(test, choose, shared) {
    const { relay, untild, watching } = await rig(test, cluster, { args: ['--trust-local'] });
    const namespace = await cluster.namespace();
    const metadata = { name: 'subject', namespace, labels: { app: 'subject' } };
    const map = await cluster.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { state: 'neither' } });
    const params = { ...rule, ...choose, namespace };
    relay.lag(300);
    if (shared) {
      // The first shares the very same probe, and the second only the watch. Neither can end.
      const endless = { timeout: '20m', stable_for: '10m', fail_fast: false };
      for (const own of [{}, { until: 'false' }])
        untild.wait('resource', { ...params, ...endless, ...own }).catch(() => {});
      await showing(untild, /0 of 1/, 2);
      await watching();
    }
    const wrong = [];
    for (let round = 0; round < ROUNDS; round++) {
      const state = ORDER[round % ORDER.length];
      await cluster.patch(map, { data: { state } });
      const timeout = state === 'neither' ? 0 : 60;
      const { status, body } = await untild.wait('resource', { ...params, timeout });
      if (status !== STATUS[state]) wrong.push({ round, state, status, msg: body.msg });
    }
    expect(wrong).toEqual([]);
    expect(relay.requests.some(({ watch }) => watch)).toBe(shared);
  }

  it.concurrent.for([
    ['one name', { name: 'subject' }, false],
    ['a selector', { selector: 'app=subject' }, false],
    ['one name that other waits watch', { name: 'subject' }, true],
    ['a selector that other waits watch', { selector: 'app=subject' }, true],
  ])('%s is never answered from before a change, in 1,000 tries', { timeout: 600_000 }, ([, choose, shared], test) =>
    changeThenAsk(test, choose, shared),
  );

  it('does not answer a later caller from a read that was under way', async (test) => {
    const { relay, untild, name, setReady } = await rig(test, cluster, { ready: true });
    relay.delay(1500);
    const early = untild.check('node-ready', { name });
    await expect.poll(() => requestsFor(relay, 'nodes').length, { timeout: 30_000 }).toBe(1);
    await setReady(false);
    expect((await untild.check('node-ready', { name })).status).toBe(412);
    await early;
  });

  it('does not call a break that the watch has yet to tell stable', async (test) => {
    const { relay, untild, name, setReady, watching } = await rig(test, cluster, { ready: true });
    relay.lag(60_000);
    const reply = untild.wait('node-ready', { name, stable_for: 4, timeout: 40 });
    await watching();
    await setReady(false);
    const mended = performance.now();
    await setReady(true);
    expect((await reply).status).toBe(200);
    expect(performance.now() - mended).toBeGreaterThan(4000);
  });
});
