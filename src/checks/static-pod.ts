import type { ObjectParams, StaticPodParams } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import { parseSelector } from '../query/selector.js';
import type { Pod } from '../kube/objects.js';
import { inKey, RequestError } from '../util/errors.js';
import { join } from '../util/text.js';
import type { ObjectCheck } from './shared/check.js';
import { PASS, pending, type ObjectResult } from './shared/result.js';
import { binding, lowerCased } from './shared/choice.js';
import { Marks, restartParams } from './shared/marks.js';
import { isReady, describeStart, podInstance } from './shared/pod.js';
import { podTrouble } from './shared/pod-trouble.js';
import { unlessStale } from './shared/status.js';

const FALLBACK = 'startup-monitor.static-pods.openshift.io/fallback-';

function evaluateRevision({ metadata: { labels, annotations = {} } }: Pod, wanted: number): ObjectResult | undefined {
  const running = labels?.revision;
  const abandoned = annotations[`${FALLBACK}for-revision`];
  if (Number(abandoned) >= wanted) {
    const message = join(
      ': ',
      `it fell back from revision ${abandoned}`,
      annotations[`${FALLBACK}reason`],
      annotations[`${FALLBACK}message`],
    );
    return { ...pending('RolledBack', message), degraded: true };
  }
  if (!/^\d+$/.test(running ?? '')) return pending('OldRevision', `it has no revision label, and ${wanted} is wanted`);
  return Number(running) >= wanted
    ? undefined
    : pending('OldRevision', `it is at revision ${running}, not yet ${wanted}`);
}

export function staticPod(params: StaticPodParams): ObjectCheck<Pod> {
  const {
    name,
    namespace,
    on_nodes: nodes,
    node_selector: selector,
    min_count,
    revision,
    where,
    fields,
    context,
  } = params;
  if (namespace === '*') throw new RequestError("namespace: must be the manifest's own namespace, not *");
  if (!nodes === !selector) throw new RequestError('on_nodes: give either on_nodes, or node_selector with min_count');
  if (selector && !min_count)
    throw new RequestError(
      'min_count: is required with node_selector, or the wait would pass before every node has joined',
    );
  if (selector) inKey('node_selector', () => parseSelector(selector));
  const mirrorOn = (node: string): string => `${name}-${node}`;
  const choose: ObjectParams = {
    name: nodes && lowerCased(nodes).map(mirrorOn),
    selector,
    namespace,
    min_count,
    where,
    fields,
  };
  const check: ObjectCheck<Pod> = {
    kind: KINDS.pod,
    choose,
    noun: 'static pods ready',
    evaluate: unlessStale(['Ready'], (pod) => {
      const behind = revision === undefined ? undefined : evaluateRevision(pod, revision);
      if (behind) return behind;
      return isReady(pod) ? PASS : podTrouble(pod);
    }),
    restarts: {
      marks: new Marks([...binding('static-pod', { ...choose, context }), name], restartParams(params)),
      instance: podInstance,
      startedAt: describeStart,
    },
  };
  if (nodes) return check;
  return {
    ...check,
    kind: KINDS.node,
    standIn({ metadata }, related) {
      const ref = { kind: 'Pod', name: mirrorOn(metadata.name), namespace };
      const [mirror] = related<Pod>({ kind: KINDS.pod, namespace, names: [ref.name] });
      return mirror ?? { ref, result: pending('NotFound', 'no such Pod exists') };
    },
  };
}
