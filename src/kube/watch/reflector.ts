import { backoffMs, jitter, now, sleep } from '../../util/async.js';
import { asError, CLOSED, UnavailableError } from '../../util/errors.js';
import type { Collection, ReadEvents, WatchEvent } from '../api/collection.js';
import { isHttpStatus } from '../api/errors.js';
import { HungError } from '../connection/exchange.js';

/** How often a kind that can't be watched is listed. */
const POLL_MS = 1000;
/** A watch that lasted this long has worked, however it ended. */
const HEALTHY_WATCH_MS = 2000;
/** A watch that ends more than this before its time was ended by something other than its timeout. */
const EARLY_END_MS = 1000;

/**
 * What must happen around the next watch:
 * - `inSync`: nothing. The last one ended at its timeout, so the next carries on from there.
 * - `needsResync`: the cache is checked first. The last one ended in another way, so the next may reach a server
 *   whose etcd was restored, or one that no longer has the events in between.
 * - `refused`: the cache is checked once the watch is open. The server is turning watches away, and a list before
 *   each try would only add to its load.
 */
type SyncState = 'inSync' | 'needsResync' | 'refused';

/** What a reflector needs of its informer. */
export interface ReflectorTarget {
  readonly collection: Collection;
  readonly signal: AbortSignal;
  readonly version?: bigint;
  readonly isListed: boolean;
  heardAt: number;
  /** Makes the next `resync` a full list. */
  distrust(): void;
  resync(): Promise<void>;
  onEvent(event: WatchEvent): void;
  setError(error: Error | undefined): void;
}

/** An informer's loop of list and watch. */
export class Reflector {
  /** Where the next watch starts. It stays behind the cache when a read overtakes the watch, so no event is skipped. */
  private resumeFrom?: bigint;
  private watch?: AbortController;
  private failures = 0;

  constructor(
    private readonly target: ReflectorTarget,
    private readonly watchDurationMs: () => number,
  ) {
    target.signal.addEventListener('abort', () => this.restart());
  }

  get hasWatch(): boolean {
    return this.watch !== undefined;
  }

  /** Drops the watch and its resourceVersion. They are from a history that the server no longer has. */
  restart(): void {
    this.resumeFrom = undefined;
    this.watch?.abort(CLOSED);
  }

  async run(): Promise<void> {
    const { signal } = this.target;
    let state: SyncState = 'inSync';
    while (!signal.aborted) {
      const watch = new AbortController();
      state = await this.watchOnce(state, watch);
      const wasRestarted = watch.signal.aborted;
      watch.abort(CLOSED);
      this.watch = undefined;
      if (this.failures > 0 && !wasRestarted) await sleep(backoffMs(this.failures - 1), signal);
    }
  }

  private async watchOnce(state: SyncState, watch: AbortController): Promise<SyncState> {
    const { target } = this;
    const durationMs = this.watchDurationMs();
    let readEvents: ReadEvents;
    try {
      if (state === 'needsResync' || !target.isListed) await target.resync();
      if (!target.isListed) return await this.pollLater();
      target.signal.throwIfAborted();
      this.watch = watch;
      this.resumeFrom ??= target.version!;
      readEvents = await target.collection.watch(this.resumeFrom, durationMs, watch.signal);
      if (state === 'refused') await target.resync();
    } catch (error) {
      if (watch.signal.aborted || target.signal.aborted) return state;
      this.failures++;
      // An expired version is routine. Anything else means that changes are not arriving.
      if (!isHttpStatus(error, 410)) target.setError(asError(error));
      return this.stateAfter(error);
    }
    target.setError(undefined);
    return this.follow(readEvents, durationMs, watch.signal);
  }

  /** Passes on the events of an open watch. A hang is an error at once, but a break only if the next list fails too. */
  private async follow(readEvents: ReadEvents, durationMs: number, signal: AbortSignal): Promise<SyncState> {
    const openedAt = now();
    try {
      await readEvents((event) => {
        signal.throwIfAborted();
        this.resumeFrom = event.version;
        this.target.onEvent(event);
      });
      if (now() - openedAt < durationMs - EARLY_END_MS) return 'needsResync';
      this.target.heardAt = now();
      return 'inSync';
    } catch (error) {
      if (error instanceof HungError) this.target.setError(new UnavailableError(`a watch has hung: ${error.message}`));
      return signal.aborted ? 'inSync' : this.stateAfter(error);
    } finally {
      this.failures = now() - openedAt > HEALTHY_WATCH_MS ? 0 : this.failures + 1;
    }
  }

  private stateAfter(error: unknown): SyncState {
    if (isHttpStatus(error, 401, 403, 429)) return 'refused';
    if (isHttpStatus(error, 410) && this.resumeFrom !== undefined) {
      const isCacheNewer = this.resumeFrom < this.target.version!;
      this.resumeFrom = undefined;
      // A list has just taken the cache past the expired events, so the watch can start from there.
      if (isCacheNewer) return 'needsResync';
    }
    this.target.distrust();
    return 'needsResync';
  }

  /** The kind can't be watched, or its versions can't be ordered. */
  private async pollLater(): Promise<SyncState> {
    this.failures = 0;
    this.target.setError(undefined);
    await sleep(jitter(POLL_MS), this.target.signal);
    return 'needsResync';
  }
}
