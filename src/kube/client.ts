import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import pLimit, { type LimitFunction } from 'p-limit';
import { UnavailableError, codeOf, messageOf } from '../util/errors.js';
import { version } from '../util/files.js';
import { readUpTo } from '../util/streams.js';
import { isRecord, oneLine } from '../util/text.js';
import { Credentials } from './credentials.js';
import { ApiError, Gate, hasStatus } from './gate.js';
import type { Target } from './config.js';

const CONNECT_MS = 5000;
const IDLE_MS = 10_000;
/** Reads of one resource that may be under way at once. Watches don't count. */
const READS_AT_ONCE = 8;
const MAX_BODY = 256 << 20;

export interface Call {
  path: string;
  /** For messages, as in "list nodes". */
  action: string;
  /** Calls in one lane share a queue and a back-off. Default: the path. */
  lane?: string;
  accept?: string;
  /** Statuses, besides 200, that are an answer. */
  tolerate?: number[];
  /** How long the connection may carry nothing. */
  idleMs?: number;
  /** Goes ahead of the lane's queue. */
  urgent?: boolean;
  signal?: AbortSignal;
}

function retryAfter({ headers }: IncomingMessage): number {
  const value = headers['retry-after'] ?? '';
  return (/^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now()) || 0;
}

async function refusal(response: IncomingMessage, action: string): Promise<ApiError> {
  const text = (await readUpTo(response, 16_384)).bytes.toString();
  if (!response.complete) response.destroy();
  let message = response.statusMessage;
  try {
    message = (JSON.parse(text) as { message?: string }).message ?? message;
  } catch {
    // A proxy's page says no more than its status line.
  }
  const status = response.statusCode!;
  return new ApiError(`cannot ${action}: ${status} ${oneLine(String(message), 400)}`, status, retryAfter(response));
}

/** Parses without ever quoting the text, which may hold a Secret. */
export function parseObject(text: string, action: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text);
    if (isRecord(value)) return value;
  } catch {
    // Reported below.
  }
  throw new UnavailableError(`cannot ${action}: the answer is not whole JSON`);
}

/** GET requests to one API server. Every failure is an UnavailableError that names the verb and the resource. */
export class Client {
  private readonly credentials: Credentials;
  private readonly lanes = new Map<string, { gate: Gate; queue: LimitFunction; users: number }>();
  private closed = false;
  /** What the last request met, unless it was an answer. */
  problem?: string;

  constructor(
    private readonly target: Target,
    private readonly onRequest: (verb: string) => void,
  ) {
    this.credentials = new Credentials(target);
  }

  /** The response, once its headers have come. */
  stream(call: Call): Promise<IncomingMessage> {
    return this.inLane({ ...call, urgent: true }, () => this.open(call));
  }

  text(call: Call): Promise<{ status: number; text: string }> {
    return this.inLane(call, async () => {
      const response = await this.open(call);
      const { bytes, whole } = await readUpTo(response, MAX_BODY);
      if (whole) return { status: response.statusCode!, text: bytes.toString() };
      response.destroy();
      throw new Error('the answer is too large');
    });
  }

  async json<T>(call: Call): Promise<T> {
    return parseObject((await this.text(call)).text, call.action) as T;
  }

  dropIdle(): void {
    this.credentials.dropIdle();
  }

  close(): void {
    this.closed = true;
    this.credentials.close();
  }

  private async inLane<T>(call: Call, work: () => Promise<T>): Promise<T> {
    const key = call.lane ?? call.path;
    const lane = this.lanes.get(key) ?? { gate: new Gate(), queue: pLimit(READS_AT_ONCE), users: 0 };
    this.lanes.set(key, lane);
    const attempt = async (): Promise<T> => {
      try {
        call.signal?.throwIfAborted();
        const result = await work();
        this.problem = undefined;
        return result;
      } catch (error) {
        if (call.signal?.aborted) throw call.signal.reason;
        const blind =
          error instanceof UnavailableError
            ? error
            : new UnavailableError(`cannot ${call.action}: ${oneLine(messageOf(error))}`);
        this.problem = hasStatus(blind, 400, 404, 410) ? undefined : blind.message;
        throw blind;
      }
    };
    lane.users++;
    try {
      const pass = (): Promise<T> => lane.gate.pass(attempt);
      return await (call.urgent || lane.gate.failing ? pass() : lane.queue(pass));
    } finally {
      // A failing lane is kept for its back-off, but not in numbers that callers could grow without end.
      if (--lane.users === 0 && (!lane.gate.failing || this.lanes.size > 1000)) this.lanes.delete(key);
    }
  }

  private async open(call: Call): Promise<IncomingMessage> {
    let response = await this.send(call);
    if (response.statusCode === 401 && this.credentials.renew()) {
      response.resume();
      response = await this.send(call);
    }
    if (response.statusCode === 200 || call.tolerate?.includes(response.statusCode!)) return response;
    throw await refusal(response, call.action);
  }

  private async send(call: Call): Promise<IncomingMessage> {
    const { agent, headers } = await this.credentials.access();
    if (this.closed) throw new Error('the kubeconfig has changed');
    const { server } = this.target;
    this.onRequest(call.action.split(' ')[0]!);
    return new Promise((resolve, reject) => {
      let answer: IncomingMessage | undefined;
      const request = (server.startsWith('https:') ? https : http).get(server + call.path, {
        agent,
        signal: call.signal,
        timeout: call.idleMs ?? IDLE_MS,
        headers: { ...headers, accept: call.accept ?? 'application/json', 'user-agent': `untild/${version}` },
      });
      const giveUp = (): void => {
        this.dropIdle();
        (answer ?? request).destroy(new Error(`no answer from ${server}`));
      };
      request.on('timeout', giveUp);
      request.on('socket', (socket) => {
        if (!socket.connecting) return;
        const timer = setTimeout(giveUp, CONNECT_MS);
        const connected = (): void => clearTimeout(timer);
        socket.once(server.startsWith('https:') ? 'secureConnect' : 'connect', connected).once('close', connected);
      });
      request.on('response', (response) => resolve((answer = response)));
      request.on('error', (error) => {
        // The server may have closed a pooled connection just as it was reused.
        if (!answer && request.reusedSocket && codeOf(error) === 'ECONNRESET') resolve(this.send(call));
        else reject(error);
      });
    });
  }
}
