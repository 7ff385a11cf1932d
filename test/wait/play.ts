// Plays a history to the whole core on fake timers, from a request's parameters to its reply.
import fc from 'fast-check';
import { vi } from 'vitest';
import { WaitList } from '../../src/board/wait-list.js';
import { Clusters } from '../../src/kube/cluster.js';
import { UnavailableError } from '../../src/util/errors.js';
import { Planner } from '../../src/wait/plan.js';
import { HUNG_UP, Waits } from '../../src/wait/waits.js';
import { QUESTIONS } from './questions.js';
import { SimulatedCluster } from './simulated-cluster.js';
import { SimulatedServer } from './simulated-server.js';

const FAKED = ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'setImmediate', 'performance', 'Date'];

/** A kubeconfig with the context `home`, and `other` on a cluster that is empty. */
function simulatedKubeconfig() {
  const contextOf = (name, server) => ({ name, server, namespace: 'default' });
  const contexts = { home: contextOf('home', 'home'), other: contextOf('other', 'empty') };
  let current = 'home';
  let missingUntil = 0;
  function ifThere(value) {
    if (performance.now() < missingUntil) throw new UnavailableError('the kubeconfig does not exist', 'NoKubeconfig');
    return value;
  }
  return {
    currentContext: () => ifThere(current),
    context: (name) => ifThere(contexts[name]),
    newToken: () => (contexts.home = { ...contexts.home }),
    useOtherContext: () => (current = 'other'),
    pointElsewhere: () => (contexts.home = contextOf('home', 'empty')),
    goMissing: () => (missingUntil = performance.now() + 700),
    /** The questions are about the home cluster, so each is asked with the kubeconfig put right. */
    goHome() {
      current = 'home';
      missingUntil = 0;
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

async function playSteps(steps, seed) {
  const servers = { home: new SimulatedServer(), empty: new SimulatedServer() };
  const server = Object.assign(servers.home, { pings: seed % 4 > 0 });
  const cluster = new SimulatedCluster(server);
  const kubeconfig = simulatedKubeconfig();
  const connect = (context) => ({
    get: (...args) => servers[context.server].get(...args),
    close() {},
    pings: server.pings,
  });
  const clusters = new Clusters({ kubeconfig, connect, onRequest() {} });
  const idleTimers = vi.getTimerCount();
  const planner = new Planner(clusters);
  const waits = new Waits(1000, { info() {} }, new WaitList());
  const asked = [];
  const crowd = [];

  /** Starts a wait, and writes its answer into `record`. */
  async function open(check, given, record) {
    const wait = waits.start(await planner.prepare(check, given, { isSingleRead: false, trusted: true }), {
      onReply: ({ outcome, reason, msg, context }) =>
        Object.assign(record, { outcome, reason, msg, context, to: performance.now() }),
      onError: (error) => Object.assign(record, { outcome: 'error', msg: error.stack }),
    });
    return () => wait.abandon(HUNG_UP);
  }

  async function ask({ question, timeout, stable, stuck: stuckMs, hangUpAfter }) {
    const { check, params } = QUESTIONS[question];
    const stableMs = stable < timeout ? stable : 0;
    const record = { question, timeout, stableMs, stuckMs, from: performance.now(), hungUp: hangUpAfter !== undefined };
    const clock = { timeout: `${timeout}ms`, stable_for: `${stableMs}ms`, stuck_for: `${stuckMs}ms` };
    kubeconfig.goHome();
    const hangUp = await open(check, { ...params, ...clock }, record);
    if (record.hungUp) setTimeout(hangUp, hangUpAfter);
    asked.push(record);
  }

  async function startBystanders({ bystanders, check, timeout }) {
    for (let index = 0; index < bystanders; index++) {
      const chooser = index % 3 === 2 ? { selector: `app=other-${index}` } : { name: `other-${index}` };
      const record = { check, ...chooser, from: performance.now() };
      crowd.push(record);
      await open(check, { ...chooser, timeout: `${timeout}ms` }, record);
    }
  }

  let calmAt = 0;
  for (const [pause, step] of steps) {
    await vi.advanceTimersByTimeAsync(pause);
    if (step.question) await ask(step);
    else if (step.bystanders) await startBystanders(step);
    else if (step.kubeconfig) kubeconfig[step.kubeconfig]();
    else if (step.method) (step.method in cluster ? cluster : server)[step.method](...step.values);
    else Object.assign(server, step);
    // A silent watch is noticed within 30 s, and no other fault that stops a wait outlasts 8 s.
    if (step.method === 'mute') calmAt = performance.now() + 30_000;
  }
  Object.assign(server, { lagMs: 0, delayMs: 1 });
  kubeconfig.goHome();
  calmAt = Math.max(calmAt, performance.now() + 10_000);
  let left;
  const lastChance = performance.now() + 100_000;
  do {
    await vi.advanceTimersByTimeAsync(2000);
    const watches = server.watches.size + servers.empty.watches.size;
    left = { waits: waits.size, watches, timers: vi.getTimerCount() - idleTimers };
  } while (Object.values(left).some(Boolean) && performance.now() < lastChance);
  const { history, freezes, refusals } = server;
  return { asked, crowd, history, freezes, refusals, calmAt, left };
}

/** Plays `[pause, step]` pairs, lifts their faults, and lets every wait end. */
export async function play(steps, seed) {
  vi.useFakeTimers({ toFake: FAKED, now: Date.UTC(2026, 0, 5) });
  vi.stubGlobal('Math', Object.create(Math, { random: { value: seedRandom(seed) } }));
  vi.spyOn(AbortSignal, 'timeout').mockImplementation(timeoutOnFakeTimers);
  try {
    return await playSteps(steps, seed);
  } finally {
    vi.useRealTimers();
    vi.unstubAllGlobals();
    vi.restoreAllMocks();
  }
}
