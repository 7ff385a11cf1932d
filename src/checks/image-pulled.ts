import type { ImagePulledParams } from '../params/types.js';
import { isImage, parseImage, runtimeName, type ImageRef } from '../query/image.js';
import { KINDS } from '../query/kinds.js';
import type { Node, Pod } from '../kube/objects.js';
import { UnavailableError, inKey } from '../util/errors.js';
import { join } from '../util/text.js';
import type { ObjectCheck, Related } from './shared/check.js';
import { failed, PASS, pending, unknown } from './shared/result.js';
import { expectedNodes } from './shared/choice.js';
import { containersOf } from './shared/pod.js';

/** By default a node's status lists only its 50 largest images. */
const LISTED_AT_MOST = 50;

const runningImages = (pods: Pod[]): string[] =>
  pods.flatMap(containersOf).flatMap(({ state, image = '', imageID = '' }) => (state?.running ? [image, imageID] : []));

function podsOn(node: string, related: Related): Pod[] {
  const fieldSelector = 'status.phase!=Succeeded,status.phase!=Failed';
  return related<Pod>({ kind: KINDS.pod, namespace: '*', nodes: [node], fieldSelector }, { optional: true });
}

export function imagePulled(params: ImagePulledParams): ObjectCheck<Node> {
  const choose = expectedNodes(params);
  const images = params.image.map((text) => inKey('image', () => parseImage(text)));
  const wanted = params.runtime && runtimeName(params.runtime);
  return {
    kind: KINDS.node,
    choose,
    noun: `nodes have the ${images.length > 1 ? 'images' : 'image'}`,
    evaluate({ metadata, status }, related) {
      const reported = status?.nodeInfo?.containerRuntimeVersion ?? '';
      const runtime = runtimeName(reported.split('://')[0]!);
      if (wanted && !runtime) return pending('RuntimeUnknown', 'it has not reported its runtime yet');
      if (wanted && runtime !== wanted) return failed('RuntimeMismatch', `it runs ${reported}, not ${wanted}`);
      const lacking = (among: ImageRef[], names: string[]): ImageRef[] =>
        among.filter((image) => !names.some((name) => isImage(image, name, runtime)));
      const listed = status?.images ?? [];
      let missing = lacking(
        images,
        listed.flatMap(({ names }) => names ?? []),
      );
      let unseen: string | undefined;
      try {
        if (missing.length > 0) missing = lacking(missing, runningImages(podsOn(metadata.name, related)));
      } catch (error) {
        // Pods can only add to what the node has, so its own list still says something.
        if (!(error instanceof UnavailableError)) throw error;
        if (error.refused) unseen = error.message;
      }
      if (missing.length === 0) return PASS;
      const names = missing.map(({ text }) => text).join(', ');
      return listed.length >= LISTED_AT_MOST
        ? unknown(
            'ImageListTruncated',
            join('; ', `its status lists only its ${listed.length} largest images, and not ${names}`, unseen),
          )
        : pending('ImageMissing', join('; ', `its ${runtime || 'runtime'} does not have ${names}`, unseen));
    },
  };
}
