// Whether a large body, or a request that asks for much, holds up anyone else.
import { setTimeout as sleep } from 'node:timers/promises';
import { LARGE_BODIES, manifests } from '../test/http/large-bodies.js';
import { noRuntimes, PAST_LIMITS, times, WITHIN_LIMITS } from '../test/http/large-requests.js';
import { startCluster } from '../test/lab/cluster.js';
import { deployment } from '../test/lab/objects.js';
import { startUntild, UNTILD } from '../test/lab/untild.js';
import { longestStall, memory, ms } from './measure.js';

const start = (options) => startUntild({ ...options, command: [UNTILD[0], '--max-old-space-size=256', UNTILD[1]] });

async function eachShape(report, what, shapes, options) {
  const untild = await start(options);
  const stalls = [];
  for (const [title, check, make] of shapes) {
    const made = make();
    const body = typeof made === 'string' ? made : JSON.stringify(made);
    async function ask() {
      await untild.request('POST', options ? `/v1/wait/${check}?timeout=3` : `/v1/check/${check}`, body);
      // What a wait has opened is closed after its reply.
      if (options) await sleep(1000);
    }
    stalls.push({ title, stall: await longestStall(untild, ask) });
  }
  const [{ title, stall }] = stalls.sort((a, b) => b.stall - a.stall);
  const measure = `${stalls.length} ${what}, with a heap of 256 MB: the longest that \`/healthz\` waits`;
  report(measure, '250 ms', `${ms(stall)}, for ${title}`, stall <= 250);
  report('the same: peak RSS', '', `${memory(untild.pid, 'VmHWM')} MB`);
  await untild.stop();
}

async function largeRequests(report) {
  const cluster = await startCluster();
  const options = { kubeconfig: cluster.kubeconfig, args: ['--trust-local', ...noRuntimes(cluster.dir)] };
  for (let batch = 0; batch < 200; batch++) {
    await Promise.all(times(10, (index) => cluster.create(deployment('default', `web-${batch}-${index}`))));
  }
  const sameDeployments = (count) => () => ({
    checks: times(count, (index) => ({ check: 'ready', kind: 'deploy', ignore: `other${index}` })),
  });
  const within = [...WITHIN_LIMITS, ['three checks of the same 2,000 Deployments', 'all', sameDeployments(3)]];
  const past = [...PAST_LIMITS, ['50 checks of the same 2,000 Deployments', 'all', sameDeployments(50)]];
  await eachShape(report, 'requests at the limits', within, options);
  await eachShape(report, 'requests past the limits', past, options);
  await cluster.stop();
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
  await eachShape(report, 'shapes of the largest body', LARGE_BODIES);
  await largeRequests(report);
  await callersWhoLeave(report);
}
