import { schemas } from '../params/schemas.js';
import { schemaOf } from '../params/validate.js';
import { join } from '../util/text.js';

function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([first]) => first.length));
  return rows.map(([first, second]) => `${first.padEnd(width)}  ${second}\n`).join('');
}

function shellWord(value: unknown): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return /^[\w./:=,@-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

const firstSentence = (text = ''): string => text.split(/(?<=\.) /)[0]!;

/** All the checks, a line each; or one check with its parameters. */
export function describeChecks(name?: string): string {
  if (name === undefined) {
    return columns([...schemas].map(([check, { description }]) => [check, firstSentence(description)]));
  }
  const { description, properties = {}, required = [], examples = [] } = schemaOf(name);
  const rows = Object.entries(properties).map(([key, property]): [string, string] => {
    const choices = property.enum && `One of ${property.enum.join(', ')}.`;
    const fallback = 'default' in property && `Default: ${String(property.default)}.`;
    return [`  ${key}`, join(' ', required.includes(key) && 'Required.', property.description, choices, fallback)];
  });
  const example = Object.entries(examples[0]!).map(([key, value]) => `${key}=${shellWord(value)}`);
  return `${name}: ${description}\n\n${columns(rows)}\nExample: untild wait ${name} ${example.join(' ')}\n`;
}
