// The thread that parses large input. What it sends back is small: manifests are reduced to their identities.
import { parentPort } from 'node:worker_threads';
import { inKey, RequestError } from '../../util/errors.js';
import { isRecord } from '../../util/text.js';
import { parseInput, type Input } from '../body.js';
import { Budget } from '../budget.js';
import { parseLiteral } from '../literal.js';
import { readObjects } from './read.js';

export type Answer = { params: Record<string, unknown> } | Pick<RequestError, 'message' | 'status' | 'reason'>;

/** The parts of a group may come as a list, as one map, or as the text of either. */
function reduceChecks(checks: unknown, budget: Budget): unknown {
  const isWrittenOut = typeof checks === 'string' && /^\s*[[{]/.test(checks);
  const value = isWrittenOut ? inKey('checks', () => parseLiteral(checks)) : checks;
  if (Array.isArray(value)) return value.flatMap((each) => reduceChecks(each, budget));
  return isRecord(value) ? reduce(value.check, value, budget) : value;
}

/** Objects are counted here already, since receiving too many would hold up the main thread. */
function reduce(check: unknown, params: Record<string, unknown>, budget: Budget): Record<string, unknown> {
  const { objects: manifests = null, checks } = params;
  if (manifests === null) return checks === undefined ? params : { ...params, checks: reduceChecks(checks, budget) };
  // Any other check refuses the key, whatever it holds.
  const objects = check === 'ready' ? readObjects(manifests) : [];
  budget.add('ready', { objects });
  return { ...params, objects };
}

function answer(job: Input): Answer {
  try {
    const params = parseInput(job);
    return { params: 'check' in job ? reduce(job.check, params, new Budget()) : params };
  } catch (error) {
    // Any other error might quote the text.
    const { message, status, reason } =
      error instanceof RequestError ? error : new RequestError(`${job.source}: is too intricate to parse; split it`);
    return { message, status, reason };
  }
}

parentPort!.on('message', (job: Input) => parentPort!.postMessage(answer(job)));
