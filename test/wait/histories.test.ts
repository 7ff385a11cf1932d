// The whole core on fake timers, from a request's parameters to its reply. Only the kubeconfig and the server are simulated.
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { FAMILIES } from './families.js';
import { expectAnswerWhenDue, expectNotLost, expectTrueAnswer } from './oracles.js';
import { play } from './play.js';

const SEED = Number(process.env.HISTORY_SEED ?? 20_260_105);
const RUNS = Number(process.env.HISTORY_RUNS ?? 500);

// Fake timers don't reach this module.
vi.mock('node:timers/promises', () => ({
  setTimeout: (ms, _value, { signal }) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = () => (clearTimeout(timer), reject(signal.reason));
      const timer = setTimeout(() => (signal?.removeEventListener('abort', abort), resolve()), ms);
      signal?.addEventListener('abort', abort);
    }),
}));

// No time passes during work on fake timers, so the event loop is made to seem busy at random.
vi.mock('../../src/util/slices.js', () => {
  const hasTime = () => Math.random() > 0.3;
  return {
    hasTime,
    isCrowded: () => Math.random() < 0.1,
    schedule: (task) => (hasTime() ? task() : setImmediate(task)),
    scheduleInBackground: (task) => setImmediate(task),
    // The player awaits a request's parsing, and no fake timer runs meanwhile.
    backgroundTurn: async () => {},
    inTurn: async (work) => (hasTime() ? work() : new Promise((resolve) => setImmediate(resolve)).then(work)),
    giveWay: async () => {},
    turnInCrowd: () => (hasTime() ? undefined : new Promise((resolve) => setImmediate(resolve))),
  };
});

describe(
  'every answer is true and on time, and nothing is left open, over random histories',
  { timeout: 600_000 },
  () => {
    it.each(Object.entries(FAMILIES))('of %s', async (_, { steps, share, outcomes, slackMs, unseenMs }) => {
      const isCalm = slackMs !== undefined;
      const seen = [];
      const property = fc.asyncProperty(steps, fc.nat(), async (...given) => {
        const run = { ...(await play(...given)), slackMs, unseenMs };
        for (const wait of run.asked) {
          expectTrueAnswer(wait, run);
          expectNotLost(wait, run);
          if (wait.hungUp) continue;
          seen.push(wait.outcome);
          if (isCalm && expectAnswerWhenDue(wait, run)) seen.push('due');
        }
        const allowed = ['satisfied', 'failed', 'timeout', ...(isCalm ? [] : ['unknown'])];
        for (const wait of run.crowd) expect(allowed, `a bystander: ${JSON.stringify(wait)}`).toContain(wait.outcome);
        expect(run.left).toEqual({ waits: 0, watches: 0, timers: 0 });
      });
      const numRuns = Math.ceil(RUNS * share);
      await fc.assert(property, { seed: SEED, numRuns });

      const countOf = (outcome) => seen.filter((each) => each === outcome).length;
      for (const outcome of outcomes) expect(countOf(outcome), outcome).toBeGreaterThan(numRuns / 10);
      if (isCalm) expect(countOf('due')).toBeGreaterThan(numRuns / 2);
    });
  },
);
