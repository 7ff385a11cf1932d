import type { Pod } from '../kube/objects.js';
import type { PodsParams } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import type { ObjectCheck } from './check.js';
import { evaluateReadiness } from './objects/crash-loop.js';
import { controllerOf } from './objects/pod-owner.js';
import { whyNotReady } from './objects/pod-status.js';
import { hasEnded, isMirror, isReady, describeStart, podRestarts, restartsOf } from './objects/pod.js';
import type { Related } from './reader.js';
import { failed, PASS, pending, type ObjectResult } from './result.js';
import { binding, lowerCased } from './set/choice.js';
import { Marks, restartParams } from './set/marks.js';
import { READY_CONDITION, STATUS } from './stale/basis.js';

/** The kubelet or the StatefulSet replaces such a pod with one of the same name. */
const keepsItsName = (pod: Pod): boolean => isMirror(pod) || controllerOf(pod)?.kind === 'StatefulSet';

/** An ended pod that nobody named is a leftover, and the pods that replaced it are the ones to wait for. */
function leaveOut(pod: Pod): ObjectResult | undefined {
  if (pod.status?.phase !== 'Failed') return undefined;
  return {
    ...PASS,
    leftOut: true,
    note: `the Failed pod ${pod.metadata.name} was left out (${whyNotReady(pod).reason})`,
  };
}

/** `isNamed` if the caller asked for this very pod. */
export function evaluatePod(
  pod: Pod,
  related: Related,
  { state, max_restarts: maxRestarts = Infinity }: Pick<PodsParams, 'state' | 'max_restarts'>,
  isNamed: boolean,
): ObjectResult | undefined {
  const phase = pod.status?.phase;
  if (hasEnded(pod) && state !== 'succeeded') {
    // A pod of the same name will replace it. If it were left out, the others could pass before that.
    if (keepsItsName(pod)) return whyNotReady(pod);
    return isNamed ? { ...whyNotReady(pod), state: 'failed' } : leaveOut(pod);
  }
  if (restartsOf(pod) > maxRestarts) {
    return failed('TooManyRestarts', `max_restarts is ${maxRestarts}: ${describeStart(pod)}`);
  }
  if (phase === 'Failed') return { ...whyNotReady(pod), state: 'failed' };
  if (state === 'ready') return evaluateReadiness(pod, related);
  if (phase?.toLowerCase() === state) return PASS;
  return isReady(pod) ? pending('Running', 'it is still running') : whyNotReady(pod);
}

export function pods(params: PodsParams): ObjectCheck<Pod> {
  const { state } = params;
  const nodes = params.on_nodes && lowerCased(params.on_nodes);
  return {
    kind: KINDS.pod,
    choose: params,
    noun: `pods ${state}`,
    onNodes: nodes,
    keepsFinished: () => state === 'succeeded',
    basisOf: () => (state === 'ready' ? READY_CONDITION : STATUS),
    evaluate: (pod, related) => evaluatePod(pod, related, params, Boolean(params.name)),
    restarts: podRestarts(new Marks([...binding('pods', params), nodes], restartParams(params))),
  };
}
