import type { Crash } from '../checks/shared/pod-trouble.js';
import type { Cluster } from '../kube/cluster.js';
import type { Informer, Subscriber } from '../kube/informer.js';
import type { KubeObject } from '../kube/objects.js';
import type { LogAnswer } from './logs.js';
import { LookupSource } from './lookup-source.js';
import { keyOfQuery, type Lookup, type LookupQuery } from './lookup.js';

const NONE: Informer[] = [];

/**
 * One query's objects, straight from the informers' caches. No answer rests on them, so it has none of a Selection's
 * work to be fresh and to notice missed changes, and 10,000 of them cost little.
 */
class WatchedQuery implements Subscriber {
  /** What it last saw. That stands while it moves to another informer, and through an outage. */
  objects?: KubeObject[];
  isLoading = false;
  private source?: LookupSource;
  private informers = NONE;

  constructor(
    readonly key: string,
    private readonly query: LookupQuery,
    private readonly owner: LiveLookup,
  ) {}

  read(): KubeObject[] | undefined {
    if (this.informers.length === 0) this.subscribe();
    if (this.informers.length > 0 && this.informers.every(({ isListed }) => isListed)) {
      const found = this.informers.map(({ cache }) => cache.matching(this, this.query, this.key));
      this.objects = found.length === 1 ? found[0] : found.flat();
    }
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
  private queries: WatchedQuery[] = [];
  private asked: WatchedQuery[] = [];
  private lastLog?: { id: string; container: string; answer?: LogAnswer };

  /** `onChange` is told when something that was asked for may have changed. */
  constructor(
    private readonly cluster: Cluster,
    readonly onChange: () => void,
  ) {}

  get loading(): boolean {
    return this.asked.some(({ isLoading }) => isLoading);
  }

  /** Runs an explanation, and from then on watches just what that asked for. */
  run<T>(explain: () => T): T {
    this.asked = [];
    const explained = explain();
    for (const query of this.queries) if (!this.asked.includes(query)) query.unsubscribe();
    this.queries = this.asked;
    return explained;
  }

  objects<T extends KubeObject>(query: LookupQuery): T[] | undefined {
    const key = keyOfQuery(query);
    const watched =
      [...this.asked, ...this.queries].find((each) => each.key === key) ?? new WatchedQuery(key, query, this);
    if (!this.asked.includes(watched)) this.asked.push(watched);
    return watched.read() as T[] | undefined;
  }

  log(crash: Crash): LogAnswer | undefined {
    if (this.lastLog?.id === crash.id) return this.lastLog.answer;
    // Until the new run's log has come, that of the run before stays on show.
    const container = `${crash.pod.metadata.uid} ${crash.container}`;
    const log = {
      id: crash.id,
      container,
      answer: this.lastLog?.container === container ? this.lastLog.answer : undefined,
    };
    this.lastLog = log;
    void this.source()
      ?.log(crash)
      .then((answer) => {
        if (answer !== 'unavailable') log.answer = answer;
        this.onChange();
      });
    return log.answer;
  }

  /** All that it has seen, under the keys that a ReplyLookup uses. */
  known(): [string, unknown][] {
    const objects = this.queries.map(({ key, objects }): [string, unknown] => [key, objects]);
    return this.lastLog ? [...objects, [this.lastLog.id, this.lastLog.answer]] : objects;
  }

  source(): LookupSource | undefined {
    const connection = this.cluster.tryConnect();
    return connection && LookupSource.of(connection);
  }

  close(): void {
    this.run(() => {});
  }
}
