import type { NodeAnnotationsParams } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import { isKey } from '../query/selector.js';
import type { Node } from '../kube/objects.js';
import { RequestError } from '../util/errors.js';
import { own, quote } from '../util/text.js';
import type { ObjectCheck } from './shared/check.js';
import { PASS, pending } from './shared/result.js';
import { binding, expectedNodes } from './shared/choice.js';
import { Marks } from './shared/marks.js';

/** Each wanted key, with its value if one is wanted. */
function wantedBy({ annotation }: NodeAnnotationsParams): [string, string?][] {
  const wanted = Array.isArray(annotation)
    ? annotation.map((text) => text.split(/=(.*)/s, 2) as [string, string?])
    : Object.entries(annotation);
  for (const [key, value] of wanted) {
    if (!isKey(key.toLowerCase()))
      throw new RequestError(`annotation: ${quote(key)} is not a key; write key or key=value, one in each item`);
    if (value === '')
      throw new RequestError(
        `annotation: ${key} has an empty value; is a variable unset? For any value, write the key alone`,
      );
  }
  return wanted;
}

export function nodeAnnotations(params: NodeAnnotationsParams): ObjectCheck<Node> {
  const choose = expectedNodes(params);
  const wanted = wantedBy(params);
  const agent = params.daemonset;
  const keys = [...new Set(wanted.map(([key]) => key))].sort();
  return {
    kind: KINDS.node,
    choose,
    noun: 'nodes annotated',
    evaluate({ metadata }) {
      for (const [key, value] of wanted) {
        const found = own(metadata.annotations, key);
        if (!found) return { ...pending('AnnotationMissing', `it has no ${key}`), agent };
        if (value !== undefined && found !== value) {
          return { ...pending('AnnotationMismatch', `its ${key} is ${quote(found)}, not ${quote(value)}`), agent };
        }
      }
      return PASS;
    },
    restarts: {
      marks: new Marks([...binding('node-annotations', choose), keys], {
        take: params.mark,
        restarted: ['changed_since', params.changed_since],
        waiting: { ...pending('AnnotationUnchanged', `its ${keys.join(', ')} has not changed since the mark`), agent },
      }),
      instance: ({ metadata }) => [JSON.stringify(keys.map((key) => own(metadata.annotations, key) ?? ''))],
    },
  };
}
