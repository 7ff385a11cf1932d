import type { Node } from '../../kube/objects.js';
import { kubernetes } from '../../util/data.js';
import { join } from '../../util/text.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import { ifTrue } from './status.js';

const UNFIT_TAINTS = [...Object.values(kubernetes.taints_of_conditions), ...kubernetes.unfit_taints];

/** How cloud providers, autoscalers and node agents name the taint that they lift once they have set a node up. */
const STARTUP_TAINT = /(not-?ready|uninitialized|unregistered)$|^startup-taint\./i;

/** Whether a taint says that the node is not fit for pods, as opposed to being kept for some of them. */
export const meansUnfit = (key: string): boolean => UNFIT_TAINTS.includes(key) || STARTUP_TAINT.test(key);

/** Whether pods can go to a Ready node. Only the taints for which `matters` is true can block. */
export function evaluateSchedulable(
  node: Node,
  tolerate: string[] = [],
  matters: (key: string) => boolean = () => true,
): ObjectResult {
  if (node.spec?.unschedulable) return pending('Cordoned', 'it is cordoned');
  if (tolerate.includes('*')) return PASS;
  const conditions = Object.entries(kubernetes.taints_of_conditions);
  const tolerated = new Set(tolerate);
  for (const [type, taint] of conditions) {
    if (tolerated.has(type)) tolerated.add(taint);
  }

  const taints = (node.spec?.taints ?? [])
    .filter(({ key, effect }) => effect !== 'PreferNoSchedule' && matters(key) && !tolerated.has(key))
    .map(({ key, effect }) => `${key}:${effect}`);
  if (taints.length > 0) return pending('Tainted', `it has the taint ${taints.join(', ')}`);

  for (const [type, taint] of conditions) {
    const condition = ifTrue(node, type);
    if (condition && !tolerated.has(taint)) {
      return pending(type, join(': ', 'no new pods go to it', condition.message), condition.lastTransitionTime);
    }
  }
  return PASS;
}
