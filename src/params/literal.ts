import { RequestError } from '../util/errors.js';
import { JSON_STRING, quote } from '../util/text.js';
import { MAX_YAML_DEPTH } from '../util/yaml.js';

const MAX_DEPTH = 16;
/** The value of this key holds whole manifests. They nest deeper than parameters do, and must never be quoted. */
const MANIFESTS_KEY = '"objects"';
/** The limit on lists, maps and keys outside manifests, since the main thread validates each of them. */
const MAX_PARTS = 50_000;

/** The parts of a literal that differ between Python and JSON, or that show its structure. */
const TOKEN = new RegExp(
  [
    JSON_STRING,
    /u?'[^'\\]*(?:\\.[^'\\]*)*'/, // a string in single quotes, perhaps with Python 2's prefix
    /u(?=")/, // that prefix before double quotes
    /[[\]{}:]/,
    /\b(?:True|False|None)\b/,
    /["'][^]*/, // a string that never ends: taking all the rest keeps the search linear
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
const PYTHON_WORDS: Record<string, string> = { True: 'true', False: 'false', None: 'null', u: '' };

function toJsonToken(token: string): string {
  if (!/^u?'.*'$/s.test(token)) return PYTHON_WORDS[token] ?? token;
  const content = token.slice(token.indexOf("'") + 1, -1);
  const escaped = content.replace(/\\.|"/g, (part) => {
    if (part === "\\'") return "'";
    return part === '"' ? '\\"' : part;
  });
  return `"${escaped}"`;
}

/** Follows a literal's tokens, and refuses deep nesting and repeated keys. */
class StructureCheck {
  /** For each list or map that is open, the keys seen in it. The keys of manifests are not looked at. */
  private readonly open: (Set<string> | 'manifest')[] = [];
  private previous = '';
  private key = '';
  private parts = 0;

  take(token: string): void {
    if (token === '[' || token === '{') this.enter();
    else if (token === ']' || token === '}') this.open.pop();
    else if (token === ':' && this.previous.startsWith('"')) this.addKey(this.previous);
    this.previous = token;
  }

  private enter(): void {
    const inManifest = this.open.at(-1) === 'manifest' || (this.previous === ':' && this.key === MANIFESTS_KEY);
    const limit = inManifest ? MAX_YAML_DEPTH : MAX_DEPTH;
    if (this.open.length >= limit) throw new RequestError(`nested more than ${limit} deep`);
    if (!inManifest) this.count();
    this.open.push(inManifest ? 'manifest' : new Set());
  }

  private addKey(key: string): void {
    this.key = key;
    const keys = this.open.at(-1);
    if (!(keys instanceof Set)) return;
    if (keys.has(key)) throw new RequestError(`${quote(key.slice(1, -1))} is given twice; use one list`);
    keys.add(key);
    this.count();
  }

  private count(): void {
    if (++this.parts > MAX_PARTS) throw new RequestError(`has more than ${MAX_PARTS} lists, maps and keys`);
  }
}

/** JSON, or the Python form that Jinja prints for a list or a map; or else why the text is neither. */
export function tryLiteral(text: string): { value: unknown } | { problem: string } {
  try {
    return { value: JSON.parse(text.replace(TOKEN, toJsonToken)) };
  } catch (error) {
    // The error's own message may quote the text.
    const position = /position (\d+)/.exec(String(error))?.[1];
    return { problem: `not valid JSON${position ? ` near character ${position}` : ''}; check its quotes and commas` };
  }
}

/**
 * Refuses a literal that is past the limits of parameters, or that repeats a key: JSON.parse would keep the last
 * value, and the request would mean less than its author wrote.
 */
export function checkStructure(text: string): void {
  const structure = new StructureCheck();
  for (const [token] of text.matchAll(TOKEN)) structure.take(toJsonToken(token));
}

/** The value of a parameter that is written as JSON or in Python's form. */
export function parseLiteral(text: string): unknown {
  checkStructure(text);
  const parsed = tryLiteral(text);
  if ('problem' in parsed) throw new RequestError(parsed.problem);
  return parsed.value;
}

/** A query, a form or `key=value` arguments. A repeated key gives a list. */
export function collect(pairs: Iterable<[string, string]>): Record<string, unknown> {
  const values = new Map<string, string[]>();
  for (const [key, value] of pairs) {
    const earlier = values.get(key);
    if (earlier) earlier.push(value);
    else values.set(key, [value]);
    if (values.size > MAX_PARTS) throw new RequestError(`has more than ${MAX_PARTS} keys`);
  }
  return Object.fromEntries([...values].map(([key, list]) => [key, list.length === 1 ? list[0] : list]));
}

/** The parameters from two places. A key that is in both is refused, in the words of `twice`. */
export function mergeParams(some: object, others: object, twice: (key: string) => string): Record<string, unknown> {
  const key = Object.keys(others).find((each) => Object.hasOwn(some, each));
  if (key !== undefined) throw new RequestError(twice(key));
  return { ...some, ...others };
}
