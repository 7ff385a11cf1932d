import { inKey, RequestError } from '../util/errors.js';
import { isRecord, oneLine, quote } from '../util/text.js';
import type { ResourceParams } from './types.js';
import { readParams } from './validate.js';

const RULE_KEYS = ['for', 'until', 'fail_when'];

function readRule(kind: string, rule: unknown): ResourceParams {
  const given = isRecord(rule) ? rule : { for: rule === 'exists' ? 'create' : rule };
  const other = Object.keys(given).find((key) => !RULE_KEYS.includes(key));
  if (other !== undefined) throw new RequestError(`${quote(other)} is not part of a rule; write exists, for or until`);
  if (!('for' in given || 'until' in given)) throw new RequestError('needs a for or an until, to say when it is ready');
  return readParams('resource', { ...given, kind }) as ResourceParams;
}

/** Each entry of the parameter `rules`, as the parameters of the `resource` check that it stands for. */
export function readRules(rules: Record<string, unknown> = {}): ResourceParams[] {
  return Object.entries(rules).map(([kind, rule]) => inKey(`rules: ${oneLine(kind, 100)}`, () => readRule(kind, rule)));
}
