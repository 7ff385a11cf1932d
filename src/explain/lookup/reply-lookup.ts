import { once } from 'node:events';
import type { Client } from '../../kube/api/client.js';
import { Collection } from '../../kube/api/collection.js';
import type { KubeObject } from '../../kube/objects.js';
import type { Query } from '../../kube/query.js';
import { matches } from '../../kube/watch/cache.js';
import { narrowScopes } from '../../kube/watch/informers.js';
import type { Resource } from '../../query/kinds.js';
import { NOT_READ_YET, UnavailableError } from '../../util/errors.js';
import { allIn, keyOfQuery, readLog, scopeOf, type Lookup } from './lookup.js';

/** How long a reply waits for its causes. */
const BUDGET_MS = 850;
const MAX_OBJECTS = 500;
const MAX_METADATA_OBJECTS = 5000;
/** Up to this many names are each read by themselves. */
const MAX_READS_BY_NAME = 4;

interface Read {
  answer?: unknown;
  error?: Error;
  isDone: boolean;
  ended: Promise<unknown>;
}

/** The first page of the objects that a query chooses. */
async function readObjects(client: Client, query: Query<Resource>, signal: AbortSignal): Promise<KubeObject[]> {
  const scopes = narrowScopes(scopeOf(query), query, MAX_READS_BY_NAME) ?? [scopeOf(query)];
  const limit = query.metadataOnly ? MAX_METADATA_OBJECTS : MAX_OBJECTS;
  const pages = await Promise.all(scopes.map((scope) => new Collection(client, scope).sample(limit, signal)));
  return pages.flat().filter((object) => matches(query, object));
}

/**
 * The reads for one reply, each made once. They are new reads, since a watch on pods may lag behind the Job that has
 * just failed. One that fails or is late falls back on `known`, which is what the wait had seen while it was open.
 */
export class ReplyLookup implements Lookup {
  readonly live = false;
  private readonly signal = AbortSignal.timeout(BUDGET_MS);
  private readonly reads = new Map<string, Read>();
  private awaited: Promise<unknown>[] = [];

  constructor(
    private readonly client: Client,
    private readonly known: Map<string, unknown>,
  ) {}

  get loading(): boolean {
    return this.awaited.length > 0;
  }

  objects<T extends KubeObject>(query: Query<Resource>): T[] {
    const all = this.reads.get(keyOfQuery(allIn(query.kind, query.namespace)))?.answer as T[] | undefined;
    if (all && all.length < MAX_OBJECTS && !query.fieldSelector) return all.filter((each) => matches(query, each));

    const key = keyOfQuery(query);
    const objects = this.answer(key, () => readObjects(this.client, query, this.signal));
    if (!objects) throw this.reads.get(key)?.error ?? NOT_READ_YET;
    return objects as T[];
  }

  log: Lookup['log'] = (crash) =>
    this.answer(crash.id, async () => {
      const answer = await readLog(this.client, crash, this.signal);
      return answer === 'unavailable' ? undefined : answer;
    });

  /** Repeats an explanation as its reads come in, until it has them all or time is up. */
  async complete<T>(explain: () => T): Promise<T> {
    const timeUp = once(this.signal, 'abort');
    for (;;) {
      this.awaited = [];
      const explained = explain();
      if (!this.loading) return explained;
      await Promise.race([...this.awaited, timeUp]);
    }
  }

  private answer<T>(key: string, read: () => Promise<T>): T | undefined {
    const { answer, isDone, ended } = this.reads.get(key) ?? this.start(key, read);
    if (isDone || this.signal.aborted) return (answer ?? this.known.get(key)) as T | undefined;
    this.awaited.push(ended);
    return undefined;
  }

  private start(key: string, read: () => Promise<unknown>): Read {
    const finish = (outcome: Partial<Read>): Read => Object.assign(entry, outcome, { isDone: true });
    const fail = (error: unknown): Read => finish({ error: error instanceof UnavailableError ? error : undefined });
    const entry: Read = { isDone: false, ended: read().then((answer) => finish({ answer }), fail) };
    this.reads.set(key, entry);
    return entry;
  }
}
