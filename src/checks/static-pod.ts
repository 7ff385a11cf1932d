import type { Pod } from '../kube/objects.js';
import type { ObjectParams, StaticPodParams } from '../params/types.js';
import { isImage, parseImage, type ImageRef } from '../query/image.js';
import { KINDS } from '../query/kinds.js';
import { parseSelector } from '../query/selector.js';
import { inKey, RequestError } from '../util/errors.js';
import { join } from '../util/text.js';
import type { ObjectCheck } from './check.js';
import { evaluateReadiness } from './objects/crash-loop.js';
import { podRestarts } from './objects/pod.js';
import { pending, type ObjectResult } from './result.js';
import { binding, lowerCased } from './set/choice.js';
import { Marks, restartParams } from './set/marks.js';
import { READY_CONDITION } from './stale/basis.js';

const FALLBACK = 'startup-monitor.static-pods.openshift.io/fallback-';
const NOT_MATCHED = pending('NotMatched', 'it exists, but "where" is false for it');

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

/** A changed manifest gets a new mirror pod, so the status is never that of an earlier spec. */
function evaluateImages({ spec }: Pod, wanted: ImageRef[]): ObjectResult | undefined {
  const images = (spec?.containers ?? []).map(({ image = '' }) => image);
  const missing = wanted.find((image) => !images.some((name) => isImage(image, name, '')));
  return missing && pending('OldImage', `it has the image ${[...new Set(images)].join(', ')}, not yet ${missing.text}`);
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
  const marks = new Marks([...binding('static-pod', { ...choose, context }), name], restartParams(params));
  const images = (params.image ?? []).map((text) => inKey('image', () => parseImage(text)));
  const check: ObjectCheck<Pod> = {
    kind: KINDS.pod,
    choose,
    noun: 'static pods ready',
    basisOf: () => READY_CONDITION,
    evaluate(pod, related) {
      const behind = revision === undefined ? undefined : evaluateRevision(pod, revision);
      return behind ?? evaluateImages(pod, images) ?? evaluateReadiness(pod, related);
    },
    restarts: podRestarts(marks),
  };
  if (nodes) return marks.forbidsRestart ? check : { ...check, unmatched: NOT_MATCHED };
  return {
    ...check,
    kind: KINDS.node,
    standIn({ metadata }, related) {
      const ref = { kind: 'Pod', name: mirrorOn(metadata.name), namespace };
      const [mirror] = related.objects<Pod>({ kind: KINDS.pod, namespace, names: [ref.name] });
      return mirror ?? { ref, result: pending('NotFound', 'no such Pod exists') };
    },
  };
}
