import type { Cluster } from '../kube/cluster.js';
import { readGroup, readHealth, type Health } from '../kube/health.js';
import type { Network } from '../host/net.js';
import { readMounts } from '../host/proc.js';
import type { Runtimes } from '../host/runtime.js';
import { readUnits } from '../host/systemd.js';

/** Everything that a polled check can observe. */
export interface Sources {
  network: Network;
  runtimes: Runtimes;
  readUnits: typeof readUnits;
  readMounts: typeof readMounts;
  readHealth(signal: AbortSignal): Promise<Health>;
  readGroup(apiVersion: string, signal: AbortSignal): Promise<string | undefined>;
}

export function sourcesFor(cluster: Cluster, network: Network, runtimes: Runtimes): Sources {
  return {
    network,
    runtimes,
    readUnits,
    readMounts,
    readHealth: async (signal) => readHealth(cluster.connect().client, signal),
    readGroup: async (apiVersion, signal) => readGroup(cluster.connect().client, apiVersion, signal),
  };
}
