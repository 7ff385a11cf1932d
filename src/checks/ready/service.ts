import type { KubeObject, Service, ServicePort, Workload, Pod } from '../../kube/objects.js';
import type { Term } from '../../kube/watch/cache.js';
import { APPS, KINDS } from '../../query/kinds.js';
import { own } from '../../util/text.js';
import { endpointsOf, podsQuery } from '../objects/endpoints.js';
import { hasEnded } from '../objects/pod.js';
import { countsOf } from '../objects/workload.js';
import { attempt, ifPermitted, optional, type Related } from '../reader.js';
import { pending, PASS, type ObjectResult } from '../result.js';
import { olderStatus } from '../stale/generation.js';
import type { Rule } from './rule.js';

const NO_ENDPOINTS = pending('NoEndpoints', 'it has no ready endpoint');

/** Whether these ports of a Service reach a ready pod. A port that a pod does not name is left out of its endpoint. */
export function evaluateEndpoints(service: Service, ports: ServicePort[], related: Related): ObjectResult {
  const ready = endpointsOf(service, related).filter(({ isReady }) => isReady);
  if (ready.length === 0) return NO_ENDPOINTS;
  const served = new Set(ready.flatMap((endpoint) => endpoint.ports).map(({ name = '' }) => name));
  const dead = ports.find(({ name = '', targetPort }) => typeof targetPort === 'string' && !served.has(name));
  if (!dead) return PASS;
  const message = `its port ${dead.port} goes to "${dead.targetPort}", and no ready pod has a port of that name`;
  return pending('NoSuchPort', message);
}

/** For each set of label keys, the function that gives a workload's pod labels under them. */
const labelReaders = new Map<string, (workload: KubeObject) => string>();

/** The workloads whose pods a selector matches. Services with the same keys share an index of them. */
function behind(selector: Record<string, string>): Term {
  const keys = Object.keys(selector).sort();
  const valueIn = (labels?: Record<string, string>): string =>
    keys.map((key) => `${key}=${own(labels, key) ?? '!'}`).join();
  const field =
    labelReaders.get(keys.join()) ?? ((each) => valueIn((each as Workload).spec?.template?.metadata?.labels));
  labelReaders.set(keys.join(), field);
  return { field, values: [valueIn(selector)] };
}

/** Whether there are workloads behind a Service, all of them are scaled to zero, and it selects no other pod. */
function wantsNoPods(service: Service, related: Related): boolean {
  const { namespace } = service.metadata;
  const { selector = {} } = service.spec ?? {};
  let found = false;
  for (const kind of 'deploymentconfig' in selector ? [...APPS, KINDS.deploymentConfig] : APPS) {
    const workloads = optional(related).objects<Workload>({ kind, namespace, derived: behind(selector) });
    if (workloads.some((each) => countsOf(each).wanted > 0 || olderStatus(each))) return false;
    if (workloads.length > 0) found = true;
  }
  if (!found) return false;
  // A pod that has no address yet is in no endpoint.
  const pods = ifPermitted<Pod>(related, podsQuery(service)!) ?? [];
  return pods.every((pod) => hasEnded(pod) || pod.metadata.deletionTimestamp);
}

/** For a Service or an Ingress, whose statuses have the same form. */
export function hasAddress({ status }: Service): ObjectResult {
  return status?.loadBalancer?.ingress?.length
    ? PASS
    : pending('NoAddress', 'no load balancer has given it an address');
}

export const service: Rule<Service> = (object, related) => {
  const { type, ports = [] } = object.spec ?? {};
  const endpoints = podsQuery(object) ? evaluateEndpoints(object, ports, related) : PASS;
  const isEmpty = endpoints === NO_ENDPOINTS && endpointsOf(object, related).length === 0;
  // A workload that can't be seen may want pods.
  const isIdle = isEmpty && attempt(() => wantsNoPods(object, related)) === true;
  if (endpoints !== PASS && !isIdle) return endpoints;
  return type === 'LoadBalancer' ? hasAddress(object) : PASS;
};
