import { inKey, RequestError } from '../util/errors.js';
import { decode, isRecord } from '../util/text.js';
import { asMap, isEmpty, readDocuments, type Document } from '../util/yaml.js';
import { checkStructure, collect, tryLiteral } from './literal.js';
import { identitiesOf, readIdentities, readManifests } from './manifests/read.js';

export const MIB = 2 ** 20;
export const MAX_BODY_MIB = 1;
export const MAX_MANIFESTS_MIB = 16;
/** Input of up to this many bytes takes a few milliseconds to parse, which is less than it takes to start a thread. */
export const SMALL_INPUT = 32 * 2 ** 10;

/** What a caller sent for a check, over HTTP or on stdin. */
interface Body {
  check: string;
  bytes: Uint8Array;
  contentType: string;
}

/** A body or, without `check`, a file of manifests. `source` names it in a refusal. */
export type Input = { source: string } & (Body | Pick<Body, 'bytes'>);

type Params = Record<string, unknown>;

/** Only the check `ready` takes manifests as its body. */
export const limitMibOf = (check: string): number => (check === 'ready' ? MAX_MANIFESTS_MIB : MAX_BODY_MIB);

export function tooLarge(what: string, limitMib: number): RequestError {
  const message = `${what} is over the limit of ${limitMib} MiB; split the wait into several`;
  return new RequestError(message, 413, 'BodyTooLarge');
}

/** `application/yaml`, `application/x-yaml`, `text/yaml`, `application/apply-patch+yaml` and the like. */
const YAML_TYPE = /^[^;]*[-/+.]ya?ml\s*(;|$)/i;
const FORM = /^[\s&]*\w[\w%.[\]-]*[=&]/;
/** A manifest, a list of them and the result of an Ansible task each have one of these keys, and parameters never do. */
const MANIFEST_KEYS = ['metadata', 'items', 'changed'];
const IDENTITY_KEYS = ['apiVersion', 'api_version', 'kind', 'name', 'namespace'];

const isLarge = (text: string): boolean => text.length > MAX_BODY_MIB * MIB;

function onlyObjectsMayBeLarge(): RequestError {
  return new RequestError(`only "objects", in YAML or JSON, may be over ${MAX_BODY_MIB} MiB`, 413, 'BodyTooLarge');
}

const isOnlyIdentity = (map: Params): boolean => Object.keys(map).every((key) => IDENTITY_KEYS.includes(key));

/** A map that could also be a manifest counts as parameters, so that an unknown key is refused and not ignored. */
function isParameters(value: unknown): value is Params {
  if (!isRecord(value) || MANIFEST_KEYS.some((key) => key in value)) return false;
  const hasVersion = 'apiVersion' in value || 'api_version' in value;
  return !hasVersion || ('name' in value && !isOnlyIdentity(value));
}

/** Among several documents, a map with only a kind, a name and a namespace names an object, and is no parameters. */
function holdsParameters(documents: Document[]): boolean {
  const maps = documents.map(({ value }) => value).filter(isParameters);
  if (documents.length === 1) return maps.length === 1;
  return maps.some((map) => 'objects' in map || ('kind' in map && !isOnlyIdentity(map)));
}

function jsonParameters(text: string, value: unknown): Params {
  checkStructure(text);
  if (isRecord(value)) return value;
  throw new RequestError('must be a JSON object, as in {"name": "node-1"}');
}

function parseYamlParameters(text: string): Params {
  const [first, second] = readDocuments(text).filter((document) => !isEmpty(document));
  if (second) throw new RequestError(`${second.where} is one too many; write one map of parameters`);
  const params = first ? asMap(first) : {};
  // The limits apply to the parameters as JSON, since aliases can make YAML much shorter.
  const json = JSON.stringify(params, (key, value: unknown) => (key === 'objects' ? null : value));
  if (isLarge(json)) throw onlyObjectsMayBeLarge();
  checkStructure(json);
  return params;
}

/** The objects in a body for `ready`, unless it holds parameters. */
function parseManifests(text: string): Params | undefined {
  const documents = readManifests(text);
  return holdsParameters(documents) ? undefined : { objects: identitiesOf(documents) };
}

/**
 * The parameters in a body, which is read as whatever it is valid as: JSON, a form, or YAML. The content type says
 * little, since `curl -d` calls everything a form.
 */
function parseBody({ check, bytes, contentType }: Body): Params {
  if (/^multipart\//i.test(contentType)) {
    throw new RequestError('is multipart; send JSON or a plain form (curl -d, not -F)');
  }
  const text = decode(bytes);
  if (text.trim() === '') return {};
  if (FORM.test(text)) {
    if (isLarge(text)) throw onlyObjectsMayBeLarge();
    return collect(new URLSearchParams(text.trim()));
  }

  // Large JSON is left to the YAML parser. A thread that runs out of memory there can be stopped, while inside
  // JSON.parse it aborts the process.
  const json = isLarge(text) ? undefined : tryLiteral(text);
  if (json && 'value' in json) {
    return check === 'ready' && !isParameters(json.value) ? { objects: json.value } : jsonParameters(text, json.value);
  }
  const manifests = check === 'ready' ? parseManifests(text) : undefined;
  if (manifests) return manifests;
  if (!json || YAML_TYPE.test(contentType)) return parseYamlParameters(text);
  // Broken JSON, such as {"stable_for": } after an unset variable, is often valid YAML that asks for less.
  throw new RequestError(`${json.problem}. Or send a form such as name=node-1, or YAML as application/yaml`);
}

/** The parameters in input. A file of manifests gives only `objects`, of which there may be none. */
export function parseInput(input: Input): Params {
  return inKey(input.source, () =>
    'check' in input ? parseBody(input) : { objects: readIdentities(decode(input.bytes)) },
  );
}
