import type { NodeAnnotationsParams } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import { isKey } from '../query/selector.js';
import type { Node } from '../kube/objects.js';
import { RequestError } from '../util/errors.js';
import { own, quote } from '../util/text.js';
import { extend } from '../util/objects.js';
import type { ObjectCheck } from './check.js';
import { PASS, pending, type ObjectResult } from './result.js';
import { binding, expectedNodes } from './set/choice.js';
import { ifInUse, Marks, type Restarts } from './set/marks.js';
import { NO_STATUS } from './stale/basis.js';

const SYNC = { daemonSet: 'openshift-node/sync', writes: 'node.openshift.io/md5sum' };

/** The DaemonSet that writes an annotation. The default is OpenShift's sync, which writes only its own. */
const agentFor = (key: string, { daemonset }: NodeAnnotationsParams): string | undefined =>
  daemonset === SYNC.daemonSet && key !== SYNC.writes ? undefined : daemonset;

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

function unannotated(reason: string, message: string, agent: string | undefined): ObjectResult {
  return extend(pending(reason, message), { agent });
}

/** For `changed_since`, a node counts as restarted when the value of a wanted key changes. */
function changesOf(params: NodeAnnotationsParams, wanted: [string, string?][]): Restarts<Node> | undefined {
  const keys = [...new Set(wanted.map(([key]) => key))].sort();
  const unchanged = `its ${keys.join(', ')} has not changed since the mark`;
  return ifInUse({
    marks: new Marks([...binding('node-annotations', expectedNodes(params)), keys], {
      take: params.mark,
      restarted: ['changed_since', params.changed_since],
      waiting: unannotated('AnnotationUnchanged', unchanged, keys.map((key) => agentFor(key, params)).find(Boolean)),
    }),
    instance: ({ metadata }) => [JSON.stringify(keys.map((key) => own(metadata.annotations, key) ?? ''))],
  });
}

export function nodeAnnotations(params: NodeAnnotationsParams): ObjectCheck<Node> {
  const choose = expectedNodes(params);
  const wanted = wantedBy(params);
  return {
    kind: KINDS.node,
    choose,
    noun: 'nodes annotated',
    basisOf: () => NO_STATUS,
    evaluate({ metadata }) {
      for (const [key, value] of wanted) {
        const found = own(metadata.annotations, key);
        const agent = agentFor(key, params);
        if (!found) return unannotated('AnnotationMissing', `it has no ${key}`, agent);
        if (value !== undefined && found !== value) {
          return unannotated('AnnotationMismatch', `its ${key} is ${quote(found)}, not ${quote(value)}`, agent);
        }
      }
      return PASS;
    },
    restarts: changesOf(params, wanted),
  };
}
