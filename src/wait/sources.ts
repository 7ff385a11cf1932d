import type { Sources } from '../checks/check.js';
import { lastLines, UNTRUSTED_HINT, type LogAccess } from '../explain/lookup/logs.js';
import { readContainerLog } from '../host/container-log.js';
import { readJournal, readLastRunMs, readRunBefore } from '../host/journal.js';
import { readMounts } from '../host/proc.js';
import { readUnits } from '../host/systemd.js';
import { readGroup, readHealth } from '../kube/api/health.js';
import type { Cluster } from '../kube/cluster.js';

/** The sources that the flags set up. */
export type Host = Pick<Sources, 'network' | 'runtimes' | 'kubelet'>;

export function sourcesFor(cluster: Cluster, host: Host, logs: LogAccess): Sources {
  return {
    ...host,
    readJournal,
    readRunBefore,
    readLastRunMs,
    readContainerLog,
    async excerpt(read) {
      if (logs !== 'read') return logs === 'off' ? {} : { hint: UNTRUSTED_HINT };
      const log = lastLines(await read().catch(() => ''));
      return log.length > 0 ? { log } : {};
    },
    readUnits,
    readMounts,
    readHealth: async (signal) => readHealth(cluster.connect().client, signal),
    readGroup: async (apiVersion, signal) => readGroup(cluster.connect().client, apiVersion, signal),
  };
}
