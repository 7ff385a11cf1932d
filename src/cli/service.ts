import type { Logger } from 'pino';
import { WaitList } from '../board/wait-list.js';
import type { NamedRules } from '../checks/ready/written.js';
import { Kubelet } from '../host/kubelet.js';
import { Network } from '../host/net.js';
import { Runtimes } from '../host/runtime.js';
import { Targets } from '../host/targets.js';
import type { Service } from '../http/service.js';
import { Clusters } from '../kube/cluster.js';
import { Kubeconfig } from '../kube/config/config.js';
import { connect } from '../kube/connection/transport.js';
import { Planner } from '../wait/plan.js';
import { Waits } from '../wait/waits.js';
import { inFlag, type SourceOptions } from './options.js';

interface ServiceOptions extends SourceOptions {
  /** The caller also chose the flags, as with `untild wait`. */
  callerIsOperator?: boolean;
}

/** The one place where the layers are wired together. */
export function createService(options: ServiceOptions, maxWaits: number, log: Logger, teamRules?: NamedRules): Service {
  const apiRequests = new Map<string, number>();
  const count = (verb: string): void => void apiRequests.set(verb, (apiRequests.get(verb) ?? 0) + 1);
  const kubeconfig = new Kubeconfig(options.kubeconfig, options.kubeconfigOverrides);
  const clusters = new Clusters({ kubeconfig, connect, onRequest: count }, options.context);
  const targets = inFlag('--allow-target', () => new Targets(options.allowTarget ?? [], options));
  const runtimes = inFlag('--runtime-socket', () => new Runtimes(options.runtimeSocket ?? []));
  const host = { network: new Network(targets, options.credentials), runtimes, kubelet: new Kubelet(options) };
  const planner = new Planner(clusters, host, teamRules);
  const list = new WaitList();
  return {
    waits: new Waits(maxWaits, log, list),
    list,
    log,
    apiRequests,
    prepare: (...args) => planner.prepare(...args),
    connections: () => clusters.statuses(),
  };
}
