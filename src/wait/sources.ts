import type { Sources } from '../checks/check.js';
import { lastLines, UNTRUSTED_HINT, withFirstError, type LogAccess } from '../explain/lookup/logs.js';
import * as reads from '../host/reads.js';
import { readGroup, readHealth } from '../kube/api/health.js';
import { loginIn } from '../kube/api/login.js';
import type { Cluster } from '../kube/cluster.js';

/** The sources that the flags set up. */
export type Host = Pick<Sources, 'network' | 'runtimes' | 'kubelet'>;

export function sourcesFor(cluster: Cluster, host: Host, logs: LogAccess): Sources {
  return {
    ...reads,
    ...host,
    async excerpt(read, readFirstRun) {
      if (logs !== 'read') return logs === 'off' ? {} : { hint: UNTRUSTED_HINT };
      return withFirstError(await read().catch(() => ''), (await readFirstRun?.().catch(() => '')) ?? '');
    },
    linesOf(text, { isPublic }) {
      const maySee = logs === 'read' || (logs === 'untrusted' && isPublic);
      return maySee && text.trim() ? lastLines(text) : undefined;
    },
    loginIn,
    readHealth: async (signal) => readHealth(cluster.connect().client, signal),
    readGroup: async (apiVersion, signal) => readGroup(cluster.connect().client, apiVersion, signal),
  };
}
