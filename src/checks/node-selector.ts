import type { Node } from '../kube/objects.js';
import type { NodeSelectorParams } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import type { ObjectCheck } from './shared/check.js';
import { hasCount } from './shared/choice.js';
import { PASS } from './shared/result.js';
import { evaluateSchedulable } from './shared/schedulable.js';
import { needCondition, unlessStale } from './shared/status.js';

export function nodeSelector(params: NodeSelectorParams): ObjectCheck<Node> {
  return {
    kind: KINDS.node,
    choose: hasCount(params) ? params : { ...params, min_passing: 1 },
    noun: 'matching nodes schedulable',
    evaluate: unlessStale(['Ready'], (node) => {
      const ready = needCondition(node, 'Ready');
      return ready === PASS ? evaluateSchedulable(node, params.tolerate) : ready;
    }),
  };
}
