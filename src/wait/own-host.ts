// The checks of this host that other waits borrow. They only explain, so on any error they find nothing.
import type { PollCheck, Sources } from '../checks/check.js';
import { NODE_PROBES } from '../checks/host-node.js';
import { observeStaticPods } from '../checks/host-static-pods.js';
import { certificatesValid } from '../checks/probes/certificates.js';
import { etcdHealthy } from '../checks/probes/etcd.js';
import { inOrder, readMachine, runProbes } from '../checks/probes/probe.js';
import type { Finding } from '../checks/result.js';
import type { Cluster } from '../kube/cluster.js';

const POLL_MS = 1000;

type Look = (cluster: Cluster, sources: Sources, signal: AbortSignal) => Promise<Finding[]>;

/** Why the API server is down, if this host is a control-plane node of the cluster. */
export const ownControlPlane: Look = async (cluster, sources, signal) => {
  const { kubelet } = sources;
  if (!(await kubelet.isControlPlane()) || !kubelet.belongsTo(cluster.connect().context)) return [];
  const machine = await readMachine(sources, signal);
  const { pods, causes } = await observeStaticPods(machine);
  // A running pod may have an expired certificate, and a running etcd no quorum.
  const unseen = await runProbes({ certificates: certificatesValid, etcd: etcdHealthy }, machine);
  return [...causes, ...unseen, ...pods];
};

/** What `host-node` finds, unless this host is a node of another cluster. A pod may have its node's name, too. */
export const ownNode: Look = async (cluster, sources, signal) => {
  const context = cluster.tryConnect()?.context;
  if (context && sources.kubelet.belongsTo(context) === false) return [];
  const machine = await readMachine(sources, signal);
  return machine.unit || machine.kubelet.process
    ? runProbes(NODE_PROBES, machine)
    : ownControlPlane(cluster, sources, signal);
};

export function toCheck(look: Look, cluster: Cluster): PollCheck<Finding[]> {
  return {
    everyMs: POLL_MS,
    observe: (sources, signal) => look(cluster, sources, signal).catch(() => []),
    evaluate: (findings) =>
      inOrder(
        '',
        findings.filter(({ result }) => result.state === 'pending'),
      ),
  };
}
