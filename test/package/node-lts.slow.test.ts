import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { tempDir } from '../lab/cleanup.js';
import { startCluster } from '../lab/cluster.js';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { node } from '../lab/objects.js';
import { mustRun, run } from '../lab/processes.js';
import { nodeLts } from '../lab/programs.js';
import { startUntild, UNTILD } from '../lab/untild.js';
import { ROOT } from './checkout.js';

/** The fast tests are those that need no other program. */
const fastTests = () =>
  readdirSync(join(ROOT, 'test'), { recursive: true })
    .map((file) => join(ROOT, 'test', file))
    .filter(
      (file) => /(?<!\.slow)\.test\.ts$/.test(file) && !/\b(needs|startCluster)\(/.test(readFileSync(file, 'utf8')),
    );

needs('node-lts', 'kubernetes-1.34')('on Node LTS', () => {
  it('the fast tests pass', { timeout: 600_000 }, async () => {
    const files = fastTests();
    expect(files.length).toBeGreaterThan(5);
    const report = join(tempDir('lts').dir, 'report.json');
    const vitest = [
      join(ROOT, 'node_modules/vitest/vitest.mjs'),
      'run',
      '--project=quick',
      '--maxWorkers=1',
      '--reporter=dot',
    ];
    const argv = [await nodeLts(), ...vitest, '--reporter=json', `--outputFile=${report}`, ...files];
    const { code, output } = await run(argv, { cwd: ROOT });
    expect(code, output).toBe(0);
    expect(JSON.parse(readFileSync(report, 'utf8')).testResults).toHaveLength(files.length);
  });

  it('a wait is served, with no warning in the log', async () => {
    const cluster = await startCluster();
    onTestFinished(cluster.stop);
    const command = [await nodeLts(), UNTILD[1]];
    const untild = await startUntild({ command, kubeconfig: cluster.kubeconfig, args: ['--trust-local'] });
    const reply = untild.wait('node-ready', { name: 'late', where: 'has(self.status)' });
    await eventually(() => untild.logs.some(({ state }) => state === 'pending'));
    await cluster.create(node('late'));
    expect((await reply).status).toBe(200);
    expect(await untild.stop()).toBe(0);
    expect(untild.logs.filter(({ level }) => level !== 'info')).toEqual([]);
  });

  it("is the release of the Dockerfile's base", async () => {
    const [major] = /\d+/.exec(await mustRun([await nodeLts(), '--version']));
    expect(readFileSync(join(ROOT, 'Dockerfile'), 'utf8')).toContain(`ARG BASE=node:${major}-`);
  });
});
