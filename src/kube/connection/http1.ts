import http from 'node:http';
import type { Socket } from 'node:net';
import { codeOf } from '../../util/errors.js';
import type { Channel, ChannelEvents } from './channel.js';
import type { Dialer } from './dial.js';
import type { Exchange } from './exchange.js';

/** A busy API server keeps a request in its queues for up to 15 s (API Priority and Fairness). */
const IDLE_MS = 20_000;

/**
 * An HTTP/1.1 connection: one request at a time, and kept alive between them. The protocol has no ping, so a hung
 * server shows only as a request that stays silent, and a host that has gone only through TCP keep-alive.
 */
export class Http1Channel implements Channel {
  /** Node keeps a socket alive only through an agent, so each connection has an agent with just its own socket. */
  private readonly agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  private exchange?: Exchange;

  constructor(
    private readonly socket: Socket,
    private readonly dialer: Dialer,
    events: ChannelEvents,
  ) {
    Object.assign(this.agent, { createConnection: () => socket });
    this.agent.on('free', () => {
      this.exchange = undefined;
      events.freed();
    });
    socket.once('close', () => events.closed());
    socket.unref();
  }

  get idle(): boolean {
    return !this.exchange;
  }

  get hasRoom(): boolean {
    return this.idle && this.socket.writable;
  }

  send(exchange: Exchange): void {
    const { path, headers } = this.dialer.addressed(exchange.request);
    const request = http.get({ agent: this.agent, path, headers });
    this.exchange = exchange;
    this.socket.ref();
    exchange.sent(() => this.socket.destroy(), IDLE_MS);
    request.on('response', (response) => {
      exchange.answered(response.statusCode!, response.headers, response, () => response.complete);
    });
    request.on('error', (error) => {
      // The server may have closed the connection for being idle just as we used it again.
      if (request.reusedSocket && codeOf(error) === 'ECONNRESET') exchange.refused(error);
      else exchange.fail(error);
    });
  }

  destroy(reason: Error): void {
    this.exchange?.fail(reason);
    this.socket.destroy();
  }
}
