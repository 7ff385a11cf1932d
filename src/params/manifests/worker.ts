// The thread that parses large input. What it sends back is small: manifests are reduced to their identities.
import { parentPort } from 'node:worker_threads';
import { inKey, RequestError } from '../../util/errors.js';
import { decode, isRecord } from '../../util/text.js';
import { parseBody, type Body } from '../body.js';
import { parseLiteral } from '../literal.js';
import { readIdentities, readObjects } from './read.js';

/** `source` names the input in a refusal. Without `check`, the bytes are a file of manifests. */
export type Job = { source: string } & (Body | Pick<Body, 'bytes'>);
export type Answer = { params: Record<string, unknown> } | Pick<RequestError, 'message' | 'status' | 'reason'>;

/** The parts of a group may come as a list, as one map, or as the text of either. */
function reduceChecks(checks: unknown): unknown {
  const isWrittenOut = typeof checks === 'string' && /^\s*[[{]/.test(checks);
  const value = isWrittenOut ? inKey('checks', () => parseLiteral(checks)) : checks;
  if (Array.isArray(value)) return value.flatMap(reduceChecks);
  return isRecord(value) ? reduce(value.check, value) : value;
}

function reduce(check: unknown, params: Record<string, unknown>): Record<string, unknown> {
  const { objects = null, checks } = params;
  // Any other check refuses the key, whatever it holds.
  if (objects !== null) return { ...params, objects: check === 'ready' ? readObjects(objects) : [] };
  return checks === undefined ? params : { ...params, checks: reduceChecks(checks) };
}

function answer(job: Job): Answer {
  try {
    if (!('check' in job)) {
      return { params: { objects: inKey(job.source, () => readIdentities(decode(Buffer.from(job.bytes)))) } };
    }
    const params = inKey(job.source, () => parseBody(job));
    return { params: reduce(job.check, params) };
  } catch (error) {
    // Any other error might quote the text.
    const { message, status, reason } =
      error instanceof RequestError ? error : new RequestError(`${job.source}: is too intricate to parse; split it`);
    return { message, status, reason };
  }
}

parentPort!.on('message', (job: Job) => parentPort!.postMessage(answer(job)));
