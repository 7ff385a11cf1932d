import { setMaxListeners } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { backoff, coalesce, now, sleep } from '../util/async.js';
import { UnavailableError, CLOSED, messageOf } from '../util/errors.js';
import { keyOf, revision, WATCH_MS, type Collection, type WatchEvent } from './collection.js';
import { hasStatus } from './gate.js';
import type { KubeObject } from './objects.js';
import { Store } from './store.js';

/** Keeps a store current for every wait on one scope: one list, one watch, and a relist after any break. */
export class Feed {
  readonly store = new Store();
  /** The store is a snapshot that the server's present history continues. */
  valid = false;
  /** When the list that last replaced the store began. */
  listedAt = -Infinity;
  /** Why changes are not arriving, if they are not. */
  blind?: UnavailableError;
  following = false;
  private readonly life = new AbortController();
  private watch?: AbortController;

  /** Resolves once the store is at least as new as this call. Callers that come together share the read. */
  readonly sync = coalesce(() => this.read());

  constructor(readonly collection: Collection) {
    setMaxListeners(0, this.life.signal);
  }

  follow(): void {
    if (this.following) return;
    this.following = true;
    void this.run();
  }

  /** A read has contradicted the store, as after a restore of etcd. */
  distrust(): void {
    this.valid = false;
    this.watch?.abort();
  }

  close(): void {
    this.life.abort(CLOSED);
    this.watch?.abort();
  }

  private async read(): Promise<void> {
    if (this.valid && (await this.confirm())) return;
    const { store } = this;
    const [began, before] = [now(), store.position];
    // Keeping the unchanged objects spares memory, and tells the store what has changed.
    const keep = (object: KubeObject, key: string): KubeObject => {
      const known = store.objects.get(key);
      const same =
        known?.metadata.resourceVersion === object.metadata.resourceVersion && isDeepStrictEqual(known, object);
      return same ? known! : object;
    };
    const list = await this.collection.list(keep, { signal: this.life.signal });
    const overtaken = list.revision >= before && store.position > list.revision;
    if (overtaken) return;
    this.valid = true;
    this.listedAt = began;
    this.watch?.abort();
    store.replace(list.items, list.revision);
  }

  /**
   * Checks the store against a list of versions only, which is far cheaper than the objects. The store is fresh if
   * the watch has passed the list, or if both agree: a quiet watch never reaches a list's own revision.
   */
  private async confirm(): Promise<boolean> {
    const { store } = this;
    const before = store.position;
    if (Number.isNaN(before)) return false;
    const options = { signal: this.life.signal, metadataOnly: true };
    const list = await this.collection.list(({ metadata }) => metadata.resourceVersion, options);
    const agrees = (): boolean => {
      if (list.items.size !== store.objects.size) return false;
      for (const [key, version] of list.items)
        if (store.objects.get(key)?.metadata.resourceVersion !== version) return false;
      return true;
    };
    if (!(list.revision >= before)) this.distrust();
    // Wait for a lagging watch about as long as a full list would take.
    const patience = now() + (this.watch ? 50 + store.objects.size * 0.4 : 0);
    for (let pause = 1; this.valid; pause *= 2) {
      if (store.position > list.revision) return true;
      if (agrees()) {
        store.position = list.revision;
        return true;
      }
      if (now() >= patience) break;
      await sleep(Math.min(pause, patience - now()));
    }
    return false;
  }

  private async run(): Promise<void> {
    /** Whether the next watch may reach a server with another history than the last. */
    let doubt = false;
    for (let failures = 0; !this.life.signal.aborted;) {
      const watch = new AbortController();
      let began = now();
      try {
        if (!this.valid) await this.sync();
        if (!this.valid || this.life.signal.aborted) continue;
        if (Number.isNaN(this.store.position))
          throw new UnavailableError("the server's resourceVersions cannot be ordered");
        began = now();
        this.watch = watch;
        const opened = (): void => {
          if (this.blind) this.store.announce((this.blind = undefined));
          if (doubt) this.sync().catch(() => this.distrust());
        };
        await this.collection.watch(this.store.position, watch.signal, opened, (event) => {
          if (!watch.signal.aborted) this.take(event);
        });
        doubt = now() - began < WATCH_MS - 1000;
      } catch (error) {
        if (watch.signal.aborted || this.life.signal.aborted) continue;
        // A watch that was turned away has missed nothing, and can start from the same place.
        doubt = this.valid &&= hasStatus(error, 401, 403, 429);
        this.store.announce(
          (this.blind = error instanceof UnavailableError ? error : new UnavailableError(messageOf(error))),
        );
      } finally {
        this.watch = undefined;
      }
      failures = now() - began > 2000 ? 0 : failures + 1;
      if (failures > 0) await sleep(backoff(failures - 1));
    }
  }

  private take({ type, object }: WatchEvent): void {
    const at = revision(object.metadata.resourceVersion);
    if (type === 'BOOKMARK') this.store.position = Math.max(this.store.position, at);
    else this.store.apply(keyOf(object), object, type === 'DELETED', at);
  }
}
