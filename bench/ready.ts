// Whether the cost of `ready` follows its job.
import { setTimeout as sleep } from 'node:timers/promises';
import { deployment } from '../test/lab/objects.js';
import { startLink } from './link.js';
import { apiRequests, atRate, cpu, inParallel, ms } from './measure.js';
import { onCluster, untilOpen } from './rig.js';

const CHANGES = 1000;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const sum = (counts) => Object.values(counts).reduce((total, count) => total + count);

/** Opens a wait that is never answered, and gives it time to find its causes. */
async function hold(untild, objects) {
  untild.wait('ready', { objects, timeout: '1h' }).catch(() => {});
  await untilOpen(untild, 1);
  await sleep(5000);
}

/** The CPU time of one change to a Deployment, among so many that each have a Service without endpoints. */
async function changeCost(cluster, untild, count) {
  const namespace = await cluster.namespace();
  const app = (index, ready = 0) => deployment(namespace, `app-${index}`, { replicas: 9, ready });
  const service = (index) => ({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { namespace, name: `app-${index}` },
    spec: { clusterIP: 'None', selector: { app: `app-${index}` }, ports: [{ port: 80 }] },
  });
  const objects = [...times(count, app), ...times(count, service)];
  await inParallel(0, objects.length, (index) => cluster.create(objects[index]));
  await hold(untild, objects);
  const change = (index) => cluster.setStatus(app(index % count), app(0, 1 + (Math.floor(index / count) % 7)).status);
  await atRate(100, CHANGES, change);
  const before = cpu(untild.pid);
  await atRate(100, CHANGES, (index) => change(CHANGES + index));
  const cost = (cpu(untild.pid) - before) / CHANGES;
  await untild.stop();
  return cost;
}

/** The CPU time of one change to one of 40 Deployments, under 200 identical waits of each check. */
async function twinCosts(cluster, start) {
  const namespace = await cluster.namespace();
  const app = (index, ready = 0) => deployment(namespace, `app-${index}`, { replicas: 9, ready });
  await inParallel(0, 40, (index) => cluster.create(app(index)));
  const twins = { ready: {}, resource: { for: 'jsonpath={.status.availableReplicas}=9' } };
  const services = [];
  for (const [check, params] of Object.entries(twins)) {
    const untild = await start(undefined, { args: ['--trust-local'] });
    times(200, () => untild.wait(check, { kind: 'deploy', namespace, timeout: '1h', ...params }).catch(() => {}));
    await untilOpen(untild, 200);
    services.push(untild);
  }
  // Both services see the same changes, at the same time.
  const change = (index) => cluster.setStatus(app(index % 40), app(0, 1 + (Math.floor(index / 40) % 7)).status);
  await atRate(50, CHANGES, change);
  const before = services.map(({ pid }) => cpu(pid));
  await atRate(50, CHANGES, (index) => change(CHANGES + index));
  const costs = services.map(({ pid }, index) => (cpu(pid) - before[index]) / CHANGES);
  for (const untild of services) await untild.stop();
  return costs;
}

async function unservedKinds(report, untild) {
  await hold(
    untild,
    times(200, (index) => ({ apiVersion: 'example.com/v1', kind: `Kind${index}`, name: 'a' })),
  );
  const before = sum(await apiRequests(untild));
  await sleep(10_000);
  const rate = (sum(await apiRequests(untild)) - before) / 10;
  report('`ready` on 200 kinds that are not served: requests a second', '5', rate.toFixed(1), rate <= 5);
  await untild.stop();
}

async function farNamespaces(report, cluster, untild) {
  const objects = [];
  await inParallel(0, 100, async (index) => {
    objects[index] = deployment(await cluster.namespace(), 'web');
    if (index < 99) await cluster.create(objects[index]);
  });
  for (const timeout of [2, 15]) {
    const { status, body } = await untild.wait('ready', { objects, timeout });
    const isRight = status === 412 && body.passed === 99 && body.elapsed <= timeout + 3;
    const what = `\`ready\` over 100 namespaces, 300 ms away, with one object missing and \`timeout=${timeout}\``;
    report(what, '412 within 3 s of it', `${status} after ${body.elapsed} s`, isRight);
  }
}

export function ready(report) {
  return onCluster(async (cluster, start, defer) => {
    const few = await changeCost(cluster, await start(), 40);
    const many = await changeCost(cluster, await start(), 400);
    const what = 'CPU for one change under `ready`: 40 Deployments with their Services, then 400';
    report(what, '1.5 times', `${ms(few)}, ${ms(many)}: ${(many / few).toFixed(2)} times`, many <= 1.5 * few);
    const [asReady, asResource] = await twinCosts(cluster, start);
    report(
      'CPU for one change under 200 identical waits: as `ready`, and as `resource`',
      '1.3 times',
      `${ms(asReady)}, ${ms(asResource)}: ${(asReady / asResource).toFixed(2)} times`,
      asReady <= 1.3 * asResource,
    );
    await unservedKinds(report, await start());
    const link = await startLink(cluster, 300);
    defer(link.stop);
    await farNamespaces(report, cluster, await start(link.kubeconfig));
  });
}
