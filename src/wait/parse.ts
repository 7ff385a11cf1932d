// From what a caller sent to validated parameters, for one check or a tree of them.
import { readObjects } from '../params/manifests/read.js';
import { readRules, revealingPart, needsCel, type RuleParams } from '../params/rules.js';
import type { AllParams, ReadyParams, ResourceParams, WaitParams } from '../params/types.js';
import { readParams } from '../params/validate.js';
import { loadCel } from '../query/cel.js';
import { forbidden, inKey, RequestError } from '../util/errors.js';
import { backgroundTurn, hasTime } from '../util/slices.js';

const MAX_CHECKS = 50;
const MAX_DEPTH = 3;
/** The parameters of the wait as a whole, which the checks in a group leave to it. */
export const WHOLE_WAIT = ['timeout', 'deadline', 'stable_for', 'stuck_for', 'fail_fast', 'format', 'logs'];
const CEL = ['until', 'fail_when', 'where'];

type Params = WaitParams & Record<string, unknown>;

export interface Parsed {
  check: string;
  params: Params;
  children?: Parsed[];
}

/** Validates a check and those nested in it. `budget` counts down the checks that may still come. */
function parse(check: string, given: Record<string, unknown>, depth: number, budget: { left: number }): Parsed {
  const params = readParams(check, given) as Params;
  if (check !== 'all' && check !== 'any') return { check, params };
  if (depth > MAX_DEPTH) throw new RequestError(`all and any may be nested only ${MAX_DEPTH} deep`);
  const children = (params as WaitParams as AllParams).checks.map(({ check: name, ...own }, index) =>
    inKey(`checks[${index}]`, () => {
      const clock = WHOLE_WAIT.find((key) => key in own);
      if (clock) throw new RequestError(`${clock}: the checks share one clock and one reply; give it beside "checks"`);
      if (name !== 'all' && name !== 'any' && --budget.left < 0)
        throw new RequestError(`there may be only ${MAX_CHECKS} checks in all`);
      try {
        return parse(name, params.context ? { context: params.context, ...own } : own, depth + 1, budget);
      } catch (error) {
        // The route exists; it is the request that is wrong.
        throw error instanceof RequestError ? new RequestError(error.message) : error;
      }
    }),
  );
  return { check, params, children };
}

const leaves = (parsed: Parsed): Parsed[] => parsed.children?.flatMap(leaves) ?? [parsed];

/** The parameter, if any, with which a request could read out whatever the kubeconfig can. */
function revealingKey({ check, params }: Parsed): string | undefined {
  // Without a credential, `http` reads only what anyone on this host could fetch.
  if (check === 'http' && !params.credential) return undefined;
  const rule = rulesIn(params).map(revealingPart).find(Boolean);
  return rule ? `rules: ${rule}` : revealingKeyOf(params as Partial<ResourceParams>);
}

function revealingKeyOf(params: Pick<ResourceParams, 'for'>): string | undefined {
  const byPath = params.for?.some((form) => form.startsWith('jsonpath='));
  return [...CEL, 'fields'].find((key) => key in params) ?? (byPath ? 'for=jsonpath' : undefined);
}

const rulesIn = (params: Params): RuleParams[] =>
  readRules((params as Partial<ReadyParams>).rules).map(([, rule]) => rule);

function usesCel({ params }: Parsed): boolean {
  return CEL.some((key) => key in params) || rulesIn(params).some(needsCel);
}

export function parseRequest(check: string, given: Record<string, unknown>): Parsed {
  return parse(check, given, 1, { left: MAX_CHECKS });
}

/** Whether a request can read the contents of objects. Refuses it if it can and its caller is not trusted. */
export function checkTrust(parsed: Parsed, trusted: boolean): boolean {
  const revealing = leaves(parsed).map(revealingKey).find(Boolean);
  if (revealing && !trusted) {
    throw forbidden(
      `${revealing}: can read the contents of objects, so it needs a token (--token-file), a Unix socket or --trust-local`,
    );
  }
  return revealing !== undefined;
}

/** Loads what the request's expressions need, and replaces manifests with identities before anything can show them. */
export async function finishParsing(parsed: Parsed): Promise<void> {
  if (leaves(parsed).some(usesCel)) await loadCel();
  for (const { params } of leaves(parsed).filter((leaf) => 'objects' in leaf.params)) {
    if (!hasTime()) await backgroundTurn();
    params.objects = readObjects(params.objects);
  }
}
