import type { IncomingMessage } from 'node:http';
import { collect, parseLiteral } from '../params/literal.js';
import { inKey, RequestError } from '../util/errors.js';
import { readUpTo } from '../util/streams.js';
import { decode, isRecord, quote } from '../util/text.js';

const MAX_BODY = 1 << 20;

async function readBody(request: IncomingMessage): Promise<string> {
  const {
    'content-length': length = '0',
    'transfer-encoding': chunked,
    'content-encoding': encoding = 'identity',
  } = request.headers;
  if (length === '0' && !chunked) return '';
  if (encoding !== 'identity') throw new RequestError('the body is compressed; send it plain');
  const body =
    Number(length) > MAX_BODY
      ? undefined
      : await readUpTo(request, MAX_BODY).catch(() => {
          throw new RequestError('the body was cut short');
        });
  if (!body?.whole)
    throw new RequestError('the body is over the limit of 1 MiB; split the wait into several', 413, 'BodyTooLarge');
  return decode(body.bytes).trim();
}

/** JSON is known by its first character, because `curl -d` labels it a form. */
function parseBody(text: string, contentType = ''): Record<string, unknown> {
  if (/^multipart\//i.test(contentType))
    throw new RequestError('is multipart; send JSON or a plain form (curl -d, not -F)');
  const json = /^[[{"]/.test(text) || (/json/i.test(contentType) && text !== '' && !/^\w+=/.test(text));
  if (!json && /^[^=&]*\s/.test(text))
    throw new RequestError('is neither JSON, which starts with "{", nor a form such as name=node-1');
  if (!json) return collect(new URLSearchParams(text));
  const value = parseLiteral(text);
  if (!isRecord(value)) throw new RequestError('must be a JSON object, as in {"name": "node-1"}');
  return value;
}

/** The parameters of the query and the body, merged. */
export async function readRequest(request: IncomingMessage): Promise<Record<string, unknown>> {
  const query = collect(new URLSearchParams(/\?(.*)/s.exec(request.url ?? '')?.[1]));
  const text = await readBody(request);
  const body = inKey('body', () => parseBody(text, request.headers['content-type']));
  const twice = Object.keys(body).find((key) => Object.hasOwn(query, key));
  if (twice !== undefined) throw new RequestError(`${quote(twice)} is in both the query and the body; give it once`);
  return { ...query, ...body };
}
