import { STATUS_CODES } from 'node:http';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import pLimit from 'p-limit';
import { now } from '../../util/async.js';
import { messageOf, orUndefined, UnavailableError } from '../../util/errors.js';
import { readUpTo } from '../../util/streams.js';
import { isRecord, join, oneLine } from '../../util/text.js';
import { certificateProblem, type KubeContext } from '../config/context.js';
import type { ApiResponse } from '../connection/exchange.js';
import type { Transport } from '../connection/transport.js';
import { Backoff } from './backoff.js';
import { ApiError, isHttpStatus, TooLargeError } from './errors.js';

/** How many reads may be under way at once, and how many watches may be opening. */
const REQUESTS_AT_ONCE = 20;
/** The limit for one resource. It is lower, so that a slow resource leaves room for the others. */
const REQUESTS_AT_ONCE_PER_LANE = 12;
/** Over HTTP/2 a request needs no connection of its own, so both limits are multiplied by this. */
const HTTP2_FACTOR = 4;
const MAX_IDLE_LANES = 1000;
const MAX_BODY_BYTES = 256 << 20;
const MAX_ERROR_BYTES = 16_384;
/** Each unpacked piece takes a turn of the event loop. At Node's default size, a page would take over a hundred. */
const GUNZIP_BYTES = 256 << 10;
const PLAIN_JSON = 'application/json';

/** For each server, the values of Accept that it has refused. */
const refusedForms = new WeakMap<Transport, Set<string>>();

export interface Call {
  path: string;
  verb: 'get' | 'list' | 'watch';
  /** What is read, for messages, as in "pods in namespace shop". Default: the path. */
  subject?: string;
  /** Calls with the same lane share a queue and a back-off. Default: the path. */
  lane?: string;
  /** It asks for a whole namespace or cluster. That may fail while requests for a few objects still work. */
  isWide?: boolean;
  /** If it ends with plain JSON, the client falls back on that when the server refuses the rest. */
  accept?: string;
  /** Statuses, besides 200, that the caller wants returned and not thrown. */
  tolerate?: number[];
  /** How long the server may send nothing. */
  idleMs?: number;
  maxBytes?: number;
  signal?: AbortSignal;
}

/** How a message about this call begins. */
export function cannot({ verb, subject, path }: Call): string {
  return `cannot ${verb} ${subject ?? path}`;
}

/** Parses without ever quoting the text, which may hold a Secret. */
export function parseObject(text: string, call: Call): Record<string, unknown> {
  const value = orUndefined((): unknown => JSON.parse(text));
  if (isRecord(value)) return value;
  throw new UnavailableError(`${cannot(call)}: the answer is not whole JSON`);
}

function retryAfterMs({ headers }: ApiResponse): number {
  const value = headers['retry-after'] ?? '';
  if (/^\d+$/.test(value)) return Number(value) * 1000;
  return Date.parse(value) - Date.now() || 0;
}

/** The body is unpacked only as fast as it is read, so the limits on an answer hold for its unpacked size. */
function unpacked(response: ApiResponse): ApiResponse {
  if (response.headers['content-encoding'] !== 'gzip') return response;
  // An error of either stream reaches the reader.
  return { ...response, body: pipeline(response.body, createGunzip({ chunkSize: GUNZIP_BYTES }), () => {}) };
}

async function toApiError(response: ApiResponse, call: Call, context: KubeContext): Promise<ApiError> {
  const { status, body } = response;
  const { bytes } = await readUpTo(body, MAX_ERROR_BYTES);
  // A proxy's error page is no JSON, and says no more than its status.
  const answer = orUndefined(() => JSON.parse(bytes.toString()) as { message?: string } | null);
  const message = answer?.message ?? STATUS_CODES[status];
  // The server does not say why it turns a certificate down.
  const why = join(': ', oneLine(String(message), 400), status === 401 && certificateProblem(context));
  return new ApiError(`${cannot(call)}: ${status} ${why}`, status, retryAfterMs(response));
}

/**
 * Requests to one API server, a bounded number at a time, with back-off. Every failure is an UnavailableError that
 * names the verb and the resource.
 */
export class Client {
  /** Why the last request failed, if that says something about the server as a whole. */
  problem?: string;
  lastCallAt = now();
  /** The API server's clock in its latest answer, in whole seconds. */
  serverTime = 0;
  private readonly reads = pLimit(REQUESTS_AT_ONCE);
  /** Watches have a queue of their own, since a proxy may hold back a watch's headers until its first event. */
  private readonly openingWatches = pLimit(REQUESTS_AT_ONCE);
  private readonly lanes = new Map<string, { backoff: Backoff; calls: number }>();

  constructor(
    readonly transport: Transport,
    private readonly onRequest: (verb: string) => void,
    private readonly beforeRequest?: () => Promise<void>,
  ) {}

  /** A client on the same connections, with queues, back-offs and a `problem` of its own. */
  fork(beforeRequest?: () => Promise<void>): Client {
    return new Client(this.transport, this.onRequest, beforeRequest);
  }

  /** The body of the response, as soon as its headers have come. */
  stream(call: Call): Promise<Readable> {
    return this.inLane(call, async () => (await this.open(call)).body);
  }

  text(call: Call): Promise<{ status: number; text: string }> {
    return this.inLane(call, async () => {
      const { status, body } = await this.open(call);
      const { bytes, whole } = await readUpTo(body, call.maxBytes ?? MAX_BODY_BYTES);
      if (whole) return { status, text: bytes.toString() };
      throw new TooLargeError(`${cannot(call)}: the answer is too large`);
    });
  }

  async json<T>(call: Call): Promise<T> {
    const { text } = await this.text(call);
    return parseObject(text, call) as T;
  }

  private async inLane<T>(call: Call, request: () => Promise<T>): Promise<T> {
    const shared = call.lane ?? call.path;
    // A namespace-wide request may fail for its size alone, so it has a back-off of its own that delays no other
    // request. While the narrower requests fail too, the server is at fault, and it shares their back-off.
    const key = call.isWide && !this.lanes.get(shared)?.backoff.isFailing ? `wide ${shared}` : shared;
    const lane = this.lanes.get(key) ?? { backoff: this.newBackoff(call), calls: 0 };
    this.lanes.set(key, lane);
    this.lastCallAt = now();
    lane.calls++;
    try {
      return await lane.backoff.run(() => this.attempt(call, request));
    } finally {
      lane.calls--;
      // A failing lane stays, to remember its back-off. Their number has a limit, since callers choose the resources.
      const keep = lane.calls > 0 || (lane.backoff.isFailing && this.lanes.size <= MAX_IDLE_LANES);
      if (!keep) this.lanes.delete(key);
    }
  }

  private newBackoff({ verb }: Call): Backoff {
    const limit = verb === 'watch' ? this.openingWatches : this.reads;
    const laneLimit = pLimit(REQUESTS_AT_ONCE_PER_LANE);
    return new Backoff((request) => {
      const factor = this.transport.pings ? HTTP2_FACTOR : 1;
      limit.concurrency = factor * REQUESTS_AT_ONCE;
      laneLimit.concurrency = factor * REQUESTS_AT_ONCE_PER_LANE;
      return laneLimit(() => limit(request));
    });
  }

  private async attempt<T>(call: Call, request: () => Promise<T>): Promise<T> {
    try {
      call.signal?.throwIfAborted();
      const result = await request();
      this.problem = undefined;
      return result;
    } catch (error) {
      call.signal?.throwIfAborted();
      const failure =
        error instanceof UnavailableError
          ? error
          : new UnavailableError(`${cannot(call)}: ${oneLine(messageOf(error))}`);
      const isAboutThisCall = isHttpStatus(failure, 400, 403, 404, 405, 410) || failure instanceof TooLargeError;
      this.problem = isAboutThisCall ? undefined : failure.message;
      throw failure;
    }
  }

  /** Asks again for plain JSON if a proxy, such as older Teleport, refuses the Accept header. No API server does. */
  private async open(call: Call): Promise<ApiResponse> {
    const { accept = PLAIN_JSON } = call;
    const refused = refusedForms.get(this.transport) ?? new Set();
    try {
      return await this.send(call, refused.has(accept) ? PLAIN_JSON : accept);
    } catch (error) {
      if (!isHttpStatus(error, 400, 406) || !accept.endsWith(`,${PLAIN_JSON}`)) throw error;
      const response = await this.send(call, PLAIN_JSON);
      refusedForms.set(this.transport, (refusedForms.get(this.transport) ?? refused).add(accept));
      return response;
    }
  }

  private async send(call: Call, accept: string): Promise<ApiResponse> {
    const { path, verb, idleMs, signal } = call;
    if (this.beforeRequest) await this.beforeRequest();
    this.onRequest(verb);
    const response = unpacked(await this.transport.get(path, { accept, gzip: verb !== 'watch', idleMs, signal }));
    this.serverTime = Date.parse(response.headers.date ?? '') || Date.now();
    if (response.status === 200 || call.tolerate?.includes(response.status)) return response;
    throw await toApiError(response, call, this.transport.context);
  }
}
