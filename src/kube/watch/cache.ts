import { selects, type Selector } from '../../query/selector.js';
import { own } from '../../util/text.js';
import type { Event, KubeObject, Pod } from '../objects.js';

/** The key of a label, or a function that reads a value from an object. */
type Field = string | ((object: KubeObject) => string | undefined);

/** The field that each list of a filter is matched against. */
const FIELDS = {
  names: (object: KubeObject) => object.metadata.name,
  nodes: (object: KubeObject) => (object as Pod).spec?.nodeName,
  about: (object: KubeObject) => (object as Event).involvedObject?.name,
};

const LONG_LIST = 20;

/** Which of an informer's objects are wanted. Every part that is given must match. */
export interface Filter {
  names?: string[];
  /** Pods on these nodes. */
  nodes?: string[];
  /** Events about objects with these names. */
  about?: string[];
  selector?: Selector;
  /** Objects by a value that the server can't select on. Filters that give the same function share an index. */
  derived?: Term;
  /** Many filters like it are about to be asked for, so one wide read serves them best. */
  isOneOfMany?: boolean;
}

/** One object's step from one state to a later one. It has no `before` if it is new, and no `after` if it is gone. */
export interface Change {
  key: string;
  before?: KubeObject;
  after?: KubeObject;
}

function valueOf(object: KubeObject, field: Field): string | undefined {
  return typeof field === 'function' ? field(object) : own(object.metadata.labels, field);
}

/** Sets of items, each under a value. */
class Buckets<T> extends Map<string, Set<T>> {
  add(value: string | undefined, item: T): void {
    if (value === undefined) return;
    const bucket = this.get(value) ?? new Set();
    this.set(value, bucket.add(item));
  }

  remove(value: string | undefined, item: T): void {
    if (value === undefined) return;
    const bucket = this.get(value);
    bucket?.delete(item);
    if (bucket?.size === 0) this.delete(value);
  }
}

/** The values that a filter allows for one field. */
export interface Term {
  field: Field;
  values: string[];
}

function fieldTerms(filter: Filter): Term[] {
  const lists = Object.entries(FIELDS) as [keyof typeof FIELDS, Field][];
  return lists.flatMap(([list, field]) => (filter[list] ? [{ field, values: filter[list] }] : []));
}

function termsOf(filter: Filter): Term[] {
  const labels = (filter.selector ?? []).filter(({ operator }) => operator === 'In');
  const derived = filter.derived ? [filter.derived] : [];
  return [...fieldTerms(filter), ...derived, ...labels.map(({ key, values = [] }) => ({ field: key, values }))];
}

/** Long lists of names as sets, so that matching costs no more than with a short one. */
const valueSets = new WeakMap<string[], Set<string>>();

function isAmong(values: string[], value: string | undefined): boolean {
  if (values.length === 1 || value === undefined) return value === values[0];
  if (!valueSets.has(values)) valueSets.set(values, new Set(values));
  return valueSets.get(values)!.has(value);
}

export function matches({ names, nodes, about, derived, selector = [] }: Filter, object: KubeObject): boolean {
  if (derived && !isAmong(derived.values, valueOf(object, derived.field))) return false;
  if (names && !isAmong(names, FIELDS.names(object))) return false;
  if (nodes && !isAmong(nodes, FIELDS.nodes(object))) return false;
  if (about && !isAmong(about, FIELDS.about(object))) return false;
  return selects(selector, object.metadata.labels);
}

/**
 * An informer's objects and its subscribers, both indexed by name, node or label. So a new subscriber finds its
 * objects, and a change finds its subscribers, without going over the others.
 */
export class Cache<Subscriber> {
  readonly objects = new Map<string, KubeObject>();
  /** Each subscriber, with the term that it is indexed by. */
  readonly subscribers = new Map<Subscriber, Term | undefined>();
  private readonly longLists = new Map<string, KubeObject[]>();
  private readonly unindexed = new Set<Subscriber>();
  private readonly indexes = new Map<Field, { keys: Buckets<string>; subscribers: Buckets<Subscriber> }>();

  subscribe(subscriber: Subscriber, filter: Filter): void {
    // Many workloads share a label such as their release's. So the index is by the term that narrows most.
    const [term] = termsOf(filter).sort((a, b) => this.crowdUnder(a) - this.crowdUnder(b));
    this.subscribers.set(subscriber, term);
    if (!term) this.unindexed.add(subscriber);
    else for (const value of term.values) this.index(term.field).subscribers.add(value, subscriber);
  }

  unsubscribe(subscriber: Subscriber): void {
    const term = this.subscribers.get(subscriber);
    this.subscribers.delete(subscriber);
    this.unindexed.delete(subscriber);
    if (!term) return;
    const { subscribers } = this.index(term.field);
    for (const value of term.values) subscribers.remove(value, subscriber);
    if (subscribers.size === 0) this.indexes.delete(term.field);
  }

  /** The objects that may match a subscriber's filter. */
  candidatesFor(subscriber: Subscriber): Iterable<[string, KubeObject]> {
    const term = this.subscribers.get(subscriber);
    if (!term) return this.objects;
    const { keys } = this.index(term.field);
    const found = term.values.flatMap((value) => [...(keys.get(value) ?? [])]);
    return found.map((key) => [key, this.objects.get(key)!]);
  }

  /** The objects that match a subscriber's filter. Callers with the same `key` share a long list until a change. */
  matching(subscriber: Subscriber, filter: Filter, key: string): KubeObject[] {
    const known = this.longLists.get(key);
    if (known) return known;
    const objects = [...this.candidatesFor(subscriber)].map(([, object]) => object);
    const found = objects.filter((object) => matches(filter, object));
    if (found.length >= LONG_LIST) this.longLists.set(key, found);
    return found;
  }

  /** The subscribers whose filters may match either side of a change. */
  subscribersTo({ before, after }: Change): Set<Subscriber> {
    const found = new Set(this.unindexed);
    for (const [field, { subscribers }] of this.indexes) {
      for (const object of [before, after]) {
        const value = object && valueOf(object, field);
        if (value !== undefined) subscribers.get(value)?.forEach((subscriber) => found.add(subscriber));
      }
    }
    return found;
  }

  apply({ key, before, after }: Change): void {
    this.longLists.clear();
    if (after) this.objects.set(key, after);
    else this.objects.delete(key);
    for (const [field, { keys }] of this.indexes) {
      const oldValue = before && valueOf(before, field);
      const newValue = after && valueOf(after, field);
      if (oldValue === newValue) continue;
      keys.remove(oldValue, key);
      keys.add(newValue, key);
    }
  }

  /** How many objects and subscribers the index has for a term's first value. 0 if its field has no index yet. */
  private crowdUnder({ field, values: [value = ''] }: Term): number {
    const index = this.indexes.get(field);
    return (index?.keys.get(value)?.size ?? 0) + (index?.subscribers.get(value)?.size ?? 0);
  }

  /** A field is indexed for as long as a subscriber needs it. */
  private index(field: Field): { keys: Buckets<string>; subscribers: Buckets<Subscriber> } {
    let index = this.indexes.get(field);
    if (!index) {
      index = { keys: new Buckets(), subscribers: new Buckets() };
      for (const [key, object] of this.objects) index.keys.add(valueOf(object, field), key);
      this.indexes.set(field, index);
    }
    return index;
  }
}

/** The changes that lead from one set of objects to another. */
export function changesBetween(older: Map<string, KubeObject>, newer: Map<string, KubeObject>): Change[] {
  const changes: Change[] = [];
  for (const [key, after] of newer) {
    const before = older.get(key);
    if (before !== after) changes.push({ key, before, after });
  }
  for (const [key, before] of older) {
    if (!newer.has(key)) changes.push({ key, before });
  }
  return changes;
}
