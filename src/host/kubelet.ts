import { existsSync, readdirSync } from 'node:fs';
import { lstat, readdir, realpath, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { V1Container } from '@kubernetes/client-node';
import { now } from '../util/async.js';
import { distributions } from '../util/data.js';
import { codeOf, messageOf, orUndefined, UnavailableError } from '../util/errors.js';
import { parseFile, readText } from '../util/files.js';
import { isRecord } from '../util/text.js';
import { readFirstMap } from '../util/yaml.js';
import { flagsIn } from './kubelet-settings.js';
import { findUnit, type Unit } from './systemd.js';

const LOCAL_API_SERVER = /^https:\/\/(localhost|127\.0\.0\.1|\[::1\]):6443\/?$/;
const MAX_FILE_BYTES = 1024 * 1024;
/** Each change of each wait on nodes asks for the node's name, so it is kept for this long. */
const NAME_KEPT_MS = 1000;

export type StaticPodContainer = V1Container & { image: string };

/** A file in the kubelet's folder that defines a static pod. */
export interface StaticPodFile {
  file: string;
  /** When the file last changed, by this host's clock. Moving it or its folder into place counts as a change. */
  changedAt: number;
  name: string;
  namespace: string;
  spec: { containers: StaticPodContainer[]; initContainers?: StaticPodContainer[]; restartPolicy?: string };
}

export interface InvalidStaticPodFile {
  file: string;
  problem: string;
}

const areContainers = (list: unknown): list is StaticPodContainer[] =>
  Array.isArray(list) && list.every((each) => isRecord(each) && [each.name, each.image].every(isText));

/** The kubelet reads every file whose name has no dot in front, whatever its ending. */
const isReadByKubelet = (name: string): boolean => !name.startsWith('.');

const isText = (value: unknown): value is string => typeof value === 'string';

/**
 * When this path, or a folder above it, was last moved or linked into place. Moving a folder changes its ctime alone,
 * while adding a file to it changes its mtime too.
 */
async function movedAt(path: string): Promise<number> {
  const entry = await lstat(path);
  const own = entry.isDirectory() && entry.ctimeMs === entry.mtimeMs ? 0 : entry.ctimeMs;
  return path === dirname(path) ? 0 : Math.max(own, await movedAt(dirname(path)));
}

/** Undefined for what the kubelet skips too, such as a folder. */
async function readStaticPodFile(file: string): Promise<StaticPodFile | InvalidStaticPodFile | undefined> {
  const before = await stat(file).catch(() => undefined);
  if (!before?.isFile()) return undefined;
  if (before.size > MAX_FILE_BYTES) return { file, problem: 'it is larger than 1 MiB' };
  try {
    const { kind, metadata, spec } = readFirstMap(readText(file, '--static-pod-dir'));
    const changedAt = Math.max(await movedAt(file), await movedAt(await realpath(file)));
    if (kind !== 'Pod' || !isRecord(metadata) || !isText(metadata.name)) throw new Error('it is no Pod with a name');
    const { containers, initContainers } = isRecord(spec) ? spec : {};
    if (!areContainers(containers) || containers.length === 0 || !areContainers(initContainers ?? [])) {
      throw new Error('it needs containers, each with a name and an image');
    }
    const namespace = (isText(metadata.namespace) && metadata.namespace) || 'default';
    return { file, changedAt, name: metadata.name, namespace, spec: spec as StaticPodFile['spec'] };
  } catch (error) {
    if (codeOf(error) === 'EACCES') throw new UnavailableError(messageOf(error));
    return { file, problem: messageOf(error) };
  }
}

type NodeCluster = Record<string, string | undefined>;

function clustersIn(kubeconfig: string): NodeCluster[] {
  if (!existsSync(kubeconfig)) return [];
  const { clusters } = parseFile(kubeconfig, '--static-pod-dir', readFirstMap) as {
    clusters?: { cluster?: NodeCluster }[];
  };
  return (clusters ?? []).flatMap(({ cluster }) => (cluster ? [cluster] : []));
}

/** A folder that untild can't read may have some. */
function mayHaveStaticPods(folder: string): boolean {
  return orUndefined(() => readdirSync(folder))?.some(isReadByKubelet) ?? true;
}

function readNodeName(): string {
  const overrideIn = (file: string): string | undefined =>
    orUndefined(() => flagsIn(readText(file, 'EnvironmentFile'))['hostname-override']);
  return (distributions.kubelet_flag_files.map(overrideIn).find(Boolean) ?? hostname()).toLowerCase();
}

/** This host's kubelet, as far as its files and its unit show it. */
export class Kubelet {
  private name = { value: '', readAt: -Infinity };

  constructor(private readonly given: { staticPodDir?: string; kubeletUnit?: string }) {}

  /** The static pod folder. It is looked for at each use, since an install may create it at any time. */
  get folder(): string {
    if (this.given.staticPodDir) return resolve(this.given.staticPodDir);
    const usual = distributions.static_pod_folders;
    // The kubelet's package leaves an empty folder on any host.
    const present = usual.filter((path) => existsSync(path));
    return (present.length > 1 ? present.find(mayHaveStaticPods) : undefined) ?? present[0] ?? usual[0]!;
  }

  async staticPodFiles(): Promise<(StaticPodFile | InvalidStaticPodFile)[]> {
    const { folder } = this;
    const found = await Promise.all((await this.fileNames()).map((name) => readStaticPodFile(join(folder, name))));
    return found.filter((each) => each !== undefined);
  }

  /** Undefined if there is no such unit, or no systemd. */
  unit(signal: AbortSignal): Promise<Unit | undefined> {
    return findUnit(this.given.kubeletUnit ? [this.given.kubeletUnit] : distributions.kubelet_units, signal);
  }

  /** Whether this host is the node of that name. Either name may lack its domain. */
  isNamed(node: string): boolean {
    if (now() - this.name.readAt > NAME_KEPT_MS) this.name = { value: readNodeName(), readAt: now() };
    const { value } = this.name;
    return node === value || node.startsWith(`${value}.`) || value.startsWith(`${node}.`);
  }

  /** Whether this host runs kube-apiserver as a static pod. */
  async isControlPlane(): Promise<boolean> {
    return (await this.fileNames()).some((name) => name.startsWith('kube-apiserver'));
  }

  /** Whether this host belongs to that cluster. Undefined if it has no kubeconfig to tell by, as before a join. */
  belongsTo({ server, ca }: { server: string; ca?: string }): boolean | undefined {
    if (LOCAL_API_SERVER.test(server)) return true;
    const own = distributions.node_kubeconfigs.flatMap((name) => clustersIn(join(dirname(this.folder), name)));
    const caOf = (cluster: NodeCluster): string => atob(cluster['certificate-authority-data'] ?? '');
    return own.length > 0
      ? own.some((cluster) => cluster.server === server || (ca && caOf(cluster) === ca))
      : undefined;
  }

  private async fileNames(): Promise<string[]> {
    try {
      return (await readdir(this.folder)).filter(isReadByKubelet).sort();
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return [];
      throw new UnavailableError(`cannot read the static pod folder: ${messageOf(error)}`);
    }
  }
}
