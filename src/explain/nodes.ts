import { PASS, type ObjectResult } from '../checks/shared/result.js';
import { conditionsOf, needCondition } from '../checks/shared/status.js';
import type { CertificateRequest, KubeObject, Node } from '../kube/objects.js';
import { KINDS } from '../query/kinds.js';
import type { Cause } from './cause.js';
import { nodeEvent } from './events.js';
import type { Lookup } from './lookup.js';

const NODE_USER = 'system:node:';
const KUBELET_CLIENT_SIGNER = 'kubernetes.io/kube-apiserver-client-kubelet';

/** A host's name without its domain. An address stays whole. */
const shortName = (host: string): string => (/^[\d.]+$/.test(host) ? host : host.split('.')[0]!);

const shortNameOfNode = ({ metadata }: KubeObject): string => shortName(metadata.name);

/**
 * The short name of the node that a certificate request is for. A new node asks with a bootstrap token, so its name is only in the
 * request's subject, where DER puts its length in the byte before it.
 */
function requestedNode(request: KubeObject): string | undefined {
  const pem = Buffer.from((request as CertificateRequest).spec?.request ?? '', 'base64').toString();
  const der = Buffer.from(pem.replace(/-----.*?-----/g, ''), 'base64');
  const start = der.indexOf(NODE_USER);
  return start > 0 ? shortName(der.toString('utf8', start + NODE_USER.length, start + der[start - 1]!)) : undefined;
}

/** The node's newest request for a client certificate, if that has not been granted. */
function openRequest(node: string, lookup: Lookup): Cause[] {
  const requests = lookup.objects<CertificateRequest>({
    kind: KINDS.certificateRequest,
    fieldSelector: `spec.signerName=${KUBELET_CLIENT_SIGNER}`,
    derived: { field: requestedNode, values: [shortName(node)] },
  });
  const created = ({ metadata }: CertificateRequest): string => metadata.creationTimestamp ?? '';
  const [request] = (requests ?? []).toSorted((a, b) => created(b).localeCompare(created(a)));
  if (!request || request.status?.certificate) return [];

  const types = conditionsOf(request).map(({ type }) => type);
  const standing = ['Denied', 'Failed', 'Approved'].find((type) => types.includes(type)) ?? 'Pending';
  const words = standing === 'Approved' ? 'Approved, and not signed yet' : standing;
  const message = `its certificate request ${request.metadata.name} is ${words}`;
  return [{ kind: request.kind, reason: standing, message }];
}

/** Why a node may be missing: it has registered under a like name, or it is still waiting for its certificate. */
export function behindMissingNode(name: string, lookup: Lookup): Cause[] {
  const requests = openRequest(name, lookup);
  const derived = { field: shortNameOfNode, values: [shortName(name)] };
  const nodes = lookup.objects({ kind: KINDS.node, metadataOnly: true, derived }) ?? [];
  const like = nodes.find(({ metadata }) => metadata.name !== name);
  if (!like) return requests;
  return [
    { kind: 'Node', reason: 'LikeName', message: `a node is registered as ${like.metadata.name}, not as ${name}` },
  ];
}

function notReady(node: Node, subject: string): Cause[] {
  const ready = needCondition(node, 'Ready');
  if (ready === PASS) return [];
  const { reason, message } = ready;
  return [{ kind: 'Node', reason, message: `${subject} is not Ready: ${reason}: ${message}`, quoted: message }];
}

/** What is wrong with the node that a pod is on, or should be on. */
export function nodeTrouble(name: string, lookup: Lookup): Cause[] {
  const nodes = lookup.objects<Node>({ kind: KINDS.node, names: [name] });
  if (!nodes) return [];
  if (nodes[0]) return notReady(nodes[0], `node ${name}`);
  return [
    { kind: 'Node', reason: 'NotFound', message: `node ${name} has not registered` },
    ...behindMissingNode(name, lookup),
  ];
}

/** What a node that is itself the blocker has to add. */
export function behindNode(node: Node, { reason }: ObjectResult, lookup: Lookup): Cause[] {
  const pressures = conditionsOf(node)
    .filter(({ type, status }) => type.endsWith('Pressure') && status === 'True')
    .map(({ type }) => ({ kind: 'Node', reason: type, message: `it has ${type}` }));
  const causes = [...notReady(node, 'it'), ...pressures];
  // The old warnings of a healthy node would only mislead.
  return causes.length > 0 || reason === 'NotReported' ? [...causes, ...nodeEvent(node, lookup)] : [];
}
