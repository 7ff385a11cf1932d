import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { failed, PASS, pending } from '../../src/checks/result.js';
import { resultOf } from '../../src/checks/set/tally.js';
import { RequestError, UnavailableError } from '../../src/util/errors.js';
import { SharedCheck } from '../../src/wait/shared.js';
import { Wait } from '../../src/wait/wait.js';

const NOT_READY = pending('NotReady', 'it is not ready');

function nodes(passed, total, rest = NOT_READY) {
  const item = (_, index) => ({ ref: { kind: 'Node', name: `n${index}` }, result: index < passed ? PASS : rest });
  return resultOf('nodes ready', Array.from({ length: total }, item));
}

/** A check whose result the test sets. */
function check(first) {
  let [current, listener] = [first, undefined];
  const evaluator = {
    refresh: async () => {},
    watch() {},
    close() {},
    result() {
      if (current instanceof RequestError) throw current;
      return current;
    },
    selections: () => [],
    rereadAt: Infinity,
    isShareable: true,
  };
  const shared = new SharedCheck(new Map(), 'key', (given) => ((listener = given), { evaluator }));
  async function show(...results) {
    for (current of results) listener.onChange(false);
    await vi.advanceTimersByTimeAsync(0);
  }
  return { plan: { check: 'node-ready', shared }, show };
}

async function start(plan) {
  const seen = [];
  const clock = { arrivedAt: performance.now(), limitMs: 60_000, stableMs: 0, stuckMs: 0, failFast: true };
  const ended = new Promise((resolve, reject) => {
    const onEnd = (ending) => (ending instanceof Error ? reject(ending) : resolve(ending));
    new Wait(plan, clock, { onResult: ({ state, passed }) => seen.push(`${state} ${passed}`), onEnd });
  });
  await vi.advanceTimersByTimeAsync(0);
  return { ended, seen: () => [...new Set(seen)] };
}

describe('the pace of progress', () => {
  beforeEach(() => void vi.useFakeTimers({ toFake: ['performance', 'setTimeout', 'clearTimeout'] }));
  afterEach(() => void vi.useRealTimers());

  /** A wait on 60 nodes, of which the third has just passed, and that is not told yet. */
  async function busy(planOf = (plan) => plan) {
    const { plan, show } = check(nodes(0, 60));
    const wait = await start(planOf(plan));
    await show(nodes(1, 60), nodes(2, 60), nodes(3, 60));
    return { ...wait, plan, show };
  }

  it('shows each change of a small set', async () => {
    const { plan, show } = check(nodes(0, 50));
    const { seen } = await start(plan);
    await show(nodes(1, 50), nodes(2, 50), nodes(3, 50));
    expect(seen()).toEqual(['pending 0', 'pending 1', 'pending 2', 'pending 3']);
  });

  it('shows the first change of a large set at once, and the latest after 100 ms', async () => {
    const { seen } = await busy();
    expect(seen()).toEqual(['pending 0', 'pending 1']);
    await vi.advanceTimersByTimeAsync(100);
    expect(seen()).toEqual(['pending 0', 'pending 1', 'pending 3']);
  });

  it.each([
    ['satisfied', nodes(60, 60)],
    ['failed', nodes(3, 60, failed('Broken', 'it is broken'))],
  ])('never holds back the answer %s', async (state, result) => {
    const { ended, show } = await busy();
    await show(result);
    expect(await ended).toMatchObject({ state, elapsedMs: 0 });
    expect(vi.getTimerCount()).toBe(0);
  });

  it('never holds back an outage, its end, or an error', async () => {
    const { ended, seen, show } = await busy();
    await show(new UnavailableError('connection refused'), nodes(4, 60));
    expect(seen().slice(-2)).toEqual(['unknown 0', 'pending 4']);
    await Promise.all([expect(ended).rejects.toThrow('no such field'), show(new RequestError('no such field'))]);
  });

  it('lets the others see what a newcomer reads', async () => {
    const { seen, plan } = await busy();
    expect((await start(plan)).seen()).toEqual(['pending 3']);
    expect(seen().at(-1)).toBe('pending 3');
  });

  it('gives the latest state in a reply that another check decides', async () => {
    const other = check(nodes(0, 1));
    const { ended } = await busy((plan) => ({ check: 'any', children: [plan, other.plan] }));
    await other.show(nodes(1, 1));
    const { report } = await ended;
    expect([report.children[0].result.passed, report.result.parts[0].result.passed]).toEqual([3, 3]);
  });
});
