import { afterAll, beforeAll, expect, it } from 'vitest';
import { startCluster } from '../lab/cluster.js';
import { needs } from '../lab/needs.js';
import { job, node } from '../lab/objects.js';
import { run, startProcess } from '../lab/processes.js';
import { startUntild } from '../lab/untild.js';

needs('kubernetes-1.34', 'curl')('format=progress under curl', () => {
  let cluster, untild;
  beforeAll(async () => {
    cluster = await startCluster();
    untild = await startUntild({ kubeconfig: cluster.kubeconfig });
  });
  afterAll(async () => {
    await untild?.stop();
    await cluster?.stop();
  });
  function curl(query, ...args) {
    const url = `${untild.url}/v1/wait/${query}&format=progress`;
    const call = startProcess(['curl', '-sN', '--noproxy', '*', '--fail-with-body', ...args, url]);
    return { ...call, shows: (text) => call.until(() => call.output().includes(text), text) };
  }

  it('prints each change as it happens, then the reply, and exits 0', async () => {
    const call = curl('node-ready?name=a,b');
    await call.shows('0 of 2 nodes ready');
    await cluster.create(node('a'));
    await call.shows('1 of 2 nodes ready');
    await cluster.create(node('b'));
    expect(await call.exited).toBe(0);
    expect(call.output()).toMatch(/^ +\d+\.\ds 2 of 2 nodes ready\nsatisfied: 2 of 2 nodes ready after \S+\n$/m);
  });

  it('does not repeat a cause that has not changed', async () => {
    const stalled = await cluster.create(node('c', { ready: false, message: 'PLEG is not healthy' }));
    const call = curl('node-ready?name=c,d,e');
    await call.shows('PLEG is not healthy (also d: NotFound, e: NotFound). Hint: ');
    await cluster.create(node('d'));
    await call.shows('s 1 of 3 nodes ready: c: as before (also e: NotFound)\n');
    await cluster.setStatus(stalled, node('c', { ready: false, message: 'the disk is full' }).status);
    await call.shows('s 1 of 3 nodes ready: c: KubeletNotReady: the disk is full (also e: NotFound)\n');
    await Promise.all([cluster.setStatus(stalled, node('c').status), cluster.create(node('e'))]);
    expect(await call.exited).toBe(0);
  });

  it.each([
    ['a timeout', 'node-ready?name=absent&timeout=1', [], 18, /^timeout: 0 of 1 nodes ready/m],
    ['a refusal', 'node-ready?nmae=a', [], 22, /^error: .*did you mean "name"/],
    ['HTTP/1.0, which could not tell a failure', 'node-ready?name=a', ['--http1.0'], 22, /needs HTTP\/1\.1/],
  ])('exits non-zero on %s', async (_, query, args, code, text) => {
    const call = curl(query, ...args);
    expect(await call.exited).toBe(code);
    expect(call.output()).toMatch(text);
  });

  it('exits non-zero on a failure', async () => {
    await cluster.create(job('default', 'broken', { state: 'failed' }));
    const call = curl('job?name=broken');
    expect(await call.exited).toBe(18);
    expect(call.output()).toMatch(/^failed: .*BackoffLimitExceeded/m);
  });

  it('gives the same stream as lines of JSON with format=ndjson', async () => {
    const url = `${untild.url}/v1/wait/node-ready?name=absent&timeout=1&format=ndjson`;
    const { code, stdout } = await run(['curl', '-sN', '--noproxy', '*', url]);
    const lines = stdout.trim().split('\n').map(JSON.parse);
    expect(code).toBe(18);
    expect(lines[0]).toEqual({
      at: expect.any(Number),
      msg: expect.stringContaining('0 of 1 nodes ready'),
      reason: 'NotFound',
    });
    expect(lines.at(-1)).toMatchObject({ ok: false, outcome: 'timeout' });
  });

  it('exits non-zero when the service stops', async () => {
    const call = curl('node-ready?name=absent');
    await call.shows('0 of 1');
    await untild.stop();
    expect(await call.exited).toBe(18);
    expect(call.output()).toMatch(/^unknown: .*shutting down/m);
  });
});
