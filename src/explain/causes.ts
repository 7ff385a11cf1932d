import type { CheckResult } from '../checks/shared/result.js';
import { conditionsOf } from '../checks/shared/status.js';
import type { Claim, KubeObject, Node, Pod, Service, Workload } from '../kube/objects.js';
import type { Blocker } from '../params/types.js';
import { join, oneLine } from '../util/text.js';
import { extend } from '../util/objects.js';
import { budgetsHolding, budgetsOnNode, budgetsOnPool } from './budgets.js';
import type { Blocking, Cause } from './cause.js';
import { claimEvent, objectEvent } from './events.js';
import { hintFor } from '../checks/shared/hints.js';
import { logOf, type LogAccess } from './logs.js';
import type { Lookup } from './lookup.js';
import { behindMissingNode, behindNode, nodeTrouble } from './nodes.js';
import { operatorsBehind } from './operators.js';
import { agentOn, behindPod, crashCause } from './pods.js';
import { behindService, behindWorkload, hasPods } from './workloads.js';

/** How many blockers of one check are followed to their causes. */
export const FOLLOWED = 10;

/** A namespace that won't go says in its conditions what is left in it. */
function leftInNamespace(namespace: KubeObject): Cause[] {
  return conditionsOf(namespace)
    .filter(({ status, message }) => status === 'True' && message)
    .map(({ type, message }) => ({ kind: 'Namespace', reason: type, message: message!, quoted: message }));
}

function podCauses(pod: Pod, { result }: Blocking, mustGo: boolean, lookup: Lookup): Cause[] {
  if (mustGo && !pod.metadata.deletionTimestamp) return budgetsHolding(pod, lookup);
  if (mustGo || result.reason === 'Terminating') return behindPod(pod, lookup);
  return [...crashCause(pod, result), ...behindPod(pod, lookup)];
}

function nodeCauses(node: Node, { result }: Blocking, mustGo: boolean, lookup: Lookup): Cause[] {
  return [
    ...(result.agent ? agentOn(node.metadata.name, result.agent, lookup) : []),
    ...behindNode(node, result, lookup),
    ...(mustGo || result.reason === 'Cordoned' ? budgetsOnNode(node, lookup) : []),
  ];
}

/** The causes depend on the blocking object and not on the check, so every check that meets one gets them. */
function causesOf(blocking: Blocking, lookup: Lookup): Cause[] {
  const { blocker, result, object } = blocking;
  if (!object && blocker.kind !== 'Node') return [];
  if (!object) return (result.reason === 'NotFound' ? behindMissingNode : nodeTrouble)(blocker.name, lookup);
  if (result.emptyNode) return nodeTrouble(result.emptyNode, lookup);

  const mustGo = result.mustGo === true || result.reason === 'StillExists';
  const type = `${object.apiVersion} ${object.kind}`;
  if (type === 'v1 Pod') return podCauses(object as Pod, blocking, mustGo, lookup);
  if (type === 'v1 Node') return nodeCauses(object as Node, blocking, mustGo, lookup);
  if (type === 'v1 Namespace') return leftInNamespace(object);

  // An object's pods don't explain why it is still there, or why its controller has not seen it.
  if (mustGo || object.metadata.deletionTimestamp || result.reason === 'StaleStatus')
    return objectEvent(object, lookup);
  if (hasPods(object)) return behindWorkload(object as Workload, lookup, result.podNode);
  if (type === 'v1 Service') return behindService(object as Service, lookup);
  if (type === 'v1 PersistentVolumeClaim') return claimEvent(object as Claim, lookup);
  if (object.kind === 'MachineConfigPool') return [...budgetsOnPool(object, lookup), ...objectEvent(object, lookup)];
  return objectEvent(object, lookup);
}

/** The messages of the causes, without those that repeat what has been said. */
function newMessages(blocker: Blocker, causes: Cause[]): string[] {
  const said = [blocker.message];
  for (const { message, quoted } of causes) {
    const words = oneLine(quoted ?? message);
    if (!said.some((earlier) => earlier.includes(words))) said.push(oneLine(message));
  }
  return said.slice(1);
}

/** Kubernetes ends some of its messages with a full stop, which has no place before a semicolon. */
function joinClauses(clauses: string[]): string {
  const last = clauses.length - 1;
  return join('; ', ...clauses.map((clause, index) => (index < last ? clause.replace(/(?<!\.)\.$/, '') : clause)));
}

/** Which part of a long message is kept in `msg`. A node tells its own cause, and a workload has only counts. */
function rootCause({ blocker, object }: Blocking, causes: Cause[], found: string[]): string | undefined {
  const root = causes.find(({ isRoot }) => isRoot);
  if (root) return oneLine(root.message);
  if (found.length === 0 || object?.kind === 'Pod') return undefined;
  const tellsItself = object?.kind === 'Node' && conditionsOf(object).some(({ reason }) => reason === blocker.reason);
  return tellsItself ? blocker.message : joinClauses(found);
}

/**
 * Follows a blocker to its causes, as an operator would by hand. Returns it with what was found; a ClusterVersion
 * brings its operators along.
 */
export function explain(blocking: Blocking, lookup: Lookup, access: LogAccess): Blocker[] {
  const { blocker, result, object } = blocking;
  if (blocker.kind === 'ClusterVersion' && object) return operatorsBehind(blocking, lookup);

  const causes = causesOf(blocking, lookup);
  if (causes.length === 0) return [blocker];
  const found = newMessages(blocker, causes);
  const crash = causes.find((cause) => cause.crash)?.crash;
  const log = crash && logOf(crash, lookup, access);
  const hint = join(' ', result.hint ?? hintFor([blocker, ...causes]), log?.hint);
  return [
    extend(blocker, {
      message: joinClauses([blocker.message, ...found]),
      cause: rootCause(blocking, causes, found),
      hint: hint || undefined,
      log: log?.lines,
    }),
  ];
}

/** A result with its blockers explained. Others may have come first, as the operators behind a ClusterVersion do. */
export function withBlockers(result: CheckResult, blockers: Blocker[]): CheckResult {
  const blocked = result.blocked + blockers.length - result.blockers.length;
  return extend(result, { blockers, blocked, reason: result.cause ? result.reason : (blockers[0] ?? result).reason });
}
