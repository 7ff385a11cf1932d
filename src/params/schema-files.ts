import { readdirSync, readFileSync } from 'node:fs';

/** The part of JSON Schema that schemas/ uses. */
export interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  title?: string;
  description?: string;
  type?: string | string[];
  allOf?: Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | false;
  required?: string[];
  items?: Schema;
  maxItems?: number;
  enum?: string[];
  default?: unknown;
  examples?: Record<string, unknown>[];
  /** What the value is, where `type` does not say enough. */
  'x-type'?: string;
  /** The list may also be written with commas. */
  'x-commas'?: boolean;
  /** What `pattern` asks for, in words. */
  'x-expected'?: string;
}

const SCHEMAS = new URL('../../schemas/', import.meta.url);

/** The names of the schemas in a folder of schemas/. */
export function listSchemas(folder: string): string[] {
  return readdirSync(new URL(folder, SCHEMAS)).map((file) => file.replace('.json', ''));
}

export function readSchema(path: string): Schema {
  return JSON.parse(readFileSync(new URL(path, SCHEMAS), 'utf8')) as Schema;
}

const values = readSchema('values.json').$defs!;

/** A schema's own properties, with references to values.json filled in. */
export function ownProperties(schema: Schema): Record<string, Schema> {
  const entries = Object.entries(schema.properties ?? {}).map(([key, { $ref, ...rest }]): [string, Schema] => [
    key,
    { ...($ref ? values[$ref.split('/').pop()!] : {}), ...rest },
  ]);
  return Object.fromEntries(entries);
}

/** One self-contained schema, with the common parameters merged in. */
export function flatten({ allOf = [], ...schema }: Schema): Schema {
  const common = allOf.map(({ $ref }) => readSchema($ref!.replace('../', '')));
  const properties = Object.fromEntries([schema, ...common].flatMap((part) => Object.entries(ownProperties(part))));
  return { ...schema, properties, additionalProperties: false };
}
