// The kinds of history that are played, each a weighted mix of steps.
import fc from 'fast-check';
import { OF_JOBS, OF_WIDGETS, OF_WORKLOADS } from './questions.js';
import { POD_STATES } from './simulated-pods.js';

const oneOf = fc.constantFrom;
const just = fc.constant;
const call = (method, ...args) => fc.tuple(...args).map((values) => ({ method, values }));
const ask = (questions, { timeout = just(20_000), stable = just(0), stuck = just(0) }) =>
  fc.record({
    question: oneOf(...Object.keys(questions)),
    timeout,
    stable,
    stuck,
    hangUpAfter: oneOf(undefined, undefined, undefined, undefined, 0, 300),
  });

const spell = oneOf(30, 400, 3000);
const jobState = oneOf('complete', 'complete', 'running', 'failed', 'gone');
const job = call('job', oneOf('a', 'a', 'b', 'c'), jobState);
const podOf = (name, state) => call('pod', name, state, oneOf('n1', 'n2'), oneOf('new', 'new', 'new', 'new', 'old'));
const workload = oneOf('web', 'web', 'web-canary', 'web-canary', 'agent', 'batch');
const anyState = oneOf('ready', 'ready', 'ready', 'gone', ...Object.keys(POD_STATES));
const mostlyReady = oneOf('ready', 'ready', 'ready', 'ready', 'starting', 'briefRun', 'crashLoop', 'gone');
const toldByEvents = oneOf('pullFails', 'pullsAgain', 'unschedulable', 'scalingUp');
const besidePods = fc.oneof(
  call('address', fc.boolean()),
  call('job', just('a'), jobState),
  call('completeOthers', oneOf(1, 4)),
);
const widgetKind = call('defineWidgets', oneOf('Namespaced', 'Cluster'), fc.boolean());
const widget = call('widget', oneOf('ready', 'unready', 'silent', 'silent', 'gone'), oneOf('default', 'elsewhere'));

/** The workloads, each with a pod. */
const installed = (state) => [
  call('install'),
  ...['web', 'web-canary', 'agent', 'batch'].map((name) => podOf(just(name), state)),
];

const crowdOf = (check) => fc.record({ bystanders: oneOf(1, 12, 12), check, timeout: oneOf(0, 3000, 20_000) });
const wideRefusal = call('refuse', oneOf(403, 500), oneOf(3000, 60_000), oneOf('wideReads', 'wideWatches'));
const eventRefusal = call('refuse', oneOf(403, 503), oneOf(3000, 60_000), just('events'));
const smallLag = fc.record({ lagMs: oneOf(0, 20, 300) });

/** What must change no answer and delay none: other objects, other callers, relists, and edits of the kubeconfig. */
const distraction = (check) =>
  fc.oneof(
    call('job', oneOf('other-1', 'other-2'), jobState),
    fc.record({ bystanders: oneOf(1, 1, 12), check: just(check), timeout: oneOf(0, 3000) }),
    oneOf('expire', 'compact', 'bookmark', 'unrelatedWrite').chain((method) => call(method)),
    fc.record({ kubeconfig: oneOf('newToken', 'useOtherContext') }),
    smallLag,
  );
const outage = fc.oneof(
  fc.record({ lagMs: oneOf(0, 20, 900, 4000) }),
  fc.record({ lagMs: oneOf(900, 4000) }),
  fc.record({ delayMs: oneOf(1, 40, 600, 2500) }),
  call('cut', oneOf('clean', 'reset', 'half', 'expired')),
  call('goDown', spell),
  call('refuse', oneOf(429, 500, 503), spell, oneOf('all', 'watches')),
  call('mute'),
  fc.record({ kubeconfig: just('goMissing') }),
);
/** Kept to Jobs. A restore would part a pod from its workload's status, and pods that may not be read are done without. */
const upheaval = fc.oneof(
  call('refuse', oneOf(401, 403), spell, oneOf('all', 'watches')),
  call('restore', oneOf(1, 3), just(6000)),
  fc.record({ kubeconfig: oneOf('pointElsewhere', 'goMissing') }),
);

/** The steps in `first`, and then some of the `[step, weight]` pairs, each after a pause. */
function histories(first, weighted, maxLength = 30) {
  const step = fc.oneof(...weighted.map(([arbitrary, weight]) => ({ arbitrary, weight })));
  const rest = fc.array(fc.tuple(oneOf(1, 1, 5, 60, 500, 1500), step), { minLength: 1, maxLength, size: 'max' });
  const start = fc.tuple(...first.map((each) => fc.tuple(just(1), each)));
  return fc.tuple(start, rest).map((parts) => parts.flat());
}

const underFaults = { timeout: oneOf(0, 2000, 8000, 60_000), stable: oneOf(0, 0, 700) };
const STABLE_MS = 4000;
const stable = oneOf(0, STABLE_MS, STABLE_MS);
const askStableSet = ask({ set: OF_JOBS.set }, { stable: just(6000) });
const { webOnNode, canaryOnNode } = OF_WORKLOADS;

/**
 * - `share` is the number of histories, as a part of HISTORY_RUNS.
 * - `outcomes` must each be met often, or the histories show little.
 * - With `slackMs` nothing happens that may stop a wait, so each answer is due that long after it is decided.
 * - With `unseenMs` no watch is broken, so an object that comes and goes is missed only that long before the answer.
 */
export const FAMILIES = {
  'Jobs, with faults': {
    share: 1,
    outcomes: ['satisfied', 'failed', 'timeout', 'unknown'],
    steps: histories(
      [],
      [
        [job, 8],
        [ask(OF_JOBS, underFaults), 6],
        [outage, 3],
        [upheaval, 2],
        [distraction('job'), 4],
      ],
      50,
    ),
  },
  'Jobs, with bystanders, relists and a changing kubeconfig': {
    share: 0.5,
    outcomes: ['satisfied', 'timeout'],
    // The watch's lag, and a back-off after one relist follows another.
    slackMs: 1500,
    steps: histories(
      [],
      [
        [job, 2],
        [ask(OF_JOBS, { stable }), 3],
        [distraction('job'), 8],
      ],
      50,
    ),
  },
  'short-lived Jobs, with crowds and a far server': {
    share: 0.5,
    outcomes: ['satisfied'],
    slackMs: 4000,
    unseenMs: 700,
    steps: histories(
      [just({ delayMs: 300 }), call('job', just('a'), just('complete')), askStableSet],
      [
        [call('shortLivedJob', oneOf(20, 200)), 3],
        [askStableSet, 1],
        [crowdOf(just('job')), 2],
        [smallLag, 1],
      ],
      12,
    ),
  },
  'Jobs, with crowds whose wide reads are refused': {
    share: 0.25,
    outcomes: ['satisfied', 'timeout'],
    // An object may come and go while a wait leaves the wide informer, so its `stable_for` may start again.
    slackMs: 2500 + STABLE_MS,
    steps: histories(
      [],
      [
        [job, 4],
        [ask(OF_JOBS, { stable }), 4],
        [crowdOf(just('job')), 2],
        [wideRefusal, 1],
      ],
      20,
    ),
  },
  'workloads, with faults': {
    share: 0.5,
    outcomes: ['satisfied', 'timeout'],
    steps: histories(installed(mostlyReady), [
      [podOf(workload, mostlyReady), 4],
      [besidePods, 2],
      [ask(OF_WORKLOADS, underFaults), 3],
      [ask({ webOnNode, canaryOnNode }, underFaults), 1],
      [outage, 2],
      [distraction('pods'), 2],
    ]),
  },
  'workloads whose pods have errors, with crowds': {
    share: 0.5,
    outcomes: ['satisfied', 'failed', 'timeout'],
    slackMs: 2500,
    steps: histories(installed(anyState), [
      [podOf(workload, anyState), 4],
      [besidePods, 3],
      [ask(OF_WORKLOADS, { stable, stuck: just(3000) }), 8],
      [distraction('pods'), 2],
      [crowdOf(just('pods')), 1],
    ]),
  },
  'workloads whose pods have errors, with refused events and a frozen server': {
    share: 0.5,
    outcomes: ['failed', 'timeout'],
    steps: histories(
      installed(fc.oneof(anyState, toldByEvents)),
      [
        [podOf(workload, toldByEvents), 2],
        [besidePods, 3],
        [ask(OF_WORKLOADS, { stuck: oneOf(3000, 10_000) }), 8],
        [eventRefusal, 1],
        [call('freeze', just(8000)), 1],
      ],
      20,
    ),
  },
  'a custom kind whose CRD changes': {
    share: 0.5,
    outcomes: ['satisfied', 'timeout'],
    steps: histories(
      [widgetKind],
      [
        [widgetKind, 2],
        [widget, 4],
        [ask(OF_WIDGETS, underFaults), 4],
        [smallLag, 1],
      ],
    ),
  },
};
