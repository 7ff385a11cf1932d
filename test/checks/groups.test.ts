import { createServer } from 'node:http';
import { describe, expect, it } from 'vitest';
import { job, node } from '../lab/objects.js';
import { listen } from '../lab/ports.js';
import { useLab } from './support.js';

describe('all and any', () => {
  const lab = useLab({ args: ['--allow-target', '127.0.0.1'] });
  const ready = (name) => ({ check: 'node-ready', name });
  const setReady = (made, isReady) => lab.cluster.setStatus(made, node('', { ready: isReady }).status);

  it('needs all to hold at the same time', async () => {
    const [a, b] = await Promise.all([lab.cluster.create(node('a')), lab.cluster.create(node('b', { ready: false }))]);
    const { reply, says } = await lab.open(
      'all',
      { checks: [{ check: 'api-ready' }, ready('a'), ready('b')] },
      /^2 of 3 checks.*b: Kubelet/,
    );
    await setReady(a, false);
    await setReady(b, true);
    await says(/^2 of 3 checks hold: node-ready: .* a: KubeletNotReady/);
    await setReady(a, true);
    const { body } = await reply;
    expect(body).toMatchObject({ ok: true, passed: 3, blockers: [] });
    expect(body.results.map(({ check, outcome }) => `${check} ${outcome}`)).toEqual([
      'api-ready satisfied',
      'node-ready satisfied',
      'node-ready satisfied',
    ]);
  });

  it('confirms with one last look', async () => {
    let asked = 0;
    const { port, close } = await listen(
      createServer((_request, response) => response.writeHead(asked++ === 0 ? 200 : 503).end()),
    );
    const { status, body } = await lab.untild.check('all', {
      checks: [{ check: 'api-ready' }, { check: 'http', url: `http://127.0.0.1:${port}` }],
    });
    await close();
    expect([status, body.reason]).toEqual([412, 'UnexpectedStatus']);
  });

  it('times out once, with each check’s own reply and cause', async () => {
    await lab.cluster.create(node('c.example.com'));
    const { status, body } = await lab.untild.wait('all', {
      timeout: 0.5,
      checks: [{ check: 'api-ready' }, { check: 'any', checks: [ready('c')] }],
    });
    expect([status, body.outcome, body.reason, body.blockers.length]).toEqual([412, 'timeout', 'NotFound', 1]);
    expect(body.msg).toMatch(/^1 of 2 checks hold after .*any: .*node-ready: .*registered as c.example.com/);
    expect(body.results.map(({ outcome }) => outcome)).toEqual(['satisfied', 'timeout']);
  });

  it('fails all on one failure, and any only when all have failed', async () => {
    await lab.cluster.create(job('default', 'broken', { state: 'failed' }));
    const broken = { check: 'job', name: 'broken' };
    expect((await lab.untild.wait('all', { checks: [ready('never'), broken] })).status).toBe(424);
    expect((await lab.untild.wait('any', { checks: [broken, broken] })).status).toBe(424);
    const { reply } = await lab.open('any', { checks: [broken, ready('late')] }, /NotFound/);
    await lab.cluster.create(node('late'));
    expect((await reply).body.results.map(({ outcome }) => outcome)).toEqual(['failed', 'satisfied']);
  });

  it('does not let a silent check hold up any', async () => {
    const { port, close } = await listen(createServer(() => {}));
    const checks = [{ check: 'http', url: `http://127.0.0.1:${port}` }, { check: 'api-ready' }];
    const { body } = await lab.untild.wait('any', { checks, stable_for: 0.2 });
    await close();
    expect(body.results.map(({ outcome }) => outcome)).toEqual(['unknown', 'satisfied']);
  });

  const nested = (depth) => (depth === 0 ? { check: 'api-ready' } : { check: 'all', checks: [nested(depth - 1)] });

  it('nests three deep', async () => expect((await lab.untild.wait('all', { checks: [nested(2)] })).status).toBe(200));

  it.each([
    [[], 400, /^checks: the list is empty/],
    [[{ name: 'a' }], 400, /^checks: each item needs "check"/],
    [[{ check: 'node-redy' }], 400, /^checks\[0\]: unknown check .*"node-ready"/],
    [[ready('a'), { check: 'node-ready' }], 400, /^checks\[1\]: name: /],
    [[{ ...ready('a'), timeout: 5 }], 400, /^checks\[0\]: timeout: the checks share one clock/],
    [[{ ...ready('a'), context: 'other' }], 403, /^checks\[0\]: context: /],
    [[{ check: 'api-ready' }, { check: 'tcp', host: '127.0.0.2', port: 1 }], 403, /not an allowed target/],
    [[nested(3)], 400, /nested only 3 deep/],
    [Array(51).fill(ready('a')), 400, /limit is 50/],
    [Array(2).fill({ check: 'all', checks: Array(26).fill(ready('a')) }), 400, /only 50 checks in all/],
  ])('refuses bad checks %#', async (checks, wanted, message) => {
    const { status, body } = await lab.untild.wait('any', { checks });
    expect([status, body.msg]).toEqual([wanted, expect.stringMatching(message)]);
  });
});
