import { meansUnfit } from '../../checks/objects/schedulable.js';
import type { Node, Pod, Taint, Toleration } from '../../kube/objects.js';
import { KINDS } from '../../query/kinds.js';
import { fromLabelSelector } from '../../query/selector.js';
import { kubernetes } from '../../util/data.js';
import { join } from '../../util/text.js';
import type { Lookup } from '../lookup/lookup.js';
import { ifSeen, type Cause } from './cause.js';
import { behindNodeNamed } from './nodes.js';

/** As ToleratesTaint in k8s.io/api. An empty key or effect matches any. */
function tolerates({ key, effect, operator, value = '' }: Toleration, taint: Taint): boolean {
  if ((key && key !== taint.key) || (effect && effect !== taint.effect)) return false;
  if (operator === 'Gt') return Number(taint.value) > Number(value);
  if (operator === 'Lt') return Number(taint.value) < Number(value);
  return operator === 'Exists' || value === (taint.value ?? '');
}

function untolerated(pod: Pod, node: Node): Taint[] {
  const isTolerated = (taint: Taint): boolean => (pod.spec?.tolerations ?? []).some((each) => tolerates(each, taint));
  return (node.spec?.taints ?? []).filter((taint) => taint.effect !== 'PreferNoSchedule' && !isTolerated(taint));
}

/** The taints that keep a pod out and that the scheduler does not name, and why a node that it waits for is unfit. */
export const behindTaints = ifSeen((pod: Pod, schedulerSays: string, lookup: Lookup): Cause[] => {
  if (!kubernetes.taints_to_look_up.some((words) => schedulerSays.includes(words))) return [];
  const selector = fromLabelSelector({ matchLabels: pod.spec?.nodeSelector });
  const chosen = lookup.objects<Node>({ kind: KINDS.node, selector });
  const nodes = (chosen.length > 0 ? chosen : lookup.objects<Node>({ kind: KINDS.node }))
    .map((node) => ({ name: node.metadata.name, taints: untolerated(pod, node) }))
    .sort((a, b) => a.name.localeCompare(b.name));

  const places = new Map<string, { count: number; node: string }>();
  for (const { name, taints } of nodes) {
    for (const { key, value, effect } of taints.filter(({ key }) => !schedulerSays.includes(`{${key}:`))) {
      const text = `${join('=', key, value)}:${effect}`;
      places.set(text, { count: (places.get(text)?.count ?? 0) + 1, node: name });
    }
  }
  const list = [...places].map(([text, { count, node }]) => `${text} on ${count > 1 ? `${count} nodes` : node}`);
  const message = `it does not tolerate ${list.join(', ')}`;
  const causes = list.length > 0 ? [{ kind: 'Pod', reason: 'Unschedulable', message }] : [];

  const isKeptFromAll = nodes.every(({ taints }) => taints.length > 0);
  const unfit = isKeptFromAll && nodes.find(({ taints }) => taints.every(({ key }) => meansUnfit(key)));
  return unfit ? [...causes, ...behindNodeNamed(unfit.name, lookup)] : causes;
});
