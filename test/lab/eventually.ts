import { setTimeout as sleep } from 'node:timers/promises';

/** Calls `attempt` until it gives something truthy without throwing, and resolves to that. `signal` gives up early. */
export async function eventually(attempt, { timeout = 30_000, interval = 25, what = String(attempt), signal } = {}) {
  const deadline = performance.now() + timeout;
  for (;;) {
    let cause;
    try {
      const result = await attempt();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
    signal?.throwIfAborted();
    if (performance.now() > deadline) {
      throw new Error(`Waited ${timeout} ms for ${what}${cause ? `: ${cause.message}` : ''}`, { cause });
    }
    await sleep(interval);
  }
}
