import { startCluster } from '../test/lab/cluster.js';
import { pod } from '../test/lab/objects.js';
import { startUntild } from '../test/lab/untild.js';
import { inParallel, median, memory, ms } from './measure.js';

const OWN = 100;
const ALL = 50_000;

/** The first wait of a new service on one namespace's pods. */
async function firstWait(cluster, namespace) {
  const runs = [];
  for (let run = 0; run < 7; run++) {
    const untild = await startUntild({ kubeconfig: cluster.kubeconfig });
    const began = performance.now();
    const { status, body } = await untild.wait('pods', { namespace, exact_count: OWN });
    runs.push({ time: performance.now() - began, rss: memory(untild.pid, 'VmHWM') });
    await untild.stop();
    if (status !== 200) throw new Error(body.msg);
  }
  return { time: median(runs.map(({ time }) => time)), rss: median(runs.map(({ rss }) => rss)) };
}

/** One namespace's pods, alone and then in a full cluster. */
export async function pods(report) {
  const cluster = await startCluster();
  try {
    const namespace = await cluster.namespace();
    await inParallel(0, OWN, (index) => cluster.create(pod(namespace, `pod-${index}`)));
    const alone = await firstWait(cluster, namespace);
    const others = await Promise.all(Array.from({ length: 50 }, () => cluster.namespace()));
    await inParallel(
      OWN,
      ALL,
      (index) => cluster.create(pod(others[index % others.length], `pod-${index}`, { status: null })),
      16,
    );
    const among = await firstWait(cluster, namespace);
    const measured = `${ms(alone.time)} and ${alone.rss} MB, ${ms(among.time)} and ${among.rss} MB`;
    report(
      "one namespace's 100 pods: alone, among 50,000",
      'no growth (within a quarter)',
      measured,
      among.time <= alone.time * 1.25 && among.rss <= alone.rss * 1.25,
    );
  } finally {
    await cluster.stop();
  }
}
