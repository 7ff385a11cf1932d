import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stoppable } from '../test/lab/cleanup.js';
import { startCluster } from '../test/lab/cluster.js';
import { eventually } from '../test/lab/eventually.js';
import { request } from '../test/lab/http.js';
import { node } from '../test/lab/objects.js';
import { freePort } from '../test/lab/ports.js';
import { startProcess } from '../test/lab/processes.js';
import { startUntild } from '../test/lab/untild.js';
import { callers } from './callers.js';
import { exitOf, inTurns, median, memory, ms } from './measure.js';
import { addNodes, nameOf } from './nodes.js';
import { NODE_TS } from '../test/lab/typescript.js';

const FAST_RUNS = 41;
const ANSIBLE_RUNS = 9;
const POLL_MS = 5000;
/** untild keeps a list for 5 s after its last wait. */
const FORGOTTEN_MS = 6000;

const wholeRun = (argv, env) => async (id) => -performance.now() + (await exitOf(argv[id], { env }));
const ratio = (peer, own) => `${(peer / own).toFixed(peer / own < 20 ? 1 : 0)} times`;

/** untild beside kubectl, Ansible's own waits and a bare watch. Gives the times from a change to each caller's exit. */
export async function peers(report) {
  let afterChange;
  const { stop } = await stoppable(async (defer) => {
    const cluster = await startCluster();
    defer(cluster.stop);
    const name = nameOf(0);
    await addNodes(cluster, 0, 1);

    const starts = [];
    for (let run = 0; run < 7; run++) {
      const began = performance.now();
      const fresh = await startUntild({ kubeconfig: cluster.kubeconfig });
      if ((await fresh.wait('node-ready', { name })).status !== 200) throw new Error('the first answer is wrong');
      const time = performance.now() - began;
      await sleep(1000);
      starts.push({ time, rss: memory(fresh.pid) });
      await fresh.stop();
    }
    const [start, idle] = ['time', 'rss'].map((key) => median(starts.map((each) => each[key])));
    report('start to first answer', '1 s', ms(start), start <= 1000);
    report('idle RSS after it', '100 MB', `${idle} MB`, idle <= 100);

    const untild = await startUntild({ kubeconfig: cluster.kubeconfig });
    defer(untild.stop);
    const port = await freePort();
    const floor = startProcess([
      ...NODE_TS,
      join(import.meta.dirname, 'floor.ts'),
      cluster.server,
      cluster.caFile,
      cluster.token,
      String(port),
    ]);
    defer(() => floor.stop());
    const floorUrl = `http://127.0.0.1:${port}/${name}`;
    await eventually(() => request(floorUrl));
    const { argv, env } = await callers(cluster, untild.url, { name, floorUrl });

    const setReady = (ready) =>
      cluster.api('PATCH', `/api/v1/nodes/${name}/status`, {
        status: { conditions: node(name, { ready }).status.conditions },
      });
    const changeToExit = (pause) => async (id, run) => {
      await setReady(false);
      await sleep(50);
      const exit = exitOf(argv[id], { env });
      await sleep(pause(id, run));
      const changed = performance.now();
      await setReady(true);
      if ((await exit) < changed) throw new Error(`${id} passed before the change`);
      return (await exit) - changed;
    };
    // A poller's delay depends on where in its period the change falls, so the runs spread evenly over one period.
    const spread = (id, run) => 3000 + (id.startsWith('uri') ? 0 : (POLL_MS * (run + 0.5)) / ANSIBLE_RUNS);
    const fast = await inTurns(
      FAST_RUNS,
      ['floor', 'curl', 'kubectl'],
      changeToExit((id) => (id === 'kubectl' ? 600 : 200)),
    );
    const slow = await inTurns(ANSIBLE_RUNS, ['uriFloor', 'uri', 'k8sInfo', 'until'], changeToExit(spread));
    afterChange = { ...fast, ...slow };
    report(
      'change to exit: curl, `kubectl wait`',
      'curl ahead',
      `${ms(fast.curl)}, ${ms(fast.kubectl)}`,
      fast.curl < fast.kubectl,
    );
    report(
      'change to exit: curl, curl to a bare watch',
      'within 2 ms',
      `${ms(fast.curl)}, ${ms(fast.floor)}`,
      fast.curl - fast.floor <= 2,
    );
    for (const [id, label] of [
      ['k8sInfo', '`k8s_info`'],
      ['until', 'an `until` loop'],
    ]) {
      report(`change to exit: \`uri\`, ${label}`, '', `${ms(slow.uri)}, ${ms(slow[id])}: ${ratio(slow[id], slow.uri)}`);
    }
    report('change to exit: `uri` to a bare watch', '', ms(slow.uriFloor));

    const already = await inTurns(FAST_RUNS, ['floor', 'curl', 'kubectl'], wholeRun(argv, env));
    const plays = await inTurns(5, ['uri', 'k8sInfo', 'until'], wholeRun(argv, env));
    report(
      'already true: curl, `kubectl wait`',
      '',
      `${ms(already.curl)}, ${ms(already.kubectl)}: ${ratio(already.kubectl, already.curl)}`,
    );
    report('already true: curl to a bare watch', '', ms(already.floor));
    report('already true: `uri`, `k8s_info`, an `until` loop', '', Object.values(plays).map(ms).join(', '));
    await floor.stop();

    await addNodes(cluster, 1, 500);
    const all = await callers(cluster, untild.url, { count: 500, floorUrl });
    const time = wholeRun(all.argv, env);
    const { curl: cold, kubectlGet } = await inTurns(7, ['kubectlGet', 'curl'], async (id) => {
      if (id === 'curl') await sleep(FORGOTTEN_MS);
      return time(id);
    });
    const { curl: warm } = await inTurns(15, ['curl'], time);
    const kubectl = await time('kubectl');
    report(
      '500 Ready nodes: curl with nothing cached, `kubectl wait --all`',
      '',
      `${ms(cold)}, ${ms(kubectl)}: ${ratio(kubectl, cold)}`,
    );
    report(
      '500 Ready nodes: the same curl, `kubectl get nodes -o json`',
      '',
      `${ms(cold)}, ${ms(kubectlGet)}: ${ratio(kubectlGet, cold)}`,
    );
    report('500 Ready nodes: curl again at once', '', ms(warm));
    return {};
  });
  await stop();
  return afterChange;
}
