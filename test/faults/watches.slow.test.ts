import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { startCluster } from '../lab/cluster.js';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { node, pod } from '../lab/objects.js';
import { showing } from '../lab/observe.js';
import { failure } from '../lab/relay.js';
import { CHOOSERS, requestsFor, rig } from './rig.js';

vi.setConfig({ maxConcurrency: 8, testTimeout: 150_000 });

const isWatch = ({ watch }) => watch;
const gapsOf = (requests) => requests.slice(1).map(({ at }, index) => at - requests[index].at);

needs('kubernetes-1.34')('a server that misbehaves', () => {
  let cluster;
  beforeAll(async () => (cluster = await startCluster()));
  afterAll(() => cluster?.stop());

  describe.concurrent('a wait', () => {
    it.for(CHOOSERS)('for %s notices a silent watch well before a long one would end', async ([, choose], test) => {
      const { relay, untild, name, setReady, watching } = await rig(test, cluster);
      const reply = untild.wait('node-ready', { ...choose(name), timeout: 120 });
      await watching();
      relay.mute();
      const muted = performance.now();
      await setReady();
      expect((await reply).status).toBe(200);
      expect(performance.now() - muted).toBeLessThan(18_000);
    });

    it.for([401, 403])('ends as 502 after 15 s of %i, naming the verb and the resource', async (status, test) => {
      const token = status === 401 ? 'not-a-known-token' : await cluster.userWith([readerOf('pods')]);
      const { untild, name } = await rig(test, cluster, { token });
      const patient = untild.wait('node-ready', { name, timeout: 20, fail_fast: false });
      const { body, ...reply } = await untild.wait('node-ready', { name, timeout: 120 });
      expect(reply.status).toBe(502);
      expect(body).toMatchObject({ outcome: 'unknown', reason: status === 401 ? 'Unauthorized' : 'Forbidden' });
      expect(body.msg).toContain('cannot get nodes');
      expect(body.elapsed).toBeGreaterThanOrEqual(15);
      expect(body.elapsed).toBeLessThan(40);
      expect((await patient).body.elapsed).toBeGreaterThanOrEqual(20);
      expect(JSON.stringify([body, untild.logs])).not.toContain(token);
    });

    it('names the verb "watch" when only that is forbidden', async (test) => {
      const token = await cluster.userWith([readerOf('nodes', ['get', 'list'])]);
      const { untild, name } = await rig(test, cluster, { token });
      const { status, body } = await untild.wait('node-ready', { name, timeout: 120 });
      expect([status, body.reason]).toEqual([502, 'Forbidden']);
      expect(body.msg).toContain('cannot watch nodes');
    });

    it.for(CHOOSERS)('for %s takes a last look past a silent watch', async ([, choose], test) => {
      const { relay, untild, name, setReady, watching } = await rig(test, cluster);
      relay.mute({ later: true });
      const reply = untild.wait('node-ready', { ...choose(name), timeout: 10 });
      await watching();
      await setReady();
      expect((await reply).status).toBe(200);
    });

    it("keeps the watch's result when the last read is merely slow", async (test) => {
      const { relay, untild, name, watching } = await rig(test, cluster);
      const reply = untild.wait('node-ready', { name, timeout: 8 });
      await watching();
      relay.delay(60_000);
      const { status, body } = await reply;
      expect([status, body.reason]).toEqual([412, 'KubeletNotReady']);
      expect(body.elapsed).toBeLessThan(15);
    });

    it.for(CHOOSERS)('for %s is unknown when neither the watch nor the last read answers', async ([, choose], test) => {
      const { relay, untild, name, watching } = await rig(test, cluster);
      const reply = untild.wait('node-ready', { ...choose(name), timeout: 12 });
      await watching();
      relay.delay(60_000);
      relay.mute({ later: true });
      const { status, body } = await reply;
      expect([status, body.msg]).toEqual([502, expect.stringContaining('last seen: 0 of 1')]);
    });

    it('is unknown when the last read shows the watch to be behind, and the list is too slow', async (test) => {
      const { relay, untild, name, setReady, watching } = await rig(test, cluster);
      relay.mute({ later: true });
      const reply = untild.wait('node-ready', { selector: `only=${name}`, min_count: 1, timeout: 4 });
      await watching();
      relay.delay(60_000, ({ accept }) => !accept.includes('PartialObjectMetadata'));
      await setReady();
      expect((await reply).status).toBe(502);
    });

    it('tries its only read again for as long as it has time', async (test) => {
      const { relay, untild, name } = await rig(test, cluster, { ready: true });
      relay.throttle({ status: 503, times: 4 });
      expect((await untild.check('node-ready', { name })).status).toBe(200);
    });

    it('does not count time out of sight as stable', async (test) => {
      const { relay, untild, name, watching } = await rig(test, cluster, { ready: true });
      const reply = untild.wait('node-ready', { name, stable_for: 6, timeout: 120 });
      await watching();
      relay.throttle({ status: 503 });
      relay.cut();
      await sleep(3000);
      const healed = performance.now();
      relay.heal();
      expect((await reply).status).toBe(200);
      expect(performance.now() - healed).toBeGreaterThan(5900);
    });

    it.for(['hangs', 'is cut', 'expires'])(
      'restarts stable_for only for a hang, when a watch %s',
      async (fate, test) => {
        const { relay, untild, name, watching } = await rig(test, cluster, { ready: true });
        const reply = untild.wait('node-ready', { name, stable_for: 12, timeout: 120 });
        await watching();
        await sleep(5000);
        const harmed = performance.now();
        if (fate === 'hangs') relay.mute();
        else if (fate === 'is cut') relay.cut();
        else relay.inject({ type: 'ERROR', object: failure(410) });
        expect((await reply).status).toBe(200);
        expect(performance.now() - harmed > 12_000).toBe(fate === 'hangs');
      },
    );

    it.for([404, 403, 500])('does not take a %i for "deleted"', async (status, test) => {
      const { relay, untild, name } = await rig(test, cluster);
      relay.throttle({ status });
      const reply = await untild.wait('resource', { kind: 'Node', name, for: 'delete', timeout: 2 });
      expect(reply.status).toBe(502);
      if (status === 404) expect(reply.body.msg).toContain(`${relay.server} has no Kubernetes API`);
    });

    const BREAKS = {
      'a reset': (relay) => relay.cut(),
      'an early end': (relay) => relay.cut({ clean: true }),
      'a reset inside a line': (relay) => relay.cut({ midLine: true }),
      'an end inside a line': (relay) => relay.cut({ midLine: true, clean: true }),
      'a line that is not JSON': (relay) => relay.inject('<html>502 Bad Gateway</html>'),
      'an event without an object': (relay) => relay.inject({ type: 'MODIFIED' }),
      'a 410 inside the stream': (relay) => relay.inject({ type: 'ERROR', object: failure(410) }),
      'a 500 inside the stream': (relay) => relay.inject({ type: 'ERROR', object: failure(500) }),
      'a 410 as a status': (relay) => {
        relay.throttle({ status: 410, times: 1, match: isWatch });
        relay.cut({ clean: true });
      },
    };

    it.for(CHOOSERS)('for %s loses no change to a broken watch', async ([, choose], test) => {
      const { relay, untild, name, setReady, watching } = await rig(test, cluster);
      for (const [what, harm] of Object.entries(BREAKS)) {
        await setReady(false);
        const reply = untild.wait('node-ready', { ...choose(name), timeout: 60 });
        await showing(untild, /0 of 1/);
        await watching();
        relay.mute();
        await setReady();
        harm(relay);
        const { status, body } = await reply;
        // Sooner than a silent watch would be noticed.
        expect([what, status, body.elapsed < 20]).toEqual([what, 200, true]);
      }
    });

    it('is answered from lists while watches fail', async (test) => {
      const { relay, untild, name, setReady } = await rig(test, cluster);
      relay.throttle({ status: 500, match: isWatch });
      const reply = untild.wait('node-ready', { name, timeout: 60 });
      await eventually(() => relay.requests.some(isWatch));
      expect((await untild.check('node-ready', { name })).status).toBe(412);
      await setReady();
      expect((await reply).body).toMatchObject({ outcome: 'satisfied', elapsed: expect.toSatisfy((s) => s < 30) });
    });

    it("is answered from its list though another wait's watch fails before its other reads end", async (test) => {
      const { relay, untild, name, setReady } = await rig(test, cluster);
      relay.throttle({ status: 500, match: isWatch });
      const reply = untild.wait('node-ready', { name, timeout: 60 });
      await eventually(() => relay.requests.some(isWatch));
      // Longer than the longest pause between two tries of the watch.
      relay.delay(2000, '/leases');
      expect((await untild.check('node-ready', { name })).status).toBe(412);
      await setReady();
      expect((await reply).status).toBe(200);
    });

    it('starts a list again when its continue token has expired', async (test) => {
      const { relay, untild } = await rig(test, cluster);
      const namespace = await cluster.namespace();
      const create = (_, index) =>
        cluster.create({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: `map-${index}`, namespace } });
      await Promise.all(Array.from({ length: 250 }, create));
      relay.throttle({ status: 410, match: 'continue=' });
      const { status, body } = await untild.wait('resource', { kind: 'cm', namespace, exact_count: 250, timeout: 60 });
      expect([status, body.passed]).toEqual([200, 250]);
      expect(relay.requests.filter((request) => request.status === 410)).toHaveLength(2);
    });

    it.for([429, 503])('obeys the Retry-After of a %i, also for those who come later', async (status, test) => {
      const { relay, untild, name } = await rig(test, cluster, { ready: true });
      relay.throttle({ status, retryAfter: 3, times: 2, match: '/nodes' });
      const first = untild.wait('node-ready', { name });
      await showing(untild, /Unreachable/);
      const replies = await Promise.all([first, untild.wait('node-ready', { selector: `only=${name}`, min_count: 1 })]);
      expect(replies.map((reply) => reply.status)).toEqual([200, 200]);
      for (const gap of gapsOf(requestsFor(relay, 'nodes').slice(0, 3))) expect(gap).toBeGreaterThan(2950);
    });

    it.for([429, 500])('backs off from %i with jitter, however many others wait', async (status, test) => {
      const { relay, untild, name } = await rig(test, cluster, { ready: true });
      relay.throttle({ status });
      const others = Array.from({ length: 40 }, (_, index) => ({ name: `absent-${index}`, exact_count: 0 }));
      const replies = [{ name }, ...others].map((params) => untild.wait('node-ready', params));
      await showing(untild, /Unreachable/, 41);
      await sleep(2000);
      const before = requestsFor(relay, 'nodes').length;
      await eventually(() => requestsFor(relay, 'nodes').length >= before + 9);
      const gaps = gapsOf(requestsFor(relay, 'nodes').slice(before));
      relay.heal();
      expect(gaps.reduce((sum, gap) => sum + gap) / gaps.length).toBeGreaterThan(400);
      expect(Math.max(...gaps) - Math.min(...gaps)).toBeGreaterThan(50);
      for (const reply of await Promise.all(replies)) expect(reply.status).toBe(200);
    });

    it.for([401, 403])('rides out a brief %i, at its start and later', async (status, test) => {
      const { relay, untild, name, setReady, watching } = await rig(test, cluster);
      relay.throttle({ status, times: 3 });
      const reply = untild.wait('node-ready', { name, timeout: 100 });
      await watching();
      relay.throttle({ status, times: 3 });
      relay.cut({ clean: true });
      await setReady();
      expect((await reply).status).toBe(200);
    });

    it.for([0, 2])('passes without optional objects that it may not read (stable_for=%i)', async (stable, test) => {
      const token = await cluster.userWith([readerOf('nodes')]);
      const { relay, untild, name, watching } = await rig(test, cluster, { token });
      const reply = untild.wait('image-pulled', { name, image: 'app:1', stable_for: stable, timeout: 30 });
      await watching('/nodes');
      await cluster.setStatus(node(name), node(name, { images: ['docker.io/library/app:1'] }).status);
      expect((await reply).status).toBe(200);
      expect(relay.requests.length).toBeLessThan(100);
    });

    it('confirms a group although its objects change faster than the watch tells', async (test) => {
      const { relay, untild, name, watching } = await rig(test, cluster, { ready: true });
      untild.wait('node-ready', { name: 'absent' }).catch(() => {});
      await watching();
      relay.lag(60_000);
      relay.delay(500);
      let answered = false;
      const checks = [{ check: 'node-ready', name }];
      const reply = untild.wait('all', { checks, timeout: 20 }).finally(() => (answered = true));
      for (let beat = 0; !answered; beat++) {
        await cluster.patch(node(name), { metadata: { annotations: { beat: String(beat) } } });
        await sleep(50);
      }
      expect((await reply).status).toBe(200);
    });

    it('needs no rights outside its namespace', async (test) => {
      const namespace = await cluster.namespace();
      const token = await cluster.userWith([readerOf('pods')], { namespace });
      const { relay, untild, watching } = await rig(test, cluster, { token });
      const replies = [{ name: 'web' }, { selector: 'app=web' }].map((choose) =>
        untild.wait('pods', { namespace, ...choose }),
      );
      await showing(untild, /0 of 1/, 2);
      await watching();
      await cluster.create(pod(namespace, 'web', { labels: { app: 'web' } }));
      for (const reply of await Promise.all(replies)) expect(reply.status).toBe(200);
      expect(relay.requests.filter(({ status }) => status === 403)).toEqual([]);
      const everywhere = await untild.check('pods', { namespace: '*' });
      expect([everywhere.status, everywhere.body.msg]).toEqual([502, expect.stringContaining('in all namespaces')]);
    });
  });
});

function readerOf(resource, verbs = ['get', 'list', 'watch']) {
  return { apiGroups: [''], resources: [resource], verbs };
}
