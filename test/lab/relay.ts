import { STATUS_CODES } from 'node:http';
import { Agent, createServer, request } from 'node:https';
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { createAuthority } from './certificates.js';
import { listen } from './ports.js';
import { relayWatch } from './relayed-watch.js';

const REASONS = { 410: 'Expired', 500: 'InternalError', 504: 'Timeout' };

/** The Status object with which an API server refuses. */
export function failure(code, message = `the relay answers ${code}`) {
  const reason = REASONS[code] ?? STATUS_CODES[code].replaceAll(' ', '');
  return { kind: 'Status', apiVersion: 'v1', metadata: {}, status: 'Failure', message, reason, code };
}

function matches(match, entry) {
  if (match === undefined) return true;
  if (typeof match === 'function') return match(entry);
  return typeof match === 'string' ? entry.url.includes(match) : match.test(entry.url);
}

function describe({ method, url, headers }) {
  const watch = /[?&]watch=(1|true)(&|$)/.test(url);
  return { at: Date.now(), method, url, watch, accept: headers.accept, authorization: headers.authorization };
}

function refuse(response, { status, retryAfter, message }) {
  response.writeHead(status, {
    'content-type': 'application/json',
    ...(retryAfter !== undefined && { 'retry-after': retryAfter }),
  });
  response.end(JSON.stringify(failure(status, message)));
}

function withoutHopHeaders(headers) {
  const own = ['host', 'connection', 'keep-alive', 'transfer-encoding'];
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !own.includes(name)));
}

/**
 * Starts a relay with faults in front of the cluster's API server. It has a CA of its own and passes tokens on, but
 * not client certificates. A `match` is a part of the URL, a RegExp, or a function of an entry in `requests`.
 */
export async function startRelay(cluster) {
  const { caFile, issue } = createAuthority(cluster.dir);
  const agent = new Agent({ ca: cluster.ca, keepAlive: true });
  const requests = [];
  const watches = new Map();
  const healthy = () => ({ lag: 0, mutes: [], refusals: [], delays: [] });
  let faults = healthy();

  function answer(entry, upstream, response) {
    entry.status = upstream.statusCode;
    entry.encoding = upstream.headers['content-encoding'];
    response.writeHead(upstream.statusCode, withoutHopHeaders(upstream.headers));
    if (!entry.watch || upstream.statusCode !== 200) return pipeline(upstream, response, () => {});
    response.flushHeaders();
    const watch = relayWatch(upstream, response, () => faults.lag);
    if (faults.mutes.some((match) => matches(match, entry))) watch.mute();
    watches.set(watch, entry);
    response.once('close', () => watches.delete(watch));
  }

  function handle(incoming, response) {
    const entry = describe(incoming);
    requests.push(entry);
    const refusal = faults.refusals.find(({ times, match }) => times > 0 && matches(match, entry));
    if (refusal) {
      refusal.times -= 1;
      entry.status = refusal.status;
      return refuse(response, refusal);
    }
    const delay = entry.watch ? undefined : faults.delays.findLast(({ match }) => matches(match, entry));
    const headers = withoutHopHeaders(incoming.headers);
    if (entry.watch) delete headers['accept-encoding'];
    const outgoing = request(cluster.server + entry.url, { method: entry.method, headers, agent });
    outgoing.on('response', async (upstream) => {
      if (delay?.ms) await sleep(delay.ms, undefined, { ref: false });
      if (!response.destroyed) answer(entry, upstream, response);
    });
    outgoing.on('error', () => response.headersSent || response.destroy());
    response.once('close', () => outgoing.destroy());
    incoming.pipe(outgoing);
  }

  const { cert, key } = issue();
  const { port, sockets, close } = await listen(createServer({ cert, key, keepAliveTimeout: 0 }, handle));
  const server = `https://127.0.0.1:${port}`;
  const writeKubeconfig = (options) => cluster.writeKubeconfig({ server, caFile, ...options });
  const open = (match) => [...watches].filter(([, entry]) => matches(match, entry)).map(([watch]) => watch);

  return {
    server,
    port,
    caFile,
    kubeconfig: writeKubeconfig(),
    writeKubeconfig,
    requests,
    openWatches: (match) => open(match).length,
    openSockets: () => sockets.size,
    /** Holds back each watch event for `ms`, in order. */
    lag(ms) {
      faults.lag = ms;
    },
    /** The watches open now, and with `later` new ones too, send nothing more and never close. */
    mute({ later = false, match } = {}) {
      for (const watch of open(match)) watch.mute();
      if (later) faults.mutes.push(match);
    },
    /** Breaks the open watches, with `midLine` after half an event. With `clean` the response ends properly. */
    cut({ midLine = false, clean = false, match } = {}) {
      for (const watch of open(match)) watch.cut({ midLine, clean });
    },
    /** Refuses the next `times` requests that match. */
    throttle({ status = 429, times = Infinity, ...rest } = {}) {
      faults.refusals.push({ status, times, ...rest });
    },
    /** Sends a line, or an object as JSON, down the open watches. */
    inject(line, match) {
      for (const watch of open(match)) watch.inject(typeof line === 'string' ? line.trimEnd() : JSON.stringify(line));
    },
    /** Holds back the answers to requests other than watches, so that they are `ms` old when they arrive. */
    delay(ms, match) {
      faults.delays.push({ ms, match });
    },
    /** Lifts every fault. A muted watch stays silent, since it has missed events; `cut` ends it. */
    heal() {
      faults = healthy();
    },
    async stop() {
      await close();
      agent.destroy();
    },
  };
}
