// Finds the workload that owns a pod, and tells whether the pod is of that workload's latest revision.
import type { KubeObject, Owner, Pod, Service, Workload } from '../../kube/objects.js';
import type { Filter } from '../../kube/watch/cache.js';
import { KINDS, REPLICATORS, workloadKindOf } from '../../query/kinds.js';
import { fromLabelSelector, type Selector } from '../../query/selector.js';
import { ifPermitted, type Reader } from '../reader.js';
import { olderStatus } from '../stale/generation.js';
import { podsQuery } from './endpoints.js';
import { hasEnded } from './pod.js';
import { countsOf, onDelete, partitionOf } from './workload.js';

const DEPLOYMENT_REVISION = 'deployment.kubernetes.io/revision';
export const REVISION_HASH = 'controller-revision-hash';

export const hasPods = (object: KubeObject): boolean => workloadKindOf(object) !== undefined;

export const controllerOf = ({ metadata }: KubeObject): Owner | undefined =>
  metadata.ownerReferences?.find(({ controller }) => controller);

function refersTo(owner: Owner | undefined, { kind, metadata }: KubeObject): boolean {
  return owner?.kind === kind && (owner.uid ? owner.uid === metadata.uid : owner.name === metadata.name);
}

/** The ReplicaSet or ReplicationController that a pod belongs to, unless that is gone or RBAC hides it. */
function replicatorOf(pod: Pod, reader: Reader): KubeObject | undefined {
  const owner = controllerOf(pod);
  const kind = owner && workloadKindOf(owner);
  if (!kind || !REPLICATORS.includes(kind)) return undefined;
  const found = ifPermitted(reader, { kind, namespace: pod.metadata.namespace, names: [owner.name] });
  return found?.find((each) => refersTo(owner, each));
}

/** A pod's workload as far as the pod itself tells, which gives no UID for a Deployment or a DeploymentConfig. */
export function workloadByName(pod: Pod, hash = pod.metadata.labels?.['pod-template-hash']): Owner | undefined {
  const owner = controllerOf(pod);
  // A Deployment names each of its ReplicaSets after itself and this hash.
  const suffix = `-${hash}`;
  if (owner?.kind === 'ReplicaSet' && owner.name.endsWith(suffix)) {
    return { apiVersion: 'apps/v1', kind: 'Deployment', name: owner.name.slice(0, -suffix.length) };
  }
  const config = pod.metadata.annotations?.['openshift.io/deployment-config.name'];
  return config ? { apiVersion: 'apps.openshift.io/v1', kind: 'DeploymentConfig', name: config } : owner;
}

function topOwnerOf(pod: Pod, reader: Reader): Owner | undefined {
  const replicator = replicatorOf(pod, reader);
  const owner = controllerOf(pod);
  return replicator ? (controllerOf(replicator) ?? owner) : workloadByName(pod, owner?.name.split('-').at(-1));
}

/** Whether a pod that matches a workload's selector belongs to it. A pod with no controller will be adopted. */
export function isOwnedBy(pod: Pod, workload: Workload, reader: Reader): boolean {
  const owner = controllerOf(pod);
  if (!owner || refersTo(owner, workload)) return true;
  return workload.kind.startsWith('Deployment') && refersTo(topOwnerOf(pod, reader), workload);
}

/** The pods that a workload's selector matches, whoever owns them. */
export function selectedBy({ kind, metadata, spec }: Workload, reader: Reader, filter: Filter = {}): Pod[] {
  const given = spec?.selector ?? {};
  const isMap = kind === 'DeploymentConfig' || kind === 'ReplicationController';
  const selector: Selector = fromLabelSelector(isMap ? { matchLabels: given as Record<string, string> } : given);
  if (selector.length === 0) return [];
  return reader.objects<Pod>({ kind: KINDS.pod, namespace: metadata.namespace, selector, ...filter });
}

export function podsOf(workload: Workload, reader: Reader, filter?: Filter): Pod[] {
  return selectedBy(workload, reader, filter).filter((pod) => isOwnedBy(pod, workload, reader));
}

const nodeOf = (pod: KubeObject): string | undefined => (pod as Pod).spec?.nodeName;

/** Filters a workload's pods by node in our own cache. Its check reads all of them anyway, so this costs no request. */
export const onNodes = (nodes: string[]): Filter => ({ derived: { field: nodeOf, values: nodes } });

/** The pods that a Service selects and that have not ended. Undefined for one with no selector, or an ExternalName. */
export function podsOfService(service: Service, reader: Reader): Pod[] | undefined {
  const query = podsQuery(service);
  return query && reader.objects<Pod>(query).filter((pod) => !hasEnded(pod));
}

/** The pods on a node of the DaemonSet `agent`, which is NAMESPACE/NAME. */
export function agentPods(node: string, agent: string, reader: Reader): Pod[] {
  const [namespace, name] = agent.split('/');
  const pods = reader.objects<Pod>({ kind: KINDS.pod, namespace, nodes: [node] });
  return pods.filter((pod) => controllerOf(pod)?.kind === 'DaemonSet' && controllerOf(pod)?.name === name);
}

/** A value that the pods of one revision share. */
export function revisionOf({ metadata: { labels = {} } }: Pod): string | undefined {
  return labels['pod-template-hash'] ?? labels[REVISION_HASH] ?? labels.deployment;
}

function allAreUpdated(workload: Workload): boolean {
  const { updated, present } = countsOf(workload);
  return updated >= present;
}

function isCurrentInDaemonSet(pod: Pod, daemonSet: Workload, reader: Reader): boolean | undefined {
  const generationOf = ({ metadata }: Pod): number => Number(metadata.labels?.['pod-template-generation']);
  const latest = Number(daemonSet.metadata.annotations?.['deprecated.daemonset.template.generation']);
  if (!generationOf(pod) || !latest) return undefined;
  if (generationOf(pod) >= latest) return true;
  // After a rollback, a pod of an older generation is current again. It then has the hash of the newest pods.
  const newest = podsOf(daemonSet, reader).reduce((a, b) => (generationOf(b) > generationOf(a) ? b : a), pod);
  const isNewestCurrent = generationOf(newest) >= latest || allAreUpdated(daemonSet);
  return isNewestCurrent && revisionOf(pod) !== undefined && revisionOf(pod) === revisionOf(newest);
}

/** Undefined if the pod or the workload does not tell its revision. */
function hasWantedRevision(pod: Pod, workload: Workload, reader: Reader): boolean | undefined {
  const same = (a?: string, b?: string): boolean | undefined => (a && b ? a === b : undefined);
  const { kind, metadata, spec, status } = workload;
  if (kind === 'DaemonSet') return isCurrentInDaemonSet(pod, workload, reader);
  if (kind === 'Deployment') {
    const revision = replicatorOf(pod, reader)?.metadata.annotations?.[DEPLOYMENT_REVISION];
    return same(revision, metadata.annotations?.[DEPLOYMENT_REVISION]);
  }
  if (kind === 'StatefulSet') {
    const ordinal = Number(/\d+$/.exec(pod.metadata.name)?.[0]) - (spec?.ordinals?.start ?? 0);
    return ordinal < partitionOf(workload) || same(pod.metadata.labels?.[REVISION_HASH], status?.updateRevision);
  }
  const version = pod.metadata.annotations?.['openshift.io/deployment-config.latest-version'];
  return kind !== 'DeploymentConfig' || same(version, status?.latestVersion?.toString());
}

/** Whether a pod is of the revision that its workload means to keep. If that is not known, it is not. */
export function isCurrent(pod: Pod, workload: Workload, reader: Reader): boolean {
  // Until the controller has seen the latest spec, the revision that it shows may be an old one.
  if (olderStatus(workload)) return false;
  return onDelete(workload) || (hasWantedRevision(pod, workload, reader) ?? allAreUpdated(workload));
}

/** As `isCurrent`, but it looks up the pod's workload itself. A Job's pod, or one with no workload, is always kept. */
export function isKept(pod: Pod, reader: Reader): boolean {
  const owner = topOwnerOf(pod, reader);
  const kind = owner && workloadKindOf(owner);
  if (!kind || kind === KINDS.job) return true;
  const [workload] = reader.objects<Workload>({ kind, namespace: pod.metadata.namespace, names: [owner.name] });
  return workload !== undefined && refersTo(owner, workload) && isCurrent(pod, workload, reader);
}
