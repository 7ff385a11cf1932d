import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../test/lab/eventually.js';
import { metric } from '../test/lab/observe.js';
import { nodeLts } from '../test/lab/programs.js';
import { openWaits } from './load.js';
import { apiRequests, cpu, idleDuring, longestStall, memory, ms, quantile } from './measure.js';
import { addNodes } from './nodes.js';
import { liveHeap, onCluster, untilOpen } from './rig.js';

const CHANGES = 2000;
const [MIN_ROUNDS, MAX_ROUNDS] = [5, 30];
const PEAK_MB = 500;
const QUIET_MS = 60_000;

/** The requests that untild makes during `work`, by verb. */
async function requestsDuring(untild, work) {
  const before = await apiRequests(untild);
  await work();
  const after = await apiRequests(untild);
  return Object.fromEntries(Object.keys(after).map((verb) => [verb, after[verb] - before[verb]]));
}

/** The CPU time of one event that ends no wait, in ms. */
async function eventCost(untild, load) {
  await load.stir(1000);
  const before = cpu(untild.pid);
  await load.stir(3000);
  return (cpu(untild.pid) - before) / 3000;
}

/** The largest cluster that Kubernetes supports, with two waits open on each node. */
export function scale(report, { node } = {}) {
  return onCluster((cluster, start) => measure(report, cluster, start), { node });
}

const titled =
  (title, report) =>
  (what, ...rest) =>
    report(`${title}: ${what}`, ...rest);

/** The same, with untild on the Node that the image has. */
export async function scaleOnNodeLts(report) {
  return scale(titled('Node 24', report), { node: await nodeLts() });
}

/** Opens 10,000 waits. Another wait has brought the nodes in first, so the heap grows by the waits alone. */
async function openAndWeigh(report, cluster, untild) {
  const hangUp = new AbortController();
  untild
    .wait('node-annotations', { min_count: 5000, annotation: 'bench/none', timeout: '1h' }, { signal: hangUp.signal })
    .catch(() => {});
  await untilOpen(untild, 1);
  await sleep(5000);
  const before = await liveHeap(untild);
  const load = await openWaits(cluster, untild, 5000, 2);
  await sleep(5000);
  const each = ((await liveHeap(untild)) - before) / 10_000 / 1000;
  report('heap for an open wait', '12 KB', `${each.toFixed(1)} KB`, each <= 12);
  hangUp.abort();
  return load;
}

const collectionsIn = (rounds) => rounds.reduce((sum, round) => sum + round.collections, 0);

/** Ends 2,000 waits and opens them again, five times or until two full collections have fallen among the answers. */
async function roundsOfAnswers(untild, load) {
  const rounds = [];
  while (rounds.length < MIN_ROUNDS || (collectionsIn(rounds) < 2 && rounds.length < MAX_ROUNDS)) {
    const from = untild.logs.length;
    const round = await load.answer(CHANGES, { renew: false });
    rounds.push({ ...round, collections: untild.logs.slice(from).filter((line) => line.fullCollection).length });
    await load.refill();
  }
  return rounds;
}

async function measure(report, cluster, start) {
  const allReady = async (service) => {
    const { status, body } = await service.wait('node-ready', { min_count: 5000 });
    if (status !== 200) throw new Error(body.msg);
  };

  await addNodes(cluster, 0, 500);
  let untild = await start();
  let load = await openWaits(cluster, untild, 500, 1);
  const costAt500 = await eventCost(untild, load);
  await load.close();

  await addNodes(cluster, 500, 5000);
  untild = await start();
  await untild.check('api-ready');
  let began = performance.now();
  const stall = await longestStall(untild, () => allReady(untild));
  report(
    '5,000 nodes: the first list; the longest that `/healthz` waits meanwhile',
    '',
    `${ms(performance.now() - began)}; ${ms(stall)}`,
  );
  const { list: checkPages } = await requestsDuring(untild, () => allReady(untild));
  await untild.stop();

  untild = await start();
  load = await openAndWeigh(report, cluster, untild);
  const costAt5000 = await eventCost(untild, load);
  const costs = `${(costAt500 * 1000).toFixed(0)} µs, ${(costAt5000 * 1000).toFixed(0)} µs`;
  report(
    'CPU for one event: 500 nodes and 1,001 waits, 5,000 and 10,001',
    'no growth (within a quarter)',
    costs,
    costAt5000 <= costAt500 * 1.25,
  );

  const rounds = await roundsOfAnswers(untild, load);
  const delays = ({ results }) => results.map(({ fromStored }) => fromStored);
  const spread = (times) => `${ms(quantile(times, 0.5))}, ${ms(quantile(times, 0.99))}`;
  const all = rounds.flatMap(delays);
  const worst = Math.max(...rounds.map((round) => quantile(delays(round), 0.99)));
  const over = `${all.length} changes that each end a wait, with ${collectionsIn(rounds)} full collections among them`;
  report(`${over}: change to answer, median and p99`, 'p99 50 ms', spread(all), quantile(all, 0.99) <= 50);
  report(`the same: p99 of the worst ${CHANGES} in a row`, '', ms(worst));
  report(
    'the same: changes a second, in the slowest round',
    '',
    Math.min(...rounds.map(({ rate }) => rate)).toFixed(0),
  );
  const peak = memory(untild.pid, 'VmHWM');
  report('the same: peak RSS so far', `${PEAK_MB} MB`, `${peak} MB`, peak <= PEAK_MB);
  const [churn, idle] = await idleDuring(() => load.answer(CHANGES, { renew: true }));
  const what = "a new wait also replaces each at once: median and p99; changes a second; the machine's idle time";
  report(what, '', `${spread(delays(churn))}; ${churn.rate.toFixed(0)}; ${idle}%`);

  // The progress of a large set may be 100 ms behind.
  await sleep(200);
  const passed = Math.min(5000, (rounds.length + 1) * CHANGES);
  if ((await load.passedOfAll()) !== passed) load.wrong.push('the wait on all nodes miscounts');
  const watches = await metric(untild, 'untild_watches');
  report('under load: watches', '10', String(watches), watches <= 10);

  await sleep(2000);
  const before = cpu(untild.pid);
  const quiet = await requestsDuring(untild, () => sleep(QUIET_MS));
  const share = ((cpu(untild.pid) - before) * 100) / QUIET_MS;
  report(
    'a quiet minute: requests',
    'only watches',
    `${quiet.watch} watches, ${quiet.get + quiet.list} others`,
    quiet.get + quiet.list === 0,
  );
  report('a quiet minute: CPU', '', `${share.toFixed(1)}% of a core`);

  began = performance.now();
  const crowd = await requestsDuring(untild, () => Promise.all(Array.from({ length: 500 }, () => allReady(untild))));
  const lists = Math.ceil(crowd.list / checkPages);
  report(
    '500 hosts ask for all nodes at once',
    'a handful of lists',
    `${lists} lists of versions; all answered in ${ms(performance.now() - began)}`,
    lists <= 5,
  );

  await cluster.stopApiServer();
  await cluster.startApiServer();
  await eventually(async () => (await metric(untild, 'untild_blind_contexts')) === 0, {
    timeout: 120_000,
    interval: 250,
  });
  await load.answer(200, { renew: false });
  report('peak RSS after that and a restart of the API server', '', `${memory(untild.pid, 'VmHWM')} MB`);
  report('wrong or lost answers through all of that', '0', String(load.wrong.length), load.wrong.length === 0);
  await load.close();
}
