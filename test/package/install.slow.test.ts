import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { tempDir } from '../lab/cleanup.js';
import { startCluster } from '../lab/cluster.js';
import { eventually } from '../lab/eventually.js';
import { needs } from '../lab/needs.js';
import { node } from '../lab/objects.js';
import { mustRun } from '../lab/processes.js';
import { startUntild } from '../lab/untild.js';
import { commitAll, copyCheckout } from './checkout.js';

const npm = (cwd, ...args) => mustRun(['npm', ...args, '--prefer-offline', '--no-audit', '--no-fund'], { cwd });

async function tarball(checkout) {
  await npm(checkout, 'ci', '--ignore-scripts');
  await npm(checkout, 'pack');
  return join(
    checkout,
    readdirSync(checkout).find((file) => file.endsWith('.tgz')),
  );
}

needs('kubernetes-1.34', 'npm', 'git')('the package', { timeout: 400_000 }, () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startCluster();
  });
  afterAll(() => cluster?.stop());

  it.each([
    ['npm pack', tarball],
    ['a git URL', commitAll],
  ])('serves a wait and the page when it is installed from %s', async (_, make) => {
    const [source, { dir, remove }] = [tempDir('checkout'), tempDir('project')];
    onTestFinished(remove);
    writeFileSync(join(dir, 'package.json'), '{}');
    await npm(dir, 'install', await make(copyCheckout(source.dir)));
    await source.remove();

    const command = [join(dir, 'node_modules/.bin/untild')];
    const untild = await startUntild({ command, cwd: '/', kubeconfig: cluster.kubeconfig, args: ['--trust-local'] });
    onTestFinished(() => untild.stop());
    const name = make.name.toLowerCase();
    const reply = untild.wait('node-ready', { name, where: 'has(self.status)' });
    await eventually(() => untild.logs.some(({ state }) => state === 'pending'));
    await cluster.create(node(name));
    expect((await reply).status).toBe(200);
    expect((await untild.get('/')).text).toContain('v1/waits');

    const paths = ['untild/playbooks/roles/untild_wait', 'untild/deploy', 'untild/test', 'untild/src', 'typescript'];
    expect(paths.filter((path) => existsSync(join(dir, 'node_modules', path)))).toEqual(paths.slice(0, 2));
  });
});
