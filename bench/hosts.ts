import { daemonSet, node, pod } from '../test/lab/objects.js';
import { nodeLts } from '../test/lab/programs.js';
import { atRate, cpu, inParallel, median, mostConnections, ms } from './measure.js';
import { addNodes, nameOf } from './nodes.js';
import { onCluster, passed, untilOpen } from './rig.js';

const CHANGES_PER_SECOND = 100;
const PODS_PER_STATUS = 10;
const LABELS = { app: 'sync' };

/** A finished DaemonSet in a new namespace, with a pod on each host that is not ready yet. */
async function syncPods(cluster, hosts) {
  const namespace = await cluster.namespace();
  const owner = await cluster.create(daemonSet(namespace, 'sync', { desired: hosts }));
  await inParallel(0, hosts, (index) =>
    cluster.create(pod(namespace, `sync-${index}`, { node: nameOf(index), labels: LABELS, owner, status: null })),
  );
  const path = (index) => `/api/v1/namespaces/${namespace}/pods/sync-${index}/status`;
  return { namespace, change: (index) => cluster.api('PATCH', path(index), { status: pod('', '').status }) };
}

/** For each check: what a host asks, and the change that ends its wait. */
const FORMS = {
  async pods(cluster, hosts) {
    const { namespace, change } = await syncPods(cluster, hosts);
    return { params: (name) => ({ namespace, selector: 'app=sync', on_nodes: name }), change };
  },
  async rollout(cluster, hosts) {
    const { namespace, change } = await syncPods(cluster, hosts);
    return { params: (name) => ({ kind: 'ds', namespace, name: 'sync', on_nodes: name }), change };
  },
  async 'image-pulled'(cluster, hosts, round) {
    const image = `registry.example.com/platform/node:v${round}`;
    const status = { images: node('', { images: [image] }).status.images };
    return {
      params: (name) => ({ name, image }),
      change: (index) => cluster.api('PATCH', `/api/v1/nodes/${nameOf(index)}/status`, { status }),
    };
  },
  async 'node-annotations'(cluster, hosts, round) {
    const metadata = { annotations: { synced: String(round) } };
    return {
      params: (name) => ({ name, annotation: `synced=${round}` }),
      change: (index) => cluster.api('PATCH', `/api/v1/nodes/${nameOf(index)}`, { metadata }),
    };
  },
};

/** All hosts ask at once, and are then released one by one. A wrong answer is no 200, or comes before its change. */
async function playRound(cluster, untild, check, hosts, round) {
  const { params, change } = await FORMS[check](cluster, hosts, round);
  const [cpuBefore, logBefore] = [cpu(untild.pid), untild.logs.length];
  const [{ results }, connections] = await mostConnections(untild.pid, cluster.port, async () => {
    const answers = Array.from({ length: hosts }, async (_, index) => {
      const { status } = await untild.wait(check, { ...params(nameOf(index)), timeout: '5m' });
      return { status, at: performance.now() };
    });
    await untilOpen(untild, hosts, logBefore);
    return atRate(CHANGES_PER_SECOND, hosts, async (index) => {
      const sent = performance.now();
      await change(index);
      const stored = performance.now();
      const { status, at } = await answers[index];
      return { isWrong: status !== 200 || at < sent, delay: Math.max(0, at - stored) };
    });
  });
  return {
    wrong: results.filter(({ isWrong }) => isWrong).length,
    cpuPerHost: (cpu(untild.pid) - cpuBefore) / hosts,
    delay: median(results.map(({ delay }) => delay)),
    connections,
  };
}

/** The same hosts on a DaemonSet that is still rolling out, so that each change to it concerns every one of them. */
export async function duringRollout(cluster, untild, hosts) {
  const { namespace, change } = await syncPods(cluster, hosts);
  const setAvailable = (ready) =>
    cluster.setStatus(daemonSet(namespace, 'sync'), daemonSet('', '', { desired: hosts, ready }).status);
  await setAvailable(0);
  const [cpuBefore, logBefore] = [cpu(untild.pid), untild.logs.length];
  const ask = (index) =>
    passed(untild.wait('rollout', { kind: 'ds', namespace, name: 'sync', on_nodes: nameOf(index) }));
  const answered = Promise.all(Array.from({ length: hosts }, (_, index) => ask(index)));
  await untilOpen(untild, hosts, logBefore);
  await atRate(CHANGES_PER_SECOND, hosts, async (index) => {
    await change(index);
    if (index % PODS_PER_STATUS === 0) await setAvailable(index);
  });
  await setAvailable(hosts);
  const stored = performance.now();
  await answered;
  return { delay: performance.now() - stored, cpuPerHost: (cpu(untild.pid) - cpuBefore) / hosts };
}

/** A playbook without `run_once`: each host has a wait of its own. */
export function hosts(report) {
  return onCluster(async (cluster, start) => {
    await addNodes(cluster, 0, 1000);
    let round = 0;
    for (const check of Object.keys(FORMS)) {
      const untild = await start();
      // The first round would otherwise pay for compiling, and flatter the second.
      await playRound(cluster, untild, check, 100, ++round);
      const few = await playRound(cluster, untild, check, 100, ++round);
      const many = await playRound(cluster, untild, check, 1000, ++round);
      await untild.stop();
      const both = (key, show = String) => `${show(few[key])}, ${show(many[key])}`;
      const what = `\`${check}\` for 100 and 1,000 hosts`;
      report(`${what}: wrong answers`, '0', both('wrong'), few.wrong + many.wrong === 0);
      report(
        'the same: CPU for each host',
        'within 1.5 times',
        both('cpuPerHost', ms),
        many.cpuPerHost <= 1.5 * few.cpuPerHost,
      );
      report('the same: change to answer, median', '10 ms', both('delay', ms), Math.max(few.delay, many.delay) <= 10);
      report('the same: connections', '32', both('connections'), Math.max(few.connections, many.connections) <= 32);
    }
    for (const [title, on] of [
      [`Node ${parseInt(process.versions.node)}`, process.execPath],
      ['Node 24', await nodeLts()],
    ]) {
      const untild = await start(undefined, { on });
      const measured = [await duringRollout(cluster, untild, 100), await duringRollout(cluster, untild, 1000)];
      await untild.stop();
      report(
        `${title}, 100 and 1,000 hosts on a DaemonSet whose counts change: to the last answer, and CPU for each host`,
        '1 s',
        measured.map(({ delay, cpuPerHost }) => `${ms(delay)} and ${ms(cpuPerHost)}`).join('; '),
        measured.every(({ delay }) => delay <= 1000),
      );
    }
  });
}
