import { promisify } from 'node:util';
import express, { type Request, type Response } from 'express';
import { collect } from '../params/literal.js';
import { inKey, RequestError } from '../util/errors.js';
import { decode, quote } from '../util/text.js';
import { MAX_BODY_MIB, MAX_MANIFESTS_MIB, MIB, parseManifestsBody, parseParamsBody } from './body.js';

/** How one kind of body is read. */
interface BodyKind {
  limitMib: number;
  read(request: Request, response: Response): Promise<void>;
  parse(text: string, contentType: string): Record<string, unknown>;
}

/** Every body is read as bytes, because its content type is often wrong: `curl -d` calls everything a form. */
function bodyKind(limitMib: number, parse: BodyKind['parse']): BodyKind {
  const read = promisify(express.raw({ type: () => true, limit: limitMib * MIB, inflate: false }));
  return { limitMib, read, parse };
}

const PARAMS = bodyKind(MAX_BODY_MIB, parseParamsBody);
const MANIFESTS = bodyKind(MAX_MANIFESTS_MIB, parseManifestsBody);

function tooLarge({ limitMib }: BodyKind): RequestError {
  const message = `the body is over the limit of ${limitMib} MiB; split the wait into several`;
  return new RequestError(message, 413, 'BodyTooLarge');
}

/** Our words for an error of express's body reader. */
function explainUnread(error: unknown, kind: BodyKind): RequestError {
  const { type } = error as { type?: string };
  if (type === 'entity.too.large') return tooLarge(kind);
  if (type === 'encoding.unsupported') return new RequestError('the body is compressed; send it plain');
  return new RequestError('the body was cut short');
}

async function readBodyText(request: Request, response: Response, kind: BodyKind): Promise<string> {
  // express would let the caller send the whole of an oversized body before it refused.
  if (Number(request.headers['content-length']) > kind.limitMib * MIB) throw tooLarge(kind);
  try {
    await kind.read(request, response);
  } catch (error) {
    throw explainUnread(error, kind);
  }
  const bytes = request.body as Buffer | undefined;
  // The request lives as long as its wait, and its body may be large or hold Secrets.
  request.body = undefined;
  return bytes ? decode(bytes) : '';
}

/** The parameters in the URL. A repeated key gives a list. */
export function readQuery(request: Request): Record<string, unknown> {
  const query = /\?(.*)/s.exec(request.url)?.[1];
  return collect(new URLSearchParams(query));
}

/** The parameters in the body. Only the check `ready` takes manifests there. */
export async function readBody(check: string, request: Request, response: Response): Promise<Record<string, unknown>> {
  const kind = check === 'ready' ? MANIFESTS : PARAMS;
  const text = await readBodyText(request, response, kind);
  return inKey('body', () => kind.parse(text, request.headers['content-type'] ?? ''));
}

export function mergeParams(query: Record<string, unknown>, body: Record<string, unknown>): Record<string, unknown> {
  const twice = Object.keys(body).find((key) => Object.hasOwn(query, key));
  if (twice !== undefined) throw new RequestError(`${quote(twice)} is in both the query and the body; give it once`);
  return { ...query, ...body };
}

export function refuseMethod(request: Request, response: Response, allowed: string): never {
  response.setHeader('allow', allowed);
  throw new RequestError(`${request.method} is not allowed here; use ${allowed}`, 405, 'MethodNotAllowed');
}
