import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../test/lab/eventually.js';
import { event, node, pod } from '../test/lab/objects.js';
import { startRelay } from '../test/lab/relay.js';
import { cpu, inParallel, median, memory, ms } from './measure.js';
import { onCluster, untilOpen } from './rig.js';

const PODS = 1000;
const WAITS = 10_000;
const BATCH = 100;
const NODES = 50;
const CHANGES = 20;
const QUIET_MS = 25_000;

/** The most requests that arrived within any one second. */
function busiestSecond(requests) {
  const within = (from) => requests.filter(({ at }) => at >= from && at < from + 1000).length;
  return Math.max(0, ...requests.map(({ at }) => within(at)));
}

/** What it costs to tell the causes of 10,000 open waits, no two of which ask the same. */
export function causes(report) {
  return onCluster(async (cluster, start, defer) => {
    const namespace = await cluster.namespace();
    const pods = [];
    const warn = (object, message) => cluster.create(event(object, { reason: 'FailedMount', message }));
    await inParallel(0, NODES, (index) => cluster.create(node(`node-${index}`)));
    await inParallel(0, PODS, async (index) => {
      const options = { phase: 'Pending', node: `node-${index % NODES}` };
      pods[index] = await cluster.create(pod(namespace, `pod-${index}`, options));
      await warn(pods[index], 'the first cause');
    });
    const relay = await startRelay(cluster);
    defer(relay.stop);
    const untild = await start(relay.kubeconfig);
    // The waits themselves read only pods.
    const lookUps = () => relay.requests.filter(({ url }) => /\/(events|nodes)/.test(url));
    const told = (cause, count, from = 0) => {
      const saying = () => untild.logs.slice(from).filter(({ verdict }) => verdict?.includes(cause)).length;
      return eventually(() => saying() >= count, { timeout: 120_000, what: `${count} waits to say ${cause}` });
    };

    for (let index = 0; index < WAITS; index++) {
      const params = { namespace, name: `pod-${index % PODS}`, max_restarts: index, timeout: '1h' };
      untild.wait('pods', params).catch(() => {});
      // The relay runs in this process, and would see requests in bunches if the process were kept busy for long.
      if ((index + 1) % BATCH === 0) await untilOpen(untild, index + 1);
    }
    await told('the first cause', WAITS);

    const delays = [];
    for (let change = 0; change < CHANGES; change++) {
      const [from, began] = [untild.logs.length, performance.now()];
      await warn(pods[change], `cause ${change}.`);
      await told(`cause ${change}.`, WAITS / PODS, from);
      delays.push(performance.now() - began);
    }
    const slowest = Math.max(...delays);
    const spread = `${ms(median(delays))}, ${ms(slowest)}`;
    report('10,000 blocked waits: event to new cause, median and slowest', '3 s', spread, slowest <= 3000);
    const [total, peak] = [lookUps().length, busiestSecond(lookUps())];
    report('the same: look-ups in all; in the busiest second', '5 a second', `${total}; ${peak}`, peak <= 5);

    const cpuBefore = cpu(untild.pid);
    await sleep(QUIET_MS);
    const added = lookUps().length - total;
    report('the same: look-ups in 25 quiet seconds', 'none', String(added), added === 0);
    report('the same: CPU in that time; RSS', '', `${ms(cpu(untild.pid) - cpuBefore)}; ${memory(untild.pid)} MB`);
    await untild.stop('SIGKILL');
  });
}
