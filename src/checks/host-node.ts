import type { PollCheck } from './check.js';
import { certificatesValid } from './probes/certificates.js';
import { etcdHealthy } from './probes/etcd.js';
import {
  credentialsAccepted,
  kubeletConfigured,
  kubeletHasLasted,
  kubeletHealthy,
  kubeletUp,
} from './probes/kubelet.js';
import { inOrder, readMachine, runProbes, SKIPPED, type Probe } from './probes/probe.js';
import { cgroupDriversAgree, networkReady, runtimeReady, sandboxImagePulled } from './probes/runtime.js';
import { sandboxesStart } from './probes/sandboxes.js';
import { staticPodsRun } from './probes/static-pods.js';
import type { Finding } from './result.js';

/** The deepest cause comes first. Sandboxes and the network come late, since a network plugin needs all the rest. */
export const NODE_PROBES: Record<string, Probe> = {
  runtime: runtimeReady,
  'kubelet-config': kubeletConfigured,
  certificates: certificatesValid,
  kubelet: kubeletUp,
  'cgroup-driver': cgroupDriversAgree,
  'kubelet-health': kubeletHealthy,
  etcd: etcdHealthy,
  'control-plane': async (machine) =>
    (await machine.sources.kubelet.isControlPlane()) ? staticPodsRun(machine) : SKIPPED,
  credentials: credentialsAccepted,
  sandboxes: sandboxesStart,
  network: networkReady,
  'kubelet-uptime': kubeletHasLasted,
  // This is last because any fault above also keeps the image from being pulled.
  'sandbox-image': sandboxImagePulled,
};

export function hostNode(): PollCheck<Finding[]> {
  return {
    everyMs: 500,
    observe: async (sources, signal) => runProbes(NODE_PROBES, await readMachine(sources, signal)),
    evaluate: (findings) => inOrder('node checks pass', findings),
  };
}
