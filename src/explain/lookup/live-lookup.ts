import type { ContainerRun } from '../../checks/result.js';
import type { Cluster } from '../../kube/cluster.js';
import type { KubeObject } from '../../kube/objects.js';
import type { Query } from '../../kube/query.js';
import type { Informer, Subscriber } from '../../kube/watch/informer.js';
import type { Resource } from '../../query/kinds.js';
import { now } from '../../util/async.js';
import { UnavailableError, NOT_READ_YET } from '../../util/errors.js';
import { fitted } from '../../util/objects.js';
import type { LogAnswer } from './logs.js';
import { keyOfQuery, type Lookup } from './lookup.js';
import { LookupSource } from './source.js';

/** A log that may still grow is read again after this pause, which doubles each time. */
const FIRST_LOG_PAUSE_MS = 4000;
const MAX_LOG_PAUSE_MS = 5 * 60_000;

const NONE: Informer[] = [];
const REFUSED = new UnavailableError('these objects may not be looked up', 'Forbidden');

/**
 * One query's objects, straight from the informers' caches. No answer rests on them, so it has none of a Selection's
 * work to be fresh and to notice missed changes, and 10,000 of them cost little.
 */
class WatchedQuery implements Subscriber {
  /** The objects that it last saw. They are kept while it moves to another informer, and through an outage. */
  objects?: KubeObject[];
  isLoading = false;
  private source?: LookupSource;
  private informers = NONE;

  constructor(
    readonly key: string,
    private readonly query: Query<Resource>,
    private readonly owner: LiveLookup,
  ) {}

  read(): KubeObject[] {
    if (this.informers.length === 0) this.subscribe();
    if (this.informers.length > 0 && this.informers.every(({ isListed }) => isListed)) {
      const found = this.informers.map(({ cache }) => cache.matching(this, this.query, this.key));
      this.objects = found.length === 1 ? found[0] : found.flat();
    }
    if (!this.objects) throw this.informers.length > 0 ? NOT_READ_YET : (this.source?.refusalOf(this.query) ?? REFUSED);
    return this.objects;
  }

  onChanges(): void {
    this.owner.onChange();
  }

  onError(error: Error | undefined): void {
    for (const informer of this.informers) if (informer.error === error) this.source!.closeIfRefused(informer, error);
    this.owner.onChange();
  }

  onClose(): void {
    this.unsubscribe();
    this.owner.onChange();
  }

  unsubscribe(): void {
    for (const informer of this.informers) informer.unsubscribe(this);
    this.informers = NONE;
    this.isLoading = false;
  }

  private subscribe(): void {
    const source = this.owner.source();
    if (!source) return;
    const informers = source.informersFor(this.query);
    this.source = source;
    this.informers = informers;
    for (const informer of informers) informer.subscribe(this, this.query);
    const listed = informers.map((informer) => source.start(informer));
    if (informers.every(({ isListed }) => isListed)) return;

    this.isLoading = this.objects === undefined;
    void Promise.all(listed).then(() => {
      if (this.informers !== informers) return;
      this.isLoading = false;
      this.owner.onChange();
    });
  }
}

/** The look-ups for one blocker of an open wait. They rest on watches, so they cost no request while nothing changes. */
export class LiveLookup implements Lookup {
  readonly live = true;
  /** Something that the last explanation asked for may have changed since, or there has been none yet. */
  hasChanged = true;
  private queries: WatchedQuery[] = [];
  private asked = this.queries;
  private lastLog?: { id: string; container: string; answer?: LogAnswer; pauseMs: number; staleAt: number };
  private repeat?: NodeJS.Timeout;

  constructor(
    private readonly cluster: Cluster,
    private readonly owner: { wakeIn(): void },
  ) {}

  get loading(): boolean {
    return this.asked.some(({ isLoading }) => isLoading);
  }

  onChange(): void {
    this.hasChanged = true;
    this.owner.wakeIn();
  }

  /** Runs an explanation, and from then on watches just what that asked for. */
  run<T>(explain: () => T): T {
    this.hasChanged = false;
    this.asked = [];
    clearTimeout(this.repeat);
    const explained = explain();
    for (const query of this.queries) if (!this.asked.includes(query)) query.unsubscribe();
    this.queries = this.asked = fitted(this.asked);
    return explained;
  }

  objects<T extends KubeObject>(query: Query<Resource>): T[] {
    const key = keyOfQuery(query);
    const watched =
      [...this.asked, ...this.queries].find((each) => each.key === key) ?? new WatchedQuery(key, query, this);
    if (!this.asked.includes(watched)) this.asked.push(watched);
    return watched.read() as T[];
  }

  log(crash: ContainerRun): LogAnswer | undefined {
    if (this.lastLog?.id !== crash.id || now() >= this.lastLog.staleAt) this.readLog(crash);
    const { answer, staleAt } = this.lastLog!;
    if (staleAt < Infinity) this.repeatIn(staleAt - now());
    return answer;
  }

  repeatIn(ms: number): void {
    clearTimeout(this.repeat);
    this.repeat = setTimeout(() => this.onChange(), ms);
  }

  /** All that it has seen, under the keys that a ReplyLookup uses. */
  known(): [string, unknown][] {
    const objects = this.queries.map(({ key, objects }): [string, unknown] => [key, objects]);
    return this.lastLog ? [...objects, [this.lastLog.id, this.lastLog.answer]] : objects;
  }

  source(): LookupSource | undefined {
    const connection = this.cluster.latestConnection();
    return connection && LookupSource.of(connection);
  }

  close(): void {
    this.run(() => {});
  }

  private readLog(crash: ContainerRun): void {
    const { id, pod, run } = crash;
    const last = this.lastLog;
    const container = `${pod.metadata.uid} ${crash.container} ${run === 'present'}`;
    const pauseMs = last?.id === id ? Math.min(2 * last.pauseMs, MAX_LOG_PAUSE_MS) : FIRST_LOG_PAUSE_MS;
    // Until the new log has come, the one before stays on show.
    const log = {
      id,
      container,
      answer: last?.container === container ? last.answer : undefined,
      pauseMs,
      staleAt: Infinity,
    };
    this.lastLog = log;
    const shared = run === 'present' ? { ...crash, id: `${id} ${Math.floor(now() / FIRST_LOG_PAUSE_MS)}` } : crash;
    void this.source()
      ?.log(shared)
      .then((answer) => {
        if (answer !== 'unavailable') log.answer = answer;
        if (run === 'present') log.staleAt = now() + pauseMs;
        this.onChange();
      });
  }
}
