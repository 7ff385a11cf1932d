// The probes of the container runtime.
import type { Run, Sandbox } from '../../host/cri.js';
import { parseImage } from '../../query/image.js';
import { nameOf } from '../../util/blocker-text.js';
import { kubernetes } from '../../util/data.js';
import { codeOf, messageOf } from '../../util/errors.js';
import { join } from '../../util/text.js';
import { PASS, pending, unknown, type Finding, type ObjectResult } from '../result.js';
import { evaluateActive, withHistory } from '../systemd-unit.js';
import { notApplicable, SKIPPED, type Machine, type RuntimeAnswer } from './probe.js';
import { describeExit } from './static-pod-file.js';

/** From this version on, the kubelet takes the cgroup driver that a runtime offers, whatever its own setting. */
const TAKES_OFFERED_DRIVER = 31;
const LOGGED_DRIVER = /based on Node Config.*CgroupDriver\W+(cgroupfs|systemd)/;
const STARTUP_LINES = 200;
/** containerd starts without a plugin that it can't load. */
const CRI_NOT_LOADED = /failed to load plugin.*cri.* error="(.*)"/;

async function whyNoStatus({ sources, signal, runtime, runtimeError: error }: RuntimeAnswer): Promise<ObjectResult> {
  const code = codeOf(error);
  if (code === 'EACCES') return unknown('Unreachable', messageOf(error));
  const unit = await sources.runtimes.unitOf(runtime, signal);
  if (code === 'NO_CRI') {
    const read = async (): Promise<string> =>
      CRI_NOT_LOADED.exec(await sources.readJournal(unit!, STARTUP_LINES, signal))?.[1] ?? '';
    const { log } = unit ? await sources.excerpt(read) : {};
    return { ...pending('CriNotServed', 'it runs, but does not serve the CRI'), log };
  }
  const ofUnit = unit ? evaluateActive(await withHistory(unit, sources, signal)) : PASS;
  if (ofUnit !== PASS)
    return { ...ofUnit, reason: 'RuntimeDown', message: `${unit!.properties.Id}: ${ofUnit.message}` };
  return pending(code === 'NO_SOCKET' && !unit ? 'NotFound' : 'RuntimeDown', messageOf(error));
}

/** The runtime's own words, unless it says that this condition is true. */
function whyNot(type: string, { status }: RuntimeAnswer): string | undefined {
  const condition = status!.conditions.find((each) => each.type === type);
  return condition?.isTrue ? undefined : condition?.message || `it does not say ${type}`;
}

export async function runtimeReady(answer: RuntimeAnswer): Promise<Finding[]> {
  const ref = { kind: 'Runtime', name: answer.runtime.name };
  if (!answer.status) return [{ ref, result: await whyNoStatus(answer) }];
  const why = whyNot('RuntimeReady', answer);
  return [{ ref, result: why ? pending('RuntimeNotReady', why) : PASS }];
}

/** A runtime pulls this image for the first pod that needs it. Until then, a wrong one looks like a good one. */
export async function sandboxImagePulled({ sources, runtime, status }: Machine): Promise<ObjectResult | Finding[]> {
  const image = status?.sandboxImage;
  if (!image) return SKIPPED;
  if ((await sources.runtimes.imageNames(runtime, parseImage(image))).length > 0) return PASS;
  return pending('SandboxImageMissing', `${runtime.name} has not pulled its sandbox image ${image}`);
}

/** The crash in a network plugin's pod, which is one that mounts a folder of the CNI. */
function pluginCrash({ isUp, runs }: Sandbox): Run | undefined {
  if (!isUp || !runs.some(({ mounts }) => mounts.some((path) => path.includes(kubernetes.cni_paths_contain))))
    return undefined;
  const isLatest = (run: Run): boolean =>
    !runs.some((other) => other.container === run.container && other.restarts > run.restarts);
  return runs.find((run) => run.state === 'exited' && run.exitCode !== 0 && isLatest(run));
}

export async function networkReady(machine: Machine): Promise<ObjectResult | Finding[]> {
  const { sources, runtime, status } = machine;
  if (!status) return SKIPPED;
  const why = whyNot('NetworkReady', machine);
  if (!why) {
    const { folder, programFolders = [], missing = [] } = status.cni ?? {};
    const message = `the CNI configuration in ${folder} needs ${missing.join(' and ')} in ${programFolders.join(' or ')}`;
    return missing.length > 0 ? pending('CniProgramMissing', message) : PASS;
  }
  for (const sandbox of await sources.runtimes.sandboxes(runtime, { withRuns: true })) {
    const crash = pluginCrash(sandbox);
    if (!crash) continue;
    const message = `pod ${nameOf({ kind: 'Pod', ...sandbox })}: container ${crash.container} has crashed; ${describeExit(crash)}`;
    const excerpt = await sources.excerpt(() => sources.readContainerLog(crash.logFile));
    return { ...pending('NetworkNotReady', message), ...excerpt };
  }
  return pending('NetworkNotReady', why);
}

/** The kubelet's files may have changed since it started, so the driver that it logged at its start counts first. */
export async function cgroupDriversAgree(machine: Machine): Promise<ObjectResult | Finding[]> {
  const { sources, signal, kubelet, unit, runtime, status } = machine;
  if (!status) return SKIPPED;
  const logged = unit && LOGGED_DRIVER.exec(await sources.readStart(unit, signal))?.[1];
  const [ofKubelet, ofRuntime] = [logged ?? kubelet.cgroupDriver, status.cgroupDriver];
  if (!ofKubelet || !ofRuntime) {
    return notApplicable(`${ofKubelet ? runtime.name : 'the kubelet'} does not show its cgroup driver`);
  }
  if (ofKubelet === ofRuntime) return PASS;
  if (!logged && status.offeredDriver && (await sources.readMinorVersion(kubelet)) >= TAKES_OFFERED_DRIVER) return PASS;
  const own =
    ofKubelet === kubelet.cgroupDriver
      ? join(' ', `uses ${ofKubelet}`, kubelet.configFile && `(${kubelet.configFile})`)
      : `started with ${ofKubelet}`;
  return pending('CgroupDriverMismatch', `the kubelet ${own}, and ${runtime.name} uses ${ofRuntime}`);
}
