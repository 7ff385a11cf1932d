import type { PodsParams } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import type { Pod } from '../kube/objects.js';
import type { Absence, ObjectCheck } from './shared/check.js';
import { failed, PASS, pending, type ObjectResult } from './shared/result.js';
import { binding, lowerCased } from './shared/choice.js';
import { Marks, restartParams } from './shared/marks.js';
import { hasEnded, isMirror, isReady, describeStart, podInstance, restartsOf } from './shared/pod.js';
import { podTrouble } from './shared/pod-trouble.js';
import { unlessStale } from './shared/status.js';

/** Such a pod comes back under the same name. */
const keepsItsName = (pod: Pod): boolean =>
  isMirror(pod) || (pod.metadata.ownerReferences ?? []).some(({ kind }) => kind === 'StatefulSet');

function noPodOn(name: string): [string, Absence] {
  return [
    name,
    { ref: { kind: 'Node', name }, result: { ...pending('NoPodOnNode', 'no such pod is on it'), required: true } },
  ];
}

/** An ended pod that nobody named is a leftover, and the pods that replaced it are the ones to wait for. */
function leaveOut(pod: Pod): ObjectResult | undefined {
  if (pod.status?.phase !== 'Failed') return undefined;
  return {
    ...PASS,
    leftOut: true,
    note: `the Failed pod ${pod.metadata.name} was left out (${podTrouble(pod).reason})`,
  };
}

/** `isNamed` if the caller asked for this very pod. */
export function evaluatePod(
  pod: Pod,
  { state, max_restarts: maxRestarts = Infinity }: Pick<PodsParams, 'state' | 'max_restarts'>,
  isNamed: boolean,
): ObjectResult | undefined {
  const phase = pod.status?.phase;
  if (hasEnded(pod) && state !== 'succeeded') {
    // Its successor is awaited; leaving it out would let the others pass without it.
    if (keepsItsName(pod)) return podTrouble(pod);
    return isNamed ? { ...podTrouble(pod), state: 'failed' } : leaveOut(pod);
  }
  if (restartsOf(pod) > maxRestarts) {
    return failed('TooManyRestarts', `max_restarts is ${maxRestarts}: ${describeStart(pod)}`);
  }
  if (phase === 'Failed') return { ...podTrouble(pod), state: 'failed' };
  if (state === 'ready') return isReady(pod) ? PASS : podTrouble(pod);
  if (phase?.toLowerCase() === state) return PASS;
  return isReady(pod) ? pending('Running', 'it is still running') : podTrouble(pod);
}

export function pods(params: PodsParams): ObjectCheck<Pod> {
  const { state } = params;
  const nodes = params.on_nodes && lowerCased(params.on_nodes);
  const slots = nodes && { wanted: new Map(nodes.map(noPodOn)), of: (pod: Pod) => pod.spec?.nodeName ?? '' };
  return {
    kind: KINDS.pod,
    choose: params,
    noun: `pods ${state}`,
    slots,
    keepsFinished: state === 'succeeded',
    evaluate: unlessStale(state === 'ready' ? ['Ready'] : [], (pod) => evaluatePod(pod, params, Boolean(params.name))),
    restarts: {
      marks: new Marks([...binding('pods', params), nodes], restartParams(params)),
      instance: podInstance,
      startedAt: describeStart,
    },
  };
}
