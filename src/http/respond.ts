import type { IncomingMessage, ServerResponse } from 'node:http';
import { finished } from 'node:stream/promises';
import { toText } from '../wait/reply.js';
import type { Moment, Reply } from '../params/types.js';
import { within } from '../util/async.js';

const DRAIN_MS = 5000;
const HEARTBEAT_MS = 25_000;
/** Python's HTTP client gives up after 100 of them. */
const HEARTBEATS = 95;

/** Not 408 or 504 for a timeout: curl and proxies repeat those. */
const STATUS = { satisfied: 200, timeout: 412, pending: 412, failed: 424, unknown: 502, error: 500 };

export const COMMON_HEADERS = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' };

export function statusOf(reply: Reply): number {
  return reply.reason === 'ShuttingDown' && reply.outcome === 'unknown' ? 503 : STATUS[reply.outcome];
}

/** Ansible shows the reason phrase as the task's own `msg`. */
function reasonPhrase(msg: string): string {
  const ascii = msg.replace(/[^\x20-\x7e]/gu, '?');
  return ascii.length > 400 ? `${ascii.slice(0, 397)}...` : ascii;
}

export function send(response: ServerResponse, status: number, reply: Reply, asText: boolean): void {
  const body = asText ? toText(reply) : `${JSON.stringify(reply)}\n`;
  response.writeHead(status, status === 200 ? 'OK' : reasonPhrase(reply.msg), {
    ...COMMON_HEADERS,
    'content-type': `${asText ? 'text/plain' : 'application/json'}; charset=utf-8`,
    'content-length': Buffer.byteLength(body),
    ...(status === 401 && { 'www-authenticate': 'Bearer' }),
    ...((status === 429 || status === 503) && { 'retry-after': '1' }),
    ...((status === 413 || status === 503) && { connection: 'close' }),
  });
  if (status !== 413) return void response.end(body);
  // Closing while the caller is still sending would reset the connection and lose the answer.
  response.write(body);
  void within(DRAIN_MS, Promise.allSettled([finished(response.req.resume())])).then(() => response.end());
}

/** Calls `listener` once the response is over. One that is pipelined behind another hears nothing of a hang-up itself. */
export function onClose(response: ServerResponse, listener: () => void): void {
  response.once('close', listener);
  if (response.socket) return;
  const socket = response.req.socket.setMaxListeners(0).once('close', listener);
  response.once('socket', () => socket.off('close', listener));
}

/** Resets the 30 s read timeout of Ansible's `uri`. Other clients fail on a 100 that they did not ask for. */
export function keepAnsibleWaiting(request: IncomingMessage, response: ServerResponse): void {
  if (request.headers['user-agent'] !== 'ansible-httpget' || request.httpVersion !== '1.1') return;
  let left = HEARTBEATS;
  const timer = setInterval(() => {
    if (response.headersSent || left-- === 0) clearInterval(timer);
    else response.writeContinue();
  }, HEARTBEAT_MS);
  onClose(response, () => clearInterval(timer));
}

/** One line of `format=progress`. A caller that does not read misses lines, and costs no memory. */
export function sendProgress(response: ServerResponse, { at, msg }: Moment): void {
  if (!response.headersSent)
    response.writeHead(200, {
      ...COMMON_HEADERS,
      'content-type': 'text/plain; charset=utf-8',
      'x-accel-buffering': 'no',
    });
  if (response.writableLength < 65_536) response.write(`${at.toFixed(1).padStart(6)}s ${msg}\n`);
}

/** The 200 has gone out already, so a failure is told by leaving the stream unfinished: curl then exits 18. */
export function endProgress(response: ServerResponse, reply: Reply): void {
  if (reply.ok) response.end(toText(reply));
  else response.write(toText(reply), () => response.socket?.end());
}
