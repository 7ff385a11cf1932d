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

/** A runtime with its status, or why it gave none. */
export interface RuntimeAnswer {
  sources: Sources;
  signal: AbortSignal;
  runtime: Runtime;
  status?: RuntimeStatus;
  runtimeError?: Error;
}

/** What several probes need. It is read once for each look at the host. */
export interface Machine extends RuntimeAnswer {
  kubelet: KubeletSettings;
  /** The kubelet's unit, or why systemd did not say whether there is one. */
  unit?: Unit;
  systemdError?: Error;
  /** The manifests are read when the first probe asks for them. */
  staticPodFiles: Kubelet['staticPodFiles'];
}

/** Gives a result of its own, or findings on units, files and pods. One that throws has not been able to see. */
export type Probe = (machine: Machine) => ObjectResult | Finding[] | Promise<ObjectResult | Finding[]>;

/** For a probe that needs something which an earlier probe has found missing. */
export const SKIPPED: Finding[] = [];

/** For a probe that does not apply to this host. It does not count, and the reply has the note. */
export const notApplicable = (note: string): ObjectResult => ({ ...PASS, leftOut: true, note });

export function askRuntime(sources: Sources, signal: AbortSignal, runtime: Runtime): Promise<RuntimeAnswer> {
  return sources.runtimes.status(runtime).then(
    (status) => ({ sources, signal, runtime, status }),
    (error) => ({ sources, signal, runtime, runtimeError: asError(error) }),
  );
}

export async function readMachine(sources: Sources, signal: AbortSignal): Promise<Machine> {
  let systemdError: Error | undefined;
  const unit = await sources.kubelet.unit(signal).catch((error) => void (systemdError = asError(error)));
  const kubelet = await sources.readKubeletSettings(unit);
  const answer = await askRuntime(sources, signal, await sources.runtimes.find(kubelet.runtimeEndpoint, signal));
  let files: ReturnType<Machine['staticPodFiles']> | undefined;
  const staticPodFiles: Machine['staticPodFiles'] = () => (files ??= sources.kubelet.staticPodFiles());
  return { ...answer, kubelet, unit, systemdError, staticPodFiles };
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
