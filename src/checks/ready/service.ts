import type { KubeObject, LoadBalanced, Service, Workload, Pod } from '../../kube/objects.js';
import type { Term } from '../../kube/watch/cache.js';
import { KINDS } from '../../query/kinds.js';
import { fromLabelSelector } from '../../query/selector.js';
import { UnavailableError } from '../../util/errors.js';
import { own } from '../../util/text.js';
import { hasEnded } from '../objects/pod.js';
import { staleness } from '../objects/status.js';
import { countsOf } from '../objects/workload.js';
import { ifPermitted, FORBIDDEN, type Related } from '../reader.js';
import { pending, PASS, type ObjectResult } from '../result.js';
import type { Rule } from './rule.js';

export interface ServicePort {
  name?: string;
  port: number;
  targetPort?: string | number;
}

interface EndpointSlice extends KubeObject {
  ports?: { name?: string }[] | null;
  endpoints?: { conditions?: { ready?: boolean; serving?: boolean; terminating?: boolean } }[] | null;
}

interface Endpoints extends KubeObject {
  subsets?: { ports?: { name?: string }[]; addresses?: unknown[] }[];
}

/** Pods behind a Service that have the same ports. */
interface Backend {
  ports: string[];
  isReady: boolean;
}

const NO_ENDPOINTS = pending('NoEndpoints', 'it has no ready endpoint');

const namesOf = (ports?: { name?: string }[] | null): string[] => (ports ?? []).map(({ name = '' }) => name);

export const portsOf = ({ spec }: Service): ServicePort[] =>
  (spec as { ports?: ServicePort[] } | undefined)?.ports ?? [];

function backendsOf({ metadata: { name, namespace } }: Service, related: Related): Backend[] {
  const selector = [{ key: 'kubernetes.io/service-name', operator: 'In' as const, values: [name] }];
  const slices = ifPermitted<EndpointSlice>(related, { kind: KINDS.endpointSlice, namespace, selector });
  if (slices !== FORBIDDEN && slices.length > 0) {
    return slices.flatMap(({ ports, endpoints }) => {
      const staying = (endpoints ?? [])
        .map(({ conditions }) => conditions ?? {})
        .filter(({ terminating }) => !terminating);
      // Under publishNotReadyAddresses every endpoint says that it is ready, and only `serving` tells the truth.
      const isReady = staying.some(({ ready, serving }) => ready !== false && serving !== false);
      return staying.length > 0 ? { ports: namesOf(ports), isReady } : [];
    });
  }
  // Before Kubernetes 1.21 there are only Endpoints.
  const query = { kind: KINDS.endpoints, namespace, names: [name] };
  const found = slices === FORBIDDEN ? related.objects<Endpoints>(query) : ifPermitted<Endpoints>(related, query);
  const subsets = found === FORBIDDEN ? [] : (found[0]?.subsets ?? []);
  return subsets.map(({ ports, addresses }) => ({ ports: namesOf(ports), isReady: Boolean(addresses?.length) }));
}

/** Whether these ports of a Service reach a ready pod. A port that a pod does not name is left out of its endpoint. */
export function evaluateEndpoints(service: Service, ports: ServicePort[], related: Related): ObjectResult {
  const ready = backendsOf(service, related).filter(({ isReady }) => isReady);
  if (ready.length === 0) return NO_ENDPOINTS;
  const isServed = ({ name = '', targetPort }: ServicePort): boolean =>
    typeof targetPort !== 'string' || ready.some((backend) => backend.ports.includes(name));
  const dead = ports.find((port) => !isServed(port));
  return dead
    ? pending(
        'NoSuchPort',
        `its port ${dead.port} goes to "${dead.targetPort}", and no ready pod has a port of that name`,
      )
    : PASS;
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
  const { selector = {} } = service.spec ?? {};
  const kinds = [KINDS.deployment, KINDS.statefulSet, KINDS.daemonSet];
  if ('deploymentconfig' in selector) kinds.push(KINDS.deploymentConfig);
  const isAtZero = (each: Workload): boolean => countsOf(each).wanted === 0 && !staleness(each, () => false);
  const place = { namespace: service.metadata.namespace, optional: true };
  if (backendsOf(service, related).length > 0) return false;

  try {
    let found = false;
    for (const kind of kinds) {
      const workloads = related.objects<Workload>({ ...place, kind, derived: behind(selector) });
      if (!workloads.every(isAtZero)) return false;
      if (workloads.length > 0) found = true;
    }
    if (!found) return false;
    // A pod that has no address yet is in no endpoint.
    const pods = ifPermitted<Pod>(related, {
      ...place,
      kind: KINDS.pod,
      selector: fromLabelSelector({ matchLabels: selector }),
    });
    return pods === FORBIDDEN || pods.every((pod) => hasEnded(pod) || pod.metadata.deletionTimestamp);
  } catch (error) {
    // What can't be seen may want pods.
    if (error instanceof UnavailableError) return false;
    throw error;
  }
}

export function hasAddress({ status }: KubeObject<unknown, LoadBalanced>): ObjectResult {
  return status?.loadBalancer?.ingress?.length
    ? PASS
    : pending('NoAddress', 'no load balancer has given it an address');
}

export const service: Rule<Service> = (object, related) => {
  const { type, selector = {} } = object.spec ?? {};
  const needsPods = type !== 'ExternalName' && Object.keys(selector).length > 0;
  const endpoints = needsPods ? evaluateEndpoints(object, portsOf(object), related) : PASS;
  const isIdle = endpoints === NO_ENDPOINTS && wantsNoPods(object, related);
  if (endpoints !== PASS && !isIdle) return endpoints;
  return type === 'LoadBalancer' ? hasAddress(object) : PASS;
};
