// The real engine, probes, feed and back-off on fake timers. Only the exchange with the server is simulated.
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { Waits } from '../../src/wait/waits.js';
import { ObjectProbe } from '../../src/wait/objects.js';
import { Planner } from '../../src/wait/plan.js';
import { Client } from '../../src/kube/client.js';
import { Cluster } from '../../src/kube/cluster.js';
import { SimulatedServer } from './simulated-server.js';

const SEED = Number(process.env.HISTORY_SEED ?? 20_260_105);
const RUNS = Number(process.env.HISTORY_RUNS ?? 500);
const TARGET = {
  name: 'simulated',
  server: 'http://server',
  namespace: 'default',
  cluster: { name: 'c', server: 'http://server' },
  user: { name: 'u' },
};

const done = (state) => state === 'complete';
const broken = (state) => state === 'failed';
const never = () => false;

/** Requests, each with what it means in terms of the true states. */
const QUESTIONS = {
  one: { check: 'job', params: { name: 'a' }, holds: ({ a }) => done(a), fails: ({ a }) => broken(a) },
  two: {
    check: 'job',
    params: { name: ['a', 'b'] },
    holds: ({ a, b }) => done(a) && done(b),
    fails: ({ a, b }) => broken(a) || broken(b),
  },
  set: {
    check: 'job',
    params: { selector: 'app=a' },
    holds: (states) => Object.keys(states).length > 0 && Object.values(states).every(done),
    fails: (states) => Object.values(states).some(broken),
  },
  gone: {
    check: 'resource',
    params: { kind: 'Job', name: 'a', namespace: 'default', for: 'delete' },
    holds: ({ a }) => !a,
    fails: never,
  },
  either: {
    check: 'any',
    params: { checks: ['a', 'b'].map((name) => ({ check: 'job', name })), fail_fast: false },
    holds: ({ a, b }) => done(a) || done(b),
    fails: never,
  },
  both: {
    check: 'all',
    params: { checks: ['a', 'b'].map((name) => ({ check: 'job', name })) },
    holds: ({ a, b }) => done(a) && done(b),
    fails: ({ a, b }) => broken(a) || broken(b),
    // Two reads are never of one instant, so what is promised is each part.
    parts: [({ a }) => done(a), ({ b }) => done(b)],
  },
};

const call = (method, ...args) => fc.tuple(...args).map((values) => ({ method, values }));
const oneOf = fc.constantFrom;
const spell = oneOf(30, 400, 3000);
const write = call('write', oneOf('a', 'a', 'b', 'c'), oneOf('complete', 'complete', 'running', 'failed', 'gone'));
const ask = fc.record({
  question: oneOf(...Object.keys(QUESTIONS)),
  timeout: oneOf(0, 2000, 8000, 60_000),
  stable: oneOf(0, 0, 700),
  hangUpAfter: oneOf(undefined, undefined, undefined, undefined, 0, 300),
});
const fault = fc.oneof(
  fc.record({ lagMs: oneOf(0, 20, 900, 4000) }),
  fc.record({ lagMs: oneOf(900, 4000) }),
  fc.record({ delayMs: oneOf(1, 40, 600, 2500) }),
  call('cut', oneOf('clean', 'reset', 'half', 'expired')),
  call('goDown', spell),
  call('refuse', oneOf(401, 403, 429, 500, 503), spell, fc.boolean()),
  call('restore', oneOf(1, 3), fc.constant(6000)),
  oneOf('mute', 'compact', 'bookmark', 'unrelatedWrite').chain((method) => call(method)),
);
const step = fc.oneof({ arbitrary: write, weight: 4 }, { arbitrary: ask, weight: 3 }, { arbitrary: fault, weight: 2 });
const history = fc.array(fc.tuple(oneOf(1, 1, 5, 60, 500, 1500), step), { minLength: 5, maxLength: 50, size: 'max' });

/** Back-off takes its jitter from the seed too. */
function seedRandom(seed) {
  const numbers = fc.sample(fc.noBias(fc.nat(999)), { seed, numRuns: 101 });
  let index = 0;
  vi.spyOn(Math, 'random').mockImplementation(() => numbers[index++ % numbers.length] / 1000);
}

/** Makes some updates look costly, so that they are judged in a later turn while others queue behind them. */
function slowSomeJudgements() {
  const { enqueue } = ObjectProbe.prototype;
  vi.spyOn(ObjectProbe.prototype, 'enqueue').mockImplementation(function (...args) {
    if (Math.random() < 0.3) this.spentMs = Infinity;
    enqueue.apply(this, args);
  });
}

/** Plays a history, lifts its faults, and lets every wait end. */
async function play(steps, seed) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'setImmediate', 'performance'] });
  seedRandom(seed);
  slowSomeJudgements();
  const server = new SimulatedServer();
  vi.spyOn(Client.prototype, 'send').mockImplementation((request) => server.send(request));
  const planner = new Planner(
    new Map([[undefined, new Cluster({ currentContext: () => 'lab', context: () => TARGET }, undefined, () => {})]]),
  );
  const idleTimers = vi.getTimerCount();
  const waits = new Waits(1000, { info() {} });
  const asked = [];

  async function start({ question, timeout, stable, hangUpAfter }) {
    const { check, params } = QUESTIONS[question];
    const stableMs = stable < timeout ? stable : 0;
    const given = { ...params, timeout: `${timeout}ms`, stable_for: `${stableMs}ms` };
    const record = { question, timeout, stableMs, from: performance.now(), hungUp: hangUpAfter !== undefined };
    const { reply, hangUp } = waits.start(await planner.prepare(check, given, { oneLook: false, trusted: true }));
    if (record.hungUp) setTimeout(hangUp, hangUpAfter);
    asked.push(record);
    reply.then(
      ({ outcome, msg }) => Object.assign(record, { outcome, msg, to: performance.now() }),
      (error) => Object.assign(record, { outcome: 'error', msg: error.stack }),
    );
  }

  let calmAt = 0;
  for (const [pause, each] of steps) {
    await vi.advanceTimersByTimeAsync(pause);
    if (each.question) await start(each);
    else if (each.method) server[each.method](...each.values);
    else Object.assign(server, each);
    // A silent watch is noticed within 30 s, and no other fault outlasts 6 s by much.
    if (each.method === 'mute') calmAt = performance.now() + 30_000;
  }
  Object.assign(server, { lagMs: 0, delayMs: 1 });
  calmAt = Math.max(calmAt, performance.now() + 10_000);
  await vi.advanceTimersByTimeAsync(100_000);
  const left = { waits: waits.size, watches: server.watches.size, timers: vi.getTimerCount() - idleTimers };
  return { asked, history: server.history, calmAt, left };
}

/** The longest unbroken time between `from` and `to` for which `test` was true; -1 if it never was. */
function longestSpell(states, { from, to }, test) {
  let [longest, since] = [-1];
  states.forEach(({ at, states: then }, index) => {
    const until = states[index + 1]?.at ?? Infinity;
    if (until <= from || at > to) return;
    since = test(then) ? (since ?? Math.max(at, from)) : undefined;
    if (since !== undefined) longest = Math.max(longest, Math.min(until, to) - since);
  });
  return longest;
}

function judge(wait, states, calmAt) {
  const { holds, fails, parts = [holds] } = QUESTIONS[wait.question];
  const about = JSON.stringify(wait);
  expect(['satisfied', 'failed', 'timeout', 'unknown'], about).toContain(wait.outcome);
  expect(wait.to - wait.from, about).toBeLessThanOrEqual(wait.timeout === 0 ? 10_000 : wait.timeout + 3001);
  if (wait.outcome === 'satisfied') {
    // An object that came and went unseen leaves no trace for the read that confirms stability.
    const stable = wait.question === 'set' || wait.question === 'gone' ? 0 : wait.stableMs;
    for (const part of parts) expect(longestSpell(states, wait, part), about).toBeGreaterThanOrEqual(stable);
  }
  if (wait.outcome === 'failed') expect(longestSpell(states, wait, fails), about).toBeGreaterThanOrEqual(0);
  if (wait.outcome === 'timeout') expect(wait.to - wait.from, about).toBeGreaterThanOrEqual(wait.timeout);

  // No wait is lost: once the faults are over, the last state is what it answers to.
  const last = states.at(-1).states;
  if (wait.to > calmAt + 2000 + wait.stableMs) {
    expect(holds(last) || fails(last), about).toBe(false);
    expect(wait.outcome, about).toBe('timeout');
  }
}

function restore() {
  vi.useRealTimers();
  vi.restoreAllMocks();
}

describe('over random histories of changes, lags and outages', () => {
  afterEach(restore);

  it('answers from a true state at or after the request, ends on time, and leaves nothing behind', async () => {
    const outcomes = { satisfied: 0, failed: 0, timeout: 0, unknown: 0 };
    const property = fc.asyncProperty(history, fc.nat(), async (steps, seed) => {
      const { asked, history: states, calmAt, left } = await play(steps, seed).finally(restore);
      for (const wait of asked) {
        judge(wait, states, calmAt);
        if (!wait.hungUp) outcomes[wait.outcome]++;
      }
      expect(left).toEqual({ waits: 0, watches: 0, timers: 0 });
    });
    await fc.assert(property, { seed: SEED, numRuns: RUNS });
    for (const count of Object.values(outcomes)) expect(count).toBeGreaterThan(RUNS / 10);
  }, 600_000);
});
