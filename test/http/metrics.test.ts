import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startCluster } from '../lab/cluster.js';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { node } from '../lab/objects.js';
import { run } from '../lab/processes.js';
import { startUntild } from '../lab/untild.js';

needs('kubernetes-1.34', 'promtool')('/metrics', () => {
  let cluster, untild;
  const scrape = async () => (await untild.get('/metrics')).text;
  const series = (text) => text.match(/^\w+(\{.*\})?(?= )/gm);
  async function traffic(word) {
    await untild.check('node-ready', { name: word });
    await untild.check('resource', { kind: word, name: word });
    await untild.check('node-ready', { [word]: 1 });
    await untild.check(word);
    await untild.get(`/${word}`);
  }
  beforeAll(async () => {
    cluster = await startCluster();
    untild = await startUntild({ kubeconfig: cluster.kubeconfig });
    await traffic('first');
  });
  afterAll(async () => {
    await untild?.stop();
    await cluster?.stop();
  });

  it('passes promtool', async () => {
    expect(await run(['promtool', 'check', 'metrics'], { input: await scrape() })).toMatchObject({
      code: 0,
      output: '',
    });
  });

  it('gains no series from what callers send', async () => {
    const before = series(await scrape());
    expect(before).toContain('untild_refusals_total{status="404"}');
    for (const word of ['second', 'third']) await traffic(word);
    expect(series(await scrape())).toEqual(before);
  });

  it('counts a wait while it is open, and by its outcome afterwards', async () => {
    const reply = untild.wait('node-ready', { name: 'late' });
    await eventually(async () => /^untild_open_waits 1$[^]*^untild_watches 1$/m.test(await scrape()));
    await cluster.create(node('late'));
    await reply;
    const lines = (await scrape()).split('\n');
    expect(lines).toContain('untild_open_waits 0');
    expect(lines).toContain('untild_blind_contexts 0');
    expect(lines).toContain('untild_wait_duration_seconds_count{check="node-ready",outcome="satisfied"} 1');
    expect(lines).toContainEqual(expect.stringMatching(/^untild_api_requests_total\{verb="watch"\} [1-9]/));
  });

  it('has each metric in the manual', async () => {
    const manual = readFileSync(new URL('../../docs/observing.md', import.meta.url), 'utf8');
    const names = (await scrape()).match(/(?<=^# TYPE )\w+/gm);
    expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
  });
});
