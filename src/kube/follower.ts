import { selects, type Selector } from '../query/selector.js';
import { now } from '../util/async.js';
import type { UnavailableError } from '../util/errors.js';
import { revision } from './collection.js';
import type { Feed } from './feed.js';
import type { KubeObject } from './objects.js';
import type { Change, Subscriber } from './store.js';

/** One step from one true state of the chosen objects to a later one. */
export interface Step {
  /** Each key with its object, or with undefined if it is no longer chosen. */
  changes: [string, KubeObject | undefined][];
  /** What was told before no longer counts. */
  reset?: boolean;
  /** States in between may have gone unseen. */
  gap?: boolean;
  blind?: UnavailableError;
}

export interface Filter {
  names?: string[];
  selector: Selector;
}

/** Turns a shared feed, which may lag, into steps that are never older than the last look. */
export interface Follower extends Subscriber {
  look(signal: AbortSignal): Promise<void>;
  /** Called once it is subscribed, some time after its first look. */
  catchUp(): void;
  /** Whether the revisions that it has seen can be ordered, without which a watch is of no use. */
  readonly ordered: boolean;
}

/** For a set. A look brings the whole store up to date, and so does one shared list for any number of waits. */
export class SetFollower implements Follower {
  readonly topics: string[];
  private readonly names?: Set<string>;
  private told = false;

  constructor(
    private readonly feed: Feed,
    private readonly filter: Filter,
    private readonly emit: (step: Step) => void,
  ) {
    const narrow = filter.selector.find(({ operator }) => operator === 'In');
    this.names = filter.names && new Set(filter.names);
    this.topics = filter.names ?? narrow?.values!.map((value) => `${narrow.key}=${value}`) ?? ['*'];
  }

  get ordered(): boolean {
    return !Number.isNaN(this.feed.store.position);
  }

  async look(signal: AbortSignal): Promise<void> {
    const { store } = this.feed;
    await this.feed.sync();
    signal.throwIfAborted();
    if (this.told) return this.emit({ changes: [], gap: this.feed.blind !== undefined });
    this.told = true;
    store.subscribe(this);
    this.emit({ changes: [...store.objects].filter(([, object]) => this.chooses(object)), reset: true, gap: true });
  }

  catchUp(): void {
    if (this.feed.blind) this.onBreak([], this.feed.blind);
  }

  onChanges(changes: Change[], late: boolean): void {
    const mine = this.mine(changes);
    if (mine.length > 0) this.emit({ changes: late ? [] : mine, gap: late });
  }

  onBreak(changes: Change[], blind?: UnavailableError): void {
    this.emit({ changes: this.mine(changes), gap: true, blind });
  }

  private mine(changes: Change[]): Step['changes'] {
    return changes
      .filter(({ before, after }) => this.chooses(before) || this.chooses(after))
      .map(({ key, after }) => [key, this.chooses(after) ? after : undefined]);
  }

  private chooses(object?: KubeObject): boolean {
    if (!object || (this.names && !this.names.has(object.metadata.name))) return false;
    return selects(this.filter.selector, object.metadata.labels);
  }
}

/** For one name. A look is one GET, whose answer stands until the store has caught up with it. */
export class NameFollower implements Follower {
  readonly topics: string[];
  ordered = true;
  private readonly key: string;
  private ahead?: { object?: KubeObject; revision: number; readAt: number };
  private shown?: { object?: KubeObject };

  constructor(
    private readonly feed: Feed,
    private readonly filter: Filter & { names: string[] },
    private readonly emit: (step: Step) => void,
  ) {
    this.topics = filter.names;
    this.key = `${feed.collection.scope.namespace ?? ''}/${filter.names[0]}`;
  }

  async look(signal: AbortSignal): Promise<void> {
    const { feed } = this;
    const readAt = now();
    const before = { position: feed.valid ? feed.store.position : -1, object: feed.store.objects.get(this.key) };
    const read = await feed.collection.get(this.topics[0]!, signal);
    signal.throwIfAborted();
    // A store that had passed this revision before the read must have agreed with it.
    const stored = revision(before.object?.metadata.resourceVersion);
    if (read.object ? read.revision <= before.position && read.revision !== stored : read.revision < before.position) {
      feed.distrust();
    }
    this.ordered = !Number.isNaN(read.revision);
    this.ahead = { ...read, readAt };
    this.show({ gap: feed.blind !== undefined }, true);
  }

  catchUp(): void {
    this.show({ blind: this.feed.blind }, true);
  }

  onChanges(_changes: Change[], late: boolean): void {
    // An event that is older than the look can't be judged, but the state that it tells of was never seen.
    const passed = this.ahead !== undefined && this.feed.store.position < this.ahead.revision;
    this.show({ gap: late || passed }, false);
  }

  onBreak(_changes: Change[], blind?: UnavailableError): void {
    // The first list has missed nothing if it agrees with the look.
    this.show({ gap: this.ahead === undefined, blind }, true);
  }

  /** With `jump`, any difference from what was shown came without the steps in between. */
  private show({ gap, blind }: Pick<Step, 'gap' | 'blind'>, jump: boolean): void {
    const { feed, ahead, shown } = this;
    if (ahead && feed.valid && (feed.store.position >= ahead.revision || feed.listedAt >= ahead.readAt)) {
      this.ahead = undefined;
    }
    const found = this.ahead ? this.ahead.object : feed.store.objects.get(this.key);
    const object = found && selects(this.filter.selector, found.metadata.labels) ? found : undefined;
    const differs = shown?.object?.metadata.resourceVersion !== object?.metadata.resourceVersion;
    const changes: Step['changes'] = shown && shown.object === object ? [] : [[this.key, object]];
    this.shown = { object };
    this.emit({ changes, reset: !shown, gap: gap || !shown || (jump && differs), blind });
  }
}
