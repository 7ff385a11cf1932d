import { parseInput, SMALL_INPUT, type Input } from './body.js';

/** The parameters in input. Small input is parsed at once, and all other input in a thread. */
export async function paramsIn(input: Input, signal?: AbortSignal): Promise<Record<string, unknown>> {
  if (input.bytes.length <= SMALL_INPUT) return parseInput(input);
  // The thread's code is loaded only when it is needed.
  const { parseInThread } = await import('./manifests/threads.js');
  return parseInThread(input, signal);
}
