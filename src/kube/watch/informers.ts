import { formatSelector } from '../../query/selector.js';
import { coalesce, now } from '../../util/async.js';
import { join } from '../../util/text.js';
import type { Filter } from './cache.js';
import type { Client } from '../api/client.js';
import { Collection, fieldEquals, isBulky, type Scope } from '../api/collection.js';
import { keyOfResource } from '../api/discovery.js';
import { isHttpStatus } from '../api/errors.js';
import { Informer } from './informer.js';

/** With more narrow informers than this on one kind in one namespace, a single wide one is cheaper. */
export const MAX_NARROW = 8;
/** The limit where a narrow informer costs far less: for a single GET, or for one Secret out of many large ones. */
const MAX_NARROW_CHEAP = 24;
/** With more than this on one server, as after a request for many namespaces, several names share one informer. */
const MANY_INFORMERS = 500;
/** How long it is remembered that a wide informer fails where narrow ones work. */
const WIDE_FAILS_MS = 30_000;

const WATCH_SECONDS = 20;
/** Where the connection can't be pinged, only a watch that fails to end shows that it has hung. So watches are short. */
const UNPINGED_WATCH_SECONDS = 4;
const UNPINGED_WATCHES_PER_SECOND = 4;

/** The informers on one kind in one namespace. */
interface Family {
  wide?: Informer;
  readonly narrow: Map<string, Informer>;
  /** There were too many narrow ones, so newcomers use the wide one for as long as that lives. */
  isCrowded: boolean;
}

/** A test of whether an informer fails only because it is wide. All subscribers that see it fail share one test. */
interface Trial {
  /** The narrow scopes that they would use in its place. */
  alternatives: Scope[];
  run(): Promise<boolean>;
}

/** Settings for the informers of look-ups. The defaults suit those that answers depend on. */
interface Tuning {
  watchMs: number;
  /** An informer that is still listing will go on to watch, and its subscribers can be moved at any time. */
  alwaysWatches: boolean;
  maxNarrow(scope: Scope): number;
}

function keyOfScope({ resource, namespace, name, labelSelector, fieldSelector, metadataOnly }: Scope): string {
  return [keyOfResource(resource), namespace, name, labelSelector, fieldSelector, metadataOnly].join('\n');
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
 * selector. Once a kind has many of those in a namespace, newcomers share one wide informer on the whole
 * namespace. A wait that already watches stays where it is, so it loses no event and never sees the wide one fail.
 */
export class Informers {
  private readonly families = new Map<string, Family>();
  /** Each informer, with the scope of its family. */
  private readonly all = new Map<Informer, Scope>();
  private readonly trials = new WeakMap<Informer, Trial>();
  private readonly wideFailsUntil = new Map<string, number>();

  constructor(
    private readonly client: Client,
    private readonly tuning?: Tuning,
  ) {}

  get size(): number {
    return this.all.size;
  }

  get watching(): Informer[] {
    return [...this.all.keys()].filter(({ isWatching }) => isWatching);
  }

  /** The informers that together hold the objects in `scope` that match `filter`. The caller must subscribe to them. */
  choose(scope: Scope, filter: Filter, willWatch: boolean): Informer[] {
    const key = keyOfScope(scope);
    const family = this.families.get(key) ?? { narrow: new Map<string, Informer>(), isCrowded: false };
    const scopes =
      now() < (this.wideFailsUntil.get(key) ?? -Infinity)
        ? narrowScopes(scope, filter, Infinity)
        : this.affordableScopes(family, scope, filter, willWatch);
    this.families.set(key, family);
    if (scopes) return scopes.map((narrow) => this.narrowInformer(family, scope, narrow));

    const wide = this.wideInformer(family, scope);
    if (this.tuning?.alwaysWatches && family.isCrowded) void this.retireNarrow(family, wide);
    return [wide];
  }

  /** Takes note that an informer has failed. Resolves to whether the filter will now get narrower ones instead. */
  async fallBack(informer: Informer, filter: Filter, error: unknown): Promise<boolean> {
    const scope = this.all.get(informer);
    const narrowest = (scope && narrowScopes(scope, filter, Infinity)) ?? [];
    const isNarrowest = narrowest.map(keyOfScope).includes(keyOfScope(informer.collection.scope));
    // A server that asks for less load must not get more requests.
    if (narrowest.length === 0 || isNarrowest || isHttpStatus(error, 401, 404, 429)) return false;
    // A Role with `resourceNames` refuses the first list, and allows each name.
    const needsNames = isHttpStatus(error, 403) && filter.names && informer.version === undefined;
    if (!needsNames && !(await this.failsAlone(informer, narrowest[0]!))) return false;
    for (const [key, until] of this.wideFailsUntil) if (until < now()) this.wideFailsUntil.delete(key);
    this.wideFailsUntil.set(keyOfScope(scope!), now() + WIDE_FAILS_MS);
    return true;
  }

  close(): void {
    for (const informer of [...this.all.keys()]) informer.close();
  }

  /** Whether a narrow scope works while the informer's own still fails. In an outage both fail, so no wait moves. */
  private failsAlone(informer: Informer, alternative: Scope): Promise<boolean> {
    const { collection, signal } = informer;
    const trial: Trial = this.trials.get(informer) ?? {
      alternatives: [],
      run: coalesce(async () => {
        // One scope may be refused for a reason of its own, so a random one is tried each time.
        const offered = trial.alternatives.splice(0);
        const narrow = new Collection(this.client, offered[Math.floor(Math.random() * offered.length)]!);
        const { isWatching } = informer;
        if (!(await narrow.works(isWatching, signal))) return false;
        // The informer's own read is the test, so a server that has just come back is not asked for everything twice.
        return !(await collection.works(isWatching, signal, () => informer.refresh())) && !signal.aborted;
      }),
    };
    this.trials.set(informer, trial);
    trial.alternatives.push(alternative);
    return trial.run();
  }

  /** The filter's narrow scopes, unless the wide informer serves it better. */
  private affordableScopes(family: Family, scope: Scope, filter: Filter, willWatch: boolean): Scope[] | undefined {
    const { wide, narrow } = family;
    if (filter.isOneOfMany) family.isCrowded = true;
    if (family.isCrowded && (filter.isOneOfMany || willWatch || wide?.isWatching)) return undefined;
    // One name can be confirmed on a wide informer as cheaply as on its own.
    if (filter.names?.length === 1 && wide?.isWatching && wide.isListed) return undefined;

    const usualMax = filter.names && isBulky(scope.resource) ? MAX_NARROW_CHEAP : MAX_NARROW;
    const maxWatches = this.tuning?.maxNarrow(scope) ?? usualMax;
    const scopes = narrowScopes(scope, filter, maxWatches);
    if (!scopes || (scopes.length > 1 && this.size > MANY_INFORMERS)) return undefined;

    const max = filter.names && !willWatch ? MAX_NARROW_CHEAP : maxWatches;
    const wanted = new Set(scopes.map(keyOfScope));
    const others = [...narrow].filter(([key]) => !wanted.has(key)).map(([, informer]) => informer);
    if (others.length + wanted.size <= max) return scopes;

    // Informers that nobody uses any more are closed first.
    for (const informer of others) if (!informer.isInUse) informer.close();
    const inUse = others.filter(({ isInUse }) => isInUse);
    const busy = willWatch && !this.tuning?.alwaysWatches ? inUse.filter(({ isWatching }) => isWatching) : inUse;
    // Informers that are still listing count too, or a thousand waits that begin to watch together would each get one.
    if (busy.length + wanted.size <= max && inUse.length < MAX_NARROW_CHEAP) return scopes;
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

  private wideInformer(family: Family, scope: Scope): Informer {
    family.wide ??= this.create(family, scope, scope, () => {
      family.wide = undefined;
      family.isCrowded = false;
    });
    return family.wide;
  }

  private narrowInformer(family: Family, familyScope: Scope, scope: Scope): Informer {
    const key = keyOfScope(scope);
    const informer = family.narrow.get(key) ?? this.create(family, familyScope, scope, () => family.narrow.delete(key));
    family.narrow.set(key, informer);
    return informer;
  }

  private create(family: Family, familyScope: Scope, scope: Scope, forget: () => void): Informer {
    const informer = new Informer(
      new Collection(this.client, scope),
      () => this.tuning?.watchMs ?? this.watchDurationMs(),
    );
    this.all.set(informer, familyScope);
    informer.signal.addEventListener('abort', () => {
      this.all.delete(informer);
      forget();
      if (!family.wide && family.narrow.size === 0) this.families.delete(keyOfScope(familyScope));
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
