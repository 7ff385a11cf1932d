// An API server that runs on fake timers, fails on demand, and remembers every state that it has been in.
import { PassThrough } from 'node:stream';
import { HungError } from '../../src/kube/connection/exchange.js';
import { groupIndex, isServed, kindsOf, parseRequest, pluralOf, resourceList } from './simulated-api.js';

/** Revisions of different histories never coincide: each history has a remainder of its own. */
const STRIDE = 64;
/** Versions are longer than a double can hold. */
const FIRST_VERSION = 10n ** 19n;
const toVersion = (revision) => String(FIRST_VERSION + BigInt(revision));
const toRevision = (version) => Number(BigInt(version) - FIRST_VERSION);
/** A connection that is pinged is dropped once it has been frozen for this long. */
const PING_MS = 5000;

/** The requests that a refusal may be for. */
const REFUSED = {
  all: () => true,
  watches: ({ isWatch }) => isWatch,
  events: ({ plural }) => plural === 'events',
  wideReads: ({ isWide, plural }) => isWide && ['jobs', 'pods'].includes(plural),
  wideWatches: (request) => request.isWatch && REFUSED.wideReads(request),
};

const later = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const keyOf = (kind, name, namespace) => `${kind} ${namespace} ${name}`;

function response(status, headers = {}) {
  const date = new Date().toUTCString();
  return Object.assign(new PassThrough(), { status, headers: { date, ...headers } }).on('error', () => {});
}

function endWhenIdle(stream, idleMs) {
  let timer;
  const restart = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stream.destroy(new HungError('no answer')), idleMs);
  };
  restart();
  stream.on('sent', restart).once('close', () => clearTimeout(timer));
}

const whole = (status, body, headers) => response(status, headers).end(JSON.stringify(body));
const found = (body) => (body ? whole(200, body) : whole(404, { message: 'not found' }));

export class SimulatedServer {
  /** `{ at, states }`, where `states.pods.web` is the truth that was put with the Pod `web`. */
  history = [];
  /** `{ from, to }`: when it was frozen. */
  freezes = [];
  /** `{ from, to, status, what }` */
  refusals = [];
  lagMs = 0;
  delayMs = 1;
  pings = true;
  watches = new Set();
  #stored = new Map();
  #events = [];
  #revision = STRIDE;
  #uids = 0;
  #compacted = 0;
  #restores = 0;
  #downUntil = 0;
  #frozenUntil = 0;

  constructor() {
    this.#record(-Infinity);
  }

  find(kind, name, namespace = 'default') {
    return this.#stored.get(keyOf(kind, name, namespace))?.object;
  }

  /** Makes or replaces an object. `truth` is what the history says of it; a bystander has none. */
  put(given, truth) {
    const { name, namespace } = given.metadata;
    const key = keyOf(given.kind, name, namespace ?? 'default');
    const before = this.#stored.get(key)?.object;
    const { uid = `uid-${++this.#uids}`, creationTimestamp = new Date().toISOString() } = before?.metadata ?? {};
    const resourceVersion = toVersion(this.unrelatedWrite());
    const object = { ...given, metadata: { ...given.metadata, uid, creationTimestamp, resourceVersion } };
    this.#stored.set(key, { object, truth });
    this.#publish(before ? 'MODIFIED' : 'ADDED', object, truth);
    return object;
  }

  remove(kind, name, namespace = 'default') {
    const { object, truth } = this.#stored.get(keyOf(kind, name, namespace)) ?? {};
    if (!this.#stored.delete(keyOf(kind, name, namespace))) return;
    const metadata = { ...object.metadata, resourceVersion: toVersion(this.unrelatedWrite()) };
    this.#publish('DELETED', { ...object, metadata }, truth);
  }

  unrelatedWrite() {
    return (this.#revision += STRIDE);
  }

  bookmark() {
    const object = { metadata: { resourceVersion: toVersion(this.#revision) } };
    for (const watch of this.watches) this.#deliver(watch, { type: 'BOOKMARK', object });
  }

  compact() {
    this.#compacted = this.#revision;
  }

  /** Makes every informer list again. */
  expire() {
    this.unrelatedWrite();
    this.compact();
    this.cut('expired');
  }

  mute() {
    for (const watch of this.watches) watch.muted = true;
  }

  /** Ends the watches that are not mute: `clean`, `reset`, `half` or `expired`. */
  cut(how) {
    for (const watch of this.watches) {
      if (watch.muted) continue;
      watch.muted = true;
      const last = { half: '{"type":"MODI', expired: '{"type":"ERROR","object":{"code":410}}\n' }[how];
      if (how === 'reset') watch.stream.destroy(new Error('reset'));
      else watch.stream.end(last);
    }
  }

  /** Ends the watches on one kind after their last event, as a change to its CRD does. */
  endWatches(plural) {
    for (const watch of this.watches) if (watch.plural === plural) this.#deliver(watch, undefined);
  }

  goDown(ms) {
    this.#downUntil = Math.max(this.#downUntil, performance.now() + ms);
    this.cut('reset');
  }

  /** Keeps its connections open, and says nothing on them. */
  freeze(ms) {
    const from = performance.now();
    if (from < this.#frozenUntil) return;
    this.#frozenUntil = from + ms;
    this.freezes.push({ from, to: this.#frozenUntil });
    const drop = () => this.watches.forEach(({ stream }) => stream.destroy(new HungError('no answer to a ping')));
    if (this.pings && ms > PING_MS) setTimeout(drop, PING_MS);
  }

  /** `what` is a key of REFUSED. Watches that are open go on. */
  refuse(status, ms, what) {
    this.refusals.push({ status, what, from: performance.now(), to: performance.now() + ms });
  }

  /** Goes down, and comes back without its last `count` writes. */
  restore(count, ms) {
    this.goDown(ms);
    this.#events = this.#events.slice(0, -count);
    const { revision = 0, stored = [] } = this.#events.at(-1) ?? {};
    this.#stored = new Map(stored);
    this.#revision = revision - (revision % STRIDE) + STRIDE + ++this.#restores;
    this.#compacted = Math.min(this.#compacted, this.#revision);
    this.#record();
  }

  /** As a Transport's. A read is made at once, and its answer takes a while. */
  async get(path, { signal, idleMs = 20_000 }) {
    while (performance.now() < this.#frozenUntil) await later(this.#frozenUntil - performance.now());
    signal?.throwIfAborted();
    const answer = performance.now() < this.#downUntil ? undefined : this.#answer(parseRequest(path));
    const abort = () => answer?.destroy(new Error('aborted'));
    if (answer) signal?.addEventListener('abort', abort);
    answer?.once('close', () => signal?.removeEventListener('abort', abort));
    if (answer) endWhenIdle(answer, idleMs);
    await later(answer ? this.delayMs : 1);
    if (!answer || answer.destroyed) throw new Error('connection refused');
    return { status: answer.status, headers: answer.headers, body: answer };
  }

  #answer(request) {
    const { status } = this.refusals.findLast(({ to, what }) => performance.now() < to && REFUSED[what](request)) ?? {};
    if (status) return whole(status, { message: 'refused' }, status === 429 ? { 'retry-after': '1' } : {});

    const objects = [...this.#stored.values()].map(({ object }) => object);
    const kinds = kindsOf(objects);
    if (request.pathname === '/version') return found({});
    if (request.pathname === '/readyz') return response(200).end('ok');
    if (request.pathname === '/apis') return found(groupIndex(kinds));
    if (!request.plural) return found(resourceList(kinds, request.apiVersion));
    if (!isServed(kinds, request)) return found(undefined);
    if (request.isWatch) return this.#watch(request);
    const items = objects.filter(request.selects);
    return found(request.name ? items[0] : { metadata: { resourceVersion: toVersion(this.#revision) }, items });
  }

  #watch({ query, plural, selects }) {
    const from = toRevision(query.get('resourceVersion'));
    if (from < this.#compacted) return whole(410, { message: 'too old' });
    const watch = { stream: response(200), from, plural, selects, due: 0, queue: [] };
    this.watches.add(watch);
    const end = setTimeout(() => this.#deliver(watch, undefined), query.get('timeoutSeconds') * 1000);
    watch.stream.once('close', () => (this.watches.delete(watch), clearTimeout(end)));
    for (const { event, revision } of this.#events) if (revision > from) this.#deliver(watch, event);
    return watch.stream;
  }

  #publish(type, object, truth) {
    this.#events.push({ revision: this.#revision, event: { type, object }, stored: new Map(this.#stored) });
    for (const watch of this.watches) this.#deliver(watch, { type, object });
    if (truth) this.#record();
  }

  /** Sends an event, or with none ends the watch, after the lag and in order. */
  #deliver(watch, event) {
    if (event && toRevision(event.object.metadata.resourceVersion) <= watch.from) return;
    if (event && event.type !== 'BOOKMARK' && !watch.selects(event.object)) return;
    watch.due = Math.max(watch.due, performance.now() + this.lagMs);
    watch.queue.push(event);
    const send = () => {
      if (performance.now() < this.#frozenUntil) return setTimeout(send, this.#frozenUntil - performance.now());
      const next = watch.queue.shift();
      if (watch.muted || !watch.stream.writable) return;
      watch.stream.emit('sent');
      if (next) watch.stream.write(`${JSON.stringify(next)}\n`);
      else watch.stream.end();
    };
    setTimeout(send, watch.due - performance.now());
  }

  #record(at = performance.now()) {
    const states = { jobs: {}, pods: {}, services: {}, widgets: {}, customresourcedefinitions: {} };
    for (const { object, truth } of this.#stored.values()) {
      if (truth) states[pluralOf(object.kind)][object.metadata.name] = truth;
    }
    this.history.push({ at, states });
  }
}
