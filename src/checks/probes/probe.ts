// The checks of a node are lists of probes. Each probe looks at one thing, and says what to mend.
import type { KubeletSettings } from '../../host/kubelet-settings.js';
import type { Kubelet } from '../../host/kubelet.js';
import type { RuntimeStatus } from '../../host/runtime-status.js';
import type { Runtime } from '../../host/runtime.js';
import type { Unit } from '../../host/systemd.js';
import { asError, messageOf } from '../../util/errors.js';
import type { Sources } from '../check.js';
import { PASS, unknown, type CheckResult, type Finding, type ObjectResult } from '../result.js';
import { resultOf } from '../set/tally.js';

/** What several probes need. It is read once for each look at the host. */
export interface Machine {
  sources: Sources;
  signal: AbortSignal;
  kubelet: KubeletSettings;
  /** The kubelet's unit, or why systemd did not say whether there is one. */
  unit?: Unit;
  systemdError?: Error;
  runtime: Runtime;
  /** The runtime's status, or why it gave none. */
  status?: RuntimeStatus;
  runtimeError?: Error;
  /** The manifests are read when the first probe asks for them. */
  staticPodFiles: Kubelet['staticPodFiles'];
}

/** Gives a result of its own, or findings on units, files and pods. One that throws has not been able to see. */
export type Probe = (machine: Machine) => ObjectResult | Finding[] | Promise<ObjectResult | Finding[]>;

/** For a probe that needs something which an earlier probe has found missing. */
export const SKIPPED: Finding[] = [];

/** For a probe that does not apply to this host. It does not count, and the reply has the note. */
export const notApplicable = (note: string): ObjectResult => ({ ...PASS, leftOut: true, note });

/** `runtimeName` replaces the kubelet's runtime. */
export async function readMachine(sources: Sources, signal: AbortSignal, runtimeName?: string): Promise<Machine> {
  const { runtimes } = sources;
  const errors: Pick<Machine, 'systemdError' | 'runtimeError'> = {};
  const unit = await sources.kubelet.unit(signal).catch((error) => void (errors.systemdError = asError(error)));
  const kubelet = await sources.readKubeletSettings(unit);
  const runtime = runtimeName ? runtimes.named(runtimeName) : await runtimes.find(kubelet.runtimeEndpoint, signal);
  const status = await runtimes.status(runtime).catch((error) => void (errors.runtimeError = asError(error)));
  let files: ReturnType<Machine['staticPodFiles']> | undefined;
  const staticPodFiles: Machine['staticPodFiles'] = () => (files ??= sources.kubelet.staticPodFiles());
  return { sources, signal, kubelet, unit, runtime, status, staticPodFiles, ...errors };
}

/** Runs the probes side by side. The findings keep their order, so list the deepest cause first. */
export async function runProbes(probes: Record<string, Probe>, machine: Machine): Promise<Finding[]> {
  async function run([name, probe]: [string, Probe]): Promise<Finding[]> {
    const ref = { kind: 'Probe', name };
    try {
      const found = await probe(machine);
      return Array.isArray(found) ? found : [{ ref, result: found }];
    } catch (error) {
      return [{ ref, result: unknown('Unreachable', messageOf(error)) }];
    }
  }
  return (await Promise.all(Object.entries(probes).map(run))).flat();
}

/** As `resultOf`, with the blockers in the order of the findings. */
export function inOrder(noun: string, findings: Finding[], whyEmpty?: string): CheckResult {
  const result = resultOf(noun, findings, { whyEmpty });
  const blockers = result.blockers.toSorted((a, b) => findings.indexOf(a.finding) - findings.indexOf(b.finding));
  return { ...result, blockers, reason: (blockers[0] ?? result).reason };
}
