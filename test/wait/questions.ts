// The requests of the history test, and what each means in terms of the simulated server's true states.

const done = (state) => state === 'complete';
const broken = (state) => state === 'failed';
const never = () => false;
const eachJob = ['a', 'b'].map((name) => ({ check: 'job', name }));

export const QUESTIONS = {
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
    params: { checks: eachJob, fail_fast: false },
    holds: ({ a, b }) => done(a) || done(b),
    fails: never,
  },
  both: {
    check: 'all',
    params: { checks: eachJob },
    holds: ({ a, b }) => done(a) && done(b),
    fails: ({ a, b }) => broken(a) || broken(b),
    // Two reads are never of one instant, so what is promised is each part.
    parts: [({ a }) => done(a), ({ b }) => done(b)],
  },
};

/** The history as a wait may count it: a Job that was in one of the `kept` states during the wait outlives its deletion. */
export function keepingFinished(history, { question, from }, kept) {
  if (question === 'gone') return history;
  let finished = {};
  return history.map(({ at, states }, index) => {
    const isOver = (history[index + 1]?.at ?? Infinity) <= from;
    const seen = { ...finished, ...states };
    finished = isOver ? {} : Object.fromEntries(Object.entries(seen).filter(([, state]) => kept.includes(state)));
    return { at, states: seen };
  });
}

/** The longest unbroken time between `from` and `to` for which `test` was true; -1 if it never was. */
export function longestSpell(history, { from, to }, test) {
  let longest = -1;
  let since;
  history.forEach(({ at, states }, index) => {
    const until = history[index + 1]?.at ?? Infinity;
    if (until <= from || at > to) return;
    since = test(states) ? (since ?? Math.max(at, from)) : undefined;
    if (since !== undefined) longest = Math.max(longest, Math.min(until, to) - since);
  });
  return longest;
}
