import { schemas } from '../params/schemas.js';
import { schemaOf } from '../params/validate.js';

function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([first]) => first.length));
  return rows.map(([first, second]) => `${first.padEnd(width)}  ${second}\n`).join('');
}

function asArguments(params: Record<string, unknown>): string {
  const word = ([key, value]: [string, unknown]): string => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return `${key}=${/^[\w./:=,@-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`}`;
  };
  return Object.entries(params).map(word).join(' ');
}

/** All the checks, a line each; or one check with its parameters. */
export function describeChecks(name?: string): string {
  if (name === undefined)
    return columns([...schemas].map(([check, { description = '' }]) => [check, description.split(/(?<=\.) /)[0]!]));
  const { description, properties = {}, required = [], examples = [] } = schemaOf(name);
  const rows = Object.entries(properties).map(([key, property]): [string, string] => {
    const fallback = 'default' in property ? ` Default: ${String(property.default)}.` : '';
    const choices = property.enum ? ` One of ${property.enum.join(', ')}.` : '';
    return [`  ${key}`, `${required.includes(key) ? 'Required. ' : ''}${property.description}${choices}${fallback}`];
  });
  return `${name}: ${description}\n\n${columns(rows)}\nExample: untild wait ${name} ${asArguments(examples[0]!)}\n`;
}
