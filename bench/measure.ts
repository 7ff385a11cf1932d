import { readdirSync, readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { requestsOf } from '../test/lab/observe.js';
import { mustRun, run } from '../test/lab/processes.js';

export const quantile = (values, q) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * q) - 1];
export const median = (values) => quantile(values, 0.5);

export const ms = (value) =>
  value >= 10_000 ? `${(value / 1000).toFixed(1)} s` : `${value.toFixed(value < 100 ? 1 : 0)} ms`;

/** A process's resident memory in MB: `VmRSS` now, or `VmHWM` at its peak. Linux only. */
export function memory(pid, field = 'VmRSS') {
  return Math.round(
    (new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] * 1024) / 1e6,
  );
}

/** The CPU time in ms that a process has used, in all its threads. Linux only. */
export function cpu(pid) {
  const nanoseconds = (thread) => Number(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8').split(' ')[0]);
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + nanoseconds(thread), 0) / 1e6;
}

/** What `work` gives, and the highest value of `sample` meanwhile. */
async function highestDuring(work, sample, pauseMs) {
  let highest = 0;
  let isOver = false;
  const done = work().finally(() => (isOver = true));
  done.catch(() => {});
  while (!isOver) {
    highest = Math.max(highest, await sample());
    await sleep(pauseMs);
  }
  return [await done, highest];
}

/** The longest that another caller waits for /healthz during `work`. It is curl, since this process is busy too. */
export async function longestStall(untild, work) {
  const curl = ['curl', '-sf', '-o', '/dev/null', '-w', '%{time_total}', `${untild.url}/healthz`];
  const [, longest] = await highestDuring(work, async () => Number(await mustRun(curl)) * 1000, 20);
  return longest;
}

/** What `work` gives, and the most connections that a process had to a port meanwhile, sampled once a second. */
export function mostConnections(pid, port, work) {
  const count = async () => (await mustRun(['ss', '-Htnp', 'dport', `:${port}`])).split(`pid=${pid},`).length - 1;
  return highestDuring(work, count, 1000);
}

/** Calls `change` so many times a second, whatever the earlier calls are doing. Gives the results, and the rate reached. */
export async function atRate(perSecond, count, change) {
  const began = performance.now();
  const changes = [];
  for (let index = 0; index < count; index++) {
    const due = began + (index * 1000) / perSecond - performance.now();
    if (due > 0) await sleep(due);
    changes.push(change(index));
  }
  const results = await Promise.all(changes);
  return { results, rate: (count * 1000) / (performance.now() - began) };
}

/** What `work` gives, and the percentage of all cores' time that was idle meanwhile. */
export async function idleDuring(work) {
  const idleMs = () => cpus().reduce((sum, { times }) => sum + times.idle, 0);
  const [began, before] = [performance.now(), idleMs()];
  const result = await work();
  return [result, Math.round(((idleMs() - before) * 100) / (performance.now() - began) / cpus().length)];
}

/** Runs a caller to its end, which must be a success. Resolves to the time of its exit. */
export async function exitOf(argv, options) {
  const { code, output } = await run(argv, options);
  const at = performance.now();
  if (code !== 0) throw new Error(`${argv.join(' ')} exited ${code}: ${output.slice(-2000)}`);
  return at;
}

/** untild's requests to the API server so far, by verb. */
export async function apiRequests(untild) {
  const counts = {};
  for (const verb of ['get', 'list', 'watch']) counts[verb] = await requestsOf(untild, verb);
  return counts;
}

/** Calls `work` for each index from `from` up to `to`, a few at a time. */
export async function inParallel(from, to, work, width = 8) {
  let next = from;
  const worker = async () => {
    while (next < to) await work(next++);
  };
  await Promise.all(Array.from({ length: width }, worker));
}

/** Takes turns between the callers, so that whatever else the machine does falls on all alike. Gives each one's median. */
export async function inTurns(runs, ids, measure) {
  const times = Object.fromEntries(ids.map((id) => [id, []]));
  for (let run = 0; run < runs; run++) for (const id of ids) times[id].push(await measure(id, run));
  return Object.fromEntries(ids.map((id) => [id, median(times[id])]));
}
