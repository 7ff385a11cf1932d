import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';
import { Readable } from 'node:stream';
import { asError } from '../../util/errors.js';

/** How often a request is sent in all. It is sent again only if the server never took it. */
const MAX_SENDS = 3;

/** The server has stopped answering, without closing the connection. */
export class HungError extends Error {}

export interface ApiRequest {
  path: string;
  headers: OutgoingHttpHeaders;
  /** How long the server may send nothing. By default that depends on the connection. */
  idleMs?: number;
  signal?: AbortSignal;
}

export interface ApiResponse {
  status: number;
  headers: IncomingHttpHeaders;
  body: Readable;
}

/** What an exchange asks of its pool. */
interface ExchangeEvents {
  /** It has carried nothing for `idleMs`. */
  silent(): void;
  resend(): void;
}

/**
 * One request and its response. Both versions of HTTP report to it, so that a request ends in the same ways on either:
 * by its signal, by silence, by its reader, or by the connection.
 */
export class Exchange {
  readonly response: Promise<ApiResponse>;
  ended = false;
  private resolve!: (response: ApiResponse) => void;
  private reject!: (error: Error) => void;
  private body?: Readable;
  private cancel?: () => void;
  private silence?: NodeJS.Timeout;
  private sends = 0;
  private readonly abort = (): void => this.fail(asError(this.request.signal!.reason));

  constructor(
    readonly request: ApiRequest,
    private readonly events: ExchangeEvents,
  ) {
    this.response = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
    if (request.signal?.aborted) this.abort();
    else request.signal?.addEventListener('abort', this.abort);
  }

  /** The request is on its way. `cancel` takes it off the connection. */
  sent(cancel: () => void, usualIdleMs: number): void {
    this.sends++;
    this.cancel = cancel;
    this.silence = setTimeout(() => this.events.silent(), this.request.idleMs ?? usualIdleMs);
  }

  /** The headers have come. `isComplete` tells, at the end of `source`, whether the server sent all of it. */
  answered(status: number, headers: IncomingHttpHeaders, source: Readable, isComplete: () => boolean): void {
    if (this.ended) return;
    const body = new Readable({
      read: () => source.resume(),
      destroy: (error, done) => {
        if (!this.ended) this.cancel?.();
        this.end();
        done(error);
      },
    });
    // The body may fail before its reader has attached a listener. The reader still finds the error in `errored`.
    body.on('error', () => {});
    source.on('data', (chunk) => {
      this.silence?.refresh();
      if (!body.push(chunk)) source.pause();
    });
    // Node's own listener destroys a stream that has closed already, which would make a whole body look cut short.
    source.prependListener('end', () => {
      if (!isComplete()) return;
      this.end();
      body.push(null);
    });
    source.on('close', () => {
      if (!this.ended) this.fail(new Error('the connection closed midway'));
    });
    this.body = body;
    this.silence?.refresh();
    this.resolve({ status, headers, body });
  }

  /** The server did not take the request, so it is safe to send it on another connection. */
  refused(error: Error): void {
    if (this.ended || this.body || this.sends >= MAX_SENDS) return this.fail(error);
    clearTimeout(this.silence);
    this.cancel = undefined;
    this.events.resend();
  }

  fail(error: Error): void {
    if (this.ended) return;
    this.end();
    this.cancel?.();
    this.reject(error);
    this.body?.destroy(error);
  }

  private end(): void {
    this.ended = true;
    clearTimeout(this.silence);
    this.silence = undefined;
    this.request.signal?.removeEventListener('abort', this.abort);
  }
}
