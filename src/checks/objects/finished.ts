import type { KubeObject, Pod } from '../../kube/objects.js';
import { hasEnded, runsOnce } from './pod.js';
import { ifTrue, typeOf } from './status.js';

/** Whether this is a Job or a run-once pod that has ended, well or badly. Nothing but its clean-up comes after that. */
export function hasFinished(object: KubeObject): boolean {
  if (typeOf(object) === 'Job.batch') return ['Complete', 'Failed'].some((end) => ifTrue(object, end));
  return typeOf(object) === 'Pod' && hasEnded(object as Pod) && runsOnce(object as Pod);
}
