// Whether a static pod's manifest runs, as the container runtime tells it.
import type { Run, RuntimeContents, Sandbox } from '../../host/cri.js';
import type { InvalidStaticPodFile, StaticPodFile, StaticPodContainer } from '../../host/kubelet.js';
import { isAmongNames } from '../../query/image.js';
import { maskLog } from '../../util/mask.js';
import { join, span, timestamp } from '../../util/text.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import { containerProvingMs, describeRestarts, LOST } from '../objects/crash-loop.js';
import { crashLoop } from '../objects/pod-status.js';
import { restartsAlways } from '../objects/pod.js';

/** A run must last this long to count. Probes can't be seen here, and even a program with bad flags runs briefly. */
export const MIN_RUN_MS = 3000;
/** The kubelet reads the folder at least every 20 s, and may be some seconds late. */
const NOTICE_MS = 30_000;
/** A name with a tag, as opposed to a digest or an ID. */
const TAGGED = /^(?!sha256:)[^@]+:[^@/]+$/;

export interface NodeView extends RuntimeContents {
  manifests: StaticPodFile[];
  /** A time from before the runtime was asked. */
  at: number;
  /** Since when the kubelet has been running, if it is seen to. */
  kubeletSince?: number;
}

export interface StaticPodResult extends ObjectResult {
  /** The log of the run that crashed. */
  logFile?: string;
}

/** The values that the static pods' containers have for a flag, which kubeadm writes as `--flag=value`. */
export function staticPodFlags(files: (StaticPodFile | InvalidStaticPodFile)[], flag: string): string[] {
  const containers = files.flatMap((file) => ('spec' in file ? file.spec.containers : []));
  const words = containers.flatMap(({ command, args }) => [command, args].flat()).map(String);
  return words.filter((word) => word.startsWith(`--${flag}=`)).map((word) => word.slice(`--${flag}=`.length));
}

/** The pod's sandboxes, the newest first. The node's name is not known, so `etcd` must not take `etcd-events-NODE`. */
function sandboxesOf({ name, namespace }: StaticPodFile, { manifests, sandboxes }: NodeView): Sandbox[] {
  const isNamedFor = (sandbox: Sandbox, manifest: Pick<StaticPodFile, 'name' | 'namespace'>): boolean =>
    sandbox.namespace === manifest.namespace && sandbox.name.startsWith(`${manifest.name}-`);
  const longer = manifests.filter((other) => other.name.length > name.length);
  const own = sandboxes
    .filter(
      (sandbox) => isNamedFor(sandbox, { name, namespace }) && !longer.some((other) => isNamedFor(sandbox, other)),
    )
    .sort((a, b) => b.createdAt - a.createdAt);
  return own.filter(({ uid }) => uid === own[0]!.uid);
}

/**
 * A blocker while the containers may be from before the manifest was rewritten. If the new file is another pod, the
 * kubelet stops them. So containers that outlast its next look at the folder, plus their grace period, are current.
 */
function evaluateChange({ changedAt }: StaticPodFile, sandbox: Sandbox, node: NodeView): ObjectResult | undefined {
  if (Math.floor(changedAt) <= sandbox.seenAt) return undefined;
  const neededMs = NOTICE_MS + Math.max(0, ...sandbox.runs.map(({ graceMs }) => graceMs));
  if (node.at >= Math.max(changedAt, node.kubeletSince ?? Infinity) + neededMs) return undefined;
  const until = node.kubeletSince
    ? `they count if the kubelet leaves them for ${span(neededMs)}`
    : "no kubelet's unit is seen to run";
  return pending('ManifestChanged', `its containers are older than its manifest, and ${until}`, timestamp(changedAt));
}

/** Blocks on an old image. A kubelet that has not reached an API server since its start never stops the old pod. */
function evaluateImage({ name, image }: StaticPodContainer, [run]: Run[], node: NodeView): ObjectResult | undefined {
  const aliases = node.images.get(image) ?? [];
  if (!run || isAmongNames(image, run.image) || run.image.some((each) => aliases.includes(each))) return undefined;
  // An image that has lost its tag may well have had the one in the manifest.
  const present = run.image.find((each) => (image.includes('@') ? each : TAGGED.test(each)));
  if (!present) return undefined;
  const result = pending('ManifestChanged', `container ${name} runs ${present}, and its manifest has ${image}`);
  return { ...result, hint: 'If that lasts, restart the kubelet.' };
}

export const describeExit = ({ exitCode, reason, message }: Run): string =>
  join(' ', `last exit ${exitCode}`, reason && `(${reason})`, maskLog(message));

/** `runs` are the container's own, the newest first. */
function evaluateRuns(name: string, [run, earlier]: Run[], at: number): StaticPodResult {
  const crash = run?.state === 'exited' ? run : earlier;
  if (!run || (run.state !== 'running' && !crash)) return pending('NotStarted', `container ${name} has not started`);
  const lastRun = crash && { ms: crash.finishedAt - crash.startedAt, reason: crash.reason };
  const neededMs = containerProvingMs(run.restarts, lastRun);
  if (run.state === 'running' && at - run.startedAt >= Math.max(neededMs, MIN_RUN_MS)) return PASS;
  if (!crash && neededMs > 0)
    return pending('CrashLooping', `container ${name} ${describeRestarts(run.restarts, neededMs)}`);
  if (!crash || LOST.includes(crash.reason)) return pending('Starting', `container ${name} is starting`);
  const loop = run.restarts >= 2 ? crashLoop(name, crash.exitCode) : undefined;
  const message = `container ${name} ${loop ? 'keeps crashing' : 'has crashed'}; ${describeExit(crash)}`;
  return { ...pending('CrashLooping', message, timestamp(crash.finishedAt)), loop, logFile: crash.logFile };
}

export function evaluateStaticPod(manifest: StaticPodFile, node: NodeView): StaticPodResult {
  const { file, name, namespace, spec } = manifest;
  const twin = node.manifests.find((each) => each.file !== file && each.name === name && each.namespace === namespace);
  if (twin) {
    const hint = 'The kubelet reads every file in the folder. Keep backups elsewhere.';
    return { ...pending('InvalidManifest', `both ${twin.file} and ${file} define it`), hint };
  }
  const sandboxes = sandboxesOf(manifest, node);
  const sandbox = sandboxes[0]?.isUp ? sandboxes[0] : undefined;
  const allRuns = sandbox ? sandboxes.flatMap(({ runs }) => runs).sort((a, b) => b.restarts - a.restarts) : [];
  const runsOf = ({ name }: StaticPodContainer): Run[] => allRuns.filter((run) => run.container === name);
  const inits = spec.initContainers ?? [];
  const [otherImage] = [...inits, ...spec.containers].flatMap((each) => evaluateImage(each, runsOf(each), node) ?? []);
  const changed = otherImage ?? (sandbox && evaluateChange(manifest, sandbox, node));
  if (changed) return changed;

  const evaluateContainer = (container: StaticPodContainer): StaticPodResult => {
    const runs = runsOf(container);
    const isInit = inits.includes(container) && container.restartPolicy !== 'Always';
    const mayEnd = isInit || !restartsAlways(spec, container);
    if (mayEnd && runs[0]?.state === 'exited' && runs[0].exitCode === 0) return PASS;
    if (runs[0]?.state !== 'running' && node.images.get(container.image)?.length === 0) {
      return pending('ImageMissing', `the runtime does not have the image ${container.image}`);
    }
    const result = evaluateRuns(container.name, runs, node.at);
    if (isInit && result === PASS) return pending('Starting', `init container ${container.name} is still running`);
    return result;
  };
  // Init containers may have been cleaned up once the others have started.
  const hasBegun = sandbox?.runs.some((run) => spec.containers.some((each) => each.name === run.container));
  const due = inits.filter(({ restartPolicy }) => !hasBegun || restartPolicy === 'Always');
  const blocking = [...due, ...spec.containers].map(evaluateContainer).filter((result) => result !== PASS);
  return blocking.find(({ logFile }) => logFile) ?? blocking[0] ?? PASS;
}
