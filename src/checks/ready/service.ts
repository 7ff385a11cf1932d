import type { KubeObject, LoadBalanced, Service, Workload } from '../../kube/objects.js';
import { KINDS } from '../../query/kinds.js';
import { UnavailableError } from '../../util/errors.js';
import { own } from '../../util/text.js';
import type { Related } from '../shared/check.js';
import { PASS, pending, type ObjectResult } from '../shared/result.js';
import { staleness } from '../shared/status.js';
import { countsOf } from '../shared/workload.js';
import { ifPermitted, type Rule } from './rule.js';

interface EndpointSlice extends KubeObject {
  endpoints?: { conditions?: { ready?: boolean; serving?: boolean; terminating?: boolean } }[] | null;
}

interface Endpoints extends KubeObject {
  subsets?: { addresses?: unknown[] }[];
}

interface WebhookConfiguration extends KubeObject {
  webhooks?: { name: string; clientConfig: { caBundle?: string; service?: { name: string; namespace: string } } }[];
}

/** The annotations that ask cert-manager and OpenShift to fill in a webhook's CA. */
const INJECTS_CA = /\/inject-(ca|apiserver-ca)/;

function hasReadyEndpoint({ metadata: { name, namespace } }: Service, related: Related): boolean {
  const selector = [{ key: 'kubernetes.io/service-name', operator: 'In' as const, values: [name] }];
  const slices = ifPermitted<EndpointSlice>(related, { kind: KINDS.endpointSlice, namespace, selector });
  if (slices?.length) {
    // Under publishNotReadyAddresses every endpoint says that it is ready, and only `serving` tells the truth.
    const states = slices.flatMap(({ endpoints }) => endpoints ?? []).map(({ conditions }) => conditions ?? {});
    return states.some(({ ready, serving, terminating }) => ready !== false && serving !== false && !terminating);
  }
  // Before Kubernetes 1.21 there are only Endpoints.
  const query = { kind: KINDS.endpoints, namespace, names: [name] };
  const [endpoints] = (slices ? ifPermitted<Endpoints>(related, query) : related<Endpoints>(query)) ?? [];
  return endpoints?.subsets?.some(({ addresses }) => addresses?.length) ?? false;
}

/** Whether there are workloads behind a selector, and all of them are scaled to zero. */
function wantsNoPods(selector: Record<string, string>, namespace: string | undefined, related: Related): boolean {
  const kinds = [KINDS.deployment, KINDS.statefulSet, KINDS.daemonSet];
  if ('deploymentconfig' in selector) kinds.push(KINDS.deploymentConfig);
  const isBehindService = ({ spec }: Workload): boolean =>
    Object.entries(selector).every(([key, value]) => own(spec?.template?.metadata?.labels, key) === value);
  const isAtZero = (each: Workload): boolean => countsOf(each).wanted === 0 && !staleness(each, () => false);

  let found = false;
  for (const kind of kinds) {
    let workloads: Workload[];
    try {
      workloads = related<Workload>({ kind, namespace }, { optional: true }).filter(isBehindService);
    } catch (error) {
      // One that can't be seen may want pods.
      if (error instanceof UnavailableError) return false;
      throw error;
    }
    if (!workloads.every(isAtZero)) return false;
    if (workloads.length > 0) found = true;
  }
  return found;
}

export function hasAddress({ status }: KubeObject<unknown, LoadBalanced>): ObjectResult {
  return status?.loadBalancer?.ingress?.length
    ? PASS
    : pending('NoAddress', 'no load balancer has given it an address');
}

export const service: Rule<Service> = (object, related) => {
  const { type, selector = {} } = object.spec ?? {};
  const needsPods = type !== 'ExternalName' && Object.keys(selector).length > 0;
  if (needsPods && !hasReadyEndpoint(object, related) && !wantsNoPods(selector, object.metadata.namespace, related)) {
    return pending('NoEndpoints', 'it has no ready endpoint');
  }
  return type === 'LoadBalancer' ? hasAddress(object) : PASS;
};

export const webhooks: Rule<WebhookConfiguration> = ({ metadata, webhooks = [] }, related) => {
  const awaitsCa = Object.keys(metadata.annotations ?? {}).some((key) => INJECTS_CA.test(key));
  for (const { name, clientConfig } of webhooks) {
    const target = clientConfig.service;
    // A webhook at a URL may have a certificate that the API server trusts by itself.
    if (!clientConfig.caBundle && (target || awaitsCa)) return pending('NoCA', `webhook ${name} has no caBundle yet`);
    if (!target) continue;
    const [found] = related<Service>({ kind: KINDS.service, namespace: target.namespace, names: [target.name] });
    const calls = `webhook ${name} calls the Service ${target.namespace}/${target.name}`;
    if (!found) return pending('NoService', `${calls}, which does not exist`);
    if (found.spec?.type !== 'ExternalName' && !hasReadyEndpoint(found, related)) {
      return pending('NoEndpoints', `${calls}, which has no ready endpoint`);
    }
  }
  return PASS;
};
