import pLimit from 'p-limit';
import type { ContainerRun } from '../../checks/result.js';
import type { Client } from '../../kube/api/client.js';
import type { Scope } from '../../kube/api/collection.js';
import { isHttpStatus } from '../../kube/api/errors.js';
import type { Connection } from '../../kube/cluster.js';
import type { Query } from '../../kube/query.js';
import type { Informer } from '../../kube/watch/informer.js';
import { Informers } from '../../kube/watch/informers.js';
import type { Resource } from '../../query/kinds.js';
import { now, sleep } from '../../util/async.js';
import type { LogAnswer } from './logs.js';
import { readLog, scopeOf } from './lookup.js';

const REQUESTS_PER_WINDOW = 5;
/** A little over a second, so that requests which bunch up on their way are still five a second when they arrive. */
const WINDOW_MS = 1100;
/** No answer rests on these watches, so they need not end often to show that they are alive. */
const WATCH_MS = 60 * 60_000;
/** Look-ups may make few requests, so they change to one wide watch sooner than checks do. */
const MAX_NARROW_IN_NAMESPACE = 4;
const MAX_NARROW_IN_CLUSTER = 12;
/** Past this many watches, only those that are open already are used. */
const MAX_WATCHES = 300;
/** After a 403 or a 404, the same kind is not asked for again for this long. */
const REFUSAL_MS = 60_000;
const LOGS_KEPT = 200;

const keyOfKind = ({ resource, namespace }: Scope): string => `${resource.plural} ${resource.version} ${namespace}`;

/**
 * Where the look-ups of all waits on one connection read from. They have clients and informers of their own, so
 * whatever befalls them neither holds up a wait's own reads nor makes the cluster look unreachable.
 */
export class LookupSource {
  private static readonly sources = new WeakMap<Connection, LookupSource>();

  /** For the causes in a reply. It is not paced, since a reply can't wait. */
  readonly replyClient: Client;
  private readonly pacedClient: Client;
  private readonly informers: Informers;
  private readonly firstLists = new WeakMap<Informer, Promise<void>>();
  private readonly refusals = new Map<string, { until: number; error?: Error }>();
  private readonly logs = new Map<string, Promise<LogAnswer>>();
  /** When the latest requests were sent. */
  private readonly sentAt: number[] = [];

  private constructor(private readonly connection: Connection) {
    this.replyClient = connection.client.fork();
    const oneAtATime = pLimit(1);
    this.pacedClient = connection.client.fork(() => oneAtATime(() => this.takeTurn()));
    this.informers = new Informers(this.pacedClient, {
      watchMs: WATCH_MS,
      alwaysWatches: true,
      maxNarrow: ({ namespace }) => (namespace ? MAX_NARROW_IN_NAMESPACE : MAX_NARROW_IN_CLUSTER),
    });
    connection.signal.addEventListener('abort', () => this.informers.close());
  }

  static of(connection: Connection): LookupSource {
    const source = this.sources.get(connection) ?? new LookupSource(connection);
    this.sources.set(connection, source);
    return source;
  }

  /** The informers that hold a query's objects. None if the server has refused them, or there are too many. */
  informersFor(query: Query<Resource>): Informer[] {
    const scope = scopeOf(query);
    if (this.isRefused(keyOfKind(scope))) return [];
    const informers = this.informers.choose(scope, query, true);
    const fresh = informers.filter((informer) => !informer.isInUse && !this.firstLists.has(informer));
    if (fresh.length === 0 || this.informers.size <= MAX_WATCHES) return informers;
    for (const informer of fresh) informer.close();
    return [];
  }

  /** What the server said, if it has refused a query's kind. */
  refusalOf(query: Query<Resource>): Error | undefined {
    return this.refusals.get(keyOfKind(scopeOf(query)))?.error;
  }

  /** Lists once and then watches. Resolves when that first list has ended, whichever way. */
  start(informer: Informer): Promise<void> {
    const listed = this.firstLists.get(informer) ?? this.listThenWatch(informer);
    this.firstLists.set(informer, listed);
    return listed;
  }

  /** An informer would go on trying for ever, so one that RBAC forbids or whose kind is not served is closed. */
  closeIfRefused(informer: Informer, error: unknown): void {
    if (!isHttpStatus(error, 403, 404)) return;
    this.refuse(keyOfKind(informer.collection.scope), error as Error);
    informer.close();
  }

  /** Each run's log is read once, however many waits it holds up. */
  log(crash: ContainerRun): Promise<LogAnswer> {
    const known = this.logs.get(crash.id);
    if (known) return known;
    const reading = this.readLog(crash);
    this.logs.set(crash.id, reading);
    const [oldest] = this.logs.keys();
    if (this.logs.size > LOGS_KEPT) this.logs.delete(oldest!);
    return reading;
  }

  private async readLog(crash: ContainerRun): Promise<LogAnswer> {
    const kind = `pods/log ${crash.pod.metadata.namespace}`;
    if (this.isRefused(kind)) return 'forbidden';
    const answer = await readLog(this.pacedClient, crash, this.connection.signal);
    if (answer === 'forbidden') this.refuse(kind);
    if (!Array.isArray(answer)) this.logs.delete(crash.id);
    return answer;
  }

  private async listThenWatch(informer: Informer): Promise<void> {
    await informer.resync().catch((error: unknown) => this.closeIfRefused(informer, error));
    informer.watch();
  }

  private isRefused(kind: string): boolean {
    return now() < (this.refusals.get(kind)?.until ?? -Infinity);
  }

  private refuse(kind: string, error?: Error): void {
    for (const earlier of this.refusals.keys()) if (!this.isRefused(earlier)) this.refusals.delete(earlier);
    this.refusals.set(kind, { until: now() + REFUSAL_MS, error });
  }

  /** Waits until a request may go. It counts from the real times of sending, since timers may fire late. */
  private async takeTurn(): Promise<void> {
    const windowOpensAt = this.sentAt.length < REQUESTS_PER_WINDOW ? 0 : this.sentAt.shift()! + WINDOW_MS;
    if (windowOpensAt > now()) await sleep(windowOpensAt - now(), this.connection.signal);
    this.sentAt.push(now());
  }
}
