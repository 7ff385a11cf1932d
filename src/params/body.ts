import { RequestError } from '../util/errors.js';
import { decode, isRecord } from '../util/text.js';
import { collect, JSON_STRING, parseLiteral } from './literal.js';
import { loadDocuments } from './manifests/yaml.js';

export const MIB = 2 ** 20;
export const MAX_BODY_MIB = 1;
export const MAX_MANIFESTS_MIB = 16;
/** Input of up to this many bytes takes a few milliseconds to parse, which is less than it takes to start a thread. */
export const SMALL_INPUT = 32 * 2 ** 10;

/** What a caller sent for a check, over HTTP or on stdin. */
export interface Body {
  check: string;
  bytes: Uint8Array;
  contentType: string;
}

/** Only the check `ready` takes manifests as its body. */
export const limitMibOf = (check: string): number => (check === 'ready' ? MAX_MANIFESTS_MIB : MAX_BODY_MIB);

export function tooLarge(what: string, limitMib: number): RequestError {
  const message = `${what} is over the limit of ${limitMib} MiB; split the wait into several`;
  return new RequestError(message, 413, 'BodyTooLarge');
}

/** `application/yaml`, `application/x-yaml`, `text/yaml`, `application/apply-patch+yaml` and the like. */
const YAML_TYPE = /^[^;]*[-/+.]ya?ml\s*(;|$)/i;
const STARTS_AS_JSON = /^[[{"]/;
const STARTS_AS_FORM = /^\w+=/;
const SPACE_IN_FIRST_KEY = /^[^=&\s]*\s/;
const JSON_TOKEN = new RegExp(`${JSON_STRING.source}?|[[\\]{},:]`, 'g');

/** The parameters in a JSON or form body. JSON is known by its first character, because `curl -d` labels it a form. */
function parseParamsBody(body: string, contentType: string): Record<string, unknown> {
  const text = body.trim();
  if (text === '') return {};
  const labelledJson = /json/i.test(contentType) && !STARTS_AS_FORM.test(text);
  if (labelledJson || STARTS_AS_JSON.test(text)) {
    const value = parseLiteral(text);
    if (!isRecord(value)) throw new RequestError('must be a JSON object, as in {"name": "node-1"}');
    return value;
  }
  if (SPACE_IN_FIRST_KEY.test(text)) {
    throw new RequestError('is neither JSON, which starts with "{", nor a form such as name=node-1');
  }
  return collect(new URLSearchParams(text));
}

function onlyObjectsMayBeLarge(): RequestError {
  return new RequestError(`only "objects", in YAML or JSON, may be over ${MAX_BODY_MIB} MiB`, 413, 'BodyTooLarge');
}

/** The values at the top of a JSON map, each with its key in quotes and its place in the text. */
function* topValues(text: string): Generator<{ key: string; start: number; end: number }> {
  let depth = 0;
  let key = '';
  let start: number | undefined;
  for (const { 0: token, index } of text.matchAll(JSON_TOKEN)) {
    if (depth === 1 && start === undefined) {
      if (token === ':') start = index + 1;
      else key = token;
    } else if (depth === 1 && (token === ',' || token === '}')) {
      yield { key, start: start!, end: index };
      start = undefined;
    }
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') depth--;
  }
}

/**
 * Manifests in large JSON are left to the YAML parser. A thread that runs out of memory there can be stopped, while
 * inside JSON.parse it aborts the process. The parameters beside them keep the limits that they have on any check.
 */
function parseLargeJson(text: string): Record<string, unknown> {
  if (text.startsWith('[')) return { objects: loadDocuments(text)[0]?.value };
  for (const { key, start, end } of topValues(text)) {
    if (key === '"apiVersion"') return { objects: text };
    if (key !== '"objects"') continue;
    const others = `${text.slice(0, start)}null${text.slice(end)}`;
    if (others.length > MAX_BODY_MIB * MIB) break;
    return { ...(parseLiteral(others) as object), objects: loadDocuments(text.slice(start, end).trim())[0]?.value };
  }
  throw onlyObjectsMayBeLarge();
}

/** JSON that is either the parameters, or itself objects, as `kubectl get -o json` prints them. */
function parseJsonManifests(text: string, contentType: string): Record<string, unknown> {
  if (text.length > MAX_BODY_MIB * MIB) return parseLargeJson(text);
  try {
    const value: unknown = JSON.parse(text);
    if (Array.isArray(value) || (isRecord(value) && 'apiVersion' in value)) return { objects: value };
  } catch {
    // Objects one after another, as jq prints them.
    if (/\}\s*\{/.test(text) && text.includes('"apiVersion"')) return { objects: text };
  }
  // This also reads Python's form, and refuses repeated keys.
  return parseParamsBody(text, contentType);
}

/**
 * The parameters in a body that may hold manifests. YAML is passed on as text, in the parameter `objects`.
 * Manifests hold Secrets, so no message here quotes the body.
 */
function parseManifestsBody(body: string, contentType: string): Record<string, unknown> {
  const text = body.trim();
  if (!YAML_TYPE.test(contentType)) {
    if (text === '') return {};
    if (/^[[{]/.test(text)) return parseJsonManifests(text, contentType);
    if (STARTS_AS_FORM.test(text)) {
      if (text.length > MAX_BODY_MIB * MIB) throw onlyObjectsMayBeLarge();
      return parseParamsBody(text, contentType);
    }
  }
  const lostLineBreaks = !text.includes('\n') && !STARTS_AS_JSON.test(text) && text.includes('apiVersion:');
  if (lostLineBreaks) {
    throw new RequestError('is YAML without its line breaks; send it with curl --data-binary, since -d removes them');
  }
  return { objects: body };
}

/** The parameters in a body. Its content type is only a hint: `curl -d` calls everything a form. */
export function parseBody({ check, bytes, contentType }: Body): Record<string, unknown> {
  if (/^multipart\//i.test(contentType)) {
    throw new RequestError('is multipart; send JSON or a plain form (curl -d, not -F)');
  }
  const text = decode(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  return check === 'ready' ? parseManifestsBody(text, contentType) : parseParamsBody(text, contentType);
}
