import { join } from 'node:path';
import { stoppable } from '../test/lab/cleanup.js';
import { startCluster } from '../test/lab/cluster.js';
import { eventually } from '../test/lab/eventually.js';
import { startUntild, UNTILD } from '../test/lab/untild.js';

const HEAP_PROBE = join(import.meta.dirname, 'heap-probe.mjs');

/** `BENCH_NODE_FLAGS` gives flags to the service's Node, as for a profile. `BENCH_MAIN` is another build's main.js. */
function startService(kubeconfig, args, node) {
  const main = process.env.BENCH_MAIN ?? UNTILD[1];
  const flags = (process.env.BENCH_NODE_FLAGS ?? '').split(' ').filter(Boolean);
  return startUntild({ kubeconfig, args, command: [node, '--import', HEAP_PROBE, ...flags, main] });
}

/** The bytes of the service's heap that a full collection leaves. */
export async function liveHeap(untild) {
  const from = untild.logs.length;
  process.kill(untild.pid, 'SIGUSR2');
  return eventually(() => untild.logs.slice(from).find((line) => line.liveHeap)?.liveHeap);
}

/** Runs `work(cluster, start, defer)` on a new control plane. `start(kubeconfig?, options?)` gives a new untild. */
export async function onCluster(work, { node = UNTILD[0], ...options } = {}) {
  let result;
  const { stop } = await stoppable(async (defer) => {
    // The control plane shares the machine with untild, so it is made to spend memory instead of CPU.
    const cluster = await startCluster({ env: { GOGC: '400' }, ...options });
    defer(cluster.stop);
    const start = async (kubeconfig = cluster.kubeconfig, { args = [], on = node } = {}) => {
      const untild = await startService(kubeconfig, args, on);
      defer(untild.stop);
      return untild;
    };
    result = await work(cluster, start, defer);
    return {};
  });
  await stop();
  return result;
}

/** Resolves once `count` waits have logged a first result, after the line `from` of the log. */
export function untilOpen(untild, count, from = 0) {
  const seen = () => new Set(untild.logs.slice(from).flatMap(({ id, state }) => (state === 'pending' ? id : [])));
  return eventually(() => seen().size >= count, { timeout: 300_000, interval: 200, what: `${count} open waits` });
}

/** The body of a reply that must be a 200. */
export async function passed(reply) {
  const { status, body } = await reply;
  if (status !== 200) throw new Error(body.msg);
  return body;
}
