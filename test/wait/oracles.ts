// What must be true of every answer, given the true history. `run` is what `play` returns.
import { expect } from 'vitest';
import { QUESTIONS } from './questions.js';
import { POD_STATES } from './simulated-pods.js';

const never = () => false;
const meaningOf = ({ question }) => ({ fails: never, inTheWay: () => [], ...QUESTIONS[question] });
const about = (rule, wait) => `${rule}: ${JSON.stringify(wait)}`;

/** The history as a wait may count it: a Job that was in one of the `kept` states during the wait outlives its deletion. */
function keepingFinished(history, { question, from }, kept) {
  if (question === 'gone') return history;
  let finished = {};
  return history.map(({ at, states }, index) => {
    const isOver = (history[index + 1]?.at ?? Infinity) <= from;
    const jobs = { ...finished, ...states.jobs };
    finished = isOver ? {} : Object.fromEntries(Object.entries(jobs).filter(([, state]) => kept.includes(state)));
    return { at, states: { ...states, jobs } };
  });
}

/** The history without the Jobs that were made and deleted again after one of their name had completed and gone. */
function withoutPassingJobs(history) {
  const isPassing = (name, index) => {
    const lives = history.map(({ states }) => states.jobs[name]);
    const goneAt = lives.lastIndexOf(undefined, index);
    return lives.slice(0, goneAt).findLast(Boolean) === 'complete' && lives.includes(undefined, index);
  };
  return history.map(({ at, states }, index) => {
    const jobs = Object.entries(states.jobs).filter(([name, state]) => state === 'complete' || !isPassing(name, index));
    return { at, states: { ...states, jobs: Object.fromEntries(jobs) } };
  });
}

/** The states between two times, each with the part of that time for which it stood. */
function within(history, { from, to }) {
  return history.flatMap(({ at, states }, index) => {
    const until = history[index + 1]?.at ?? Infinity;
    return until <= from || at > to ? [] : [{ states, from: Math.max(at, from), to: Math.min(until, to) }];
  });
}

/** The longest unbroken time during the wait for which `test` was true; -1 if it never was. */
function longestSpell(history, wait, test) {
  let longest = -1;
  let since;
  for (const { states, from, to } of within(history, wait)) {
    since = test(states) ? (since ?? from) : undefined;
    if (since !== undefined) longest = Math.max(longest, to - since);
  }
  return longest;
}

/** The errors that are in a wait's way. An unschedulable pod has none that lasts while its Job completes others. */
function errorsIn(states, wait) {
  return meaningOf(wait)
    .inTheWay(states)
    .flatMap((name) => {
      const pod = states.pods[name];
      const { error, needsEvents } = POD_STATES[pod?.state] ?? {};
      if (!error || pod.isOld) return [];
      const { isAtWork, completions = 0 } = (name === 'batch' && error === 'unschedulable' && states.pods.worker) || {};
      return isAtWork ? [] : [{ id: `${name} ${error} ${completions}`, needsEvents }];
    });
}

/** The parts of a wait in which the server was not frozen. */
function stretchesInSight({ from, to }, freezes) {
  const starts = [from, ...freezes.map((freeze) => Math.max(from, freeze.to))];
  const stretches = starts.map((start, index) => ({ from: start, to: Math.min(to, freezes[index]?.from ?? to) }));
  return stretches.filter((stretch) => stretch.from <= stretch.to);
}

/** The longest time from one sight of an error to another, with no freeze between. An error that comes back never ended. */
function longestError(wait, { history, freezes, refusals }) {
  const areEventsRefused = (from, to) =>
    refusals.some((refusal) => refusal.what === 'events' && refusal.from < from && to < refusal.to);
  let longest = -1;
  for (const stretch of stretchesInSight(wait, freezes)) {
    const firstSeen = new Map();
    for (const { states, from, to } of within(history, stretch)) {
      for (const { id, needsEvents } of errorsIn(states, wait)) {
        if (!firstSeen.has(id)) firstSeen.set(id, from);
        const confirmedFrom = Math.max(from, firstSeen.get(id) + wait.stuckMs);
        if (needsEvents && areEventsRefused(confirmedFrom, to)) continue;
        longest = Math.max(longest, to - firstSeen.get(id));
      }
    }
  }
  return longest;
}

function expectTruePass(wait, { history, slackMs, unseenMs }) {
  const { holds, parts = [holds], restsOnAbsence } = meaningOf(wait);
  // An object that came and went unseen leaves no trace for the read that confirms stability.
  const stableMs = restsOnAbsence && unseenMs === undefined ? 0 : wait.stableMs;
  const isSeen = ({ at }) => !restsOnAbsence || stableMs === 0 || at < wait.to - unseenMs;
  const seen = history.filter(isSeen);
  const mayBeBlind = slackMs === undefined && wait.stableMs > 0;
  const counted = keepingFinished(mayBeBlind ? withoutPassingJobs(seen) : seen, wait, ['complete']);
  for (const part of parts) {
    expect(longestSpell(counted, wait, part), about('a false pass', wait)).toBeGreaterThanOrEqual(stableMs);
  }
  expect(wait.context, about('another cluster', wait)).toBe('home');
}

/** An answer rests on a true state after its request, and comes on time. */
export function expectTrueAnswer(wait, run) {
  const tookMs = wait.to - wait.from;
  expect(['satisfied', 'failed', 'timeout', 'unknown'], about('no answer', wait)).toContain(wait.outcome);
  expect(tookMs, about('too late', wait)).toBeLessThanOrEqual(wait.timeout === 0 ? 10_000 : wait.timeout + 3001);
  if (wait.outcome === 'satisfied') expectTruePass(wait, run);
  if (wait.outcome === 'timeout') expect(tookMs, about('too early', wait)).toBeGreaterThanOrEqual(wait.timeout);
  if (wait.outcome !== 'failed') return;
  if (longestSpell(run.history, wait, meaningOf(wait).fails) >= 0) return;
  expect([wait.reason, wait.stuckMs > 0], about('a false failure', wait)).toEqual(['Stuck', true]);
  expect(longestError(wait, run), about('a false Stuck', wait)).toBeGreaterThanOrEqual(wait.stuckMs);
}

/** Whether `test` is true of the state at this index, whether or not the wait has kept the Jobs that failed. */
function isCertain(history, wait, index, test) {
  return [[], ['failed']].every((kept) => test(keepingFinished(history, wait, kept)[index].states));
}

/** Once the faults are over, the last state is what a wait answers to. */
export function expectNotLost(wait, { history, calmAt }) {
  if (wait.to <= calmAt + 2000 + wait.stableMs || wait.reason === 'Stuck') return;
  const { holds, fails } = meaningOf(wait);
  const isDecided = isCertain(history, wait, history.length - 1, (states) => holds(states) || fails(states));
  expect([isDecided, wait.outcome], about('lost', wait)).toEqual([false, 'timeout']);
}

/** When the objects have first stood still for `ms` during the wait, in a state that meets `test`. */
function stoodStillAt(wait, history, ms, test) {
  const index = history.findIndex(({ at }, index) => {
    const lasts = Math.max(at, wait.from) + ms <= (history[index + 1]?.at ?? Infinity);
    return lasts && isCertain(history, wait, index, test);
  });
  return index < 0 ? Infinity : Math.max(history[index].at, wait.from) + ms;
}

/**
 * With no fault that bears on it, a wait can see, and ends a little after a state has decided it. Returns whether one
 * did.
 */
export function expectAnswerWhenDue(wait, { history, slackMs }) {
  expect(wait.outcome, about('blind', wait)).not.toBe('unknown');
  const isStuck = (states) => wait.stuckMs > 0 && errorsIn(states, wait).length > 0;
  const passAt = stoodStillAt(wait, history, wait.stableMs + slackMs, meaningOf(wait).holds);
  const dueAt = Math.min(passAt, stoodStillAt(wait, history, wait.stuckMs + slackMs, isStuck));
  if (dueAt > wait.from + wait.timeout) return false;
  expect([wait.outcome === 'timeout', wait.to <= dueAt], about(`due at ${dueAt}`, wait)).toEqual([false, true]);
  return true;
}
