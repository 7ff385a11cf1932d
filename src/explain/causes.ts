import { PASS } from '../checks/shared/result.js';
import { hasEnded, isOwnedBy, isReady, podSelectorOf, podTrouble } from '../checks/shared/pod.js';
import { conditionsOf, needCondition } from '../checks/shared/status.js';
import type { Blocker } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import { formatSelector } from '../query/selector.js';
import type { Client } from '../kube/client.js';
import type { KubeObject, Pod, Workload } from '../kube/objects.js';
import { join, oneLine } from '../util/text.js';
import { tellingEvent } from './events.js';
import { Lookup } from './lookup.js';
import { operatorsBehind } from './operators.js';

/** How many blockers of one reply are followed up. */
const FOLLOWED = 10;
const HAS_PODS = /^(apps|batch|apps\.openshift\.io)\/.* (Deployment(Config)?|(Daemon|Stateful|Replica)Set|Job)$/;

type Found = Promise<string | undefined>;

/** A node that has not registered, or has under a like name: a short one against its FQDN. */
async function missingNode(name: string, lookup: Lookup): Found {
  const short = (host: string): string => (/^[\d.]+$/.test(host) ? host : host.split('.')[0]!);
  const names = (await lookup.list(KINDS.node, {}, true))?.map(({ metadata }) => metadata.name);
  if (!names || names.includes(name)) return undefined;
  const like = names.find((other) => short(other) === short(name));
  return like ? `a node is registered as ${like}, not as ${name}` : `node ${name} has not registered`;
}

async function nodeBehind(name: string | undefined, lookup: Lookup): Found {
  const nodes = name ? await lookup.nodes(name) : undefined;
  if (!nodes) return undefined;
  if (!nodes[0]) return missingNode(name!, lookup);
  const ready = needCondition(nodes[0], 'Ready');
  return ready === PASS ? undefined : `node ${name} is not Ready: ${ready.reason}: ${ready.message}`;
}

async function behindPod(pod: Pod, told: string, lookup: Lookup): Found {
  const [node, event] = await Promise.all([nodeBehind(pod.spec?.nodeName, lookup), tellingEvent(pod, lookup)]);
  // The scheduler and the kubelet put the same words in the status and in an event.
  return join('; ', node, event && !told.includes(event.replace(/^.*? ago: /, '')) && event);
}

async function describePod(pod: Pod, lookup: Lookup): Promise<string> {
  const { reason, message } = podTrouble(pod);
  const who = join(' on ', `pod ${pod.metadata.name}`, pod.spec?.nodeName);
  return join(
    '; ',
    `${who}: ${isReady(pod) ? 'it is ready' : `${reason}: ${message}`}`,
    await behindPod(pod, message, lookup),
  );
}

async function stuckPod(workload: Workload, lookup: Lookup): Found {
  const labelSelector = formatSelector(podSelectorOf(workload));
  const pods = labelSelector
    ? await lookup.list<Pod>(KINDS.pod, { namespace: workload.metadata.namespace, labelSelector })
    : [];
  const created = ({ metadata }: Pod): string => metadata.creationTimestamp ?? '';
  // A Job's ended pods tell why it failed; another workload's are leftovers.
  const stuck = (pods ?? [])
    .filter((pod) => isOwnedBy(pod, workload) && !isReady(pod) && pod.status?.phase !== 'Succeeded')
    .filter((pod) => workload.kind === 'Job' || !hasEnded(pod))
    .sort(
      (a, b) =>
        Number(!b.metadata.deletionTimestamp) - Number(!a.metadata.deletionTimestamp) ||
        created(b).localeCompare(created(a)),
    );
  return stuck[0] ? describePod(stuck[0], lookup) : tellingEvent(workload, lookup);
}

/** The pod on a node of the DaemonSet `agent`, which is NAMESPACE/NAME. */
async function agentOn(node: string, agent: string, lookup: Lookup): Found {
  const [namespace, name = ''] = agent.split('/');
  const [pods, sets] = await Promise.all([
    lookup.where<Pod>(KINDS.pod, namespace, { 'spec.nodeName': node }),
    lookup.where<Workload>(KINDS.daemonSet, namespace, { 'metadata.name': name }),
  ]);
  const pod = pods?.find(
    ({ metadata }) =>
      metadata.ownerReferences?.some((owner) => owner.name === name) ?? metadata.name.startsWith(`${name}-`),
  );
  if (pod) return describePod(pod, lookup);
  if (!pods || !sets) return undefined;
  return sets.length > 0 ? `DaemonSet ${agent} has no pod on it` : `there is no DaemonSet ${agent}`;
}

async function behindNode(node: KubeObject, { reason }: Blocker, agent: string | undefined, lookup: Lookup): Found {
  const ready = needCondition(node, 'Ready');
  const other = ready !== PASS && ready.reason !== reason && `it is not Ready: ${ready.reason}: ${ready.message}`;
  const pressures = conditionsOf(node).filter(({ type, status }) => type.endsWith('Pressure') && status === 'True');
  const [pod, event] = await Promise.all([
    agent && reason.startsWith('Annotation') ? agentOn(node.metadata.name, agent, lookup) : undefined,
    // The old warnings of a healthy node would only mislead.
    ready !== PASS || pressures.length > 0 || reason === 'NotReported' ? tellingEvent(node, lookup) : undefined,
  ]);
  const repeats = ready.message && event?.endsWith(ready.message);
  return join(
    '; ',
    pod,
    other,
    ...pressures.map(({ type }) => `it has ${type}`),
    repeats ? event!.split(': ')[0] : event,
  );
}

function causeOf(
  blocker: Blocker,
  object: KubeObject | undefined,
  agent: string | undefined,
  lookup: Lookup,
): Found | undefined {
  const { kind, name, reason, message } = blocker;
  if (!object) return kind === 'Node' ? nodeBehind(name, lookup) : undefined;
  const type = `${object.apiVersion} ${kind}`;
  if (type === 'v1 Node') return behindNode(object, blocker, agent, lookup);
  if (type === 'v1 Pod') return behindPod(object as Pod, message, lookup);
  if (reason === 'NoPodOnNode') return nodeBehind(/ on ([^\s,]+)/.exec(message)?.[1], lookup);
  if (HAS_PODS.test(type) && !/^(Terminating|StillExists|StaleStatus)$/.test(reason))
    return stuckPod(object as Workload, lookup);
  if (type !== 'v1 Namespace') return tellingEvent(object, lookup);
  const remaining = conditionsOf(object).filter(({ status }) => status === 'True');
  return Promise.resolve(remaining.map((condition) => condition.message).join('; '));
}

/** Follows the first blockers to their causes, as an operator would by hand. `objects` are theirs, in order. */
export async function explain(
  client: Client,
  blockers: Blocker[],
  objects: (KubeObject | undefined)[],
  agent?: string,
): Promise<Blocker[]> {
  const lookup = new Lookup(client);
  const followed = blockers.slice(0, FOLLOWED).map(async (blocker, index) => {
    if (blocker.kind === 'ClusterVersion' && objects[index]) return operatorsBehind(blocker, lookup);
    const cause = await causeOf(blocker, objects[index], agent, lookup);
    return [cause ? { ...blocker, message: `${blocker.message}; ${oneLine(cause)}` } : blocker];
  });
  return [...(await Promise.all(followed)).flat(), ...blockers.slice(FOLLOWED)];
}
