// Small input is parsed at once, and all other input in a thread.
import { inKey } from '../util/errors.js';
import { decode } from '../util/text.js';
import { parseBody, SMALL_INPUT, type Body } from './body.js';
import type { Identity } from './manifests/identities.js';
import { readIdentities } from './manifests/read.js';
import type { Job } from './manifests/worker.js';

async function inThread(job: Job, signal?: AbortSignal): Promise<Record<string, unknown>> {
  // The thread's code is loaded only when it is needed.
  const { parseInThread } = await import('./manifests/threads.js');
  return parseInThread(job, signal);
}

/** The parameters in a body. `source` names it in a refusal. */
export async function paramsIn(source: string, body: Body, signal?: AbortSignal): Promise<Record<string, unknown>> {
  if (body.bytes.length <= SMALL_INPUT) return inKey(source, () => parseBody(body));
  return inThread({ source, ...body }, signal);
}

/** The identities in a file of manifests. There may be none. */
export async function identitiesIn(source: string, bytes: Buffer): Promise<Identity[]> {
  if (bytes.length <= SMALL_INPUT) return inKey(source, () => readIdentities(decode(bytes)));
  return (await inThread({ source, bytes })).objects as Identity[];
}
