// Makes docs/page.png from real waits on the lab's API server: npx tsx scripts/screenshot.ts [FILE] [light|dark]
import { chromium } from 'playwright-core';
import { which } from '../test/lab/cache.js';
import { startCluster } from '../test/lab/cluster.js';
import { daemonSet, event, job, node, pod } from '../test/lab/objects.js';
import { startUntild } from '../test/lab/untild.js';

const [path = 'docs/page.png', colorScheme = 'light'] = process.argv.slice(2);
const cluster = await startCluster();
const untild = await startUntild({ kubeconfig: cluster.kubeconfig });
const browser = await chromium.launch({ executablePath: which('chromium') });
const page = await browser.newPage({ viewport: { width: 1000, height: 600 }, deviceScaleFactor: 1.5, colorScheme });

const message = 'container runtime network not ready: NetworkPluginNotReady: cni plugin not initialized';
const names = ['worker-1', 'worker-2', 'worker-3'];
const nodes = await Promise.all(names.map((name) => cluster.create(node(name, { ready: false, message }))));
const namespace = await cluster.namespace('infra');
const owner = await cluster.create(daemonSet(namespace, 'sync', { desired: 3, ready: 2 }));
const stuck = pod(namespace, 'sync-x7k2p', { owner, node: 'worker-2', phase: 'Pending', labels: { app: 'sync' } });
const pulling = { type: 'Normal', reason: 'Pulling', message: 'Pulling image "registry.example.com/node:v4"' };
await cluster.create(event(await cluster.create(stuck), { ...pulling, at: Date.now() - 240_000 }));
await cluster.create(job(namespace, 'migrate', { state: 'failed', message: 'Job has reached the backoff limit' }));

await untild.wait('api-ready');
await untild.wait('job', { namespace, name: 'migrate' });
untild.wait('node-ready', { name: names, timeout: '10m' }).catch(() => {});
const rollout = untild.wait('rollout', { kind: 'DaemonSet', namespace, name: 'sync', timeout: 12 });
for (const worker of nodes.slice(0, 2)) {
  await page.waitForTimeout(3000);
  await cluster.setStatus(worker, node('').status);
}
await rollout;

await page.goto(untild.url);
await page.click('#recent summary');
await page.screenshot({ path, fullPage: true });
await browser.close();
await untild.stop();
await cluster.stop();
