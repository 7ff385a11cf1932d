import type { Node, NodeImage, Pod } from '../kube/objects.js';
import type { ImagePulledParams } from '../params/types.js';
import { describeMatch, hasSameLastName, isImage, parseImage, runtimeName, type ImageRef } from '../query/image.js';
import { KINDS } from '../query/kinds.js';
import { UnavailableError, inKey } from '../util/errors.js';
import { join } from '../util/text.js';
import type { ObjectCheck } from './check.js';
import { livePodsOn } from './objects/node.js';
import { containersOf } from './objects/pod.js';
import { attempt, optional, type Related } from './reader.js';
import { failed, PASS, pending, unknown, type ObjectResult } from './result.js';
import { expectedNodes } from './set/choice.js';
import { NO_STATUS } from './stale/basis.js';

/** By default a node's status lists only its 50 largest images, and it never gives one more than five names. */
const MAX_LISTED_IMAGES = 50;
const MAX_LISTED_NAMES = 5;

/** The images of the containers that run on a node. The check can do without them if RBAC hides the pods. */
function runningImages(node: string, related: Related): { names: string[]; refusal?: string } {
  const pods = attempt(() => optional(related).objects<Pod>(livePodsOn(node)));
  if (pods instanceof UnavailableError) return { names: [], refusal: pods.refused ? pods.message : undefined };
  const running = pods.flatMap(containersOf).filter(({ state }) => state?.running);
  return { names: running.flatMap(({ image = '', imageID = '' }) => [image, imageID]) };
}

/** Why the node may have this image although its status does not list it. */
function whyUnlisted(image: ImageRef, listed: NodeImage[]): string | undefined {
  if (listed.length >= MAX_LISTED_IMAGES) return `its status lists only its ${listed.length} largest images`;
  // The wanted name could be the sixth of any image, but that is likely only if the image has a similar name.
  const full = listed.map(({ names }) => names ?? []).filter((names) => names.length >= MAX_LISTED_NAMES);
  const like = full.flat().find((name) => hasSameLastName(image, name));
  return like && `its status lists only ${MAX_LISTED_NAMES} names of the image ${like}`;
}

function evaluateImages(
  { metadata, status }: Node,
  images: ImageRef[],
  runtime: string,
  related: Related,
): ObjectResult {
  const listed = status?.images ?? [];
  const names = listed.flatMap((image) => image.names ?? []);
  const nameOf = (image: ImageRef): string | undefined => names.find((name) => isImage(image, name, runtime));
  const lacks = (image: ImageRef): boolean => nameOf(image) === undefined;
  const running = images.some(lacks) ? runningImages(metadata.name, related) : undefined;
  names.push(...(running?.names ?? []));

  const missing = images.filter(lacks);
  if (missing.length === 0) {
    const note = join('; ', ...images.map((image) => describeMatch(image, nameOf(image)!, runtime)));
    return note ? { ...PASS, note: `on ${metadata.name}, ${note}` } : PASS;
  }
  const textOf = (some: ImageRef[]): string => some.map(({ text }) => text).join(', ');
  const absent = missing.filter((image) => !whyUnlisted(image, listed));
  if (absent.length > 0) {
    const message = `its ${runtime || 'runtime'} does not have ${textOf(absent)}`;
    return pending('ImageMissing', join('; ', message, running?.refusal));
  }
  const message = `${whyUnlisted(missing[0]!, listed)}, and not ${textOf(missing)}`;
  return unknown('ImageListTruncated', join('; ', message, running?.refusal));
}

export function imagePulled(params: ImagePulledParams): ObjectCheck<Node> {
  const choose = expectedNodes(params);
  const images = params.image.map((text) => inKey('image', () => parseImage(text)));
  const wanted = params.runtime && runtimeName(params.runtime);
  return {
    kind: KINDS.node,
    choose,
    noun: `nodes have the ${images.length > 1 ? 'images' : 'image'}`,
    basisOf: () => NO_STATUS,
    evaluate(node, related) {
      const reported = node.status?.nodeInfo?.containerRuntimeVersion ?? '';
      const runtime = runtimeName(reported.split('://')[0]!);
      if (wanted && !runtime) return pending('RuntimeUnknown', 'it has not reported its runtime yet');
      if (wanted && runtime !== wanted) return failed('RuntimeMismatch', `it runs ${reported}, not ${wanted}`);
      return evaluateImages(node, images, runtime, related);
    },
  };
}
