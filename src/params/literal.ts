import { RequestError } from '../util/errors.js';
import { quote } from '../util/text.js';

const MAX_DEPTH = 16;
const TOKEN = /"(?:[^"\\]|\\.)*"|u?'(?:[^'\\]|\\.)*'|u(?=")|[[\]{}:]|\b(?:True|False|None)\b|["'][^]*/g;
const WORDS: Record<string, string> = { True: 'true', False: 'false', None: 'null', u: '' };

function doubleQuoted(token: string): string {
  const inner = token.slice(token.indexOf("'") + 1, -1);
  return `"${inner.replace(/\\.|"/g, (part) => (part === "\\'" ? "'" : part === '"' ? '\\"' : part))}"`;
}

/**
 * JSON, or the Python form that Jinja prints for a list or a map. A repeated key is refused: JSON.parse
 * would keep the last value, and the request would mean less than its author wrote.
 */
export function parseLiteral(text: string): unknown {
  const open: Set<string>[] = [];
  let last = '';
  const json = text.replace(TOKEN, (token) => {
    if (token === '[' || token === '{') {
      if (open.push(new Set()) > MAX_DEPTH) throw new RequestError(`nested more than ${MAX_DEPTH} deep`);
    } else if (token === ']' || token === '}') open.pop();
    else if (token === ':') {
      if (last && open.at(-1)?.has(last))
        throw new RequestError(`${quote(last.slice(1, -1))} is given twice; use one list`);
      open.at(-1)?.add(last);
    }
    const converted = WORDS[token] ?? (/^u?'.*'$/s.test(token) ? doubleQuoted(token) : token);
    last = converted.startsWith('"') ? converted : '';
    return converted;
  });
  try {
    return JSON.parse(json);
  } catch (error) {
    const position = /position (\d+)/.exec(String(error))?.[1];
    throw new RequestError(
      `not valid JSON${position ? ` near character ${position}` : ''}; check its quotes and commas`,
    );
  }
}

/** A query, a form or `key=value` arguments. A repeated key gives a list. */
export function collect(pairs: Iterable<[string, string]>): Record<string, unknown> {
  const values = new Map<string, string[]>();
  for (const [key, value] of pairs) {
    if (!values.get(key)?.push(value)) values.set(key, [value]);
  }
  return Object.fromEntries([...values].map(([key, list]) => [key, list.length === 1 ? list[0] : list]));
}
