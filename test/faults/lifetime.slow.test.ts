import { once } from 'node:events';
import { connect } from 'node:net';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startCluster } from '../lab/cluster.js';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { metric, showing } from '../lab/observe.js';
import { newNode, rig, untildFor } from './rig.js';
import { NODE_TS } from '../lab/typescript.js';

const SOON = { timeout: 30_000, interval: 100 };

/** Sends a request on a connection of its own, and gives that connection. */
async function call(untild, path, times = 1) {
  const socket = connect(new URL(untild.url).port, '127.0.0.1').on('error', () => {});
  await once(socket, 'connect');
  socket.write(`GET /v1/wait/${path} HTTP/1.1\r\nHost: localhost\r\nUser-Agent: ansible-httpget\r\n\r\n`.repeat(times));
  return socket;
}

needs('kubernetes-1.34')("a wait's end", () => {
  let cluster;
  beforeAll(async () => (cluster = await startCluster()));
  afterAll(() => cluster?.stop());

  it.concurrent('leaves no wait, timer or socket after 10,000 callers hang up', { timeout: 400_000 }, async (test) => {
    const { relay, untild, name } = await rig(test, cluster);
    const gauges = ['untild_open_waits', 'untild_watches', 'untild_timers', 'untild_sockets'];
    const inUse = async () => {
      const values = [];
      for (const each of gauges) values.push(await metric(untild, each));
      return values;
    };
    const idle = await inUse();
    const paths = [
      (id) => `node-ready?name=absent-${id}`,
      () => `node-ready?name=${name}&format=progress`,
      () => `node-annotations?name=${name}&stable_for=1m`,
      (id) => `pods?selector=app=web-${id % 7}`,
      () => `image-pulled?name=${name}&image=app`,
      () => 'resource?kind=unserved',
      () => 'api-ready?group=unserved/v1',
      (id) => `any?checks=${encodeURIComponent(JSON.stringify([{ check: 'job', name: `job-${id % 3}` }]))}`,
    ];
    for (let batch = 0; batch < 20; batch++) {
      const ids = Array.from({ length: 500 }, (_, index) => batch * 500 + index);
      const sockets = await Promise.all(ids.map((id) => call(untild, paths[id % paths.length](id))));
      // Every other batch hangs up at once, with its waits not yet open or in their first read.
      if (batch % 2 === 0) await test.expect.poll(() => metric(untild, 'untild_open_waits'), SOON).toBe(500);
      for (const socket of sockets) socket[batch % 4 < 2 ? 'destroy' : 'resetAndDestroy']();
      await test.expect.poll(() => metric(untild, 'untild_open_waits'), SOON).toBe(0);
    }
    expect(relay.requests.some(({ watch }) => watch)).toBe(true);
    await test.expect.poll(inUse, SOON).toEqual(idle);
    await test.expect.poll(() => relay.openWatches(), SOON).toBe(0);
    await test.expect.poll(() => relay.openSockets(), { ...SOON, timeout: 60_000 }).toBe(0);
    expect(untild.logs.filter(({ level }) => level !== 'info')).toEqual([]);
  });

  it.concurrent('comes for every wait of a connection that closes, also pipelined ones', async (test) => {
    const untild = await untildFor(test);
    const timers = await metric(untild, 'untild_timers');
    const socket = await call(untild, 'node-ready?name=absent', 3);
    await test.expect.poll(() => metric(untild, 'untild_open_waits'), SOON).toBe(3);
    socket.destroy();
    await test.expect.poll(() => metric(untild, 'untild_open_waits'), SOON).toBe(0);
    await test.expect.poll(() => metric(untild, 'untild_timers'), SOON).toBe(timers);
  });

  it.concurrent.for(['SIGTERM', 'SIGINT'])('is a 503 on %s, and the process exits', async (signal, test) => {
    const { untild, name } = await rig(test, cluster);
    const replies = [{ name }, { min_count: 100 }].map((params) => untild.wait('node-ready', params));
    const progress = untild.wait('node-ready', { name, format: 'progress' }).catch((error) => error);
    const silent = connect(new URL(untild.url).port, '127.0.0.1').on('error', () => {});
    await showing(untild, /nodes ready/, 3);
    const began = performance.now();
    expect(await untild.stop(signal)).toBe(0);
    expect(performance.now() - began).toBeLessThan(10_000);
    silent.destroy();
    for (const { status, headers, body } of await Promise.all(replies)) {
      expect([status, headers['retry-after'], body.outcome, body.reason]).toEqual([
        503,
        '1',
        'unknown',
        'ShuttingDown',
      ]);
    }
    expect(await progress).toMatchObject({ code: 'ECONNRESET' });
  });

  it.concurrent('keeps its deadline when the call is repeated on another replica', async (test) => {
    const { name } = await newNode(cluster);
    const [first, second] = await Promise.all([1, 2].map(() => untildFor(test, { kubeconfig: cluster.kubeconfig })));
    const end = Date.now() + 20_000;
    const params = { name, deadline: new Date(end).toISOString() };
    const reply = first.wait('node-ready', params).catch(() => second.wait('node-ready', params));
    await eventually(async () => (await first.get('/v1/waits')).body.open[0].elapsed > 10, { interval: 250 });
    await first.stop('SIGKILL');
    expect((await reply).status).toBe(412);
    expect(Date.now() - end).toBeGreaterThanOrEqual(0);
    expect(Date.now() - end).toBeLessThan(8000);
  });

  it.concurrent.for([
    ['forward', 3_600_000],
    ['back', -3_600_000],
  ])('does not move when the wall clock jumps %s', async ([, jump], test) => {
    const env = {
      NODE_OPTIONS: `--import=${NODE_TS.at(-1)} --import=${new URL('jumping-clock.ts', import.meta.url)}`,
      JUMP_MS: String(jump),
    };
    const { untild, name } = await rig(test, cluster, { env, ready: true });
    const began = performance.now();
    const timed = async (params) => [(await untild.wait('node-ready', params)).status, performance.now() - began];
    const ends = Promise.all([
      timed({ name, stable_for: 10 }),
      timed({ name: 'absent', timeout: 10 }),
      timed({ name: 'absent', deadline: Date.now() / 1000 + 10 }),
    ]);
    await showing(untild, /nodes ready/, 3);
    process.kill(untild.pid, 'SIGUSR2');
    const { now } = await eventually(() => untild.logs.find(({ msg }) => msg === 'jumped'));
    expect(Math.abs(now - Date.now() - jump)).toBeLessThan(60_000);
    const onTime = expect.toSatisfy((ms) => ms > 9900 && ms < 40_000);
    expect(await ends).toEqual([200, 412, 412].map((status) => [status, onTime]));
  });
});
