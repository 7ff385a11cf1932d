// Makes docs/page.png from real waits on the lab's API server: npx tsx scripts/screenshot.ts [FILE] [light|dark] [WIDTH]
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { which } from '../test/lab/cache.js';
import { startCluster } from '../test/lab/cluster.js';
import { daemonSet, event, job, node, pod } from '../test/lab/objects.js';
import { startUntild } from '../test/lab/untild.js';

const [path = 'docs/page.png', colorScheme = 'light', width = 1000] = process.argv.slice(2);
const cluster = await startCluster();
const untild = await startUntild({ kubeconfig: cluster.kubeconfig });
const browser = await chromium.launch({ executablePath: which('chromium') });
const page = await browser.newPage({
  viewport: { width: Number(width), height: 600 },
  deviceScaleFactor: 1.25,
  colorScheme,
});
const leaveOpen = (check, params) => untild.wait(check, { timeout: '10m', ...params }).catch(() => {});

/** A step of the install: its pods wait for this reason, and then run. */
async function step(title, names, seconds, waiting) {
  const waits = names.map(async (name, index) => {
    const made = await cluster.create(pod('default', name, { phase: 'Pending', waiting, image: `quay.io/${name}:v2` }));
    const reply = untild.wait('pods', { name, title: names.length > 1 ? `${title} ${name}` : title });
    await sleep((seconds * 1000 * (index + 1)) / names.length);
    await cluster.setStatus(made, pod('default', name).status);
    await reply;
  });
  await Promise.all(waits);
}
await untild.wait('api-ready', { title: 'Wait for the API server' });
await step('Start etcd', ['etcd-1', 'etcd-2', 'etcd-3', 'etcd-4', 'etcd-5'], 3, 'ContainerCreating');
await step('Start the router', ['router'], 12, { reason: 'ImagePullBackOff', message: '429 Too Many Requests' });
await step('Start DNS', ['dns'], 0.8, 'ContainerCreating');

const NO_NETWORK = 'container runtime network not ready: NetworkPluginNotReady: cni plugin not initialized';
const workers = Array.from({ length: 52 }, (_, index) => `worker-${index + 1}`);
for (const [index, name] of workers.entries()) {
  const message = name === 'worker-31' ? 'PLEG is not healthy' : NO_NETWORK;
  await cluster.create(node(name, index < 12 ? {} : { ready: false, message }));
  leaveOpen('node-ready', { name, title: `Join the cluster ${name}` });
}

const namespace = await cluster.namespace('infra');
const owner = await cluster.create(daemonSet(namespace, 'sync', { desired: 3, ready: 2 }));
const stuck = pod(namespace, 'sync-x7k2p', { owner, node: 'worker-2', phase: 'Pending', labels: { app: 'sync' } });
const pulling = { type: 'Normal', reason: 'Pulling', message: 'Pulling image "registry.example.com/node:v4"' };
await cluster.create(event(await cluster.create(stuck), { ...pulling, at: Date.now() - 240_000 }));
const checks = [{ check: 'api-ready' }, { check: 'rollout', kind: 'DaemonSet', namespace, name: 'sync' }];
leaveOpen('all', { title: 'Install gate', checks });

await cluster.create(job(namespace, 'migrate', { state: 'failed', message: 'Job has reached the backoff limit' }));
await untild.wait('job', { namespace, name: 'migrate', title: 'Migrate the database' });

await page.goto(untild.url);
await page.click('#open > .wait summary');
await page.waitForSelector('#open .blockers >> text=Pulling');
// untild looks up the hosts' causes a few at a time.
await page.locator('#open .cause > summary', { hasText: /39.*no network plugin/ }).waitFor({ timeout: 90_000 });
await page.screenshot({ path, fullPage: true });
await browser.close();
await untild.stop();
await cluster.stop();
