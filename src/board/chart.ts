// The chart of ended waits, on an axis of time.
import { headingOf, groupKey } from './similar-waits.js';
import { toRow, type EndedWait } from './listed.js';
import type { Bar, Chart } from './views.js';

/** Similar waits share a bar if they overlap, or if they are this brief and follow each other within `BRIEF_GAP_MS`. */
const BRIEF_SECONDS = 1;
const BRIEF_GAP_MS = 5000;
/** A longer time without any wait is skipped, so that yesterday's install does not squeeze today's. */
const MAX_PAUSE_MS = 60_000;

interface Step {
  waits: EndedWait[];
  /** The wait that a click on the bar opens: the slowest failure, or else the slowest pass. */
  worst: EndedWait;
  from: number;
  to: number;
  /** The time in which at least one of its waits was open. */
  waitedMs: number;
  /** The time that the axis has skipped before it. */
  skippedMs: number;
}

const hasFailed = ({ state }: EndedWait): number => Number(state.outcome !== 'satisfied');
const isBrief = ({ state }: EndedWait): boolean => state.elapsed < BRIEF_SECONDS;
const isWorse = (one: EndedWait, other: EndedWait): boolean =>
  (hasFailed(one) - hasFailed(other) || one.state.elapsed - other.state.elapsed) > 0;

function toSteps(waits: EndedWait[]): Step[] {
  const steps: Step[] = [];
  const latest = new Map<string, Step>();
  let [busyUntil, skippedMs] = [0, 0];
  for (const wait of waits.toSorted((one, other) => one.startedAt - other.startedAt)) {
    const { startedAt, endedAt } = wait;
    if (startedAt - busyUntil > MAX_PAUSE_MS) skippedMs += startedAt - busyUntil;
    busyUntil = Math.max(busyUntil, endedAt);
    const key = groupKey(wait);
    let step = latest.get(key);
    if (!step || startedAt >= step.to + (isBrief(wait) && isBrief(step.worst) ? BRIEF_GAP_MS : 0)) {
      step = { waits: [], worst: wait, from: startedAt, to: startedAt, waitedMs: 0, skippedMs };
      latest.set(key, step);
      steps.push(step);
    }
    step.waits.push(wait);
    step.waitedMs += Math.max(0, endedAt - Math.max(startedAt, step.to));
    step.to = Math.max(step.to, endedAt);
    if (isWorse(wait, step.worst)) step.worst = wait;
  }
  return steps;
}

/** The `limit` longest bars, in the order of time. Calls of /v1/check wait for nothing, and are left out. */
export function toChart(waits: EndedWait[], limit: number, trusted: boolean): Chart {
  const steps = toSteps(waits.filter(({ request }) => request.clock.limitMs > 0));
  const longest = new Set(steps.toSorted((a, b) => b.waitedMs - a.waitedMs).slice(0, limit));
  const toBar = ({ waits, worst, from, waitedMs, skippedMs }: Step): Bar => ({
    ...headingOf(waits),
    at: (from - skippedMs) / 1000,
    seconds: waitedMs / 1000,
    worst: toRow(worst, trusted),
  });
  const seconds = Math.max(0, ...steps.map(({ to, skippedMs }) => to - skippedMs)) / 1000;
  return { count: steps.length, seconds, bars: steps.filter((step) => longest.has(step)).map(toBar) };
}
