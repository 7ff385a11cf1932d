// An API server for Jobs in one namespace that runs on fake timers, and remembers every state that it has been in.
import { PassThrough } from 'node:stream';

/** Revisions of different histories never coincide: each history has a remainder of its own. */
const STRIDE = 64;
/** Versions are longer than a double can hold. */
const FIRST_VERSION = 10n ** 19n;
const toVersion = (revision) => String(FIRST_VERSION + BigInt(revision));
const toRevision = (version) => Number(BigInt(version) - FIRST_VERSION);

/** Jobs that the questions are about have this label. Any other is a bystander. */
const appOf = (name) => (name.length === 1 ? 'a' : name);
let uids = 0;
const CONDITIONS = { complete: 'Complete', failed: 'Failed' };

const later = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function response(status, headers = {}) {
  return Object.assign(new PassThrough(), { status, headers }).on('error', () => {});
}

/** The selectors of a request, as far as the service uses them here. */
function selectorOf(query) {
  const name = query.get('fieldSelector')?.replace('metadata.name=', '');
  const app = query.get('labelSelector')?.replace('app=', '');
  return ({ metadata }) =>
    (name ?? metadata.name) === metadata.name && (app ?? metadata.labels.app) === metadata.labels.app;
}

function endWhenIdle(stream, idleMs) {
  let timer;
  const restart = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stream.destroy(new Error('no answer')), idleMs);
  };
  restart();
  stream.on('sent', restart).once('close', () => clearTimeout(timer));
}

const whole = (status, body, headers) => response(status, headers).end(JSON.stringify(body));

export class SimulatedServer {
  /** `{ at, states }`, where `states` maps each name to `running`, `complete` or `failed`. */
  history = [{ at: -Infinity, states: {} }];
  lagMs = 0;
  delayMs = 1;
  requests = 0;
  watches = new Set();
  #jobs = new Map();
  #events = [];
  #revision = STRIDE;
  #compacted = 0;
  #restores = 0;
  #downUntil = 0;
  #refusal = { until: 0 };

  /** Puts a Job in a state, or with `gone` deletes it. */
  write(name, state) {
    const before = this.#jobs.get(name);
    if (state === 'gone' && !before) return;
    const metadata = {
      name,
      namespace: 'default',
      uid: before?.metadata.uid ?? `uid-${++uids}`,
      labels: { app: appOf(name) },
      resourceVersion: toVersion(this.unrelatedWrite()),
    };
    const conditions = CONDITIONS[state] ? [{ type: CONDITIONS[state], status: 'True' }] : [];
    const object = state === 'gone' ? { ...before, metadata } : { metadata, status: { conditions }, state };
    if (state === 'gone') this.#jobs.delete(name);
    else this.#jobs.set(name, object);
    const type = state === 'gone' ? 'DELETED' : before ? 'MODIFIED' : 'ADDED';
    this.#events.push({ revision: this.#revision, event: { type, object }, jobs: new Map(this.#jobs) });
    for (const watch of this.watches) this.#deliver(watch, { type, object });
    if (appOf(name) === 'a') this.#record();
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

  goDown(ms) {
    this.#downUntil = Math.max(this.#downUntil, performance.now() + ms);
    this.cut('reset');
  }

  refuse(status, ms, watchesOnly) {
    this.#refusal = { status, watchesOnly, until: performance.now() + ms };
  }

  /** Goes down, and comes back without its last `count` writes. */
  restore(count, ms) {
    this.goDown(ms);
    this.#events = this.#events.slice(0, -count);
    const { revision = 0, jobs = [] } = this.#events.at(-1) ?? {};
    this.#jobs = new Map(jobs);
    this.#revision = revision - (revision % STRIDE) + STRIDE + ++this.#restores;
    this.#compacted = Math.min(this.#compacted, this.#revision);
    this.#record();
  }

  /** As a Transport's. A read is made at once, and its answer takes a while. */
  async get(path, { signal, idleMs }) {
    this.requests++;
    const answer = performance.now() < this.#downUntil ? undefined : this.#answer(new URL(path, 'http://server'));
    const abort = () => answer?.destroy(new Error('aborted'));
    if (answer) signal?.addEventListener('abort', abort);
    answer?.once('close', () => signal?.removeEventListener('abort', abort));
    if (answer) endWhenIdle(answer, idleMs);
    await later(answer ? this.delayMs : 1);
    if (!answer || answer.destroyed) throw new Error('connection refused');
    return { status: answer.status, headers: answer.headers, body: answer };
  }

  #answer({ pathname, searchParams }) {
    const watching = searchParams.has('watch');
    const { status, until, watchesOnly } = this.#refusal;
    if (performance.now() < until && (watching || !watchesOnly)) {
      return whole(status, { message: 'refused' }, status === 429 ? { 'retry-after': '1' } : {});
    }
    if (watching) return this.#watch(searchParams);
    if (pathname === '/version') return whole(200, {});
    const name = /\/jobs\/(.+)/.exec(pathname)?.[1];
    if (name) return this.#jobs.has(name) ? whole(200, this.#jobs.get(name)) : whole(404, { message: 'not found' });
    const items = [...this.#jobs.values()].filter(selectorOf(searchParams));
    return whole(200, { metadata: { resourceVersion: toVersion(this.#revision) }, items });
  }

  #watch(query) {
    const from = toRevision(query.get('resourceVersion'));
    if (from < this.#compacted) return whole(410, { message: 'too old' });
    const watch = { stream: response(200), from, selects: selectorOf(query), due: 0, queue: [] };
    this.watches.add(watch);
    const end = setTimeout(() => this.#deliver(watch, undefined), query.get('timeoutSeconds') * 1000);
    watch.stream.once('close', () => (this.watches.delete(watch), clearTimeout(end)));
    for (const { event } of this.#events) this.#deliver(watch, event);
    return watch.stream;
  }

  /** Sends an event, or with none ends the watch, after the lag and in order. */
  #deliver(watch, event) {
    if (event && toRevision(event.object.metadata.resourceVersion) <= watch.from) return;
    if (event && event.type !== 'BOOKMARK' && !watch.selects(event.object)) return;
    watch.due = Math.max(watch.due, performance.now() + this.lagMs);
    watch.queue.push(event);
    setTimeout(() => {
      const next = watch.queue.shift();
      if (watch.muted || !watch.stream.writable) return;
      watch.stream.emit('sent');
      if (next) watch.stream.write(`${JSON.stringify(next)}\n`);
      else watch.stream.end();
    }, watch.due - performance.now());
  }

  #record() {
    const states = Object.fromEntries(
      [...this.#jobs].filter(([name]) => appOf(name) === 'a').map(([name, { state }]) => [name, state]),
    );
    this.history.push({ at: performance.now(), states });
  }
}
