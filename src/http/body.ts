import { collect, notJson, parseLiteral } from '../params/literal.js';
import { RequestError } from '../util/errors.js';
import { isRecord } from '../util/text.js';

export const MIB = 2 ** 20;
export const MAX_BODY_MIB = 1;
export const MAX_MANIFESTS_MIB = 16;

/** `application/yaml`, `application/x-yaml`, `text/yaml`, `application/apply-patch+yaml` and the like. */
const YAML_TYPE = /^[^;]*[-/+.]ya?ml\s*(;|$)/i;
const STARTS_AS_JSON = /^[[{"]/;
const STARTS_AS_FORM = /^\w+=/;
const SPACE_IN_FIRST_KEY = /^[^=&\s]*\s/;

function refuseMultipart(contentType: string): void {
  if (/^multipart\//i.test(contentType)) {
    throw new RequestError('is multipart; send JSON or a plain form (curl -d, not -F)');
  }
}

/** The parameters in a JSON or form body. JSON is known by its first character, because `curl -d` labels it a form. */
export function parseParamsBody(body: string, contentType: string): Record<string, unknown> {
  refuseMultipart(contentType);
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

/** `objects` may be large. The parameters beside it keep the limits that they have on any other check. */
function checkOtherParams({ objects, ...others }: Record<string, unknown>): Record<string, unknown> {
  let text: string;
  try {
    text = JSON.stringify(others);
  } catch {
    throw new RequestError('is nested too deep');
  }
  if (objects === undefined || text.length > MAX_BODY_MIB * MIB) throw onlyObjectsMayBeLarge();
  return { ...(parseLiteral(text) as object), objects };
}

function onlyObjectsMayBeLarge(): RequestError {
  return new RequestError(`only "objects", in YAML or JSON, may be over ${MAX_BODY_MIB} MiB`, 413, 'BodyTooLarge');
}

/** JSON that is either the parameters, or itself objects, as `kubectl get -o json` prints them. */
function parseJsonManifests(text: string, contentType: string): Record<string, unknown> {
  const isSmall = text.length <= MAX_BODY_MIB * MIB;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    if (!isSmall) throw notJson(error);
  }
  if (Array.isArray(value) || (isRecord(value) && 'apiVersion' in value)) return { objects: value };
  // This also reads Python's form and refuses repeated keys, but on a large body it would stall the other waits.
  if (isSmall) return parseParamsBody(text, contentType);
  return checkOtherParams(value as Record<string, unknown>);
}

/**
 * The parameters in a body that may hold manifests. YAML is passed on as text, in the parameter `objects`.
 * Manifests hold Secrets, so no message here quotes the body.
 */
export function parseManifestsBody(body: string, contentType: string): Record<string, unknown> {
  refuseMultipart(contentType);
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
