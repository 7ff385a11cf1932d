import type { Request, Response } from 'express';
import { limitMibOf, MIB, SMALL_INPUT, tooLarge } from '../params/body.js';
import { paramsIn } from '../params/input.js';
import { collect } from '../params/literal.js';
import { RequestError } from '../util/errors.js';

/** The limit on all bodies that are arriving, queued or being parsed. A small body is accepted even beyond it. */
const MAX_UNPARSED_MIB = 128;
let unparsedBytes = 0;

function tooManyBodies(): RequestError {
  const message = `${MAX_UNPARSED_MIB} MiB of bodies are waiting to be parsed already; repeat later`;
  return new RequestError(message, 429, 'TooManyWaits');
}

/** Reads a body. `admit` is called with each chunk's size, and returns an error to stop the reading. */
function receive(request: Request, signal: AbortSignal, admit: (size: number) => Error | undefined): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    function end(refusal?: Error): void {
      // The request lives as long as its wait, and must not keep a body that is large or holds Secrets.
      request.off('data', onData).off('end', end);
      const received = chunks.splice(0);
      if (refusal) reject(refusal);
      else resolve(Buffer.concat(received));
    }
    function onData(chunk: Buffer): void {
      chunks.push(chunk);
      const refusal = admit(chunk.length);
      if (refusal) end(refusal);
    }
    signal.throwIfAborted();
    signal.addEventListener('abort', () => end(signal.reason as Error));
    request.on('data', onData).on('end', end);
  });
}

/** The parameters in the URL. A repeated key gives a list. */
export function readQuery(request: Request): Record<string, unknown> {
  const query = /\?(.*)/s.exec(request.url)?.[1];
  return collect(new URLSearchParams(query));
}

export const hasBody = ({ headers }: Request): boolean =>
  Number(headers['content-length']) > 0 || 'transfer-encoding' in headers;

/** The parameters in the body. Reading and parsing stop when `signal` aborts. */
export async function readBody(check: string, request: Request, signal: AbortSignal): Promise<Record<string, unknown>> {
  const { 'content-length': length, 'content-encoding': encoding, 'content-type': contentType = '' } = request.headers;
  const limitMib = limitMibOf(check);
  if (Number(length) > limitMib * MIB) throw tooLarge('the body', limitMib);
  if (encoding && encoding.toLowerCase() !== 'identity')
    throw new RequestError('the body is compressed; send it plain');

  let received = 0;
  function admit(size: number): RequestError | undefined {
    received += size;
    unparsedBytes += size;
    if (received > limitMib * MIB) return tooLarge('the body', limitMib);
    return received > SMALL_INPUT && unparsedBytes > MAX_UNPARSED_MIB * MIB ? tooManyBodies() : undefined;
  }
  try {
    return await paramsIn({ source: 'body', check, bytes: await receive(request, signal, admit), contentType }, signal);
  } finally {
    unparsedBytes -= received;
  }
}

export function refuseMethod(request: Request, response: Response, allowed: string): never {
  response.setHeader('allow', allowed);
  throw new RequestError(`${request.method} is not allowed here; use ${allowed}`, 405, 'MethodNotAllowed');
}
