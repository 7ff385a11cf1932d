import { CLOSED, asError } from '../../util/errors.js';
import type { Channel, ChannelEvents } from './channel.js';
import type { Dialer } from './dial.js';
import { Exchange, HungError, type ApiRequest, type ApiResponse } from './exchange.js';
import { Http1Channel } from './http1.js';
import { Http2Channel, startSession } from './http2.js';

/** After this long a second dial starts beside the first, since a load balancer may send it to a healthy server. */
const SLOW_DIAL_MS = 1500;
/** After this long the waiting requests fail. The dial goes on, so that later requests can reach a very slow server. */
const HUNG_DIAL_MS = 4500;
const DIAL_LIMIT_MS = 15_000;
/** HTTP/1.1 needs a connection for each request. With HTTP/2, one is opened at a time. */
const HTTP1_DIALS_AT_ONCE = 8;
const MAX_IDLE_CONNECTIONS = 16;
const IDLE_CLOSE_MS = 30_000;

interface Dial {
  controller: AbortController;
  slow: boolean;
  /** Another connection has opened since this dial began, so its failure says nothing new of the server. */
  overtaken: boolean;
}

/** The connections to one server. A request takes the first that has room, and more are opened only if none has. */
export class Pool {
  private readonly channels = new Set<Channel>();
  /** These take no new request, and close when their last one ends. */
  private readonly retired = new Set<Channel>();
  private readonly idleTimers = new Map<Channel, NodeJS.Timeout>();
  private readonly dials = new Set<Dial>();
  private readonly waiting = new Set<Exchange>();
  private dialsAtOnce = 1;
  /** Whether the latest connection is HTTP/2. */
  multiplexed = false;

  constructor(private readonly dialer: Dialer) {}

  get(request: ApiRequest): Promise<ApiResponse> {
    const exchange: Exchange = new Exchange(request, {
      silent: () => {
        this.retireAll();
        exchange.fail(this.noAnswer());
      },
      resend: () => this.enqueue(exchange),
    });
    this.enqueue(exchange);
    return exchange.response;
  }

  close(reason: Error): void {
    this.failWaiting(reason);
    for (const { controller } of this.dials) controller.abort(reason);
    for (const channel of [...this.channels, ...this.retired]) this.remove(channel, reason);
  }

  private enqueue(exchange: Exchange): void {
    this.waiting.add(exchange);
    this.dispatch();
  }

  /** Gives waiting requests to connections with room, in order of arrival, and dials for the rest. */
  private dispatch(): void {
    for (const exchange of this.waiting) {
      if (!exchange.ended) {
        const channel = [...this.channels].find(({ hasRoom }) => hasRoom);
        if (!channel) break;
        this.send(channel, exchange);
      }
      this.waiting.delete(exchange);
    }
    const wanted = Math.min(this.waiting.size, this.dialsAtOnce);
    const underWay = [...this.dials].filter(({ slow }) => !slow).length;
    for (let count = underWay; count < wanted; count++) void this.dial();
  }

  private send(channel: Channel, exchange: Exchange): void {
    try {
      channel.send(exchange);
      this.stopIdleTimer(channel);
    } catch (error) {
      // Node refuses a path or a header that can't be written.
      exchange.fail(asError(error));
    }
  }

  private async dial(): Promise<void> {
    const dial: Dial = { controller: new AbortController(), slow: false, overtaken: false };
    const report = (error: Error): void => {
      if (dial.overtaken) return;
      this.dialsAtOnce = 1;
      this.failWaiting(error);
    };
    const markSlow = (): void => {
      dial.slow = true;
      this.dispatch();
    };
    const timers = [
      setTimeout(markSlow, SLOW_DIAL_MS),
      setTimeout(() => report(this.noAnswer()), HUNG_DIAL_MS),
      setTimeout(() => dial.controller.abort(this.noAnswer()), DIAL_LIMIT_MS),
    ];
    const { signal } = dial.controller;
    this.dials.add(dial);
    let opened: Channel | undefined;
    try {
      opened = await this.open(signal);
      this.channels.add(opened);
      this.multiplexed = opened instanceof Http2Channel;
      this.dialsAtOnce = this.multiplexed ? 1 : HTTP1_DIALS_AT_ONCE;
      for (const other of this.dials) other.overtaken = true;
    } catch (error) {
      report(asError(signal.aborted ? signal.reason : error));
    }
    timers.forEach(clearTimeout);
    this.dials.delete(dial);
    if (opened) this.onFreed(opened);
    else this.dispatch();
  }

  private async open(signal: AbortSignal): Promise<Channel> {
    const sockets = await this.dialer.dial(signal);
    const session = sockets.http2 ? await startSession(this.dialer.server.origin, sockets, signal) : undefined;
    const events: ChannelEvents = {
      freed: () => this.onFreed(channel),
      closed: () => this.forget(channel),
      hung: () => {
        this.retireAll();
        this.remove(channel, this.noAnswer());
      },
    };
    const channel = session
      ? new Http2Channel(session, sockets, events)
      : new Http1Channel(sockets.socket, this.dialer, events);
    return channel;
  }

  private onFreed(channel: Channel): void {
    this.dispatch();
    if (!channel.idle) return;
    if (!this.channels.has(channel) || this.idleTimers.size >= MAX_IDLE_CONNECTIONS) {
      return this.remove(channel, CLOSED);
    }
    this.stopIdleTimer(channel);
    this.idleTimers.set(channel, setTimeout(() => this.remove(channel, CLOSED), IDLE_CLOSE_MS).unref());
  }

  /** After a silence the other connections may lead to the same hung server, so the next request gets a new one. */
  private retireAll(): void {
    for (const channel of this.channels) {
      if (channel.idle) this.remove(channel, CLOSED);
      else this.retired.add(channel);
    }
    this.channels.clear();
  }

  private remove(channel: Channel, reason: Error): void {
    this.forget(channel);
    channel.destroy(reason);
  }

  private forget(channel: Channel): void {
    this.channels.delete(channel);
    this.retired.delete(channel);
    this.stopIdleTimer(channel);
  }

  private stopIdleTimer(channel: Channel): void {
    clearTimeout(this.idleTimers.get(channel));
    this.idleTimers.delete(channel);
  }

  private failWaiting(error: Error): void {
    for (const exchange of this.waiting) exchange.fail(error);
    this.waiting.clear();
  }

  private noAnswer(): Error {
    return new HungError(`no answer from ${this.dialer.description}`);
  }
}
