// Whether a large body holds up anyone else. It needs no cluster.
import { LARGE_BODIES, manifests } from '../test/http/large-bodies.js';
import { startUntild, UNTILD } from '../test/lab/untild.js';
import { longestStall, memory, ms } from './measure.js';

const start = () => startUntild({ command: [UNTILD[0], '--max-old-space-size=256', UNTILD[1]] });

async function eachShape(report) {
  const untild = await start();
  const stalls = [];
  for (const [title, check, make] of LARGE_BODIES) {
    const body = make();
    stalls.push({ title, stall: await longestStall(untild, () => untild.request('POST', `/v1/check/${check}`, body)) });
  }
  const [{ title, stall }] = stalls.sort((a, b) => b.stall - a.stall);
  const what = `${stalls.length} shapes of the largest body, with a heap of 256 MB: the longest that \`/healthz\` waits`;
  report(what, '250 ms', `${ms(stall)}, for ${title}`, stall <= 250);
  report('the same: peak RSS', '', `${memory(untild.pid, 'VmHWM')} MB`);
  await untild.stop();
}

async function callersWhoLeave(report) {
  const untild = await start();
  const body = manifests(14);
  const leave = () => untild.request('POST', '/v1/wait/ready', body, { signal: AbortSignal.timeout(1000) });
  await Promise.allSettled(Array.from({ length: 16 }, leave));
  const began = performance.now();
  await untild.request('POST', '/v1/check/ready', manifests(1 / 16));
  const measured = `${ms(performance.now() - began)}; ${memory(untild.pid, 'VmHWM')} MB`;
  report('16 callers send 14 MB of YAML and hang up: a small call after them; peak RSS', '', measured);
  await untild.stop();
}

export async function bodies(report) {
  await eachShape(report);
  await callersWhoLeave(report);
}
