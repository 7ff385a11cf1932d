import type { KubeObject, Pod } from '../../kube/objects.js';
import { hasEnded, runsOnce } from './pod.js';
import { ifTrue } from './status.js';

/** Whether this is a Job or a run-once pod that has ended, well or badly. Nothing but its clean-up comes after that. */
export function hasFinished(object: KubeObject): boolean {
  const type = `${object.apiVersion} ${object.kind}`;
  if (type === 'batch/v1 Job') return ['Complete', 'Failed'].some((end) => ifTrue(object, end));
  return type === 'v1 Pod' && hasEnded(object as Pod) && runsOnce(object as Pod);
}
