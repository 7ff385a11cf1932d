import type { Node } from '../kube/objects.js';
import type { NodeSelectorParams } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import type { ObjectCheck } from './check.js';
import { hasCount } from './set/choice.js';
import { PASS } from './result.js';
import { evaluateSchedulable, meansUnfit } from './objects/schedulable.js';
import { evaluateNodeReady } from './objects/node.js';
import { READY_CONDITION } from './stale/basis.js';

/** Suggests `tolerate` for taints that reserve a node, such as the control plane's. Those never go by themselves. */
function suggestTolerate({ spec }: Node): string | undefined {
  const keys = (spec?.taints ?? []).filter(({ effect }) => effect !== 'PreferNoSchedule').map(({ key }) => key);
  if (keys.some(meansUnfit)) return undefined;
  return `If your pods tolerate that, add tolerate=${[...new Set(keys)].join()}.`;
}

export function nodeSelector(params: NodeSelectorParams): ObjectCheck<Node> {
  return {
    kind: KINDS.node,
    choose: hasCount(params) ? params : { ...params, min_passing: 1 },
    noun: 'matching nodes schedulable',
    readsLeases: true,
    basisOf: () => READY_CONDITION,
    evaluate(node, related) {
      const ready = evaluateNodeReady(node, related);
      if (ready !== PASS) return ready;
      const result = evaluateSchedulable(node, params.tolerate);
      return result.reason === 'Tainted' ? { ...result, hint: suggestTolerate(node) } : result;
    },
  };
}
