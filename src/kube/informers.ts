import { formatSelector } from '../query/selector.js';
import { now } from '../util/async.js';
import { join } from '../util/text.js';
import type { Filter } from './cache.js';
import type { Client } from './client.js';
import { Collection, fieldEquals, isBulky, type Scope } from './collection.js';
import { Informer } from './informer.js';

/** With more narrow informers than this on one kind in one namespace, a single wide one is cheaper. */
const MAX_NARROW = 8;
/** The same for a narrow informer that costs far less: a mere GET, or one Secret out of many large ones. */
const MAX_NARROW_CHEAP = 24;
/** How long it is remembered that a Role allows objects only by name. */
const FORBIDDEN_MS = 30_000;

const WATCH_SECONDS = 20;
/** Where the connection can't be pinged, only a watch that fails to end shows that it has hung. So watches are short. */
const UNPINGED_WATCH_SECONDS = 4;
const UNPINGED_WATCHES_PER_SECOND = 4;

/** The informers on one kind in one namespace. */
interface Family {
  wide?: Informer;
  readonly narrow: Map<string, Informer>;
  /** There were too many narrow ones, so everything uses the wide one for as long as that lives. */
  isCrowded: boolean;
}

/** In place of the defaults, which suit informers that answers rest on. */
interface Tuning {
  watchMs: number;
  /** An informer that is still listing will go on to watch. */
  alwaysWatches: boolean;
  maxNarrow(scope: Scope): number;
}

function keyOfScope({ resource, namespace, name, labelSelector, fieldSelector, metadataOnly }: Scope): string {
  const { group, version, plural } = resource;
  return [group, version, plural, namespace, name, labelSelector, fieldSelector, metadataOnly].join('\n');
}

/** The few scopes in which the server itself picks out a filter's objects. Undefined if it would take too many. */
export function narrowScopes(
  scope: Scope,
  { names, nodes, about, selector = [] }: Filter,
  max: number,
): Scope[] | undefined {
  const byField = (field: string, values: string[]): Scope[] =>
    values.map((value) => ({ ...scope, fieldSelector: join(',', fieldEquals(field, value), scope.fieldSelector) }));
  if (names && names.length <= max) return names.map((name) => ({ ...scope, name }));
  if (nodes && nodes.length <= max) return byField('spec.nodeName', nodes);
  if (about && about.length <= max) return byField('involvedObject.name', about);
  if (selector.length > 0 && !scope.labelSelector) return [{ ...scope, labelSelector: formatSelector(selector) }];
  return undefined;
}

/**
 * The informers on one API server. They start narrow, as kubectl's watches are: one for each name, node or label
 * selector. Once a kind has many of those in a namespace, one wide informer on the whole namespace replaces them.
 */
export class Informers {
  private readonly families = new Map<string, Family>();
  private readonly all = new Set<Informer>();
  private readonly wideForbiddenUntil = new Map<string, number>();

  constructor(
    private readonly client: Client,
    private readonly tuning?: Tuning,
  ) {}

  get size(): number {
    return this.all.size;
  }

  get watching(): Informer[] {
    return [...this.all].filter(({ isWatching }) => isWatching);
  }

  /** The informers that together hold the objects in `scope` that match `filter`. The caller must subscribe to them. */
  choose(scope: Scope, filter: Filter, willWatch: boolean): Informer[] {
    const key = keyOfScope(scope);
    const family = this.families.get(key) ?? { narrow: new Map<string, Informer>(), isCrowded: false };
    const scopes = this.isWideForbidden(key, filter)
      ? narrowScopes(scope, filter, Infinity)
      : this.affordableScopes(family, scope, filter, willWatch);
    this.families.set(key, family);
    if (scopes) return scopes.map((narrow) => this.narrowInformer(family, key, narrow));

    const wide = this.wideInformer(family, key, scope);
    if (willWatch && family.isCrowded) void this.retireNarrow(family, wide);
    return [wide];
  }

  /**
   * Takes note of a 403 on a wide informer, which a Role with `resourceNames` gives. Returns whether the filter will
   * now get narrow informers instead.
   */
  fallBackToNames(informer: Informer, filter: Filter): boolean {
    const { scope } = informer.collection;
    if (!filter.names || scope.name !== undefined || informer.version !== undefined) return false;
    for (const [key, until] of this.wideForbiddenUntil) if (until < now()) this.wideForbiddenUntil.delete(key);
    const family = [...this.families].find(
      ([, { wide, narrow }]) => wide === informer || narrow.has(keyOfScope(scope)),
    );
    this.wideForbiddenUntil.set(family?.[0] ?? keyOfScope(scope), now() + FORBIDDEN_MS);
    return true;
  }

  close(): void {
    for (const informer of [...this.all]) informer.close();
  }

  private isWideForbidden(key: string, { names }: Filter): boolean {
    return names !== undefined && now() < (this.wideForbiddenUntil.get(key) ?? -Infinity);
  }

  /** The filter's narrow scopes, unless the wide informer serves it better. */
  private affordableScopes(family: Family, scope: Scope, filter: Filter, willWatch: boolean): Scope[] | undefined {
    const { wide, narrow } = family;
    if (family.isCrowded && (willWatch || wide?.isWatching)) return undefined;
    // One name can be confirmed on a wide informer as cheaply as on its own.
    if (filter.names?.length === 1 && wide?.isWatching && wide.isListed) return undefined;

    const usualMax = filter.names && isBulky(scope.resource) ? MAX_NARROW_CHEAP : MAX_NARROW;
    const maxWatches = this.tuning?.maxNarrow(scope) ?? usualMax;
    const scopes = narrowScopes(scope, filter, maxWatches);
    if (!scopes) return undefined;

    const max = filter.names && !willWatch ? MAX_NARROW_CHEAP : maxWatches;
    const wanted = new Set(scopes.map(keyOfScope));
    const others = [...narrow].filter(([key]) => !wanted.has(key)).map(([, informer]) => informer);
    if (others.length + wanted.size <= max) return scopes;

    // Those that only linger make room first.
    for (const informer of others) if (!informer.isInUse) informer.close();
    const countsReads = !willWatch || this.tuning?.alwaysWatches;
    const busy = others.filter(({ isInUse, isWatching }) => isInUse && (isWatching || countsReads));
    if (busy.length + wanted.size <= max) return scopes;
    family.isCrowded = true;
    return undefined;
  }

  /** Closes the narrow informers once the wide one can stand in for them. Their subscribers then move to it. */
  private async retireNarrow(family: Family, wide: Informer): Promise<void> {
    if (family.narrow.size === 0) return;
    // This also lets the caller subscribe first. If the list fails, its own read reports that.
    await (wide.isListed ? Promise.resolve() : wide.refresh().catch(() => {}));
    if (!wide.isListed || wide.signal.aborted) return;
    wide.watch();
    for (const informer of [...family.narrow.values()]) informer.close();
  }

  private wideInformer(family: Family, familyKey: string, scope: Scope): Informer {
    family.wide ??= this.create(family, familyKey, scope, () => {
      family.wide = undefined;
      family.isCrowded = false;
    });
    return family.wide;
  }

  private narrowInformer(family: Family, familyKey: string, scope: Scope): Informer {
    const key = keyOfScope(scope);
    const informer = family.narrow.get(key) ?? this.create(family, familyKey, scope, () => family.narrow.delete(key));
    family.narrow.set(key, informer);
    return informer;
  }

  private create(family: Family, familyKey: string, scope: Scope, forget: () => void): Informer {
    const informer = new Informer(
      new Collection(this.client, scope),
      () => this.tuning?.watchMs ?? this.watchDurationMs(),
    );
    this.all.add(informer);
    informer.signal.addEventListener('abort', () => {
      this.all.delete(informer);
      forget();
      if (!family.wide && family.narrow.size === 0) this.families.delete(familyKey);
    });
    return informer;
  }

  private watchDurationMs(): number {
    if (this.client.transport.pings) return WATCH_SECONDS * 1000;
    // Many short watches would be a load of their own, so they grow longer with their number.
    const paced = Math.ceil(this.all.size / UNPINGED_WATCHES_PER_SECOND);
    return Math.min(WATCH_SECONDS, Math.max(UNPINGED_WATCH_SECONDS, paced)) * 1000;
  }
}
