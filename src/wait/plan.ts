import { hostname } from 'node:os';
import { registry } from '../checks/registry.js';
import { readChoice } from '../checks/shared/choice.js';
import type { Check } from '../checks/shared/check.js';
import { logAccess, type LogAccess } from '../explain/logs.js';
import { SharedEvaluators } from './shared.js';
import { CauseEvaluator, type CauseOptions } from './cause-evaluator.js';
import { StuckEvaluator } from './stuck-evaluator.js';
import type { Evaluator, OnEvaluated, OpenEvaluator } from './evaluator.js';
import type { Plan } from './group.js';
import { labelOf } from './label.js';
import type { Request } from './waits.js';
import { readClock } from '../params/clock.js';
import type { AllParams, HostParams, ReadyParams, ResourceParams, WaitParams } from '../params/types.js';
import { readRules } from '../params/rules.js';
import { readParams, schemaOf } from '../params/validate.js';
import { loadCel } from '../query/cel.js';
import type { Cluster, Clusters } from '../kube/cluster.js';
import type { Network } from '../host/net.js';
import type { Runtimes } from '../host/runtime.js';
import { sourcesFor } from './sources.js';
import { forbidden, inKey, RequestError } from '../util/errors.js';
import { oneLine, quote } from '../util/text.js';
import { CombinedEvaluator } from './combined-evaluator.js';
import { ObjectEvaluator } from './object-evaluator.js';
import { PollEvaluator } from './poll-evaluator.js';

const MAX_CHECKS = 50;
const MAX_DEPTH = 3;
/** The parameters of the wait as a whole, which the checks in a group leave to it. */
const WHOLE_WAIT = ['timeout', 'deadline', 'stable_for', 'stuck_for', 'fail_fast', 'format', 'logs'];
const CEL = ['until', 'fail_when', 'where'];

type Params = WaitParams & Record<string, unknown>;

interface Parsed {
  check: string;
  params: Params;
  children?: Parsed[];
}

/** What all checks of one wait share. */
interface WholeWait {
  defaultCluster: Cluster;
  logs: LogAccess;
  stuckMs: number;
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
  const rule = rulesIn(params).map(revealingKeyOf).find(Boolean);
  return rule ? `rules: ${rule}` : revealingKeyOf(params as Partial<ResourceParams>);
}

function revealingKeyOf(params: Pick<ResourceParams, 'for'>): string | undefined {
  const byPath = params.for?.some((form) => form.startsWith('jsonpath='));
  return [...CEL, 'fields'].find((key) => key in params) ?? (byPath ? 'for=jsonpath' : undefined);
}

const rulesIn = (params: Params): ResourceParams[] => readRules((params as ReadyParams).rules);

function usesCel({ params }: Parsed): boolean {
  return [params, ...rulesIn(params)].some((each) => CEL.some((key) => key in each));
}

/** Replaces manifests with their identities, before anything can keep or show them. */
async function keepOnlyIdentities({ params }: Parsed): Promise<void> {
  // The YAML parser is loaded only when it is needed.
  const { readObjects } = await import('../params/manifests/read.js');
  params.objects = await readObjects(params.objects);
}

/** Turns what a caller sent into a request that a Wait can run, or refuses it. */
export class Planner {
  private readonly evaluators = new SharedEvaluators();

  constructor(
    private readonly clusters: Clusters,
    private readonly network: Network,
    private readonly runtimes: Runtimes,
  ) {}

  async prepare(
    check: string,
    given: Record<string, unknown>,
    { isSingleRead, trusted, arrivedAt }: { isSingleRead: boolean; trusted: boolean; arrivedAt?: number },
  ): Promise<Request> {
    const parsed = parse(check, given, 1, { left: MAX_CHECKS });
    const clock = readClock(parsed.params, isSingleRead, arrivedAt);
    const revealing = leaves(parsed).map(revealingKey).find(Boolean);
    if (revealing && !trusted) {
      throw forbidden(
        `${revealing}: can read the contents of objects, so it needs a token (--token-file), a Unix socket or --trust-local`,
      );
    }
    if (leaves(parsed).some(usesCel)) await loadCel();
    for (const leaf of leaves(parsed)) if ('objects' in leaf.params) await keepOnlyIdentities(leaf);
    const { format } = parsed.params;
    return {
      plan: this.plan(parsed, {
        defaultCluster: this.clusters.default(),
        logs: logAccess(parsed.params.logs, trusted),
        stuckMs: clock.stuckMs,
      }),
      clock,
      isSingleRead,
      format,
      label: labelOf(parsed),
      confidential: revealing !== undefined,
    };
  }

  private plan({ check: name, params, children }: Parsed, whole: WholeWait): Plan {
    const cluster = params.context === undefined ? whole.defaultCluster : this.namedCluster(params.context);
    if (children) {
      return {
        check: name as 'all' | 'any',
        children: children.map((child, index) => inKey(`checks[${index}]`, () => this.plan(child, whole))),
      };
    }
    const host = 'expect_hostname' in schemaOf(name).properties! ? hostname() : undefined;
    const expected = (params as HostParams).expect_hostname;
    if (expected && expected.toLowerCase() !== host?.toLowerCase()) {
      throw new RequestError(
        `expect_hostname: this is ${quote(host)}, not ${quote(expected)}; ask the untild that runs there`,
      );
    }
    const check = registry[name]!(params as never, host ?? '');
    // Under `min_passing` no one object fails the wait, so a stuck one is only not counted.
    const findsStuck = whole.stuckMs > 0 && params.min_passing === undefined;
    const create = this.evaluatorFor(check, { cluster, logs: whole.logs, findsStuck });
    const readsCluster = !('observe' in check) || name === 'api-ready';
    const question = Object.entries(params).filter(([param]) => !WHOLE_WAIT.includes(param) && param !== 'title');
    // A wait that began before the context got another server or namespace must not be joined by one that began after.
    const connection = readsCluster ? cluster.tryConnect() : undefined;
    const key = JSON.stringify([
      name,
      question,
      cluster.id,
      connection?.identity,
      connection?.context.namespace,
      whole.logs,
      findsStuck,
    ]);
    return {
      check: name,
      open: (signal, listener) => {
        const shared = this.evaluators.open(key, create, signal, listener);
        return findsStuck ? new StuckEvaluator(shared, whole.stuckMs, signal, listener) : shared;
      },
      hostname: host,
      cluster: readsCluster ? cluster : undefined,
    };
  }

  /** Reads the check's choosers at once, so that a bad one is refused before the wait begins. */
  private evaluatorFor(check: Check, options: CauseOptions): OpenEvaluator {
    const { cluster } = options;
    if ('observe' in check) {
      const sources = sourcesFor(cluster, this.network, this.runtimes);
      return (signal, listener) => new PollEvaluator(check, sources, signal, listener);
    }
    const sets = ('sets' in check ? check.sets : [check]).map((set) => ({ set, choice: readChoice(set) }));
    return (signal, listener) => {
      const open = (onEvaluated: OnEvaluated): Evaluator => {
        const evaluators = sets.map(
          ({ set, choice }) => new ObjectEvaluator(set, choice, cluster, signal, listener, onEvaluated),
        );
        return 'sets' in check ? new CombinedEvaluator(check, evaluators) : evaluators[0]!;
      };
      return new CauseEvaluator(open, options, signal, listener);
    };
  }

  private namedCluster(context: string): Cluster {
    const cluster = this.clusters.named(context);
    if (cluster) return cluster;
    throw forbidden(`context: ${quote(context)} is not allowed; start untild with --context ${oneLine(context, 100)}`);
  }
}
