import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { RequestError } from '../../util/errors.js';
import { MAX_BODY_MIB, MIB, type Input } from '../body.js';
import { workerCode } from './worker-code.js';
import type { Answer } from './worker.js';

const PARSE_LIMIT_MS = 20_000;
const PARSE_LIMIT_MB = 512;

interface Queued {
  job: Input;
  signal?: AbortSignal;
  settle: (answer: Answer) => void;
}

function startWorker(): Worker {
  const resourceLimits = { maxOldGenerationSizeMb: PARSE_LIMIT_MB };
  return new Worker(workerCode, { eval: true, resourceLimits }).on('error', () => {});
}

/** A queue of jobs, and the thread that parses them one at a time. The thread ends when the queue is empty. */
class ParserThread {
  private readonly queue = new Set<Queued>();
  private isRunning = false;

  run(job: Input, signal?: AbortSignal): Promise<Answer> {
    return new Promise((settle, reject) => {
      signal?.throwIfAborted();
      const queued = { job, signal, settle };
      signal?.addEventListener('abort', () => {
        this.queue.delete(queued);
        reject(signal.reason as Error);
      });
      this.queue.add(queued);
      if (!this.isRunning) void this.runAll();
    });
  }

  private async runAll(): Promise<void> {
    this.isRunning = true;
    let worker: Worker | undefined;
    for (const queued of this.queue) {
      this.queue.delete(queued);
      const { job, signal, settle } = queued;
      const stopping = new AbortController();
      const stop = (): void => stopping.abort();
      const timer = setTimeout(stop, PARSE_LIMIT_MS);
      signal?.addEventListener('abort', stop);
      try {
        worker ??= startWorker();
        worker.postMessage(job);
        const [answer] = (await once(worker, 'message', { signal: stopping.signal })) as [Answer];
        settle(answer);
      } catch {
        settle(new RequestError(`${job.source}: takes too much time or memory to parse; split it`));
        await worker?.terminate();
        worker = undefined;
      }
      clearTimeout(timer);
    }
    this.isRunning = false;
    void worker?.terminate();
  }
}

/** There are two, so that a medium body, which takes milliseconds, never waits for a large one, which takes seconds. */
const threads = { medium: new ParserThread(), large: new ParserThread() };

/** The parameters in large input. The parsers can't be paused, so they run where they hold up no other wait. */
export async function parseInThread(job: Input, signal?: AbortSignal): Promise<Record<string, unknown>> {
  const answer = await threads[job.bytes.length > MAX_BODY_MIB * MIB ? 'large' : 'medium'].run(job, signal);
  if ('params' in answer) return answer.params;
  throw new RequestError(answer.message, answer.status, answer.reason);
}
