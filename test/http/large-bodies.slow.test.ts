import { describe, expect, it, onTestFinished } from 'vitest';
import { eventually } from '../lab/eventually.js';
import { startUntild, UNTILD } from '../lab/untild.js';
import { LARGE_BODIES, manifests } from './large-bodies.js';

async function start(...args) {
  const untild = await startUntild({ args, command: [UNTILD[0], '--max-old-space-size=256', UNTILD[1]] });
  onTestFinished(() => untild.stop('SIGKILL'));
  return untild;
}

const LARGE = manifests(14);
const send = (untild, body, query = 'timeout=0', options = {}) =>
  untild.request('POST', `/v1/wait/ready?${query}`, body, options);

describe('with a heap of 256 MB', () => {
  it.each(LARGE_BODIES)('a body of %s is parsed or refused', async (_title, check, body, status) => {
    const untild = await start();
    const reply = await untild.request('POST', `/v1/check/${check}`, body());
    expect(reply.status, reply.body.msg).toBe(status);
    expect(reply.body.msg.length).toBeLessThan(1000);
    expect((await untild.get('/healthz')).status).toBe(200);
  });
});

describe('a body that is being parsed', () => {
  const isFull = async (untild) => (await untild.check('api-ready')).status === 429;

  it('counts toward --max-waits, until its caller hangs up', async () => {
    const untild = await start('--max-waits', '4');
    const hangUp = new AbortController();
    const replies = Array.from({ length: 4 }, () => send(untild, LARGE, 'timeout=1h', { signal: hangUp.signal }));
    replies.forEach((reply) => reply.catch(() => {}));
    await eventually(() => isFull(untild));
    hangUp.abort();
    await eventually(async () => !(await isFull(untild)));
    // This one takes its turn after the others, so by its answer they would have been parsed.
    await send(untild, LARGE);
    expect(untild.logs.filter(({ check, limit }) => check === 'ready' && limit === 3600).length).toBeLessThan(4);
  });

  it('gets a 503 on SIGTERM', async () => {
    const untild = await start('--max-waits', '4');
    const replies = Array.from({ length: 4 }, () => send(untild, LARGE, 'timeout=1h'));
    await eventually(() => isFull(untild));
    expect(await untild.stop()).toBe(0);
    for (const { status, body } of await Promise.all(replies))
      expect([status, body.reason]).toEqual([503, 'ShuttingDown']);
  });

  it('ends at its timeout, and is refused past the limit on all such bodies; a small one is answered', async () => {
    const untild = await start();
    const replies = Promise.all(Array.from({ length: 16 }, () => send(untild, LARGE, 'timeout=100ms')));
    expect((await send(untild, 'configmap/a')).body.reason).toBe('NoKubeconfig');
    const answers = (await replies).map(({ status, body }) => `${status} ${body.msg}`);
    expect(answers).toContainEqual(expect.stringMatching(/^429 .*128 MiB of bodies/));
    expect(answers).toContainEqual(expect.stringMatching(/^502 .*before the body had been parsed/));
    expect((await send(untild, LARGE)).body.reason).toBe('NoKubeconfig');
  });
});
