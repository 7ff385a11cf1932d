import type { NodeSelectorParams } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import type { Node } from '../kube/objects.js';
import { CORDONED } from './node-ready.js';
import type { ObjectCheck } from './shared/check.js';
import { PASS, pending } from './shared/result.js';
import { hasCount } from './shared/choice.js';
import { needCondition, unlessStale } from './shared/status.js';

export function nodeSelector(params: NodeSelectorParams): ObjectCheck<Node> {
  const { tolerate = [] } = params;
  return {
    kind: KINDS.node,
    choose: hasCount(params) ? params : { ...params, min_passing: 1 },
    noun: 'matching nodes schedulable',
    evaluate: unlessStale(['Ready'], (node) => {
      const ready = needCondition(node, 'Ready');
      if (ready !== PASS) return ready;
      if (node.spec?.unschedulable) return CORDONED;
      const taints = (node.spec?.taints ?? [])
        .filter(
          ({ key, effect }) => effect !== 'PreferNoSchedule' && !tolerate.includes(key) && !tolerate.includes('*'),
        )
        .map(({ key, effect }) => `${key}:${effect}`);
      return taints.length > 0 ? pending('Tainted', `it has the taint ${taints.join(', ')}`) : PASS;
    }),
  };
}
