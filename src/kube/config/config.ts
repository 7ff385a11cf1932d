import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { UnavailableError, codeOf, messageOf } from '../../util/errors.js';
import { parseFile, readText, unreadable } from '../../util/files.js';
import { readMap } from '../../util/yaml.js';
import { IN_CLUSTER, isInPod, loadFile, loadInCluster, resolveContext } from './context.js';
import type { ConfigFile, KubeContext } from './context.js';

const ABSENT = 'absent';

/** Changes whenever the file is written, replaced or removed. */
function fingerprint(path: string): string {
  try {
    const stat = statSync(path, { bigint: true, throwIfNoEntry: false });
    return stat ? `${stat.ino}/${stat.size}/${stat.ctimeNs}` : ABSENT;
  } catch (error) {
    return codeOf(error) === 'ENAMETOOLONG' ? ABSENT : String(codeOf(error));
  }
}

/** A value that is made from files, and made again when one of them changes. A failure is remembered likewise. */
class FileCache<T> {
  private fingerprints = new Map<string, string>();
  private result?: T | UnavailableError;

  /** `make` must call `dependOn` before it reads a file. `dependOn` returns whether the file exists. */
  constructor(private readonly make: (dependOn: (path: string) => boolean) => T) {}

  get(): T {
    const changed = [...this.fingerprints].some(([path, seen]) => fingerprint(path) !== seen);
    if (this.result === undefined || changed) this.result = this.remake();
    if (this.result instanceof UnavailableError) throw this.result;
    return this.result;
  }

  private remake(): T | UnavailableError {
    this.fingerprints = new Map();
    try {
      const value = this.make((path) => {
        this.fingerprints.set(path, fingerprint(path));
        return this.fingerprints.get(path) !== ABSENT;
      });
      // A new object would make the connections and caches start afresh, so an equal value keeps the old one.
      const same = JSON.stringify(value) === JSON.stringify(this.result);
      return same ? this.result! : value;
    } catch (error) {
      return Object.assign(new UnavailableError(messageOf(error), 'NoKubeconfig'), { code: codeOf(error) });
    }
  }
}

/**
 * Where each context points now. During an install the files may not exist yet, be half written or be replaced, so they
 * are checked at each use. An earlier version of a file is never used, since it may point at another cluster.
 */
export class Kubeconfig {
  private readonly paths: string[];
  private readonly setting: string;
  /** A pod's own cluster is used only if no file was named, since a named one may simply not be written yet. */
  private readonly mayUseInCluster: boolean;
  private readonly current = new FileCache((dependOn) => this.loadCurrentContext(dependOn));
  private readonly contexts = new Map<string, FileCache<KubeContext>>();

  constructor(
    flag: string | undefined,
    private readonly overridesFile?: string,
  ) {
    const named = (flag ?? process.env.KUBECONFIG ?? '').split(delimiter).filter(Boolean);
    this.paths = named.length > 0 ? named : [join(homedir(), '.kube', 'config')];
    this.setting = flag === undefined ? 'KUBECONFIG' : '--kubeconfig';
    this.mayUseInCluster = named.length === 0 && isInPod();
  }

  /** The name in `current-context`, or `in-cluster`. Throws UnavailableError. */
  currentContext(): string {
    return this.current.get();
  }

  /** The very same object until something in it changes. Throws UnavailableError. */
  context(name: string): KubeContext {
    const cache = this.contexts.get(name) ?? new FileCache((dependOn) => this.loadContext(name, dependOn));
    this.contexts.set(name, cache);
    return cache.get();
  }

  private loadFiles(dependOn: (path: string) => boolean): ConfigFile[] {
    const { overridesFile } = this;
    if (overridesFile) dependOn(overridesFile);
    const overrides = overridesFile ? parseFile(overridesFile, '--kubeconfig-overrides', readMap) : {};
    return this.paths.filter(dependOn).map((path) => loadFile(path, overrides));
  }

  private loadCurrentContext(dependOn: (path: string) => boolean): string {
    const files = this.loadFiles(dependOn);
    if (files.length === 0 && this.mayUseInCluster) return IN_CLUSTER;
    this.requireSome(files);
    const name = files.map(({ config }) => config.getCurrentContext()).find(Boolean);
    if (name) return name;
    throw new Error(
      `${files.map(({ path }) => path).join(', ')} has no current-context; set one, or start with --context`,
    );
  }

  private loadContext(name: string, dependOn: (path: string) => boolean): KubeContext {
    const files = this.loadFiles(dependOn);
    if (name === IN_CLUSTER && this.mayUseInCluster) files.push(loadInCluster());
    this.requireSome(files);
    return resolveContext(files, name, (path, field) => {
      dependOn(path);
      return readText(path, field);
    });
  }

  private requireSome(files: ConfigFile[]): void {
    if (files.length === 0) throw unreadable(this.paths.join(delimiter), this.setting);
  }
}
