import type { IncomingMessage, ServerResponse } from 'node:http';
import { finished } from 'node:stream/promises';
import { errorReply, toText } from '../wait/reply.js';
import type { Line } from '../wait/progress.js';
import type { Reply } from '../params/types.js';
import type { RequestError } from '../util/errors.js';
import { oneLine } from '../util/text.js';

const MAX_REASON_PHRASE = 400;
const MAX_UNREAD_PROGRESS_BYTES = 65_536;
/** How long a caller may go on sending a body that has been refused. */
const DRAIN_MS = 5000;
const HEARTBEAT_MS = 25_000;
/** Python's HTTP client gives up after 100 of them. */
const MAX_HEARTBEATS = 95;

/** Not 408 or 504 for a timeout: curl and proxies repeat those. */
const STATUS = { satisfied: 200, timeout: 412, pending: 412, failed: 424, unknown: 502, error: 500 };

export const COMMON_HEADERS = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' };

export function statusOf(reply: Reply): number {
  return reply.reason === 'ShuttingDown' && reply.outcome === 'unknown' ? 503 : STATUS[reply.outcome];
}

/** Ansible shows the reason phrase as the task's own `msg`. */
function reasonPhrase(msg: string): string {
  return oneLine(msg.replace(/[^\x20-\x7e]/gu, '?'), MAX_REASON_PHRASE);
}

function headersFor(status: number): Record<string, string> {
  if (status === 401) return { 'www-authenticate': 'Bearer' };
  if (status === 413) return { connection: 'close' };
  if (status === 429 || status === 503) return { 'retry-after': '1', connection: 'close' };
  return {};
}

/** A whole HTTP response, for a connection on which Node has made no response object. */
export function rawRefusal(refusal: RequestError): string {
  const body = jsonLine(errorReply('', refusal));
  const headers = {
    ...headersFor(refusal.status),
    'content-type': 'application/json',
    'content-length': Buffer.byteLength(body),
    connection: 'close',
  };
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  return `HTTP/1.1 ${refusal.status} ${refusal.message}\r\n${lines.join('')}\r\n${body}`;
}

export function sendReply(response: ServerResponse, status: number, reply: Reply, asText: boolean): void {
  const body = asText ? toText(reply) : jsonLine(reply);
  if (response.headersSent) return endProgress(response, body, reply.ok);
  response.writeHead(status, status === 200 ? 'OK' : reasonPhrase(reply.msg), {
    ...COMMON_HEADERS,
    'content-type': `${asText ? 'text/plain' : 'application/json'}; charset=utf-8`,
    'content-length': Buffer.byteLength(body),
    ...headersFor(status),
  });
  if (response.req.complete || !headersFor(status).connection) {
    response.end(body);
    return;
  }
  // Closing while the caller is still sending would reset the connection and lose the answer.
  response.write(body);
  const end = (): void => void response.end();
  finished(response.req.resume(), { signal: AbortSignal.timeout(DRAIN_MS) }).then(end, end);
}

/** Calls `listener` once the response is over, or its caller has hung up. Returns a function that undoes this. */
export function onClose(response: ServerResponse, listener: () => void): () => void {
  const { socket } = response.req;
  response.on('close', listener);
  if (!response.socket) {
    // This request is pipelined behind another. Until its turn comes, only the connection reports a hang-up.
    socket.setMaxListeners(0).once('close', listener);
    response.once('socket', () => socket.off('close', listener));
  }
  return () => [response, socket].forEach((emitter) => emitter.off('close', listener));
}

/** Resets the 30 s read timeout of Ansible's `uri`. Other clients fail on a 100 that they did not ask for. */
export function keepAnsibleWaiting(request: IncomingMessage, response: ServerResponse): void {
  if (request.headers['user-agent'] !== 'ansible-httpget' || request.httpVersion !== '1.1') return;
  let sent = 0;
  const timer = setInterval(() => {
    if (response.headersSent || sent === MAX_HEARTBEATS) return clearInterval(timer);
    response.writeContinue();
    sent++;
  }, HEARTBEAT_MS);
  onClose(response, () => clearInterval(timer));
}

export const jsonLine = (value: Line | Reply): string => `${JSON.stringify(value)}\n`;
export const textLine = ({ at, msg, brief }: Line): string => `${at.toFixed(1).padStart(6)}s ${brief ?? msg}\n`;

/** One line of `format=progress` or `ndjson`. A caller that does not read misses lines, and costs no memory. */
export function sendProgress(response: ServerResponse, line: Line, asText: boolean): void {
  if (!response.headersSent)
    response.writeHead(200, {
      ...COMMON_HEADERS,
      'content-type': asText ? 'text/plain; charset=utf-8' : 'application/x-ndjson',
      'x-accel-buffering': 'no',
    });
  if (response.writableLength >= MAX_UNREAD_PROGRESS_BYTES) return;
  response.write(asText ? textLine(line) : jsonLine(line));
}

/** The status 200 has been sent already, so a failure leaves the stream unfinished, which makes curl exit 18. */
function endProgress(response: ServerResponse, body: string, ok: boolean): void {
  if (ok) response.end(body);
  else response.write(body, () => response.socket?.end());
}

export const isText = (format: unknown): boolean => format === 'text' || format === 'progress';
