import { valueAt, type Expression } from '../../query/cel.js';
import { quote } from '../../util/text.js';
import { PASS, pending, type ObjectResult } from '../result.js';

const VALUES_SHOWN = 5;

/** The plain values that an expression reads, which is what its author would look up next. */
export function valuesIn({ reads }: Expression, self: unknown): string {
  const values = [...new Set(reads)].flatMap((path) => {
    const value = valueAt(self, path);
    return value === undefined || typeof value === 'object' ? [] : [`${path} is ${quote(value)}`];
  });
  return values.length > 0 ? ` (${values.slice(0, VALUES_SHOWN).join(', ')})` : '';
}

/** `shown` is what messages call the expression. */
export function evaluateUntil(until: Expression, self: unknown, shown = until.text): ObjectResult {
  const result = until.test(self);
  if (result === true) return PASS;
  if (result === false) return pending('UntilFalse', `${shown} is false${valuesIn(until, self)}`);
  return pending(result.absent ? 'FieldMissing' : 'ExpressionError', `${shown}: ${result.error}`);
}
