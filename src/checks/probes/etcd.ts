// An etcd member that has lost its quorum goes on running. The API server then says only that etcd fails.
import { messageOf } from '../../util/errors.js';
import { hostOf } from '../../util/network.js';
import { oneLine } from '../../util/text.js';
import { PASS, pending, type Finding, type ObjectResult } from '../result.js';
import { SKIPPED, type Machine } from './probe.js';
import { staticPodFlags } from './static-pod-file.js';

/** A member without a leader answers at once. */
const TIMEOUT_MS = 3000;
/** What a member logs every few seconds about a peer that it can't reach: etcd 3.4 as text, and later ones as JSON. */
const PEER_ERROR =
  /health check for peer .*|(?<="msg":"prober detected unhealthy status",.*)"remote-peer-id":.*(?=\})/g;

/** Asks the member where kubeadm's own probes do, on the port that takes no certificate. */
export async function etcdHealthy({
  sources,
  runtime,
  status,
  staticPodFiles,
}: Machine): Promise<ObjectResult | Finding[]> {
  const urls = staticPodFlags(await staticPodFiles(), 'listen-metrics-urls')
    .join()
    .split(',');
  const url = URL.parse(urls.find((each) => each.startsWith('http:')) ?? '');
  if (!url || !status) return SKIPPED;
  const why = await sources.getLocal({ host: hostOf(url), port: url.port, path: '/health' }, TIMEOUT_MS).then(
    (answer) => answer.status !== 200 && oneLine(answer.text, 100),
    (error) => messageOf(error),
  );
  if (why === false) return PASS;
  // If etcd does not run at all, the probe of the static pods reports that.
  const { sandboxes } = await sources.runtimes.staticPods(runtime, []);
  const run = sandboxes
    .flatMap(({ runs }) => runs)
    .find((each) => each.container === 'etcd' && each.state === 'running');
  if (!run) return SKIPPED;
  const excerpt = await sources.excerpt(async () => {
    const log = await sources.readContainerLog(run.logFile);
    return log.match(PEER_ERROR)?.at(-1) ?? log;
  });
  return { ...pending('EtcdUnhealthy', `this node's member fails its /health: ${why}`), ...excerpt };
}
