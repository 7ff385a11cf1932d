import type { HostImageParams } from '../params/types.js';
import { isImage, parseImage, runtimeName, type ImageRef } from '../query/image.js';
import type { Sources } from '../wait/sources.js';
import { inKey } from '../util/errors.js';
import type { PollCheck } from './shared/check.js';
import { PASS, pending } from './shared/result.js';
import { resultOf } from './shared/tally.js';

const OTHERS_MS = 700;

/** The runtimes that have an image. The others are asked only to explain, so their silence changes nothing. */
async function holdersOf(image: ImageRef, wanted: string, { runtimes }: Sources): Promise<string[]> {
  // An engine also answers to a prefix of an image's ID, so the names that come back are compared.
  const has = async (runtime: string, timeoutMs?: number): Promise<boolean> =>
    (await runtimes.imageNames(runtime, image, timeoutMs)).some((name) => isImage(image, name, runtime));
  if (await has(wanted)) return [wanted];
  const others = runtimes.names.filter((name) => name !== wanted);
  const answers = await Promise.all(others.map((name) => has(name, OTHERS_MS).catch(() => false)));
  return others.filter((_, index) => answers[index]);
}

export function hostImage(params: HostImageParams): PollCheck<string[][]> {
  const runtime = runtimeName(params.runtime);
  const images = params.image.map((text) => inKey('image', () => parseImage(text)));
  return {
    everyMs: 500,
    observe: (sources) => Promise.all(images.map((image) => holdersOf(image, runtime, sources))),
    evaluate(observed) {
      const items = observed.map((holders, index) => {
        const ref = { kind: 'Image', name: images[index]!.text };
        if (holders.includes(runtime)) return { ref, result: PASS };
        if (holders.length === 0) return { ref, result: pending('ImageMissing', `${runtime} does not have it`) };
        return {
          ref,
          result: pending('ImageInOtherRuntime', `it is in ${holders.join(' and ')}, not in ${runtime}`),
        };
      });
      return resultOf(`images in ${runtime}`, items);
    },
  };
}
