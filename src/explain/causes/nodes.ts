import { closest } from 'fastest-levenshtein';
import { isReady } from '../../checks/objects/pod.js';
import { conditionOf, conditionsOf, needCondition } from '../../checks/objects/status.js';
import { PASS, type ObjectResult } from '../../checks/result.js';
import type { CertificateRequest, KubeObject, Node, Pod } from '../../kube/objects.js';
import { KINDS } from '../../query/kinds.js';
import { selects, type Selector } from '../../query/selector.js';
import { kubernetes } from '../../util/data.js';
import { join, own } from '../../util/text.js';
import { atServedVersion, type Lookup } from '../lookup/lookup.js';
import { ifSeen, type Cause } from './cause.js';
import { nodeEvent } from './events.js';
import { behindNetwork, lacksNetwork } from './network.js';

const NODE_USER = 'system:node:';
const KUBELET_CLIENT_SIGNER = 'kubernetes.io/kube-apiserver-client-kubelet';

/** A host's name without its domain. An address stays whole. */
const shortName = (host: string): string => (/^[\d.]+$/.test(host) ? host : host.split('.')[0]!);

const shortNameOfNode = ({ metadata }: KubeObject): string => shortName(metadata.name);

/**
 * The short name of the node that a certificate request is for. A new node asks with a bootstrap token, so only the
 * request's subject has its name. In DER, the byte before a name is its length.
 */
function requestedNode(request: KubeObject): string | undefined {
  const pem = Buffer.from((request as CertificateRequest).spec?.request ?? '', 'base64').toString();
  const der = Buffer.from(pem.replace(/-----.*?-----/g, ''), 'base64');
  const start = der.indexOf(NODE_USER);
  return start > 0 ? shortName(der.toString('utf8', start + NODE_USER.length, start + der[start - 1]!)) : undefined;
}

/** The node's newest request for a client certificate, if that has not been granted. */
const openRequest = ifSeen((node: string, lookup: Lookup) => {
  const requests = atServedVersion<CertificateRequest>(lookup, {
    kind: KINDS.certificateRequest,
    fieldSelector: `spec.signerName=${KUBELET_CLIENT_SIGNER}`,
    derived: { field: requestedNode, values: [shortName(node)] },
  });
  const created = ({ metadata }: CertificateRequest): string => metadata.creationTimestamp ?? '';
  const [request] = requests.toSorted((a, b) => created(b).localeCompare(created(a)));
  if (!request || request.status?.certificate) return [];

  const types = conditionsOf(request).map(({ type }) => type);
  const standing = ['Denied', 'Failed', 'Approved'].find((type) => types.includes(type)) ?? 'Pending';
  const words = standing === 'Approved' ? 'Approved, and not signed yet' : standing;
  const message = `its certificate request ${request.metadata.name} is ${words}`;
  return [{ kind: request.kind, reason: standing, message }];
});

const likeName = ifSeen((name: string, lookup: Lookup) => {
  const derived = { field: shortNameOfNode, values: [shortName(name)] };
  const nodes = lookup.objects({ kind: KINDS.node, metadataOnly: true, derived });
  const like = nodes.find(({ metadata }) => metadata.name !== name)?.metadata.name;
  return like ? [{ kind: 'Node', reason: 'LikeName', message: `a node is registered as ${like}, not as ${name}` }] : [];
});

/** Why a node may be missing: it has registered under a similar name, or is still waiting for its certificate. */
export function behindMissingNode(name: string, lookup: Lookup): Cause[] {
  const requests = openRequest(name, lookup);
  const like = likeName(name, lookup);
  return like.length > 0 ? like : requests;
}

function notReady(node: Node, subject: string): Cause[] {
  const ready = needCondition(node, 'Ready');
  if (ready === PASS) return [];
  const { reason, message } = ready;
  return [{ kind: 'Node', reason, message: `${subject} is not Ready: ${reason}: ${message}`, quoted: message }];
}

/** What is wrong with the node that a pod is on, or should be on. */
export const behindNodeNamed = ifSeen((name: string, lookup: Lookup, pod?: Pod) => {
  const [node] = lookup.objects<Node>({ kind: KINDS.node, names: [name] });
  if (!node) {
    const missing = { kind: 'Node', reason: 'NotFound', message: `node ${name} has not registered` };
    return [missing, ...behindMissingNode(name, lookup)];
  }
  // A pod on the host's network needs no network plugin.
  if (pod?.spec?.hostNetwork && lacksNetwork(node)) return [];
  const isPastStarting = pod && (isReady(pod) || pod.metadata.deletionTimestamp);
  return [...notReady(node, `node ${name}`), ...(isPastStarting ? [] : behindNetwork(node, lookup))];
});

/** The causes for a node that is itself the blocker. */
export function behindNode(node: Node, { reason }: ObjectResult, lookup: Lookup): Cause[] {
  const pressures = conditionsOf(node)
    .filter(({ type, status }) => type.endsWith('Pressure') && status === 'True')
    .map(({ type }) => ({ kind: 'Node', reason: type, message: `it has ${type}` }));
  // A wait for an annotation or a drain has causes of its own, which the network must not displace.
  const network = reason === conditionOf(node, 'Ready')?.reason ? behindNetwork(node, lookup) : [];
  const causes = [...notReady(node, 'it'), ...network, ...pressures];
  // The old warnings of a healthy node would only mislead.
  return causes.length > 0 || reason === 'NotReported' ? [...causes, ...nodeEvent(node, lookup)] : [];
}

/** How many nodes there are, and which of their labels is nearest to one that the selector wants and none has. */
export const nearestLabel = ifSeen((selector: Selector, lookup: Lookup) => {
  const labels = lookup.objects({ kind: KINDS.node, metadataOnly: true }).map(({ metadata }) => metadata.labels ?? {});
  const unmet = selector.find(
    (term) => ['In', 'Exists'].includes(term.operator) && !labels.some((each) => selects([term], each)),
  );
  const keys = [...new Set(labels.flatMap((each) => Object.keys(each)))];
  const toCause = (nearest?: string): Cause[] => [
    { kind: 'Node', reason: 'NoneMatch', message: join(', and ', `there are ${labels.length} nodes`, nearest) },
  ];
  if (!unmet || keys.length === 0) return toCause();

  const renamed = kubernetes.renamed_labels.find((pair) => pair.includes(unmet.key)) ?? [];
  const key = [unmet.key, ...renamed].find((each) => keys.includes(each)) ?? closest(unmet.key, keys);
  const values = labels.flatMap((each) => own(each, key) ?? []);
  const value = closest(unmet.values?.[0] ?? '', [...new Set(values)]);
  return toCause(
    `the nearest label is ${join('=', key, value)}, on ${values.filter((each) => each === value).length} of them`,
  );
});
