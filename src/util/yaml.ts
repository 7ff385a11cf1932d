// The one reader of YAML, and so of JSON files too. The text may hold secrets, so no message here quotes any of it.
import yaml from 'js-yaml';
import { RequestError } from './errors.js';
import { isRecord, JSON_STRING } from './text.js';

export const MAX_YAML_DEPTH = 200;
/** Keeps lists and maps small. One huge allocation would abort the whole process, and not just the parsing thread. */
const MAX_ENTRIES = 200_000;
/** Aliases may repeat this many times as much text as there is, up to a limit in all. */
const MAX_ALIAS_FACTOR = 100;
const MAX_ALIASED_LENGTH = 32 * 2 ** 20;
/** Each value counts as this many characters, beside its own text. */
const VALUE_LENGTH = 8;

const { types } = yaml as unknown as { types: Record<'null' | 'bool' | 'merge', yaml.Type> };
/** Numbers and dates stay text, so that a name such as 0123 or a version such as 4.10 is kept as it was written. */
const SCHEMA = yaml.FAILSAFE_SCHEMA.extend({ implicit: [types.null, types.bool, types.merge] });
const ANY_TAG = (['scalar', 'sequence', 'mapping'] as const).map((kind) => new yaml.Type('', { kind, multi: true }));
const KUBECTL_OPTIONS = { schema: SCHEMA.extend({ explicit: ANY_TAG }), json: true };

const JSON_BRACE = new RegExp(`${JSON_STRING.source}?|\\}\\s*\\{|[{}]`, 'g');
const IDENTIFYING_KEYS: unknown[] = ['kind', 'metadata', 'name'];

export interface Document {
  /** Null if the document is empty. */
  value: unknown;
  /** Its place, as in "document 2 (line 7)". */
  where: string;
}

interface Options {
  /** For files that Kubernetes' programs read too: of a repeated key the last one counts, and tags are passed over. */
  likeKubectl?: boolean;
}

/** A node that the parser has begun. */
interface OpenNode {
  entries: number;
  /** Those of its keys that are among IDENTIFYING_KEYS. In a map, every other entry is a key. */
  keys: { key: unknown; line: number }[];
}

function tooManyEntries(): RequestError {
  return new RequestError(`has more than ${MAX_ENTRIES} documents, anchors, or entries in one list or map`);
}

/** Where a `---` or a list's dash is missing, the keys of the second object would replace those of the first. */
function holdsTwoObjects({ keys }: OpenNode): boolean {
  const isRepeated = (key: string): boolean => keys.filter((each) => each.key === key).length > 1;
  return isRepeated('kind') && (isRepeated('metadata') || isRepeated('name'));
}

/** A listener for the parser, which notes where each document begins and stops at what must not be read. */
function followParser(firstLines: number[]): yaml.LoadOptions['listener'] {
  const open: OpenNode[] = [{ entries: 0, keys: [] }];
  let anchors = 0;
  return (event, state) => {
    if (event === 'open') {
      if (open.length === 1) firstLines.push(state.line + 1);
      if (++open.at(-1)!.entries > MAX_ENTRIES) throw tooManyEntries();
      open.push({ entries: 0, keys: [] });
      return;
    }
    const node = open.pop()!;
    const { anchor, result } = state as { anchor?: string | null; result: unknown };
    if (anchor && ++anchors > MAX_ENTRIES) throw tooManyEntries();
    const { entries, keys } = open.at(-1)!;
    if (IDENTIFYING_KEYS.includes(result) && entries % 2 === 1) keys.push({ key: result, line: state.line + 1 });
    if (isRecord(result) && holdsTwoObjects(node)) {
      const advice = 'put a line of only --- before that object';
      throw new RequestError(`line ${node.keys.at(-1)!.line} is in the second object of one document; ${advice}`);
    }
  };
}

/** An alias is free to parse, but each use of it costs whoever walks the value. An alias may even contain itself. */
function refuseRunawayAliases(values: unknown[], textLength: number): void {
  let left = VALUE_LENGTH * textLength + Math.min(MAX_ALIAS_FACTOR * textLength, MAX_ALIASED_LENGTH);
  function visit(value: unknown, depth: number): void {
    left -= VALUE_LENGTH + (typeof value === 'string' ? value.length : 0);
    if (left < 0 || depth > MAX_YAML_DEPTH) throw new RequestError('repeats or nests too much; check its YAML aliases');
    const children: unknown = isRecord(value) ? [...Object.keys(value), ...Object.values(value)] : value;
    if (Array.isArray(children)) for (const child of children) visit(child, depth + 1);
  }
  for (const value of values) visit(value, 0);
}

/** jq prints one JSON object after another, with no `---` between them. */
function separateJson(text: string): string {
  let depth = 0;
  return text.replace(JSON_BRACE, (token) => {
    if (token === '{') depth++;
    if (token === '}') depth--;
    return depth === 1 && /^\}\s*\{$/.test(token) ? '}\n--- {' : token;
  });
}

function parse(text: string, options: Options): Document[] {
  const firstLines: number[] = [];
  const settings = { schema: SCHEMA, maxDepth: MAX_YAML_DEPTH, listener: followParser(firstLines) };
  try {
    const values = yaml.loadAll(text, null, { ...settings, ...(options.likeKubectl && KUBECTL_OPTIONS) });
    refuseRunawayAliases(values, text.length);
    return values.map((value, index) => ({ value, where: `document ${index + 1} (line ${firstLines[index]})` }));
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    const separated = error.reason.includes('document separator is expected') ? separateJson(text) : text;
    if (separated !== text) return parse(separated, options);
    // The library's message quotes the lines around the fault, and its reason may end in a piece of them.
    const reason = error.reason.split(/["<:!]/)[0]!.trim();
    const line = ((error.mark as yaml.Mark | undefined)?.line ?? 0) + 1;
    throw new RequestError(`document ${firstLines.length || 1} is not valid YAML or JSON at line ${line}: ${reason}`);
  }
}

/** Every document of a text, split wherever kubectl would split it. */
export function readDocuments(text: string, options: Options = {}): Document[] {
  // Files that were concatenated each bring a byte order mark. To YAML `---#` is a key, which would join two documents.
  return parse(text.replace(/^\uFEFF/gm, '').replace(/^---#/gm, '--- #'), options);
}

export const isEmpty = ({ value }: Document): boolean => value === null || value === undefined;

export function asMap({ value, where }: Document): Record<string, unknown> {
  if (isRecord(value)) return value;
  throw new RequestError(`${where} is not a map of keys and values`);
}

/** The entries of all documents, as one map. */
export function readMap(text: string): Record<string, unknown> {
  const entries = new Map<string, unknown>();
  for (const document of readDocuments(text).filter((each) => !isEmpty(each))) {
    for (const [key, value] of Object.entries(asMap(document))) {
      if (entries.has(key)) throw new RequestError(`${document.where} repeats a key of an earlier document; keep one`);
      entries.set(key, value);
    }
  }
  return Object.fromEntries(entries);
}

/** A file of which Kubernetes' own programs read only the first document, such as a kubeconfig. */
export function readFirstMap(text: string): Record<string, unknown> {
  const [first] = readDocuments(text, { likeKubectl: true });
  return !first || isEmpty(first) ? {} : asMap(first);
}
