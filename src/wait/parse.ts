// From what a caller sent to validated parameters, for one check or a tree of them.
import { Budget } from '../params/budget.js';
import { readObjects } from '../params/manifests/read.js';
import { readRules, revealingPart, type KeyedRule } from '../params/rules.js';
import type { AllParams, ReadyParams, ResourceParams, WaitParams } from '../params/types.js';
import { readParams } from '../params/validate.js';
import { forbidden, RequestError } from '../util/errors.js';
import { giveWay } from '../util/slices.js';

const MAX_DEPTH = 3;
/** These parameters belong to the whole wait, so a check inside `all` or `any` may not have them. */
export const WHOLE_WAIT = ['timeout', 'deadline', 'stable_for', 'stuck_for', 'fail_fast', 'format', 'logs'];
const CEL = ['until', 'fail_when', 'where'];

type Params = WaitParams & Record<string, unknown>;

export interface Parsed {
  check: string;
  params: Params;
  rules: KeyedRule[];
  children?: Parsed[];
}

/** Runs `read` on each part of a group, and lets other work run in between. A refusal names the part. */
export async function mapParts<T, R>(parts: T[], read: (part: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  try {
    for (const part of parts) {
      await giveWay();
      results.push(await read(part));
    }
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    const message = `checks[${results.length}]: ${error.message}`;
    // With an unknown check among the parts, the route still exists; it is the request that is wrong.
    throw error.status === 404 ? new RequestError(message) : new RequestError(message, error.status, error.reason);
  }
  return results;
}

/** Validates a check and those nested in it. Manifests become identities here, before anything can show them. */
export async function parseRequest(
  check: string,
  given: Record<string, unknown>,
  depth = 1,
  budget = new Budget(),
): Promise<Parsed> {
  const params = readParams(check, given) as Params;
  if (check !== 'all' && check !== 'any') {
    if ('objects' in params) params.objects = readObjects(params.objects);
    budget.add(check, params);
    return { check, params, rules: readRules((params as Partial<ReadyParams>).rules) };
  }
  if (depth > MAX_DEPTH) throw new RequestError(`all and any may be nested only ${MAX_DEPTH} deep`);
  const children = await mapParts((params as WaitParams as AllParams).checks, ({ check: name, ...own }) => {
    const clock = WHOLE_WAIT.find((key) => key in own);
    if (clock) throw new RequestError(`${clock}: the checks share one clock and one reply; give it beside "checks"`);
    return parseRequest(name, params.context ? { context: params.context, ...own } : own, depth + 1, budget);
  });
  return { check, params, rules: [], children };
}

const leaves = (parsed: Parsed): Parsed[] => parsed.children?.flatMap(leaves) ?? [parsed];

/** The parameter, if any, with which a request could read out whatever the kubeconfig or a credential can. */
function revealingKey({ check, params, rules }: Parsed): string | undefined {
  // Without a credential, `http` reads only what anyone on this host could fetch.
  if (check === 'http' && !params.credential) return undefined;
  // A caller who can ask whether a body contains a text can guess the body, piece by piece.
  if (check === 'http' && 'contains' in params) return 'contains';
  const rule = rules.map(([, each]) => revealingPart(each)).find(Boolean);
  if (rule) return `rules: ${rule}`;
  const byPath = (params as Partial<ResourceParams>).for?.some((form) => form.startsWith('jsonpath='));
  return [...CEL, 'fields'].find((key) => key in params) ?? (byPath ? 'for=jsonpath' : undefined);
}

export const usesCel = ({ params }: Parsed): boolean => CEL.some((key) => key in params);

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
