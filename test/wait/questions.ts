// The requests of the history test, and what each means in terms of the simulated server's true states.
// `holds` and `fails` say when it may pass and fail. `inTheWay` names the pods whose errors would hold it up.
// Two reads are never of one instant, so where a question has `parts`, what is promised is each of them.
import { WIDGETS } from './simulated-cluster.js';
import { POD_STATES } from './simulated-pods.js';

const done = (state) => state === 'complete';
const broken = (state) => state === 'failed';
const eachJob = ['a', 'b'].map((name) => ({ check: 'job', name }));
const allOf = (...parts) => ({ parts, holds: (states) => parts.every((part) => part(states)) });

export const OF_JOBS = {
  one: { check: 'job', params: { name: 'a' }, holds: ({ jobs }) => done(jobs.a), fails: ({ jobs }) => broken(jobs.a) },
  two: {
    check: 'job',
    params: { name: ['a', 'b'] },
    holds: ({ jobs }) => done(jobs.a) && done(jobs.b),
    fails: ({ jobs }) => broken(jobs.a) || broken(jobs.b),
  },
  set: {
    check: 'job',
    params: { selector: 'app=a' },
    holds: ({ jobs }) => Object.keys(jobs).length > 0 && Object.values(jobs).every(done),
    fails: ({ jobs }) => Object.values(jobs).some(broken),
    restsOnAbsence: true,
  },
  gone: {
    check: 'resource',
    params: { kind: 'Job', name: 'a', namespace: 'default', for: 'delete' },
    holds: ({ jobs }) => !jobs.a,
    restsOnAbsence: true,
  },
  either: {
    check: 'any',
    params: { checks: eachJob, fail_fast: false },
    holds: ({ jobs }) => done(jobs.a) || done(jobs.b),
  },
  both: {
    check: 'all',
    params: { checks: eachJob },
    ...allOf(
      ({ jobs }) => done(jobs.a),
      ({ jobs }) => done(jobs.b),
    ),
    fails: ({ jobs }) => broken(jobs.a) || broken(jobs.b),
  },
};

const WEB = ['web', 'web-canary'];
const webPods = ({ pods }) => WEB.flatMap((name) => pods[name] ?? []);
const isReady = (pod) => pod?.state === 'ready';
const isRolledOut = (pod) => isReady(pod) && !pod.isOld;
const hasEndpoint = (states) => webPods(states).some(({ state }) => POD_STATES[state].showsReady);
const hasAddress = ({ services }) => Boolean(services.web?.hasAddress);
/** One pod is enough for a Service, so none is in its way while another may yet serve it. */
const behindService = (states) =>
  webPods(states).every(({ state, isOld }) => POD_STATES[state].error && !isOld) ? WEB : [];

const rollout = (kind, name, node) => ({
  check: 'rollout',
  params: { kind, name, ...(node && { on_nodes: node }) },
  holds: ({ pods }) => isRolledOut(pods[name]) && (!node || pods[name].node === node),
  inTheWay: () => [name],
});

export const OF_WORKLOADS = {
  web: rollout('Deployment', 'web'),
  webOnNode: rollout('Deployment', 'web', 'n1'),
  canaryOnNode: rollout('Deployment', 'web-canary', 'n1'),
  agent: rollout('DaemonSet', 'agent'),
  batch: { check: 'job', params: { name: 'batch' }, holds: () => false, inTheWay: () => ['batch'] },
  pods: {
    check: 'pods',
    params: { selector: 'app=web' },
    holds: (states) => webPods(states).length > 0 && webPods(states).every(isReady),
    inTheWay: () => WEB,
    restsOnAbsence: true,
  },
  service: {
    check: 'ready',
    params: { objects: 'service/web' },
    ...allOf(hasEndpoint, hasAddress),
    inTheWay: behindService,
  },
  applied: {
    check: 'ready',
    params: { objects: 'deployment/web,service/web,job/a' },
    ...allOf(
      ({ pods }) => isRolledOut(pods.web),
      hasAddress,
      ({ jobs }) => done(jobs.a),
    ),
    fails: ({ jobs }) => broken(jobs.a),
    inTheWay: (states) => ['web', ...behindService(states)],
  },
};

function isWidgetReady({ widgets: { w }, customresourcedefinitions: definitions }) {
  if (!w || w.namespace === 'elsewhere') return false;
  return w.state === 'ready' || (w.state === 'silent' && !definitions[WIDGETS].hasStatus);
}

export const OF_WIDGETS = {
  widget: { check: 'ready', params: { kind: 'Widget', name: 'w' }, holds: isWidgetReady },
  manifest: {
    check: 'ready',
    params: { objects: [{ apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'w' } }] },
    holds: isWidgetReady,
  },
  widgetGone: {
    check: 'resource',
    params: { kind: 'Widget', name: 'w', namespace: 'default', for: 'delete' },
    holds: ({ widgets: { w } }) => !w || w.namespace === 'elsewhere',
    restsOnAbsence: true,
  },
};

export const QUESTIONS = { ...OF_JOBS, ...OF_WORKLOADS, ...OF_WIDGETS };
