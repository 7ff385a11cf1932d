import { once } from 'node:events';
import http2, { type ClientHttp2Session } from 'node:http2';
import type { Channel, ChannelEvents } from './channel.js';
import type { Sockets } from './dial.js';
import type { Exchange } from './exchange.js';

const { NGHTTP2_CANCEL, NGHTTP2_REFUSED_STREAM } = http2.constants;

/** With the default windows of 64 KiB, a list from a server 300 ms away would come at 200 KB a second. */
const STREAM_WINDOW_BYTES = 4 << 20;
const CONNECTION_WINDOW_BYTES = 64 << 20;
const SESSION_MEMORY_MB = 128;

/** This can be long, since pings find a hung server sooner. An API server itself ends a request after 60 s. */
const IDLE_MS = 65_000;

// Silence is counted in ticks of a timer and not on the clock. While our own event loop is busy no ticks pass, and
// between any two ticks Node reads the socket, so our own delay is never taken for the server's.
const TICK_MS = 500;
const TICKS_BEFORE_PING = 2;
const TICKS_BEFORE_HUNG = 8;

/** Starts HTTP/2 on a socket, and waits for the server's settings, which say how many streams it allows. */
export async function startSession(origin: string, sockets: Sockets, signal: AbortSignal): Promise<ClientHttp2Session> {
  const session = http2.connect(origin, {
    createConnection: () => sockets.socket,
    maxSessionMemory: SESSION_MEMORY_MB,
    settings: { enablePush: false, initialWindowSize: STREAM_WINDOW_BYTES },
  });
  // This only keeps an error from crashing the process. Each open stream gets the error too.
  session.on('error', () => {});
  const closed = once(session, 'close').then(() => {
    throw new Error('the server closed the connection');
  });
  await Promise.race([once(session, 'remoteSettings', { signal }), closed]);
  if (session.remoteSettings.maxConcurrentStreams === 0) {
    session.destroy();
    throw new Error('the server allows no HTTP/2 streams');
  }
  session.setLocalWindowSize(CONNECTION_WINDOW_BYTES);
  return session;
}

/** An HTTP/2 connection. While it carries requests, it pings a quiet server to tell it from a hung one. */
export class Http2Channel implements Channel {
  private readonly exchanges = new Set<Exchange>();
  private ticker?: NodeJS.Timeout;
  private bytesRead = 0;
  private silentTicks = 0;

  constructor(
    private readonly session: ClientHttp2Session,
    private readonly sockets: Sockets,
    private readonly events: ChannelEvents,
  ) {
    session.once('close', () => events.closed());
    session.unref();
  }

  get idle(): boolean {
    return this.exchanges.size === 0;
  }

  get hasRoom(): boolean {
    // After the server's GOAWAY, Node marks the session as closed and lets its streams finish.
    if (this.session.closed || this.session.destroyed) return false;
    return this.exchanges.size < this.session.remoteSettings.maxConcurrentStreams!;
  }

  send(exchange: Exchange): void {
    const { path, headers } = exchange.request;
    const stream = this.session.request({ ...headers, ':path': path });
    if (this.idle) this.becomeBusy();
    this.exchanges.add(exchange);
    exchange.sent(() => {
      stream.close(NGHTTP2_CANCEL);
      // A stream closes only once what it has buffered is read.
      stream.removeAllListeners('data').resume();
    }, IDLE_MS);

    let failure: Error | undefined;
    stream.on('error', (error: Error) => (failure = error));
    stream.on('response', (received) => {
      // Node ends a stream in the ordinary way even when it was cancelled, or its connection was lost.
      const isComplete = (): boolean => !stream.rstCode && !stream.destroyed;
      exchange.answered(received[':status']!, received, stream, isComplete);
    });
    stream.on('close', () => {
      this.exchanges.delete(exchange);
      if (this.idle) this.becomeIdle();
      if (stream.rstCode === NGHTTP2_REFUSED_STREAM) exchange.refused(new Error('the server refused the request'));
      else if (!exchange.ended) exchange.fail(failure ?? new Error('the connection closed midway'));
      this.events.freed();
    });
  }

  destroy(reason: Error): void {
    for (const exchange of this.exchanges) exchange.fail(reason);
    this.session.destroy();
    // The session would wait for a polite close, which a hung server never gives.
    this.sockets.socket.destroy();
  }

  private becomeBusy(): void {
    this.session.ref();
    this.silentTicks = 0;
    this.ticker = setInterval(() => this.tick(), TICK_MS);
  }

  private becomeIdle(): void {
    this.session.unref();
    clearInterval(this.ticker);
  }

  private tick(): void {
    // Any byte shows that the server lives. On a slow link the answer to a ping may be far back in the queue.
    const { bytesRead } = this.sockets.tcp;
    this.silentTicks = bytesRead === this.bytesRead ? this.silentTicks + 1 : 0;
    this.bytesRead = bytesRead;
    if (this.silentTicks === TICKS_BEFORE_PING) this.ping();
    if (this.silentTicks === TICKS_BEFORE_HUNG) this.events.hung();
  }

  private ping(): void {
    if (this.session.destroyed) return;
    // Node sends no PING after a GOAWAY, but the server must acknowledge empty settings just the same.
    if (this.session.closed) this.session.settings({});
    else this.session.ping(() => {});
  }
}
