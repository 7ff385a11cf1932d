import type { V1Endpoint, V1Endpoints } from '@kubernetes/client-node';
import type { FlatObject, KubeObject, Service, ServicePort } from '../../kube/objects.js';
import type { Query } from '../../kube/query.js';
import { KINDS, type Resource } from '../../query/kinds.js';
import { fromLabelSelector } from '../../query/selector.js';
import { attempt, ifPermitted, type Related } from '../reader.js';

type Ports = Partial<ServicePort>[];

interface EndpointSlice extends KubeObject {
  ports?: Ports | null;
  endpoints?: V1Endpoint[] | null;
}

type Endpoints = FlatObject<V1Endpoints>;

/** One address behind a Service. */
export interface Endpoint {
  /** The name of its pod, if it is a pod's. */
  pod?: string;
  ports: Ports;
  isReady: boolean;
}

function toEndpoint(
  { targetRef }: Pick<V1Endpoint, 'targetRef'>,
  ports: Ports | null | undefined,
  isReady: boolean,
): Endpoint {
  return { pod: targetRef?.kind === 'Pod' ? targetRef.name : undefined, ports: ports ?? [], isReady };
}

/** The pods that a Service selects. Undefined for one with no selector, or an ExternalName. */
export function podsQuery({ metadata: { namespace }, spec }: Service): Query<Resource> | undefined {
  const selector = fromLabelSelector({ matchLabels: spec?.selector });
  return selector.length > 0 && spec?.type !== 'ExternalName' ? { kind: KINDS.pod, namespace, selector } : undefined;
}

/** A Service's endpoints, without those that are terminating. */
export function endpointsOf(service: Service, related: Related): Endpoint[] {
  const { name, namespace } = service.metadata;
  // The endpoints are compared with the pods before they count, so that read starts now too.
  const pods = podsQuery(service);
  if (pods) attempt(() => ifPermitted(related, pods));
  const selector = fromLabelSelector({ matchLabels: { 'kubernetes.io/service-name': name } });
  const slices = ifPermitted<EndpointSlice>(related, { kind: KINDS.endpointSlice, namespace, selector });
  if (slices?.length) {
    return slices.flatMap(({ ports, endpoints }) =>
      (endpoints ?? []).flatMap((address) => {
        const { ready, serving, terminating } = address.conditions ?? {};
        // Under publishNotReadyAddresses every endpoint says that it is ready, and only `serving` tells the truth.
        return terminating ? [] : toEndpoint(address, ports, ready !== false && serving !== false);
      }),
    );
  }
  // Before Kubernetes 1.21 there are only Endpoints.
  const query = { kind: KINDS.endpoints, namespace, names: [name] };
  const found = slices ? ifPermitted<Endpoints>(related, query) : related.objects<Endpoints>(query);
  const subsets = found?.[0]?.subsets ?? [];
  return subsets.flatMap(({ ports, addresses = [], notReadyAddresses = [] }) => [
    ...addresses.map((address) => toEndpoint(address, ports, true)),
    ...notReadyAddresses.map((address) => toEndpoint(address, ports, false)),
  ]);
}
