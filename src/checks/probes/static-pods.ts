// The probe of the manifests in the kubelet's folder.
import type { InvalidStaticPodFile, StaticPodFile } from '../../host/kubelet.js';
import { messageOf } from '../../util/errors.js';
import { pullError } from '../objects/pod-status.js';
import { pending, unknown, type Finding } from '../result.js';
import type { Machine } from './probe.js';
import { evaluateStaticPod, type StaticPodResult } from './static-pod-file.js';

/** How far back the kubelet's journal is searched. Without an API server it writes a few lines a second. */
const SEARCHED_LINES = 500;
const WRAPPING =
  /^failed to "\w+" for "[^"]*" with \w+: "(Failed to create sandbox for pod "[^"]*": )?|^can't process config file "[^"]*": |"$/g;

/** The deepest cause comes first. The API server exits without etcd, and the controllers without the API server. */
function depthOf({ ref: { name }, result: { reason } }: Finding): number {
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
  { sources, signal, unit: kubelet, runtime }: Machine,
): Promise<(manifest: StaticPodFile) => Promise<StaticPodResult>> {
  const at = Date.now();
  const containers = manifests.flatMap(({ spec }) => [...(spec.initContainers ?? []), ...spec.containers]);
  const contents = await sources.runtimes.staticPods(runtime, [...new Set(containers.map(({ image }) => image))]);
  let journal: Promise<string> | undefined;
  return async (manifest) => {
    const result = evaluateStaticPod(manifest, { ...contents, manifests, at, kubeletSince: kubelet?.run?.since });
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

/** A finding for each static pod, or for each of those named. */
export async function staticPodsRun(machine: Machine, names?: string[]): Promise<Finding[]> {
  const { folder } = machine.sources.kubelet;
  const files = await machine.staticPodFiles();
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
  if (chosen.length === 0) return items;

  const resultFor = await readPods(manifests, machine).catch(
    (error: unknown) => () => unknown('Unreachable', messageOf(error)),
  );
  for (const manifest of chosen) {
    const { name, namespace } = manifest;
    items.push({ ref: { kind: 'StaticPod', name, namespace }, result: await resultFor(manifest) });
  }
  return items.sort((a, b) => depthOf(a) - depthOf(b));
}
