// A Service has no generation. But its endpoints show which selector and ports the controller last saw.
import type { Pod, Service, ServicePort } from '../../kube/objects.js';
import { endpointsOf, podsQuery, type Endpoint } from '../objects/endpoints.js';
import { isReady } from '../objects/pod.js';
import { ifPermitted, type Related } from '../reader.js';
import { pending, type ObjectResult } from '../result.js';
import { justEdited } from './last-edit.js';

/** The number that a port goes to on this pod. Undefined for a name that the pod does not have. */
function targetOn({ spec }: Pod, { port, targetPort = port, protocol = 'TCP' }: ServicePort): number | undefined {
  if (typeof targetPort === 'number') return targetPort;
  const ports = [...(spec?.containers ?? []), ...(spec?.initContainers ?? [])].flatMap((each) => each.ports ?? []);
  return ports.find((each) => each.name === targetPort && (each.protocol ?? 'TCP') === protocol)?.containerPort;
}

function hasWantedPorts({ ports }: Endpoint, pod: Pod, wanted: ServicePort[]): boolean {
  const textOf = ({ name = '', protocol = 'TCP' }: Partial<ServicePort>, number?: number): string =>
    `${name} ${protocol} ${number}`;
  // Old controllers give port 0 to a Service that has no ports.
  const present = ports.filter(({ port }) => port).map((each) => textOf(each, each.port));
  const allowed = wanted.map((each) => textOf(each, targetOn(pod, each)));
  // A port by name may be missing for good. The rule for Services says so, if no pod has it.
  const needed = allowed.filter((_, index) => typeof wanted[index]!.targetPort !== 'string');
  return present.every((each) => allowed.includes(each)) && needed.every((each) => present.includes(each));
}

export function oldEndpoints(service: Service, related: Related): ObjectResult | undefined {
  const query = podsQuery(service);
  if (!query) return undefined;
  const selected = ifPermitted<Pod>(related, query);
  if (!selected) return justEdited(service, related);

  const unlisted = new Map(selected.map((pod) => [pod.metadata.name, pod]));
  const pods = new Map(unlisted);
  for (const endpoint of endpointsOf(service, related)) {
    if (endpoint.pod === undefined) continue;
    const pod = pods.get(endpoint.pod);
    if (!pod)
      return pending('OldEndpoints', `its endpoints still have the pod ${endpoint.pod}, which it does not select`);
    if (!hasWantedPorts(endpoint, pod, service.spec?.ports ?? [])) {
      return pending('OldEndpoints', 'its endpoints still have other ports than it has');
    }
    unlisted.delete(endpoint.pod);
  }
  // A ready pod with no endpoint may mean a new selector. Some pods never get one, so this blocks only after an edit.
  const isDue = (pod: Pod): boolean => isReady(pod) && Boolean(pod.status?.podIP) && !pod.metadata.deletionTimestamp;
  return [...unlisted.values()].some(isDue) ? justEdited(service, related) : undefined;
}
