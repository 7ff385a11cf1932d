import type { ClauseParams } from '../../params/rules.js';
import { parseCel, valueAt, type Expression } from '../../query/cel.js';
import { parseTemplate, type Template } from '../../query/jsonpath.js';
import { inKey } from '../../util/errors.js';
import { quote } from '../../util/text.js';
import { PASS, pending, type ObjectResult, type State } from '../result.js';

const VALUES_SHOWN = 5;
const MAX_QUOTED_LENGTH = 80;

/** The plain values that an expression reads, which is what its author would look up next. */
function valuesIn({ reads }: Expression, self: unknown): string {
  const values = [...new Set(reads)].flatMap((path) => {
    const value = valueAt(self, path);
    return value === undefined || typeof value === 'object' ? [] : [`${path} is ${quote(value)}`];
  });
  return values.length > 0 ? ` (${values.slice(0, VALUES_SHOWN).join(', ')})` : '';
}

/** A CEL expression that decides about an object. Its blocker has its author's words, or else quotes it. */
export class Clause {
  readonly expression: Expression;
  /** It has `says` and reads `metadata.generation`, so untild leaves it to judge conditions of an older generation. */
  readonly comparesGenerations: boolean;
  private readonly quoted: string;
  private readonly says?: Template;
  private readonly reason?: Template;

  /** `key` is the parameter or the part of a rule that it is in. */
  constructor(key: string, { cel, says, reason }: ClauseParams) {
    this.expression = parseCel(key, cel);
    this.comparesGenerations = says !== undefined && cel.includes('metadata.generation');
    // A long expression would push the values that it read, and the operator's words, out of a message.
    this.quoted = cel.length > MAX_QUOTED_LENGTH ? `the expression in "${key}"` : cel;
    if (says) this.says = inKey(`${key}: says`, () => parseTemplate(says));
    if (reason) this.reason = inKey(`${key}: reason`, () => parseTemplate(reason));
  }

  /** A pass if it is true, and otherwise a blocker. */
  require(self: unknown, reason?: string): ObjectResult {
    const value = this.expression.test(self);
    if (value === true) return PASS;
    if (value === false)
      return this.blocker(self, reason ?? 'UntilFalse', ` is false${valuesIn(this.expression, self)}`);
    return value.absent ? this.blocker(self, reason ?? 'FieldMissing', `: ${value.error}`) : this.broken(value.error);
  }

  /** A blocker in this state if it is true. A missing field means that it is not. */
  forbid(self: unknown, state: State, reason: string): ObjectResult | undefined {
    const value = this.expression.test(self);
    if (value === true) return { ...this.blocker(self, reason, ` is true${valuesIn(this.expression, self)}`), state };
    return value === false || value.absent ? undefined : this.broken(value.error);
  }

  private blocker(self: unknown, usualReason: string, outcome: string): ObjectResult {
    return pending(this.reason?.(self, '') || usualReason, this.says?.(self, 'none') ?? `${this.quoted}${outcome}`);
  }

  private broken(error: string): ObjectResult {
    return pending('ExpressionError', `${this.quoted}: ${error}`);
  }
}

/** The paths under `self` that these clauses name. */
export const readsOf = (clauses: Clause[]): string[] => clauses.flatMap(({ expression }) => expression.reads);
