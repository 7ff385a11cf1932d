import {
  apiVersionOf,
  findKind,
  isBuiltInGroup,
  findCategory,
  type KindName,
  type Resource,
} from '../../query/kinds.js';
import { coalesce } from '../../util/async.js';
import { kubernetes } from '../../util/data.js';
import { UnavailableError } from '../../util/errors.js';
import { turnInCrowd } from '../../util/slices.js';
import { join, quote, typoOf } from '../../util/text.js';
import { readGroups, readResources, readVersions, type GroupVersion } from './api-groups.js';
import type { Client } from './client.js';
import { isHttpStatus } from './errors.js';
import { readHealth } from './health.js';

/** A kind that the server has. */
export interface Served {
  isServed: true;
  /** Where to read it: one resource, one for each group if every group was asked for, or those of a category. */
  resources: Resource[];
  /** The caller's word, if that is a category. */
  category?: string;
  /** The other groups that have a kind of that name, and are not read. */
  otherGroups: string[];
  /** The caller named no group, and the next look at discovery may give another answer. */
  isTentative: boolean;
  /** It is not Kubernetes' own kind, so its scope, versions and subresources may change at any time. */
  isCustom: boolean;
}

/** A kind that the server does not have. */
export interface Unserved {
  isServed: false;
  message: string;
  /** Every API group that might have the kind has answered. */
  isCertain: boolean;
}

const served = (resource: Resource): Served => ({
  isServed: true,
  resources: [resource],
  otherGroups: [],
  isTentative: false,
  isCustom: !isBuiltInGroup(resource.group),
});

const known = new WeakMap<Resource, Served>();

/** A kind that needs no discovery. Thousands of selections keep this answer, so they all get the same object. */
function servedAsKnown(resource: Resource): Served {
  if (!known.has(resource)) known.set(resource, { ...served(resource), isCustom: false });
  return known.get(resource)!;
}

const unserved = (message: string, isCertain: boolean): Unserved => ({ isServed: false, message, isCertain });

/** Two resources with the same key are read and judged in the same way. */
export function keyOfResource({ group, version, plural, kind, namespaced, hasStatusSubresource }: Resource): string {
  return [group, version, plural, kind, namespaced, hasStatusSubresource].join();
}

/** The group that the caller named, perhaps with a version before it. */
function groupIn({ name, apiVersion }: KindName): string | undefined {
  if (apiVersion !== undefined) return apiVersion.replace(/\/?[^/]*$/, '');
  return /\.(.*)/.exec(name.toLowerCase())?.[1];
}

/** Finds a server's kinds. It remembers Kubernetes' own, and asks the server again about any other. */
export class Discovery {
  private core: Resource[] = [];
  private groups: GroupVersion[] = [];
  /** Kubernetes' own kinds come first, as in kubectl. */
  private resources: Resource[] = [];
  private readonly readCore = coalesce(() => this.fetchCore());
  private readonly readGroups = coalesce(() => this.fetchGroups());
  private readonly readHealth = coalesce(() => readHealth(this.client));
  /** For each group-version, a shared read of its kinds and of its group's versions. */
  private readonly rereads = new Map<string, () => Promise<[Resource[], string[]]>>();

  constructor(
    private readonly client: Client,
    private readonly server: string,
  ) {}

  /** What the last lookup of a custom kind found. A read can start from that while `resolve` confirms it. */
  recall(kind: Resource | KindName, everyGroup = false): Served | undefined {
    const remembered = 'plural' in kind || findKind(this.core, kind) ? undefined : this.find(kind, everyGroup);
    return remembered?.isCustom ? remembered : undefined;
  }

  async resolve(kind: Resource | KindName, everyGroup = false): Promise<Served | Unserved> {
    if ('plural' in kind) return servedAsKnown(kind);
    // The core group never changes and takes one request, so it is tried first. Other groups may take a request each.
    if (this.core.length === 0) await this.readCore();
    const core = findKind(this.core, kind);
    if (core) return served(core);

    const remembered = this.find(kind, everyGroup);
    const isSure = remembered && !remembered.isTentative;
    if (isSure && (!remembered.isCustom || (await this.isUnchanged(remembered.resources[0]!)))) return remembered;
    const found = await this.findAfresh(kind, everyGroup);
    if (found.isServed || !found.isCertain) return found;

    // A starting server lacks its custom kinds, so an absence counts only if a ready one still shows it.
    const health = await this.readHealth().catch(() => undefined);
    if (!health?.ok) return unserved(`${found.message}, but it is not ready`, false);
    return this.findAfresh(kind, everyGroup);
  }

  /** A resource has answered 404. Forgets the groups, and throws if the server is no API server at all. */
  async explainNotFound(resource: Resource): Promise<Unserved> {
    this.groups = [];
    this.resources = [];
    await this.readCore();
    return unserved(`the server does not serve ${resource.kind} in ${apiVersionOf(resource)}`, false);
  }

  /** Confirms a kind with two small requests. Reading all groups again may take megabytes, or a request for each. */
  private async isUnchanged(resource: Resource): Promise<boolean> {
    const { group, version } = resource;
    const versionsBefore = this.groups.filter((each) => each.group === group).map((each) => each.version);
    const reread =
      this.rereads.get(apiVersionOf(resource)) ??
      coalesce(() => Promise.all([readResources(this.client, group, version), readVersions(this.client, group)]));
    this.rereads.set(apiVersionOf(resource), reread);
    const [resources, versions] = await reread().catch(() => [[], []]);
    return versions.join() === versionsBefore.join() && resources.map(keyOfResource).includes(keyOfResource(resource));
  }

  private async findAfresh(kind: KindName, everyGroup: boolean): Promise<Served | Unserved> {
    await this.readGroups();
    await turnInCrowd();
    const found = this.find(kind, everyGroup);
    if (!found) return this.describeUnserved(kind);
    const silent = this.silentGroups();
    if (found.category && silent.length > 0) {
      throw new UnavailableError(
        `${quote(kind.name)} may have kinds in ${silent.join(', ')}, which does not answer; name the kinds`,
      );
    }
    if (everyGroup && found.isTentative && silent.length > 0) {
      const [{ plural, group }] = found.resources as [Resource];
      throw new UnavailableError(
        `${quote(kind.name)} is a kind in ${group}, and may also be one in ${silent.join(', ')}, which does not answer; ` +
          `name the group, as in kind=${plural}.${group}`,
      );
    }
    return found;
  }

  private find(kind: KindName, everyGroup: boolean): Served | undefined {
    const first = findKind(this.resources, kind);
    if (!first) return this.findCategory(kind);
    if (groupIn(kind) !== undefined || isBuiltInGroup(first.group)) return served(first);

    const otherGroups = new Set(this.groups.map(({ group }) => group).filter((group) => group !== first.group));
    const others = [...otherGroups].flatMap((group) => {
      const inGroup = this.resources.filter((resource) => resource.group === group);
      return findKind(inGroup, kind) ?? [];
    });
    if (everyGroup) return { ...served(first), resources: [first, ...others], isTentative: true };
    const isTentative = this.silentGroups().length > 0;
    return { ...served(first), otherGroups: others.map(({ group }) => group), isTentative };
  }

  /** The result is always tentative, since any new CRD may join the category. */
  private findCategory(kind: KindName): Served | undefined {
    const resources = this.groups.length > 0 ? findCategory([...this.core, ...this.resources], kind) : [];
    return (
      resources[0] && { ...served(resources[0]), resources, category: kind.name, isTentative: true, isCustom: true }
    );
  }

  /** The groups that do not answer, and whose kinds are not known. */
  private silentGroups(): string[] {
    const silent = this.groups.filter(({ isBroken, resources }) => isBroken && resources.length === 0);
    return [...new Set(silent.map(({ group }) => group))].filter((group) => !kubernetes.metrics_groups.includes(group));
  }

  private describeUnserved(kind: KindName): Unserved {
    const [word = ''] = kind.name.toLowerCase().split('.');
    const named = groupIn(kind);
    const mayBeIn = (group: string): boolean => named === undefined || `.${named}`.endsWith(`.${group}`);
    const broken = [...new Set(this.groups.filter(({ isBroken }) => isBroken).map(({ group }) => group))].filter(
      mayBeIn,
    );
    const message = join(' in ', `the server does not serve ${quote(kind.name)}`, kind.apiVersion);
    const all = [...this.core, ...this.resources];

    const elsewhere = findKind(all, { name: word });
    if (elsewhere) {
      // The same objects may be served under another version, or have moved out of `extensions`.
      const hasSameObjects = mayBeIn(elsewhere.group) || named === 'extensions';
      const isCertain = !hasSameObjects && broken.length === 0;
      return unserved(`${message}; it has ${elsewhere.kind} in ${apiVersionOf(elsewhere)}`, isCertain);
    }
    if (broken.length > 0) return unserved(`${message}, unless in ${broken.join(', ')}, which does not answer`, false);
    const meant = typoOf(
      word,
      all.map((resource) => resource.kind.toLowerCase()),
    );
    return unserved(join('; ', message, meant && `did you mean "${meant}"?`), true);
  }

  private async fetchCore(): Promise<void> {
    const core = await readResources(this.client, '', 'v1').catch((error: unknown) => {
      if (isHttpStatus(error, 404)) return [];
      throw error;
    });
    if (core.length === 0) {
      throw new UnavailableError(`${this.server} has no Kubernetes API at /api/v1; check the kubeconfig's server URL`);
    }
    this.core = core;
  }

  private async fetchGroups(): Promise<void> {
    this.groups = await readGroups(this.client);
    const all = this.groups.flatMap(({ resources }) => resources);
    const builtIn = all.filter(({ group }) => isBuiltInGroup(group));
    this.resources = [...builtIn, ...all.filter(({ group }) => !isBuiltInGroup(group))];
  }
}
