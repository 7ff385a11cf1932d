import type { ErrorObject } from 'ajv/dist/2020.js';
import { inKey, RequestError } from '../util/errors.js';
import { own, quote, suggest } from '../util/text.js';
import { coerce } from './coerce.js';
import { schemas, type Schema } from './schemas.js';
import { suggestParameter } from './synonyms.js';
import type { WaitParams } from './types.js';
import { validatorOf } from './validators.js';

/** For these, null means absent, so that a playbook can pass a variable that may be unset. */
const NULLABLE = ['timeout', 'deadline', 'stable_for', 'stuck_for'];

export function schemaOf(check: string): Schema {
  const schema = schemas.get(check);
  if (schema) return schema;
  throw new RequestError(`unknown check ${quote(check)}; ${suggest(check, [...schemas.keys()])}`, 404, 'UnknownCheck');
}

function complaint(error: ErrorObject, schema: Schema): string {
  const key = error.instancePath.split('/')[1];
  const violated = error.parentSchema as Schema;
  if (error.keyword === 'required') {
    const missing = String(error.params.missingProperty);
    if (key) return `${key}: each item needs "${missing}"`;
    return `${missing}: is required, as in ${missing}=${quote(schema.examples?.[0]?.[missing])}`;
  }
  const wanted = {
    pattern: `must be ${violated['x-expected']}`,
    enum: `must be one of ${violated.enum?.join(', ')}`,
    type: violated.type === 'integer' ? 'must be a whole number' : undefined,
  }[error.keyword];
  return `${key}: ${quote(error.data)} ${wanted ?? error.message}`;
}

/** A check's parameters in their schema's types, with defaults filled in; or a RequestError that names the key. */
export function readParams(check: string, given: Record<string, unknown>): WaitParams {
  const schema = schemaOf(check);
  const params: Record<string, unknown> = {};
  for (const key of Object.keys(given).sort()) {
    const property = own(schema.properties, key);
    if (!property) {
      throw new RequestError(
        `${quote(key)} is not a parameter of ${check}; ${suggestParameter(key, Object.keys(schema.properties!))}`,
      );
    }
    if (given[key] === null && NULLABLE.includes(key)) continue;
    // Manifests have a reader of their own, which never quotes them.
    const isManifests = property['x-type'] === 'manifests' && given[key] !== null;
    params[key] = isManifests ? given[key] : inKey(key, () => coerce(given[key], property));
  }
  const validate = validatorOf(check);
  if (!validate(params)) throw new RequestError(complaint(validate.errors![0]!, schema));
  return params as unknown as WaitParams;
}
