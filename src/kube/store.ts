import type { UnavailableError } from '../util/errors.js';
import type { KubeObject } from './objects.js';

export interface Change {
  key: string;
  before?: KubeObject;
  after?: KubeObject;
}

export interface Subscriber {
  /** It hears only of objects with one of these: a name, `label=value`, or `*` for all. */
  topics: string[];
  /** The store has taken these changes, as one step. With `late`, they are older than the store and only for the record. */
  onChanges(changes: Change[], late: boolean): void;
  /** The store has jumped to a list, or the feed has lost or regained its sight. */
  onBreak(changes: Change[], blind?: UnavailableError): void;
}

/** One kind's objects as they all stood at one revision, and who wants to hear of which. */
export class Store {
  objects = new Map<string, KubeObject>();
  position = -1;
  readonly subscribers = new Set<Subscriber>();
  private readonly byTopic = new Map<string, Set<Subscriber>>();

  subscribe(subscriber: Subscriber): void {
    this.subscribers.add(subscriber);
    for (const topic of subscriber.topics) {
      if (!this.byTopic.get(topic)?.add(subscriber)) this.byTopic.set(topic, new Set([subscriber]));
    }
  }

  unsubscribe(subscriber: Subscriber): void {
    if (!this.subscribers.delete(subscriber)) return;
    for (const topic of subscriber.topics) {
      const others = this.byTopic.get(topic);
      if (others?.delete(subscriber) && others.size === 0) this.byTopic.delete(topic);
    }
  }

  /** Takes one event. Its cost follows the number of waits that it concerns, and nothing else. */
  apply(key: string, object: KubeObject, deleted: boolean, revision: number): void {
    const late = revision <= this.position;
    const before = late ? object : this.objects.get(key);
    const changes = [{ key, before, after: deleted ? undefined : object }];
    if (!late) {
      if (deleted) this.objects.delete(key);
      else this.objects.set(key, object);
      this.position = revision;
    }
    for (const subscriber of this.audience(changes[0]!)) subscriber.onChanges(changes, late);
  }

  /** Takes a list, which is true even while no watch works. Unchanged objects must be the very ones held here. */
  replace(objects: Map<string, KubeObject>, revision: number): void {
    const heard = new Map<Subscriber, Change[]>();
    for (const key of new Set([...objects.keys(), ...this.objects.keys()])) {
      const change = { key, before: this.objects.get(key), after: objects.get(key) };
      if (change.before === change.after) continue;
      for (const subscriber of this.audience(change)) {
        if (!heard.get(subscriber)?.push(change)) heard.set(subscriber, [change]);
      }
    }
    this.objects = objects;
    this.position = revision;
    for (const subscriber of [...this.subscribers]) subscriber.onBreak(heard.get(subscriber) ?? []);
  }

  announce(blind?: UnavailableError): void {
    for (const subscriber of [...this.subscribers]) subscriber.onBreak([], blind);
  }

  private audience({ before, after }: Change): Set<Subscriber> {
    const found = new Set(this.byTopic.get('*'));
    const add = (topic: string): void => this.byTopic.get(topic)?.forEach((subscriber) => found.add(subscriber));
    for (const object of [before, after]) {
      if (!object) continue;
      add(object.metadata.name);
      for (const [label, value] of Object.entries(object.metadata.labels ?? {})) add(`${label}=${value}`);
    }
    return found;
  }
}
