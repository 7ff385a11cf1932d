import { hash } from 'node:crypto';
import { hostname } from 'node:os';
import type { Check } from '../checks/check.js';
import { compileRules, type NamedRules } from '../checks/ready/written.js';
import { registry } from '../checks/registry.js';
import { namesOf } from '../checks/set/choice.js';
import { logAccess, type LogAccess } from '../explain/lookup/logs.js';
import type { Cluster, Clusters } from '../kube/cluster.js';
import { readClock, type Clock } from '../params/clock.js';
import type { HostParams } from '../params/types.js';
import { schemaOf } from '../params/validate.js';
import { loadCel } from '../query/cel.js';
import { KINDS } from '../query/kinds.js';
import { forbidden, RequestError } from '../util/errors.js';
import { giveWay } from '../util/slices.js';
import { oneLine, quote } from '../util/text.js';
import type { Plan } from './group.js';
import { labelOf, type Label } from './label.js';
import type { OwnHost } from './node-cause.js';
import { ownControlPlane, ownNode, toCheck } from './own-host.js';
import { checkTrust, mapParts, parseRequest, usesCel, WHOLE_WAIT, type Parsed } from './parse.js';
import { creatorOf, SharedCheck } from './shared.js';
import type { Host } from './sources.js';

/** What a caller asked for, validated and ready to run. */
export interface Request {
  plan: Plan;
  clock: Clock;
  /** It came by /v1/check, so "not yet" is `pending` and not `timeout`. */
  isSingleRead: boolean;
  format: 'json' | 'text' | 'progress' | 'ndjson';
  label: Label;
  /** Its messages may quote the contents of objects. */
  confidential: boolean;
}

/** What all checks of one wait share. */
interface WholeWait {
  defaultCluster: Cluster;
  logs: LogAccess;
  stuckMs: number;
}

/** The name of a check's only object, if the check is the same for any name. One with a mark is bound to its name. */
function onlyNameOf(check: Check, { name }: Parsed['params']): string | undefined {
  if (!('choose' in check) || check.restarts || !Array.isArray(name)) return undefined;
  const names = namesOf(check);
  return names?.length === 1 ? names[0] : undefined;
}

/** Turns what a caller sent into a request that a Wait can run, or refuses it. */
export class Planner {
  private readonly inUse = new Map<string, SharedCheck>();
  private readonly ownHosts = new Map<string, OwnHost>();

  constructor(
    private readonly clusters: Clusters,
    private readonly host: Host,
    private readonly teamRules: NamedRules = [],
  ) {}

  async prepare(
    check: string,
    given: Record<string, unknown>,
    { isSingleRead, trusted, arrivedAt }: { isSingleRead: boolean; trusted: boolean; arrivedAt?: number },
  ): Promise<Request> {
    const parsed = await parseRequest(check, given);
    const clock = readClock(parsed.params, isSingleRead, arrivedAt);
    const confidential = checkTrust(parsed, trusted);
    const defaultCluster = this.clusters.default();
    const { format, logs } = parsed.params;
    // For thousands of objects, each of parsing, planning and starting takes a whole turn.
    await giveWay();
    const plan = await this.plan(parsed, { defaultCluster, logs: logAccess(logs, trusted), stuckMs: clock.stuckMs });
    await giveWay();
    return { plan, clock, isSingleRead, format, label: labelOf(parsed), confidential };
  }

  private async plan(parsed: Parsed, whole: WholeWait): Promise<Plan> {
    const { check: name, params, children } = parsed;
    const cluster = params.context === undefined ? whole.defaultCluster : this.namedCluster(params.context);
    if (children) {
      return {
        check: name as 'all' | 'any',
        children: await mapParts(children, (child) => this.plan(child, whole)),
      };
    }
    const host = 'expect_hostname' in schemaOf(name).properties! ? hostname() : undefined;
    const expected = (params as HostParams).expect_hostname;
    if (expected && expected.toLowerCase() !== host?.toLowerCase()) {
      throw new RequestError(
        `expect_hostname: this is ${quote(host)}, not ${quote(expected)}; ask the untild that runs there`,
      );
    }
    if (usesCel(parsed)) await loadCel();
    const rules = { own: await compileRules(parsed.rules), team: this.teamRules };
    const check = registry[name]!(params as never, host ?? '', rules);
    // Under `min_passing` no single object can fail the wait, so there is no need to look for a stuck one.
    const findsStuck = whole.stuckMs > 0 && params.min_passing === undefined;
    const create = creatorOf(check, { cluster, logs: whole.logs, findsStuck }, this.host);
    const readsCluster = !('observe' in check) || name === 'api-ready';
    const onlyName = onlyNameOf(check, params);
    const question = Object.entries(onlyName ? { ...params, name: true } : params).filter(
      ([param]) => !WHOLE_WAIT.includes(param) && param !== 'title',
    );
    // A wait that began before the context got another server or namespace must not be joined by one that began after.
    const connection = readsCluster ? cluster.tryConnect() : undefined;
    const place = [cluster.id, connection?.identity, connection?.context.namespace];
    // A question may list thousands of objects, and its key is kept for as long as the wait.
    const key = hash('sha256', JSON.stringify([name, question, place, whole.logs, findsStuck]), 'base64');
    return {
      check: name,
      shared: (onlyName && this.inUse.get(key)) || new SharedCheck(this.inUse, key, create),
      onlyName,
      ownHost: readsCluster ? this.ownHostFor(cluster, whole.logs) : undefined,
      nodes: 'choose' in check && check.kind === KINDS.node ? namesOf(check) : undefined,
      hostname: host,
      cluster: readsCluster ? cluster : undefined,
    };
  }

  private ownHostFor(cluster: Cluster, logs: LogAccess): OwnHost {
    const key = `${cluster.id} ${logs}`;
    const share = (name: string, look: typeof ownNode): SharedCheck => {
      const create = creatorOf(toCheck(look, cluster), { cluster, logs, findsStuck: false }, this.host);
      return new SharedCheck(this.inUse, `${name} ${key}`, create);
    };
    const ownHost = this.ownHosts.get(key) ?? {
      controlPlane: share('control plane', ownControlPlane),
      node: share('node', ownNode),
      isNamed: (node) => this.host.kubelet.isNamed(node),
    };
    this.ownHosts.set(key, ownHost);
    return ownHost;
  }

  private namedCluster(context: string): Cluster {
    const cluster = this.clusters.named(context);
    if (cluster) return cluster;
    throw forbidden(`context: ${quote(context)} is not allowed; start untild with --context ${oneLine(context, 100)}`);
  }
}
