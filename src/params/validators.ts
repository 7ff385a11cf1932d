// The build replaces this module with validators that are already compiled: see scripts/bundle.ts.
import { Ajv2020, type Options, type ValidateFunction } from 'ajv/dist/2020.js';
import { schemas } from './schemas.js';

export function createAjv(options: Options = {}): Ajv2020 {
  return new Ajv2020({
    useDefaults: true,
    verbose: true,
    allowUnionTypes: true,
    validateSchema: false,
    meta: false,
    keywords: ['x-type', 'x-commas', 'x-expected'],
    ...options,
  });
}

const ajv = createAjv();

/** The validator of a known check. ajv compiles each schema once. */
export function validatorOf(check: string): ValidateFunction {
  return ajv.compile(schemas.get(check)!);
}
