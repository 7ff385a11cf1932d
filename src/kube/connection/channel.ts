import type { Exchange } from './exchange.js';

/** One open connection to the server, in either version of HTTP. */
export interface Channel {
  /** Whether it can take another request now. */
  readonly hasRoom: boolean;
  /** Whether it carries no request. An idle connection does not keep the process alive. */
  readonly idle: boolean;
  send(exchange: Exchange): void;
  /** Closes it, and fails its requests with `reason`. */
  destroy(reason: Error): void;
}

/** What a connection tells its pool. */
export interface ChannelEvents {
  /** A request has ended, so there may be room for another. */
  freed(): void;
  /** The server has stopped answering on it. */
  hung(): void;
  closed(): void;
}
