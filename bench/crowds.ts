import { pod } from '../test/lab/objects.js';
import { startLink } from './link.js';
import { inParallel, longestStall, mostConnections, ms } from './measure.js';
import { addNodes, nameOf } from './nodes.js';
import { onCluster } from './rig.js';

const TIMEOUT_MS = 10_000;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Sends waits that can't pass, all at once, and follows them to their timeouts. */
async function timeOutTogether(report, what, cluster, untild, calls) {
  let replies;
  const call = async ([check, params]) => {
    const began = performance.now();
    const { status } = await untild.wait(check, { ...params, timeout: `${TIMEOUT_MS}ms` });
    return { status, lateMs: performance.now() - began - TIMEOUT_MS };
  };
  const [stall, connections] = await mostConnections(untild.pid, cluster.port, () =>
    longestStall(untild, async () => (replies = await Promise.all(calls.map(call)))),
  );
  const latest = Math.max(...replies.map(({ lateMs }) => lateMs));
  const timedOut = replies.filter(({ status }) => status === 412).length;
  report(`${what}: the longest that \`/healthz\` waits`, '250 ms', ms(stall), stall <= 250);
  report('the same: the latest reply after its `timeout`', '3 s', ms(latest), latest <= 3000);
  report('the same: replies that are 412; connections', '', `${timedOut} of ${calls.length}; ${connections}`);
  await untild.stop();
}

/** Many callers in the same instant. */
export function crowds(report) {
  return onCluster(async (cluster, start, defer) => {
    await addNodes(cluster, 0, 500);
    const link = await startLink(cluster, 300);
    defer(link.stop);
    const far = await start(link.kubeconfig);
    const began = performance.now();
    const checked = await Promise.all(times(500, (index) => far.check('node-ready', { name: nameOf(index) })));
    const took = performance.now() - began;
    const ready = checked.filter(({ status }) => status === 200).length;
    const what = '500 hosts check their own node, 300 ms from the API server';
    report(what, 'all 200, in 4 s', `${ready} in ${ms(took)}`, ready === 500 && took <= 4000);
    await far.stop();

    await inParallel(0, 500, async (index) => {
      const namespace = await cluster.namespace(`team-${index}`);
      await cluster.create(pod(namespace, 'web', { labels: { app: 'web' }, ready: false }));
    });
    const perNamespace = times(500, (index) => ['pods', { namespace: `team-${index}`, selector: 'app=web' }]);
    await timeOutTogether(report, 'waits in 500 namespaces', cluster, await start(), perNamespace);

    const checks = [
      ...times(49, (index) => ({ check: 'node-ready', name: nameOf(index) })),
      { check: 'job', name: 'absent' },
    ];
    await timeOutTogether(
      report,
      '200 identical `all`s of 50',
      cluster,
      await start(),
      times(200, () => ['all', { checks }]),
    );
  });
}
