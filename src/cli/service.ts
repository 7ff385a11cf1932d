import type { Logger } from 'pino';
import { Waits } from '../wait/waits.js';
import type { Service } from '../http/service.js';
import { Planner } from '../wait/plan.js';
import { Clusters } from '../kube/cluster.js';
import { Kubeconfig } from '../kube/config.js';
import { connect } from '../kube/transport.js';
import { Network } from '../host/net.js';
import { Runtimes } from '../host/runtime.js';
import { Targets } from '../host/targets.js';
import { inFlag, type SourceOptions } from './options.js';

/** The one place where the layers are wired together. */
export function createService(options: SourceOptions, maxWaits: number, log: Logger): Service {
  const apiRequests = new Map<string, number>();
  const count = (verb: string): void => void apiRequests.set(verb, (apiRequests.get(verb) ?? 0) + 1);
  const kubeconfig = new Kubeconfig(options.kubeconfig);
  const clusters = new Clusters({ kubeconfig, connect, onRequest: count }, options.context);
  const targets = inFlag('--allow-target', () => new Targets(options.allowTarget ?? []));
  const runtimes = inFlag('--runtime-socket', () => new Runtimes(options.runtimeSocket ?? []));
  const planner = new Planner(clusters, new Network(targets, options.credentials), runtimes);
  return {
    waits: new Waits(maxWaits, log),
    log,
    apiRequests,
    prepare: (...args) => planner.prepare(...args),
    connections: () => clusters.statuses(),
  };
}
