import yaml from 'js-yaml';
import { RequestError } from '../../util/errors.js';
import { JSON_STRING, MAX_MANIFEST_DEPTH } from '../literal.js';
import { IdentityCollector, type Identity } from './identities.js';

const { types } = yaml as unknown as { types: Record<'null' | 'bool' | 'merge', yaml.Type> };
const NODE_KINDS = ['scalar', 'sequence', 'mapping'] as const;

/** Numbers and dates stay text, so that a name such as 0123 is kept as written. Tags such as !vault are passed over. */
const SCHEMA = yaml.FAILSAFE_SCHEMA.extend({
  implicit: [types.null, types.bool, types.merge],
  explicit: NODE_KINDS.map((kind) => new yaml.Type('', { kind, multi: true })),
});

/** A thread that runs out of memory is stopped, unless it asks for much at once: that aborts the process. */
const MAX_ENTRIES = 200_000;
/** Aliases may repeat this many times as much text as there is, up to a limit in all. */
const MAX_ALIAS_FACTOR = 100;
const MAX_ALIASED_LENGTH = 32 * 2 ** 20;

const JSON_TOKEN = new RegExp(`${JSON_STRING.source}?|[{}]`, 'g');
const APPLIED = /^[\w.-]+\/\S+ \w/m;

function tooManyEntries(): RequestError {
  return new RequestError(`has more than ${MAX_ENTRIES} documents, anchors, or entries in one list or map`);
}

/** jq prints one JSON object after another, with nothing between them. */
function separateJson(text: string): string {
  const objects: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: token, index } of text.matchAll(JSON_TOKEN)) {
    if (token === '{') depth++;
    if (token !== '}' || --depth !== 0) continue;
    if (objects.push(text.slice(start, index + 1)) > MAX_ENTRIES) throw tooManyEntries();
    start = index + 1;
  }
  return [...objects, text.slice(start)].join('\n--- ');
}

/** The text with its documents marked as YAML has it, wherever kubectl would split them. */
function withPlainSeparators(given: string): string {
  // Files that were concatenated each bring their own byte order mark.
  const text = given.replace(/^\uFEFF/gm, '');
  if (/^\s*\{\s*"/.test(text)) return /^---/m.test(text) ? text.replace(/^---#/gm, '--- #') : separateJson(text);
  // What `kubectl apply` prints may come with its warnings.
  if (APPLIED.test(text) && !/^(apiVersion|kind):/m.test(text)) return text.replace(/^Warning: .*/gm, '');
  // To YAML such a line is a key, and the documents on both sides of it would become one.
  return text.replace(/^---#/gm, '--- #');
}

/** Where a separator is missing or mangled, the keys of the second object replace those of the first. */
function refuseJoinedObjects(text: string): void {
  let seen = new Set<string>();
  let line = 1;
  for (const [start] of text.matchAll(/\n|^(---(?=\s|$)|kind:|metadata:)/gm)) {
    if (start === '\n') line++;
    else if (start === '---') seen = new Set();
    else seen.add(seen.has(start) ? `second ${start}` : start);
    if (!seen.has('second kind:') || !seen.has('second metadata:')) continue;
    throw new RequestError(
      `line ${line} is in the second object of one document; put a line of only --- before that object`,
    );
  }
}

/** How much text an alias stands for if it is used as a key, or read for names. */
function textLength(value: unknown): number {
  const items: unknown[] = Array.isArray(value) ? value : [value];
  return items.reduce<number>((sum, item) => sum + (typeof item === 'string' ? item.length : 0) + 1, 0);
}

/** A listener for the parser, which notes where each document begins and stops what would cost too much. */
function followParser(text: string, firstLines: number[]): yaml.LoadOptions['listener'] {
  /** For the text and each node that is open, how many nodes have begun in it. */
  const entries = [0];
  let anchors = 0;
  let aliasable = Math.min(MAX_ALIAS_FACTOR * text.length, MAX_ALIASED_LENGTH);
  return (event, state) => {
    if (event === 'open') {
      if (entries.length === 1) firstLines.push(state.line + 1);
      if (++entries[entries.length - 1]! > MAX_ENTRIES) throw tooManyEntries();
      entries.push(0);
      return;
    }
    entries.pop();
    const { kind, anchor, result } = state as { kind: string | null; anchor?: string | null; result: unknown };
    if (anchor && ++anchors > MAX_ENTRIES) throw tooManyEntries();
    if (kind === null) aliasable -= textLength(result);
    if (aliasable < 0) throw new RequestError('repeats too much text; check its YAML aliases');
  };
}

/** The documents of YAML or JSON text, each with the line where it begins. */
export function loadDocuments(text: string): { value: unknown; line?: number }[] {
  const firstLines: number[] = [];
  // `json` lets a repeated key through, as kubectl and Helm do.
  const options = {
    schema: SCHEMA,
    json: true,
    maxDepth: MAX_MANIFEST_DEPTH,
    listener: followParser(text, firstLines),
  };
  try {
    return yaml.loadAll(text, null, options).map((value, index) => ({ value, line: firstLines[index] }));
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    // The library's message quotes the lines around the fault, and its reason may end in a piece of them.
    const reason = error.reason.split(/["<:!]/)[0]!.trim();
    const line = (error.mark as yaml.Mark | undefined)?.line ?? 0;
    throw new RequestError(`document ${firstLines.length || 1} is not valid YAML at line ${line + 1}: ${reason}`);
  }
}

/** The identities in YAML or JSON text with any number of documents. */
export function identitiesInYaml(text: string): Identity[] {
  const plain = withPlainSeparators(text);
  refuseJoinedObjects(plain);
  const collector = new IdentityCollector();
  loadDocuments(plain).forEach(({ value, line }, index) =>
    collector.add(value, `document ${index + 1} (line ${line})`),
  );
  // V8 keeps a whole text alive for as long as a slice of it is, so the names are copied out.
  return structuredClone(collector.identities);
}
