import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { RequestError } from '../../util/errors.js';
import { IdentityCollector, type Identity } from './identities.js';
import { workerCode } from './worker-code.js';
import { identitiesInYaml } from './yaml.js';

export const MAX_TEXT_LENGTH = 16 * 2 ** 20;
/** Text up to this length takes a few milliseconds to parse, which is less than it takes to start a thread. */
const SMALL_TEXT_LENGTH = 32 * 2 ** 10;
const PARSE_LIMIT_MS = 20_000;
const PARSE_LIMIT_MB = 512;

const limitThreads = pLimit(2);

/** The parser can't be paused, so a long text gets a thread, where it holds up no other wait. */
async function parseInThread(text: string): Promise<Identity[]> {
  const resourceLimits = { maxOldGenerationSizeMb: PARSE_LIMIT_MB };
  const worker = new Worker(workerCode, { eval: true, workerData: text, resourceLimits });
  let answer: Identity[] | string;
  try {
    [answer] = (await once(worker, 'message', { signal: AbortSignal.timeout(PARSE_LIMIT_MS) })) as [typeof answer];
  } catch {
    answer = 'the YAML takes too much time or memory to parse; split it, or use fewer aliases';
  }
  worker.on('error', () => {});
  await worker.terminate();
  if (typeof answer === 'string') throw new RequestError(answer);
  return answer;
}

async function identitiesInText(text: string): Promise<Identity[]> {
  if (text.length > MAX_TEXT_LENGTH) throw new RequestError('is over the limit of 16 MiB; split the wait into several');
  if (text.length > SMALL_TEXT_LENGTH) return limitThreads(() => parseInThread(text));
  // V8 keeps a whole text alive for as long as a slice of it is, so the names are copied out.
  return structuredClone(identitiesInYaml(text));
}

/** The identities in manifests, which are YAML text or parsed already. There may be none. */
export async function readIdentities(manifests: unknown): Promise<Identity[]> {
  if (typeof manifests === 'string') return identitiesInText(manifests);
  const collector = new IdentityCollector();
  const documents: unknown[] = Array.isArray(manifests) ? manifests : [manifests];
  for (const [index, document] of documents.entries()) {
    const where = `document ${index + 1}`;
    // A text in a list is either KIND/NAME, or the YAML of one file among several.
    const isFile = typeof document === 'string' && /:\s|^\s*[{[]/.test(document);
    collector.add(isFile ? await named(`item ${index + 1}`, identitiesInText(document)) : document, where);
  }
  return collector.identities;
}

/** Puts the name of what is being read in front of a refusal. */
export async function named<T>(name: string, reading: Promise<T>): Promise<T> {
  try {
    return await reading;
  } catch (error) {
    throw error instanceof RequestError ? new RequestError(`${name}: ${error.message}`) : error;
  }
}

/** The identities in the parameter `objects`. With none, a wait would pass without having checked anything. */
export async function readObjects(manifests: unknown): Promise<Identity[]> {
  const identities = await named('objects', readIdentities(manifests));
  if (identities.length > 0) return identities;
  throw new RequestError('objects: no document holds an object; did the command that makes them fail?');
}
