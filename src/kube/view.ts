import { apiVersionOf, type KindName, type Resource } from '../query/kinds.js';
import { formatSelector } from '../query/selector.js';
import { coalesce, jitter } from '../util/async.js';
import { asError, CLOSED, type UnavailableError } from '../util/errors.js';
import type { Cluster, Session } from './cluster.js';
import type { Scope } from './collection.js';
import type { Unserved } from './discovery.js';
import type { Feed } from './feed.js';
import { NameFollower, SetFollower, type Filter, type Follower, type Step } from './follower.js';
import { hasStatus } from './gate.js';
import { readHealth } from './health.js';

const POLL_MS = 1000;
const REJOIN_MS = 200;

/** Which objects to observe. */
export interface Query extends Filter {
  kind: Resource | KindName;
  /** `*` is all. Default: the context's. */
  namespace?: string;
  fieldSelector?: string;
  /** Throws if the request makes no sense for the kind that it turns out to name. */
  admit?(resource: Resource): void;
}

export interface Update extends Omit<Step, 'blind'> {
  /** Where the objects are read from, unless the kind is not served. */
  scope?: Scope;
  unserved?: Unserved;
  /** An UnavailableError, or the reason why the request cannot go on. */
  error?: Error;
}

/**
 * One query's objects, through outages, new kubeconfigs and kinds that come and go. It finds the kind, joins its
 * shared feed, and polls where nothing can be watched.
 */
export class View {
  /** Resolves once updates have told of a state that is at least as new as this call. */
  readonly look = coalesce(() => {
    this.reading = new AbortController();
    return this.read(this.reading.signal).finally(() => (this.reading = undefined));
  });
  private link?: { session: Session; feed: Feed; follower: Follower; watching: boolean; end: () => void };
  private closed = false;
  /** Kept only during a read: ten thousand idle ones would take 7 MB. */
  private reading?: AbortController;
  private timer?: NodeJS.Timeout;
  /** The kind has answered 404, so what discovery remembers of it is suspect. */
  private missed = false;

  constructor(
    private readonly cluster: Cluster,
    private readonly query: Query,
    private readonly emit: (update: Update) => void,
  ) {}

  /** A look whose failure is told as an update, and is repeated until it succeeds. Resolves to that failure. */
  async insist(): Promise<Error | undefined> {
    try {
      await this.look();
      return undefined;
    } catch (error) {
      if (!this.closed) this.emit({ changes: [], gap: true, error: asError(error) });
      this.poll();
      return asError(error);
    }
  }

  close(): void {
    this.closed = true;
    this.reading?.abort(CLOSED);
    clearTimeout(this.timer);
    this.unlink();
  }

  private async read(signal: AbortSignal): Promise<void> {
    if (this.closed) throw CLOSED;
    const session = this.cluster.session();
    const found = this.link?.feed.collection.scope.resource ?? (await this.resolve(session, signal));
    signal.throwIfAborted();
    if ('certain' in found) return this.tellUnserved(found);
    if (session !== this.cluster.session()) return this.read(signal);
    const link = this.link ?? this.join(session, found);
    try {
      await link.follower.look(signal);
    } catch (error) {
      if (signal.aborted || session !== this.cluster.session()) return signal.aborted ? undefined : this.read(signal);
      if (!hasStatus(error, 404)) throw error;
      this.unlink();
      const retry = !this.missed && !('plural' in this.query.kind);
      this.missed = true;
      if (retry) return this.read(signal);
      return this.tellUnserved({
        message: `the server does not serve ${found.kind} in ${apiVersionOf(found)}`,
        certain: false,
      });
    }
    if (link !== this.link) return signal.aborted ? undefined : this.read(signal);
    this.missed = false;
    if (!found.watchable || !link.follower.ordered) this.poll();
    // A wait that this look answers has ended by then, and never costs a list or a watch.
    else if (!link.watching) setImmediate(() => this.watch());
  }

  private async resolve(session: Session, signal: AbortSignal): Promise<Resource | Unserved> {
    const { kind } = this.query;
    if ('plural' in kind) return kind;
    const found = await session.discovery.resolve(kind, this.missed);
    if (!('certain' in found) || !found.certain) return found;
    // A starting server lacks its custom kinds, so an absence counts only if a ready one still has it.
    const health = await readHealth(session.client, signal).catch(() => undefined);
    if (!health?.ok) return { message: `${found.message}, but it is not ready`, certain: false };
    return session.discovery.resolve(kind, true);
  }

  private join(session: Session, resource: Resource): NonNullable<View['link']> {
    const { names, selector, fieldSelector, namespace = session.target.namespace } = this.query;
    this.query.admit?.(resource);
    const everywhere = resource.namespaced && namespace === '*';
    const scope: Scope = {
      resource,
      namespace: resource.namespaced && !everywhere ? namespace : undefined,
      // Within a namespace, labels are matched here, so that all selectors share one watch.
      labelSelector: everywhere && selector.length > 0 ? formatSelector(selector) : undefined,
      fieldSelector,
    };
    const { feed, release } = session.hold(scope);
    const emit = ({ blind, ...step }: Step): void => {
      if (this.link?.follower !== follower) return;
      if (hasStatus(blind, 404)) return lose(blind!);
      // Polling sees no steps in between, by its nature: there, stability is sampled.
      const polled = !resource.watchable || !follower.ordered;
      this.emit({ ...step, gap: step.gap && !polled, scope, error: blind });
    };
    const follower =
      names?.length === 1 && !everywhere && !fieldSelector
        ? new NameFollower(feed, { names, selector }, emit)
        : new SetFollower(feed, { names, selector }, emit);
    const lose = (why: UnavailableError): void => {
      this.unlink();
      this.emit({ changes: [], gap: true, error: why });
      this.poll(jitter(REJOIN_MS));
    };
    session.dependents.add(lose);
    const end = (): void => {
      session.dependents.delete(lose);
      feed.store.unsubscribe(follower);
      release();
    };
    return (this.link = { session, feed, follower, watching: false, end });
  }

  private unlink(): void {
    this.link?.end();
    this.link = undefined;
  }

  private watch(): void {
    const { link } = this;
    if (!link || link.watching) return;
    link.watching = true;
    link.feed.store.subscribe(link.follower);
    link.feed.follow();
    link.follower.catchUp();
  }

  private tellUnserved(unserved: Unserved): void {
    this.emit({ changes: [], reset: true, unserved });
    this.poll();
  }

  private poll(ms = jitter(POLL_MS)): void {
    clearTimeout(this.timer);
    if (!this.closed) this.timer = setTimeout(() => void this.insist(), ms);
  }
}
