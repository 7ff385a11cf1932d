// Whether a static pod's manifest runs, as the container runtime tells it.
import type { Run, RuntimeState, Sandbox } from '../../host/cri.js';
import type { Manifest, ManifestContainer } from '../../host/kubelet.js';
import { join, span } from '../../util/text.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import { LOST, provingMs } from './crash-loop.js';

/** No probe is in sight here, and a program that refuses its flags runs for a moment too. */
const MIN_RUN_MS = 3000;
/** The kubelet reads the folder at least every 20 s, and may be some seconds late. */
const NOTICE_MS = 30_000;

export interface NodeState extends RuntimeState {
  manifests: Manifest[];
  /** A time from before the runtime was asked. */
  at: number;
  /** Since when the kubelet has been running, if it is seen to. */
  kubeletSince?: number;
}

export interface ManifestResult extends ObjectResult {
  /** The log of the run that crashed. */
  logFile?: string;
}

/** The pod's sandboxes, the newest first. The node's name is not known, so `etcd` must not take `etcd-events-NODE`. */
function sandboxesOf({ name, namespace }: Manifest, { manifests, sandboxes }: NodeState): Sandbox[] {
  const isNamedFor = (sandbox: Sandbox, manifest: Pick<Manifest, 'name' | 'namespace'>): boolean =>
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
 * Only the kubelet can tell whether a file that was written again is another pod. If it is, the kubelet stops the old
 * containers. So those that outlast its notice and their grace period are of the manifest as it is.
 */
function evaluateChange({ changedAt }: Manifest, sandbox: Sandbox, node: NodeState): ObjectResult | undefined {
  if (Math.floor(changedAt) <= sandbox.seenAt) return undefined;
  const neededMs = NOTICE_MS + Math.max(0, ...sandbox.runs.map(({ graceMs }) => graceMs));
  if (node.at >= Math.max(changedAt, node.kubeletSince ?? Infinity) + neededMs) return undefined;
  const until = node.kubeletSince
    ? `they count if the kubelet leaves them for ${span(neededMs)}`
    : "no kubelet's unit is seen to run";
  return pending('ManifestChanged', `its containers are older than its manifest, and ${until}`, timeOf(changedAt));
}

const timeOf = (ms: number): string => new Date(ms).toISOString().replace(/\.\d+/, '');

const describeExit = ({ exitCode, reason, message }: Run): string =>
  join(' ', `last exit ${exitCode}`, reason && `(${reason})`, message);

/** `runs` are the container's own, the newest first. */
function evaluateRuns(name: string, [run, earlier]: Run[], at: number): ManifestResult {
  const crash = run?.state === 'exited' ? run : earlier;
  if (!run || (run.state !== 'running' && !crash)) return pending('NotStarted', `container ${name} has not started`);
  const isLoop = crash && run.restarts >= 2 && !LOST.includes(crash.reason);
  const neededMs = isLoop ? provingMs(crash.finishedAt - crash.startedAt) : MIN_RUN_MS;
  if (run.state === 'running' && at - run.startedAt >= neededMs) return PASS;
  if (!crash || LOST.includes(crash.reason)) return pending('Starting', `container ${name} is starting`);
  const message = `container ${name} ${run.restarts >= 2 ? 'keeps crashing' : 'has crashed'}; ${describeExit(crash)}`;
  return { ...pending('CrashLooping', message, timeOf(crash.finishedAt)), logFile: crash.logFile };
}

export function evaluateManifest(manifest: Manifest, node: NodeState): ManifestResult {
  const { file, name, namespace, spec } = manifest;
  const twin = node.manifests.find((each) => each.file !== file && each.name === name && each.namespace === namespace);
  if (twin) {
    const hint = 'The kubelet reads every file in the folder. Keep backups elsewhere.';
    return { ...pending('InvalidManifest', `both ${twin.file} and ${file} define it`), hint };
  }
  const sandboxes = sandboxesOf(manifest, node);
  const sandbox = sandboxes[0]?.isUp ? sandboxes[0] : undefined;
  const changed = sandbox && evaluateChange(manifest, sandbox, node);
  if (changed) return changed;

  const inits = spec.initContainers ?? [];
  const evaluateContainer = (container: ManifestContainer): ManifestResult => {
    const all = sandbox ? sandboxes.flatMap(({ runs }) => runs) : [];
    const runs = all.filter((run) => run.container === container.name).sort((a, b) => b.restarts - a.restarts);
    const isInit = inits.includes(container) && container.restartPolicy !== 'Always';
    const mayEnd = isInit || ['Never', 'OnFailure'].includes(spec.restartPolicy ?? '');
    if (mayEnd && runs[0]?.state === 'exited' && runs[0].exitCode === 0) return PASS;
    if (runs[0]?.state !== 'running' && node.missingImages.includes(container.image)) {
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
