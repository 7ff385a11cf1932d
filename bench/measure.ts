import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { requestsOf } from '../test/lab/observe.js';
import { run } from '../test/lab/processes.js';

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

/** The CPU time in ms that a process has used, in all its threads. Linux counts it in hundredths of a second. */
export function cpu(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) * 10;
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
