import { setTimeout as sleep } from 'node:timers/promises';
import { deployment, node, pod } from '../test/lab/objects.js';
import { startLink } from './link.js';
import { atRate, cpu, inParallel, longestStall, median, memory, ms } from './measure.js';
import { nameOf } from './nodes.js';
import { onCluster, passed, untilOpen } from './rig.js';

const POD_EVENTS = 1500;
const kilobytes = (bytes) => `${(bytes / 1000).toFixed(0)} kB`;

/** One wait on `count` finished Deployments of ten pods each, while one old pod at a time holds it up. */
async function rolloutOver(cluster, untild, count) {
  const namespace = await cluster.namespace();
  const labelsOf = (index) => ({ instance: 'shop', name: `app-${index % count}` });
  const addPod = (name, index, options) =>
    cluster.create(pod(namespace, name, { labels: labelsOf(index), status: null, ...options }));
  await inParallel(0, count, (index) =>
    cluster.create(deployment(namespace, `app-${index}`, { replicas: 10, podLabels: labelsOf(index) })),
  );
  await inParallel(0, count * 10, (index) => addPod(`pod-${index}`, index));
  const touch = (index) =>
    cluster.patch(pod(namespace, `pod-${index % (count * 10)}`), {
      metadata: { annotations: { beat: String(Math.random()) } },
    });

  async function waitThrough(work) {
    const old = await addPod('old', 0, { finalizers: ['example.com/hold'] });
    await cluster.remove(old);
    const from = untild.logs.length;
    const reply = passed(untild.wait('rollout', { kind: 'deploy', namespace, min_count: count, old_pods_gone: true }));
    const answered = reply.then(() => performance.now());
    await untilOpen(untild, 1, from);
    const measured = await work();
    await cluster.patch(old, { metadata: { finalizers: null } });
    const stored = performance.now();
    return { measured, delay: Math.max(0, (await answered) - stored) };
  }

  const { measured: eventCost } = await waitThrough(async () => {
    await atRate(100, POD_EVENTS / 3, touch);
    const before = cpu(untild.pid);
    await atRate(100, POD_EVENTS, touch);
    return (cpu(untild.pid) - before) / POD_EVENTS;
  });
  const delays = [];
  for (let run = 0; run < 5; run++) delays.push((await waitThrough(() => atRate(25, 50, touch))).delay);
  return { eventCost, delay: median(delays) };
}

export function rollouts(report) {
  return onCluster(async (cluster, start) => {
    const few = await rolloutOver(cluster, await start(), 30);
    const many = await rolloutOver(cluster, await start(), 300);
    const costs = [few, many].map(({ eventCost }) => `${(eventCost * 1000).toFixed(0)} µs`).join(', ');
    const what = '`old_pods_gone` over 30 and 300 Deployments';
    report(
      `${what}: CPU for one pod event`,
      'no growth (within a quarter)',
      costs,
      many.eventCost <= few.eventCost * 1.25,
    );
    report(
      'the same: change to answer',
      '50 ms',
      `${ms(few.delay)}, ${ms(many.delay)}`,
      Math.max(few.delay, many.delay) <= 50,
    );
  });
}

/** A new untild's first wait, through a link that counts what it reads. */
async function firstWait(cluster, start, work) {
  const link = await startLink(cluster);
  const untild = await start(link.kubeconfig);
  const began = performance.now();
  await work(untild);
  const measured = { time: performance.now() - began, bytes: link.bytesRead(), rss: memory(untild.pid, 'VmHWM') };
  await untild.stop();
  await link.stop();
  return measured;
}

export function secrets(report) {
  return onCluster(async (cluster, start) => {
    const namespace = await cluster.namespace();
    const secret = (name, value, labels) => ({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name, namespace, labels },
      stringData: { value },
    });
    await inParallel(
      0,
      200,
      (index) => cluster.create(secret(`large-${index}`, 'x'.repeat(1_000_000), { size: 'large' })),
      2,
    );

    const idle = await firstWait(cluster, start, (untild) => passed(untild.wait('api-ready')));
    const one = await firstWait(cluster, start, async (untild) => {
      const reply = untild.wait('resource', { kind: 'secret', namespace, name: 'small' });
      await untilOpen(untild, 1);
      await sleep(500);
      await cluster.create(secret('small', 'x'));
      await passed(reply);
    });
    report('one Secret by name, beside 200 of 1 MB: read', '1 MB', kilobytes(one.bytes), one.bytes < 1e6);
    report(
      'the same: peak RSS, and that when idle',
      'as idle (within a tenth)',
      `${one.rss} MB, ${idle.rss} MB`,
      one.rss <= idle.rss * 1.1,
    );

    const params = { kind: 'secret', namespace, selector: 'size=large', exact_count: 200 };
    const all = await firstWait(cluster, start, (untild) => passed(untild.wait('resource', params)));
    report('the 200 by selector: time, and peak RSS', '300 MB', `${ms(all.time)}, ${all.rss} MB`, all.rss < 300);
  });
}

/** 500 nodes with 40 pods each, all in one namespace. */
export function crowdedNodes(report) {
  return onCluster(async (cluster, start) => {
    const namespace = await cluster.namespace();
    const image = 'registry.example.com/platform/agent:v1';
    await inParallel(0, 500, (index) => cluster.create(node(nameOf(index))));
    const podAt = (index) =>
      pod(namespace, `pod-${index}`, {
        node: nameOf(index % 500),
        image,
        ...(index >= 3 ? { status: null } : { labels: { app: 'rare' } }),
      });
    await inParallel(0, 20_000, (index) => cluster.create(podAt(index)), 16);

    const name = [nameOf(0), nameOf(1)];
    const pulled = await firstWait(cluster, start, (untild) => passed(untild.wait('image-pulled', { name, image })));
    report(
      '`image-pulled` on 2 of 500 nodes, with 20,000 pods: read',
      "those nodes' pods (1 MB)",
      kilobytes(pulled.bytes),
      pulled.bytes < 1e6,
    );
    const rare = await firstWait(cluster, start, (untild) =>
      passed(untild.wait('pods', { namespace, selector: 'app=rare' })),
    );
    report('three of those pods by selector: read', 'those pods (1 MB)', kilobytes(rare.bytes), rare.bytes < 1e6);

    const untild = await start();
    const mark = async () => {
      const { body } = await untild.wait('pods', { namespace, min_passing: 3, mark: true, timeout: '2m' });
      if (!body.mark) throw new Error(body.msg);
    };
    const stall = await longestStall(untild, () => Promise.all(Array.from({ length: 20 }, mark)));
    report('20 callers mark those 20,000 pods: the longest that `/healthz` waits', '250 ms', ms(stall), stall <= 250);
  });
}
