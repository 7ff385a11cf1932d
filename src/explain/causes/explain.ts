import { joinClauses, toBlocker, withClauses } from '../../checks/blocker.js';
import { isError } from '../../checks/broken.js';
import { hasPods } from '../../checks/objects/pod-owner.js';
import { conditionsOf, typeOf } from '../../checks/objects/status.js';
import { withRemark, type Blocker, type CheckResult, type ObjectResult, type Owned } from '../../checks/result.js';
import { hintFor } from '../../checks/set/hints.js';
import { refOf } from '../../checks/set/set.js';
import { describeOwned } from '../../checks/stale/owned.js';
import type { Claim, Node, Pod, Service, Workload } from '../../kube/objects.js';
import { parseSelector } from '../../query/selector.js';
import { extend, fitted } from '../../util/objects.js';
import { join, oneLine } from '../../util/text.js';
import type { LogAccess } from '../lookup/logs.js';
import type { Lookup } from '../lookup/lookup.js';
import { budgetsHolding, budgetsOnNode } from './budgets.js';
import type { Cause } from './cause.js';
import { logOf } from './crash-log.js';
import { claimEvent, objectEvent, podEvent } from './events.js';
import { behindPool } from './machines.js';
import { leftInNamespace, namesakes } from './namespaces.js';
import { behindMissingNode, behindNode, behindNodeNamed, nearestLabel } from './nodes.js';
import { behindOperator, operatorsBehind } from './operators.js';
import { behindCustom } from './owned.js';
import { agentOn, behindPod, crashCause } from './pods.js';
import { withStatusValues } from './status-values.js';
import { behindService, behindWorkload } from './workloads.js';

/** With these reasons, the object is not the one that the caller applied, so its pods explain nothing. */
const NOT_AS_APPLIED = ['OtherObject', 'NotApplied'];

function podCauses(pod: Pod, result: ObjectResult, mustGo: boolean, lookup: Lookup): Cause[] {
  if (mustGo && !pod.metadata.deletionTimestamp) return budgetsHolding(pod, lookup);
  if (mustGo || result.reason === 'Terminating') return behindPod(pod, lookup);
  // Such a pod still says that it is ready, and only its events tell of the pull.
  const pull = result.reason === 'OldImage' ? podEvent(pod, lookup) : [];
  return [...crashCause(pod, result), ...behindPod(pod, lookup), ...pull];
}

function nodeCauses(node: Node, result: ObjectResult, mustGo: boolean, lookup: Lookup): Cause[] {
  return [
    ...(result.agent ? agentOn(node.metadata.name, result.agent, lookup) : []),
    ...behindNode(node, result, lookup),
    ...(mustGo || result.reason === 'Cordoned' ? budgetsOnNode(node, lookup) : []),
  ];
}

/** The owned object at the end of the chain that holds an owner up, and what is behind that one. */
function ownedCauses(owned: Owned, lookup: Lookup): Cause[] {
  const { object, result } = owned;
  if (result.owned) return ownedCauses(result.owned[0]!, lookup);
  const behind = causesOf(toBlocker({ ref: refOf(object), result, object }), lookup);
  const message = describeOwned(owned);
  return [{ kind: object.kind, reason: result.reason, message, isRoot: behind.length === 0 }, ...behind];
}

/** The causes depend on the blocking object and not on the check, so every check that meets one gets them. */
function causesOf(blocker: Blocker, lookup: Lookup): Cause[] {
  const { result, object } = blocker.finding;
  if (result.missing) return namesakes(blocker, result.missing, lookup);
  if ((!object && blocker.kind !== 'Node') || NOT_AS_APPLIED.includes(result.reason)) return [];
  if (result.reason === 'NoneMatch' && !object) return nearestLabel(parseSelector([blocker.name]), lookup);
  if (!object) return (result.reason === 'NotFound' ? behindMissingNode : behindNodeNamed)(blocker.name, lookup);
  const { node, crash, owned } = result;
  if (owned) return [...objectEvent(object, lookup), ...ownedCauses(owned[0]!, lookup)];
  if (crash) return [{ kind: 'Pod', reason: result.reason, message: result.message, crash }];
  if (node && result.reason === 'NoPodOnNode') return behindNodeNamed(node, lookup);

  const mustGo = ['PodsRemain', 'StillExists'].includes(result.reason);
  const type = typeOf(object);
  if (type === 'Pod') return podCauses(object as Pod, result, mustGo, lookup);
  if (type === 'Node') return nodeCauses(object as Node, result, mustGo, lookup);
  if (type === 'Namespace') return leftInNamespace(object, lookup);

  // An object's pods don't explain why it is still there, or why its controller has not seen it.
  if (mustGo || object.metadata.deletionTimestamp || result.reason === 'StaleStatus')
    return objectEvent(object, lookup);
  if (hasPods(object)) return behindWorkload(object as Workload, lookup, node);
  if (type === 'Service') return behindService(object as Service, lookup);
  if (type === 'PersistentVolumeClaim') return claimEvent(object as Claim, lookup);
  if (object.kind === 'MachineConfigPool') return [...behindPool(object, lookup), ...objectEvent(object, lookup)];
  return [...objectEvent(object, lookup), ...behindCustom(object, lookup)];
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

/** The part of a long message that `msg` keeps. For a node that is its own condition, and otherwise what was found. */
function rootCause(blocker: Blocker, causes: Cause[], found: string[]): string | undefined {
  const { object } = blocker.finding;
  const root = causes.find(({ isRoot }) => isRoot);
  if (root) return oneLine(root.message);
  if (found.length === 0 || object?.kind === 'Pod') return undefined;
  const tellsItself = object?.kind === 'Node' && conditionsOf(object).some(({ reason }) => reason === blocker.reason);
  return tellsItself ? blocker.message : joinClauses(found);
}

function withFound(blocker: Blocker, causes: Cause[], lookup: Lookup, access: LogAccess): Blocker {
  const { result } = blocker.finding;
  const found = newMessages(blocker, causes);
  // A short message names only the root cause, so any log must be that one's.
  const crash = (causes.find(({ isRoot }) => isRoot) ?? causes.find((cause) => cause.crash))?.crash;
  const log = crash && logOf(crash, lookup, access);
  const hasOwnHint = result.hint !== undefined || result.suggestion !== undefined;
  const hint = join(' ', hasOwnHint ? blocker.hint : hintFor([blocker, ...causes]), log?.hint);
  return withClauses(blocker, found, {
    isBroken: blocker.isBroken || causes.some(isError),
    loop: causes.find(({ loop }) => loop)?.loop,
    cause: rootCause(blocker, causes, found),
    hint: hint || undefined,
    log: log?.lines,
    log_run: log?.lines && crash?.run,
  });
}

function withCauses(blocker: Blocker, lookup: Lookup, access: LogAccess): Blocker[] {
  const { result, object } = blocker.finding;
  if (blocker.kind === 'ClusterVersion' && object) return operatorsBehind(blocker, lookup);
  if (blocker.kind === 'ClusterOperator' && result.order !== undefined) return behindOperator(blocker, lookup);

  const causes = causesOf(blocker, lookup);
  const explained = causes.length === 0 ? blocker : withFound(blocker, causes, lookup, access);
  return [access === 'read' ? withStatusValues(explained) : explained];
}

/**
 * Follows a blocker to its causes, as an operator would by hand. Returns it with what was found; a ClusterVersion
 * brings its operators along. It never throws: a custom resource may hold anything where a cause is looked for.
 */
export function explain(blocker: Blocker, lookup: Lookup, access: LogAccess): Blocker[] {
  try {
    return withCauses(blocker, lookup, access);
  } catch {
    return [blocker];
  }
}

/** A result with its explained blockers. There may be more than before, such as a ClusterVersion's operators. */
export function withBlockers(result: CheckResult, explained: Blocker[]): CheckResult {
  if (result.noneMatch) return withRemark(result, explained[0]?.message);
  // Several operators may name the same node, which is listed once.
  const isRepeated = ({ kind, name }: Blocker, index: number): boolean =>
    kind === 'Node' && explained.findIndex((each) => each.kind === kind && each.name === name) < index;
  const blockers = fitted(explained.filter((blocker, index) => !isRepeated(blocker, index)));
  const blocked = result.blocked + blockers.length - result.blockers.length;
  const keepsReason = result.message !== undefined || result.reason !== result.blockers[0]?.reason;
  return extend(result, { blockers, blocked, reason: keepsReason ? result.reason : (blockers[0] ?? result).reason });
}
