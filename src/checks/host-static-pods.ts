import type { InvalidStaticPodFile, StaticPodFile } from '../host/kubelet.js';
import type { Unit } from '../host/systemd.js';
import type { Blocker, HostStaticPodsParams } from '../params/types.js';
import { messageOf } from '../util/errors.js';
import { toBlocker } from './blocker.js';
import type { PollCheck, Sources } from './check.js';
import { evaluateStaticPod, type StaticPodResult } from './objects/static-pod-file.js';
import { pullError } from './objects/pod-status.js';
import { PASS, pending, unknown, type CheckResult, type Finding } from './result.js';
import { resultOf } from './set/tally.js';
import { evaluateActive, withHistory } from './systemd-unit.js';

/** How far back the kubelet's journal is searched. Without an API server it writes a few lines a second. */
const SEARCHED_LINES = 500;
const WRAPPING = /^failed to "\w+" for "[^"]*" with \w+: "|^can't process config file "[^"]*": |"$/g;

interface Observed {
  folder: string;
  items: Finding[];
  /** Why the kubelet is not running, if that is so and something blocks. */
  kubelet?: Finding;
}

/** The deepest cause comes first. The API server exits without etcd, and the controllers without the API server. */
function depthOf({ name, reason }: Blocker): number {
  const deepestFirst = [
    reason === 'InvalidManifest',
    reason === 'ImageMissing',
    name.startsWith('etcd') && reason !== 'Starting',
    name === 'kube-apiserver' && reason !== 'Starting',
    reason === 'CrashLooping',
    true,
  ];
  return deepestFirst.indexOf(true);
}

/** Why the kubelet last said that it refuses this manifest or can't start its pod, without each layer's wrapping. */
function kubeletError({ file, name, namespace }: StaticPodFile, journal: string): string {
  const isAboutPod = (line: string): boolean =>
    line.startsWith('"Error syncing pod') && line.includes(` pod="${namespace}/${name}-`);
  const line = journal
    .split('\n')
    .findLast((each) => each.includes(`${file}\\"`) || each.includes(`"${file}"`) || isAboutPod(each));
  const error = / err="(.*?[^\\])"( |$)/.exec(line ?? '')?.[1] ?? '';
  return pullError(error.replace(/\\+"/g, '"').replace(WRAPPING, ''));
}

/** Asks the runtime once, and returns a function that gives each static pod's result, with its log if it blocks. */
async function readPods(
  manifests: StaticPodFile[],
  kubelet: Unit | undefined,
  sources: Sources,
  signal: AbortSignal,
): Promise<(manifest: StaticPodFile) => Promise<StaticPodResult>> {
  const at = Date.now();
  const containers = manifests.flatMap(({ spec }) => [...(spec.initContainers ?? []), ...spec.containers]);
  const runtime = await sources.runtimes.staticPods([...new Set(containers.map(({ image }) => image))]);
  let journal: Promise<string> | undefined;
  return async (manifest) => {
    const result = evaluateStaticPod(manifest, { ...runtime, manifests, at, kubeletSince: kubelet?.run?.since });
    const { logFile, reason } = result;
    if (logFile) return { ...result, ...(await sources.excerpt(() => sources.readContainerLog(logFile))) };
    if (!kubelet || !['NotStarted', 'ImageMissing'].includes(reason)) return result;
    const { log } = await sources.excerpt(async () => {
      journal ??= sources.readJournal(kubelet, SEARCHED_LINES, signal);
      return kubeletError(manifest, await journal);
    });
    return { ...result, log };
  };
}

const invalidItem = ({ file, problem }: InvalidStaticPodFile): Finding => ({
  ref: { kind: 'Manifest', name: file },
  result: pending('InvalidManifest', problem),
});

async function observe(names: string[] | undefined, sources: Sources, signal: AbortSignal): Promise<Observed> {
  const { folder } = sources.kubelet;
  const [files, unit] = await Promise.all([sources.kubelet.staticPodFiles(), sources.kubelet.unit(signal)]);
  const manifests = files.filter((each) => 'spec' in each);
  const chosen = manifests.filter(({ name }) => names?.includes(name) ?? true);
  const absent = (names ?? []).filter((name) => !chosen.some((each) => each.name === name));
  // A file that can't be read may be that of any pod that is missing.
  const invalid = names && absent.length === 0 ? [] : files.filter((each) => 'problem' in each);
  const notFound = pending('NotFound', `no manifest in ${folder} has that name`);
  const items: Finding[] = [
    ...invalid.map(invalidItem),
    ...absent.map((name) => ({ ref: { kind: 'StaticPod', name }, result: notFound })),
  ];
  if (chosen.length === 0) return { folder, items };

  const resultFor = await readPods(manifests, unit, sources, signal).catch(
    (error: unknown) => () => unknown('Unreachable', messageOf(error)),
  );
  for (const manifest of chosen) {
    const { name, namespace } = manifest;
    items.push({ ref: { kind: 'StaticPod', name, namespace }, result: await resultFor(manifest) });
  }
  if (!unit || items.every(({ result }) => result === PASS)) return { folder, items };
  const result = evaluateActive(await withHistory(unit, sources, signal));
  return {
    folder,
    items,
    kubelet: result === PASS ? undefined : { ref: { kind: 'Unit', name: unit.properties.Id! }, result },
  };
}

function evaluate({ folder, items, kubelet }: Observed): CheckResult {
  const result = resultOf('static pods running', items, { whyEmpty: `${folder} holds no manifest` });
  const causes = kubelet ? [toBlocker(kubelet)] : [];
  const blockers = [...causes, ...result.blockers.toSorted((a, b) => depthOf(a) - depthOf(b))];
  return { ...result, blockers, blocked: result.blocked + causes.length, reason: (blockers[0] ?? result).reason };
}

export function hostStaticPods({ name }: Pick<HostStaticPodsParams, 'name'>): PollCheck<Observed> {
  return { everyMs: 500, observe: (sources, signal) => observe(name, sources, signal), evaluate };
}
