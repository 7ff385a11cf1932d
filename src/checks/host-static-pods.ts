import type { HostStaticPodsParams } from '../params/types.js';
import { toBlocker } from './blocker.js';
import type { PollCheck } from './check.js';
import { certificatesValid } from './probes/certificates.js';
import { kubeletUp } from './probes/kubelet.js';
import { inOrder, readMachine, runProbes, type Machine } from './probes/probe.js';
import { cgroupDriversAgree, runtimeReady } from './probes/runtime.js';
import { staticPodsRun } from './probes/static-pods.js';
import { PASS, type CheckResult, type Finding } from './result.js';

/** What may keep a static pod from running, the deepest first. */
const CAUSES = {
  runtime: runtimeReady,
  certificates: certificatesValid,
  kubelet: kubeletUp,
  'cgroup-driver': cgroupDriversAgree,
};

interface Observed {
  folder: string;
  pods: Finding[];
  /** These only explain why a pod blocks, and are not counted. */
  causes: Finding[];
}

export async function observeStaticPods(machine: Machine, names?: string[]): Promise<Observed> {
  const pods = await staticPodsRun(machine, names);
  const found = pods.every(({ result }) => result === PASS) ? [] : await runProbes(CAUSES, machine);
  const causes = found.filter(({ result }) => result.state === 'pending' && result.reason !== 'NotFound');
  return { folder: machine.sources.kubelet.folder, pods, causes };
}

function evaluate({ folder, pods, causes }: Observed): CheckResult {
  const result = inOrder('static pods running', pods, `${folder} holds no manifest`);
  const blockers = [...causes.map(toBlocker), ...result.blockers];
  const { reason } = result.state === 'unknown' ? result : (blockers[0] ?? result);
  return { ...result, blockers, blocked: result.blocked + causes.length, reason };
}

export function hostStaticPods({ name }: HostStaticPodsParams): PollCheck<Observed> {
  return {
    everyMs: 500,
    observe: async (sources, signal) => observeStaticPods(await readMachine(sources, signal), name),
    evaluate,
  };
}
