import { STATUS_CODES } from 'node:http';
import type { Readable } from 'node:stream';
import pLimit, { type LimitFunction } from 'p-limit';
import { UnavailableError, messageOf } from '../util/errors.js';
import { readUpTo } from '../util/streams.js';
import { isRecord, oneLine } from '../util/text.js';
import { connect, type ApiResponse, type Transport } from './transport.js';
import { ApiError, Gate, hasStatus } from './gate.js';
import type { KubeContext } from './config.js';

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

function retryAfter({ headers }: ApiResponse): number {
  const value = headers['retry-after'] ?? '';
  return (/^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now()) || 0;
}

async function refusal(response: ApiResponse, action: string): Promise<ApiError> {
  const text = (await readUpTo(response.body, 16_384)).bytes.toString();
  response.body.destroy();
  let message = STATUS_CODES[response.status];
  try {
    message = (JSON.parse(text) as { message?: string }).message ?? message;
  } catch {
    // A proxy's page says no more than its status line.
  }
  const status = response.status;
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
  private readonly transport: Transport;
  private readonly lanes = new Map<string, { gate: Gate; queue: LimitFunction; users: number }>();
  /** What the last request met, unless it was an answer. */
  problem?: string;

  constructor(
    target: KubeContext,
    private readonly onRequest: (verb: string) => void,
  ) {
    this.transport = connect(target);
  }

  /** The response, once its headers have come. */
  stream(call: Call): Promise<Readable> {
    return this.inLane({ ...call, urgent: true }, async () => (await this.open(call)).body);
  }

  text(call: Call): Promise<{ status: number; text: string }> {
    return this.inLane(call, async () => {
      const response = await this.open(call);
      const { bytes, whole } = await readUpTo(response.body, MAX_BODY);
      if (whole) return { status: response.status, text: bytes.toString() };
      response.body.destroy();
      throw new Error('the answer is too large');
    });
  }

  async json<T>(call: Call): Promise<T> {
    return parseObject((await this.text(call)).text, call.action) as T;
  }

  close(): void {
    this.transport.close();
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

  private async open(call: Call): Promise<ApiResponse> {
    const response = await this.send(call);
    if (response.status === 200 || call.tolerate?.includes(response.status)) return response;
    throw await refusal(response, call.action);
  }

  private send({ path, action, accept = 'application/json', idleMs = IDLE_MS, signal }: Call): Promise<ApiResponse> {
    this.onRequest(action.split(' ')[0]!);
    return this.transport.get(path, { accept, idleMs, signal });
  }
}
