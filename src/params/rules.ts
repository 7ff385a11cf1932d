import { inKey, RequestError } from '../util/errors.js';
import { isRecord, oneLine, quote } from '../util/text.js';
import type { ResourceParams } from './types.js';
import { readParams } from './validate.js';

/** A rule of `ready`, as a request, a `--rules` file and the files of rules/ all write it. docs/ready.md has the form. */
export interface RuleParams extends Pick<ResourceParams, 'for' | 'until' | 'fail_when'> {
  unless?: string[];
  exists_when?: string;
  observed_generation?: string;
  message?: string[];
  owned_workloads?: boolean;
}

/** A rule, under the kind or KIND/NAME that it is for. */
export type KeyedRule = [key: string, rule: RuleParams];

/** Each part of a rule, with the parameter of the check `resource` whose form and limits it has. */
const PARTS: Record<keyof RuleParams, 'for' | 'until' | 'fail_when' | 'fail_fast'> = {
  for: 'for',
  unless: 'for',
  message: 'for',
  until: 'until',
  exists_when: 'until',
  observed_generation: 'until',
  fail_when: 'fail_when',
  owned_workloads: 'fail_fast',
};

const KEY = /^([A-Za-z]|\*\.)[A-Za-z0-9.-]{0,252}(\/[^/]{1,253})?$/;

export function readRule(rule: unknown): RuleParams {
  if (rule === 'general') return {};
  const given = isRecord(rule) ? rule : { for: rule === 'exists' ? 'create' : rule };
  if (Object.keys(given).length === 0) throw new RequestError('is empty; write exists, or say when it is ready');
  const parts = Object.entries(given).map(([part, value]): [string, unknown] => {
    if (!Object.hasOwn(PARTS, part)) {
      throw new RequestError(`${quote(part)} is not part of a rule; write ${Object.keys(PARTS).join(', ')}`);
    }
    const like = PARTS[part as keyof RuleParams];
    const read = (): unknown => (readParams('resource', { kind: 'Any', [like]: value }) as ResourceParams)[like];
    return [part, part === like ? read() : inKey(part, read)];
  });
  return Object.fromEntries(parts);
}

export function readRules(rules: Record<string, unknown> = {}): KeyedRule[] {
  return Object.entries(rules).map(([key, rule]) =>
    inKey(`rules: ${oneLine(key, 100)}`, (): KeyedRule => {
      if (!KEY.test(key))
        throw new RequestError('must be a kind or KIND/NAME, such as widgets.example.com or svc/metrics');
      return [key, readRule(rule)];
    }),
  );
}

export const needsCel = (rule: RuleParams): boolean => Boolean(rule.until ?? rule.fail_when ?? rule.exists_when);

/** The part of a rule, if any, with which it could read out any field of an object. */
export function revealingPart(rule: RuleParams): string | undefined {
  const [part] = Object.entries(rule).find(([each, value]) => value && each !== 'for' && each !== 'unless') ?? [];
  const byPath = (['for', 'unless'] as const).find((each) => rule[each]?.some((form) => form.startsWith('jsonpath=')));
  return part ?? (byPath && `${byPath}=jsonpath`);
}
