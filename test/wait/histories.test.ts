// The whole core on fake timers, from a request's parameters to its reply. Only the kubeconfig and the server are simulated.
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { Clusters } from '../../src/kube/cluster.js';
import { Planner } from '../../src/wait/plan.js';
import { Waits } from '../../src/wait/waits.js';
import { keepingFinished, longestSpell, QUESTIONS } from './questions.js';
import { SimulatedServer } from './simulated-server.js';

const SEED = Number(process.env.HISTORY_SEED ?? 20_260_105);
const RUNS = Number(process.env.HISTORY_RUNS ?? 500);

// No time passes during work on fake timers, so the event loop is made to seem busy at random.
vi.mock('../../src/util/slices.js', () => {
  const hasTime = () => Math.random() > 0.3;
  return {
    hasTime,
    schedule: (task) => (hasTime() ? task() : setImmediate(task)),
    scheduleInBackground: (task) => setImmediate(task),
  };
});

const call = (method, ...args) => fc.tuple(...args).map((values) => ({ method, values }));
const oneOf = fc.constantFrom;
const spell = oneOf(30, 400, 3000);
const state = oneOf('complete', 'complete', 'running', 'failed', 'gone');
const write = call('write', oneOf('a', 'a', 'b', 'c'), state);
const ask = (timeout, stable) =>
  fc.record({
    question: oneOf(...Object.keys(QUESTIONS)),
    timeout,
    stable,
    hangUpAfter: oneOf(undefined, undefined, undefined, undefined, 0, 300),
  });

/** What must change no answer and delay none: other objects, other callers, relists, and edits of the kubeconfig. */
const distraction = fc.oneof(
  call('write', oneOf('other-1', 'other-2'), state),
  fc.record({ bystanders: oneOf(1, 1, 12), timeout: oneOf(0, 3000) }),
  oneOf('expire', 'compact', 'bookmark', 'unrelatedWrite').chain((method) => call(method)),
  fc.record({ kubeconfig: oneOf('newToken', 'useOtherContext') }),
  fc.record({ lagMs: oneOf(0, 20, 300) }),
);
const fault = fc.oneof(
  fc.record({ lagMs: oneOf(0, 20, 900, 4000) }),
  fc.record({ lagMs: oneOf(900, 4000) }),
  fc.record({ delayMs: oneOf(1, 40, 600, 2500) }),
  call('cut', oneOf('clean', 'reset', 'half', 'expired')),
  call('goDown', spell),
  call('refuse', oneOf(401, 403, 429, 500, 503), spell, fc.boolean()),
  call('restore', oneOf(1, 3), fc.constant(6000)),
  call('mute'),
  fc.record({ kubeconfig: fc.constant('pointElsewhere') }),
);

function histories(weighted) {
  const step = fc.oneof(...weighted.map(([arbitrary, weight]) => ({ arbitrary, weight })));
  return fc.array(fc.tuple(oneOf(1, 1, 5, 60, 500, 1500), step), { minLength: 5, maxLength: 50, size: 'max' });
}

/** A kubeconfig with the context `home`, and `other` on a cluster that is empty. */
function simulatedKubeconfig() {
  const contextOf = (name, server) => ({ name, server, namespace: 'default' });
  const contexts = { home: contextOf('home', 'home'), other: contextOf('other', 'empty') };
  let current = 'home';
  return {
    currentContext: () => current,
    context: (name) => contexts[name],
    newToken: () => (contexts.home = { ...contexts.home }),
    useOtherContext: () => (current = 'other'),
    pointElsewhere: () => (contexts.home = contextOf('home', 'empty')),
    /** The questions are about the home cluster, so each is asked with the kubeconfig put right. */
    goHome() {
      current = 'home';
      if (contexts.home.server !== 'home') contexts.home = contextOf('home', 'home');
    },
  };
}

/** Back-off takes its jitter from the seed too. */
function seedRandom(seed) {
  const numbers = fc.sample(fc.noBias(fc.nat(999)), { seed, numRuns: 101 });
  let index = 0;
  return () => numbers[index++ % numbers.length] / 1000;
}

function timeoutOnFakeTimers(ms) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}

/** Plays a history, lifts its faults, and lets every wait end. */
async function play(steps, seed) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'setImmediate', 'performance'] });
  vi.stubGlobal('Math', Object.create(Math, { random: { value: seedRandom(seed) } }));
  vi.spyOn(AbortSignal, 'timeout').mockImplementation(timeoutOnFakeTimers);
  const servers = { home: new SimulatedServer(), empty: new SimulatedServer() };
  const server = servers.home;
  const kubeconfig = simulatedKubeconfig();
  const connect = (context) => ({
    get: (...args) => servers[context.server].get(...args),
    close() {},
    pings: seed % 4 > 0,
  });
  const clusters = new Clusters({ kubeconfig, connect, onRequest() {} });
  const idleTimers = vi.getTimerCount();
  const planner = new Planner(clusters);
  const waits = new Waits(1000, { info() {} });
  const open = async (check, given) =>
    waits.start(await planner.prepare(check, given, { isSingleRead: false, trusted: true }));
  const asked = [];

  async function start({ question, timeout, stable, hangUpAfter }) {
    const { check, params } = QUESTIONS[question];
    const stableMs = stable < timeout ? stable : 0;
    const record = { question, timeout, stableMs, from: performance.now(), hungUp: hangUpAfter !== undefined };
    kubeconfig.goHome();
    const { reply, hangUp } = await open(check, { ...params, timeout: `${timeout}ms`, stable_for: `${stableMs}ms` });
    if (record.hungUp) setTimeout(hangUp, hangUpAfter);
    asked.push(record);
    reply.then(
      ({ outcome, msg, context }) => Object.assign(record, { outcome, msg, context, to: performance.now() }),
      (error) => Object.assign(record, { outcome: 'error', msg: error.stack }),
    );
  }

  async function startBystanders({ bystanders, timeout }) {
    for (let index = 0; index < bystanders; index++) {
      const chooser = index % 3 === 2 ? { selector: `app=other-${index}` } : { name: `other-${index}` };
      await open('job', { ...chooser, timeout: `${timeout}ms` });
    }
  }

  let calmAt = 0;
  for (const [pause, step] of steps) {
    await vi.advanceTimersByTimeAsync(pause);
    if (step.question) await start(step);
    else if (step.bystanders) await startBystanders(step);
    else if (step.kubeconfig) kubeconfig[step.kubeconfig]();
    else if (step.method) server[step.method](...step.values);
    else Object.assign(server, step);
    // A silent watch is noticed within 30 s, and no other fault outlasts 6 s by much.
    if (step.method === 'mute') calmAt = performance.now() + 30_000;
  }
  Object.assign(server, { lagMs: 0, delayMs: 1 });
  kubeconfig.goHome();
  calmAt = Math.max(calmAt, performance.now() + 10_000);
  await vi.advanceTimersByTimeAsync(100_000);
  const watches = server.watches.size + servers.empty.watches.size;
  const left = { waits: waits.size, watches, timers: vi.getTimerCount() - idleTimers };
  return { asked, history: server.history, calmAt, left };
}

function expectTrueAnswer(wait, history) {
  const { holds, fails, parts = [holds] } = QUESTIONS[wait.question];
  const about = JSON.stringify(wait);
  expect(['satisfied', 'failed', 'timeout', 'unknown'], about).toContain(wait.outcome);
  expect(wait.to - wait.from, about).toBeLessThanOrEqual(wait.timeout === 0 ? 10_000 : wait.timeout + 3001);
  if (wait.outcome === 'satisfied') {
    // An object that came and went unseen leaves no trace for the read that confirms stability.
    const stable = wait.question === 'set' || wait.question === 'gone' ? 0 : wait.stableMs;
    const counted = keepingFinished(history, wait, ['complete']);
    for (const part of parts) expect(longestSpell(counted, wait, part), about).toBeGreaterThanOrEqual(stable);
    expect(wait.context, about).toBe('home');
  }
  if (wait.outcome === 'failed') expect(longestSpell(history, wait, fails), about).toBeGreaterThanOrEqual(0);
  if (wait.outcome === 'timeout') expect(wait.to - wait.from, about).toBeGreaterThanOrEqual(wait.timeout);
}

/** Whether `test` is true of the state at this index, whether or not the wait has kept the Jobs that failed. */
function isCertain(history, wait, index, test) {
  return [[], ['failed']].every((kept) => test(keepingFinished(history, wait, kept)[index].states));
}

/** Once the faults are over, the last state is what a wait answers to. */
function expectNotLost(wait, history, calmAt) {
  if (wait.to <= calmAt + 2000 + wait.stableMs) return;
  const { holds, fails } = QUESTIONS[wait.question];
  const isDecided = isCertain(history, wait, history.length - 1, (states) => holds(states) || fails(states));
  expect([isDecided, wait.outcome], JSON.stringify(wait)).toEqual([false, 'timeout']);
}

/** When a pass is due at the latest: a little after its objects have stood still, as wanted, for the whole period. */
function passDueAt(wait, history) {
  // The watch's lag, and a back-off after one relist follows another.
  const slackMs = 1500;
  const due = history.map(({ at }, index) => {
    const time = Math.max(at, wait.from) + wait.stableMs + slackMs;
    const lasts = time <= (history[index + 1]?.at ?? Infinity);
    return lasts && isCertain(history, wait, index, QUESTIONS[wait.question].holds) ? time : Infinity;
  });
  return Math.min(...due);
}

function restore() {
  vi.useRealTimers();
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
}

describe('over random histories', { timeout: 600_000 }, () => {
  afterEach(restore);

  it('with faults, a wait answers from a true state after its request, ends on time, and leaves nothing', async () => {
    const outcomes = { satisfied: 0, failed: 0, timeout: 0, unknown: 0 };
    const asks = ask(oneOf(0, 2000, 8000, 60_000), oneOf(0, 0, 700));
    const steps = histories([
      [write, 4],
      [asks, 3],
      [fault, 2],
      [distraction, 2],
    ]);
    const property = fc.asyncProperty(steps, fc.nat(), async (...given) => {
      const { asked, history, calmAt, left } = await play(...given).finally(restore);
      for (const wait of asked) {
        expectTrueAnswer(wait, history);
        expectNotLost(wait, history, calmAt);
        if (!wait.hungUp) outcomes[wait.outcome]++;
      }
      expect(left).toEqual({ waits: 0, watches: 0, timers: 0 });
    });
    await fc.assert(property, { seed: SEED, numRuns: RUNS });
    for (const count of Object.values(outcomes)) expect(count).toBeGreaterThan(RUNS / 10);
  });

  it('with bystanders, relists and a changing kubeconfig, each pass comes when it is due', async () => {
    let passesDue = 0;
    const steps = histories([
      [write, 2],
      [ask(fc.constant(20_000), oneOf(0, 4000, 4000)), 3],
      [distraction, 8],
    ]);
    const property = fc.asyncProperty(steps, fc.nat(), async (...given) => {
      const { asked, history } = await play(...given).finally(restore);
      for (const wait of asked.filter(({ hungUp }) => !hungUp)) {
        expectTrueAnswer(wait, history);
        expect(wait.outcome, JSON.stringify(wait)).not.toBe('unknown');
        const dueAt = passDueAt(wait, history);
        if (wait.outcome === 'failed' || dueAt > wait.from + wait.timeout) continue;
        passesDue++;
        expect([wait.outcome, wait.to <= dueAt], JSON.stringify({ wait, dueAt })).toEqual(['satisfied', true]);
      }
    });
    await fc.assert(property, { seed: SEED, numRuns: RUNS / 2 });
    expect(passesDue).toBeGreaterThan(RUNS / 4);
  });
});
