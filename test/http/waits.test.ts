import { createServer } from 'node:http';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { createService } from '../../src/cli/service.js';
import { startCluster } from '../lab/cluster.js';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { node } from '../lab/objects.js';
import { listen } from '../lab/ports.js';
import { startUntild } from '../lab/untild.js';

needs('kubernetes-1.34')('/v1/waits', () => {
  let cluster, untild;
  beforeAll(async () => {
    cluster = await startCluster();
    const args = ['--trust-local', '--allow-target=127.0.0.1'];
    untild = await startUntild({ kubeconfig: cluster.kubeconfig, args });
  });
  afterAll(async () => {
    await untild?.stop();
    await cluster?.stop();
  });
  const listed = (holds) =>
    eventually(async () => {
      const { body } = await untild.get('/v1/waits');
      return holds(body) && body;
    });

  it('lists a wait while it is open, and as recent once it has ended', async () => {
    const slow = await cluster.create(node('slow', { ready: false, message: 'PLEG is not healthy' }));
    const reply = untild.wait('node-ready', { name: 'slow', timeout: 600 });
    const during = await listed(({ open }) => open[0]?.total === 1);
    expect(during).toMatchObject({
      clusters: [{ server: cluster.server }],
      open_count: 1,
      open: [{ check: 'node-ready', subject: 'name=slow', outcome: 'open', limit: 600, passed: 0 }],
    });
    expect(during.open[0].blockers).toMatchObject([{ name: 'slow', hint: expect.stringContaining('runtime') }]);

    await cluster.setStatus(slow, node('slow').status);
    const { msg, timeline } = (await reply).body;
    const after = (await untild.get('/v1/waits')).body;
    expect(after.open).toEqual([]);
    expect(after.recent[0]).toMatchObject({ id: during.open[0].id, outcome: 'satisfied', msg, timeline });
  });

  it("shows no value of a field, no mark and no URL's query, and neither does the log", async () => {
    const { port, close } = await listen(createServer((_, response) => response.end('{"key":"private-body"}')));
    onTestFinished(close);
    await cluster.create(node('marked', { annotations: { note: 'private-field' } }));
    const fields = { note: '.metadata.annotations.note' };
    const url = `http://127.0.0.1:${port}/path?key=private-query`;
    const marked = await untild.check('node-ready', { name: 'marked', mark: true, fields });
    const { mark } = marked.body;
    expect(marked.text).toContain('private-field');
    expect((await untild.check('node-ready', { name: 'marked', rebooted_since: mark })).status).toBe(412);
    expect((await untild.check('http', { url, fields: { key: '.key' } })).text).toContain('private-body');
    expect((await untild.check('all', { checks: [{ check: 'http', url, status: 204 }] })).status).toBe(412);

    await eventually(() => untild.logs.some(({ msg, check }) => msg === 'wait ended' && check === 'all'));
    for (const text of [(await untild.get('/v1/waits')).text, JSON.stringify(untild.logs)]) {
      expect(text).toContain(`url=http://127.0.0.1:${port}/path`);
      expect(text).not.toContain('private-');
      expect(text).not.toContain(mark);
    }
  });

  it('names a wait by its title, in the log too, and gives it in full by its number', async () => {
    const name = Array.from({ length: 120 }, (_, index) => `lost-${index}`);
    await untild.wait('node-ready', { name, stable_for: 0, timeout: 0, title: `Join\nthe nodes ${'x'.repeat(500)}` });
    const { failed, started } = (await untild.get('/v1/waits')).body;
    const { body } = await untild.get(`/v1/waits/${failed[0].id}`);
    expect(body).toMatchObject({ title: expect.stringMatching(/^Join the nodes x{182}\.\.\.$/), blocked: 120 });
    expect(body.subject).toMatch(/^name=lost-0,.* stable_for=0$/);
    expect([failed[0].blockers.length, body.blockers.length]).toEqual([10, 100]);
    expect([started, body.started, body.ended]).toEqual([body.ended, body.started, started].sort());
    await eventually(() => untild.logs.some(({ msg, title }) => msg === 'wait ended' && title === body.title));
    for (const id of ['999999', 'x']) expect((await untild.get(`/v1/waits/${id}`)).body.reason).toBe('UnknownWait');
  });

  it('shows an untrusted viewer nothing of a confidential wait, not even through the filter', async () => {
    await cluster.create(node('secretive', { annotations: { note: 'private-value' } }));
    const { waits, list, prepare } = createService({ kubeconfig: cluster.kubeconfig }, 10, pino({ level: 'silent' }));
    const checks = [
      { check: 'resource', kind: 'Node', name: 'secretive', for: 'jsonpath={.metadata.annotations.note}=private-wish' },
    ];
    const request = await prepare('all', { checks, timeout: 0 }, { isSingleRead: false, trusted: true });
    await new Promise((onReply, onError) => waits.start(request, { onReply, onError }));
    const shown = (trusted) =>
      JSON.stringify([list.latest(trusted), list.find(1, trusted), list.overview('', trusted)]);
    expect(shown(true)).toContain('private-value');
    expect(shown(false)).not.toContain('private-');
    expect([true, false].map((trusted) => list.overview('private-v', trusted).failed.matching)).toEqual([1, 0]);
  });

  it('stays bounded, and drops the waits whose callers hang up', async () => {
    const name = Array.from({ length: 30 }, (_, index) => `absent-${index}`);
    const callers = Array.from({ length: 210 }, () => new AbortController());
    for (const { signal } of callers) untild.wait('node-ready', { name }, { signal }).catch(() => {});
    const { open } = await listed((list) => list.open_count === 210 && list.open[0].total === 30);
    expect(open).toHaveLength(200);
    expect(open[0].blockers).toHaveLength(10);
    expect(open[0].subject.length).toBeLessThanOrEqual(200);

    for (const caller of callers) caller.abort();
    const { recent } = await listed((list) => list.open_count === 0);
    expect(recent).toHaveLength(50);
    expect(recent[0].msg).toContain('hung up');
  });
});
