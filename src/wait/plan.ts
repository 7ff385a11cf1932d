import { hostname } from 'node:os';
import { registry } from '../checks/registry.js';
import type { Check } from '../checks/shared/check.js';
import { readChoice } from '../checks/shared/choice.js';
import { logAccess, type LogAccess } from '../explain/logs.js';
import type { Network } from '../host/net.js';
import type { Runtimes } from '../host/runtime.js';
import type { Cluster, Clusters } from '../kube/cluster.js';
import { readClock } from '../params/clock.js';
import type { HostParams } from '../params/types.js';
import { schemaOf } from '../params/validate.js';
import { forbidden, inKey, RequestError } from '../util/errors.js';
import { oneLine, quote } from '../util/text.js';
import { CauseEvaluator, type CauseOptions } from './cause-evaluator.js';
import { CombinedEvaluator } from './combined-evaluator.js';
import type { Evaluator, OnEvaluated, OpenEvaluator } from './evaluator.js';
import type { Plan } from './group.js';
import { labelOf } from './label.js';
import { ObjectEvaluator } from './object-evaluator.js';
import { checkTrust, finishParsing, parseRequest, WHOLE_WAIT, type Parsed } from './parse.js';
import { PollEvaluator } from './poll-evaluator.js';
import { SharedEvaluators } from './shared.js';
import { sourcesFor } from './sources.js';
import { StuckEvaluator } from './stuck-evaluator.js';
import type { Request } from './waits.js';

/** What all checks of one wait share. */
interface WholeWait {
  defaultCluster: Cluster;
  logs: LogAccess;
  stuckMs: number;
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
    const parsed = parseRequest(check, given);
    const clock = readClock(parsed.params, isSingleRead, arrivedAt);
    const confidential = checkTrust(parsed, trusted);
    const defaultCluster = this.clusters.default();
    await finishParsing(parsed);
    const { format } = parsed.params;
    return {
      plan: this.plan(parsed, {
        defaultCluster,
        logs: logAccess(parsed.params.logs, trusted),
        stuckMs: clock.stuckMs,
      }),
      clock,
      isSingleRead,
      format,
      label: labelOf(parsed),
      confidential,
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
