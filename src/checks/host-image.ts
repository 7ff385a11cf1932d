import type { HostImageParams } from '../params/types.js';
import { answersFor, describeMatch, parseImage, runtimeName, type ImageRef } from '../query/image.js';
import { inKey } from '../util/errors.js';
import type { Sources, PollCheck } from './check.js';
import { PASS, pending, type ObjectResult } from './result.js';
import { resultOf } from './set/tally.js';

/** How long the runtimes that the caller did not name get to answer. */
const OTHERS_MS = 700;

interface Observed {
  /** The names under which the wanted runtime has the image. */
  names: string[];
  /** If it has none: the other runtimes that have the image. */
  elsewhere: string[];
}

async function observeImage(image: ImageRef, wanted: string, { runtimes }: Sources): Promise<Observed> {
  const namesIn = async (runtime: string, timeoutMs?: number): Promise<string[]> =>
    (await runtimes.imageNames(runtimes.named(runtime), image, timeoutMs)).filter((name) =>
      answersFor(image, name, runtime),
    );
  const names = await namesIn(wanted);
  if (names.length > 0) return { names, elsewhere: [] };
  // The others are asked only to explain, so their silence changes nothing.
  const others = runtimes.names.filter((name) => name !== wanted);
  const answers = await Promise.all(others.map((name) => namesIn(name, OTHERS_MS).catch(() => [])));
  return { names, elsewhere: others.filter((_, index) => answers[index]!.length > 0) };
}

function evaluateImage(image: ImageRef, runtime: string, { names, elsewhere }: Observed): ObjectResult {
  if (names.length > 0) return { ...PASS, note: describeMatch(image, names[0]!, runtime) };
  if (elsewhere.length === 0) return pending('ImageMissing', `${runtime} does not have it`);
  return pending('ImageInOtherRuntime', `it is in ${elsewhere.join(' and ')}, not in ${runtime}`);
}

export function hostImage(params: HostImageParams): PollCheck<Observed[]> {
  const runtime = runtimeName(params.runtime);
  const images = params.image.map((text) => inKey('image', () => parseImage(text)));
  return {
    everyMs: 500,
    observe: (sources) => Promise.all(images.map((image) => observeImage(image, runtime, sources))),
    evaluate(observed) {
      const items = images.map((image, index) => ({
        ref: { kind: 'Image', name: image.text },
        result: evaluateImage(image, runtime, observed[index]!),
      }));
      return resultOf(`images in ${runtime}`, items);
    },
  };
}
