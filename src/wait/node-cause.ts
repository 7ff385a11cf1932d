// An untild that runs on a node sees what the cluster can't: why the API server is down, or why this node is not up.
import { toBlocker, withClauses } from '../checks/blocker.js';
import { pending, type Blocker, type CheckResult } from '../checks/result.js';
import { within } from '../util/async.js';
import { nameOf } from '../util/blocker-text.js';
import type { Evaluation } from './evaluation.js';
import type { SharedCheck } from './shared.js';

const REPLY_MS = 1000;
const SERVER = { kind: 'APIServer', name: 'apiserver' };
/** With these reasons a node waits for something to be done to it, and its health explains nothing. */
const NOT_ABOUT_HEALTH = ['Cordoned', 'NotCordoned', 'PodsRemain', 'StillExists', 'Terminating'];
/** The cluster may know what is behind these: the network's pod, or a certificate request. */
const CLUSTER_KNOWS_MORE = ['NetworkNotReady', 'NoCredentials'];
/** What these probes find is no reason why the API server can't be asked. */
const ABOUT_PODS_ONLY = ['sandboxes', 'network', 'sandbox-image'];
/** With these reasons the host is only not yet known to be sound, which explains nothing. */
const NOT_A_CAUSE = ['Starting', 'SandboxImageMissing'];

/** What the waits on one cluster can learn from this host. Each check's poll is shared by all of them. */
export interface OwnHost {
  controlPlane: SharedCheck;
  node: SharedCheck;
  isNamed(this: void, node: string): boolean;
}

/** The blockers to show for the API server, if the server itself is why the result does not hold. */
function serverBlockers({ state, reason, message = '', blockers }: CheckResult): Blocker[] {
  const [first] = blockers;
  if (first) return first.kind === SERVER.kind && first.name === SERVER.name ? blockers : [];
  const isServer = state === 'unknown' && ['Unreachable', 'Forbidden', 'Unauthorized', 'NoKubeconfig'].includes(reason);
  return isServer ? [toBlocker({ ref: SERVER, result: pending(reason, message) })] : [];
}

function blockerOfHost({ blockers }: CheckResult, { isNamed }: OwnHost): Blocker | undefined {
  return blockers.find(
    ({ kind, name, reason }) => kind === 'Node' && !NOT_ABOUT_HEALTH.includes(reason) && isNamed(name),
  );
}

/** The check of this host that may explain a result, if any. `nodes` are those that the wait names. */
export function checkThatExplains(result: CheckResult, host: OwnHost, nodes: string[] = []): SharedCheck | undefined {
  if (serverBlockers(result).length === 0) return blockerOfHost(result, host) && host.node;
  // A wait that may not read its Node says nothing about that node's health.
  if (result.reason !== 'Forbidden' && nodes.some(host.isNamed)) return host.node;
  return result.reason === 'NoKubeconfig' ? undefined : host.controlPlane;
}

/** Lists the host's blockers before the server's. What is wrong with untild's own kubeconfig is still said first. */
function beforeServer(plain: CheckResult, ofHost: Blocker[]): CheckResult {
  const found = ofHost.filter(({ name }) => !ABOUT_PODS_ONLY.includes(name));
  if (found.length === 0) return plain;
  const blockers = [...found, ...serverBlockers(plain)];
  const isOwnFault = plain.reason === 'NoKubeconfig' || plain.reason === 'Unauthorized';
  const words =
    isOwnFault && !plain.message!.includes(found[0]!.message)
      ? {}
      : { message: undefined, remark: `API server: ${plain.reason}` };
  return { ...plain, ...words, lastSeen: undefined, blockers, blocked: blockers.length };
}

/** Makes the host's deepest blocker the cause of its Node's. */
function asCause(plain: CheckResult, node: Blocker, found: Blocker): CheckResult {
  if (NOT_A_CAUSE.includes(found.reason)) return plain;
  if (node.cause && !found.log && CLUSTER_KNOWS_MORE.includes(found.reason)) return plain;
  const { reason, message, hint, log, firstError } = found;
  const cause = `on the machine, ${nameOf(found)}: ${reason}: ${message}`;
  const explained = withClauses(node, [cause], { cause, hint, log, log_run: undefined, firstError });
  return { ...plain, blockers: [explained, ...plain.blockers.filter((each) => each !== node)] };
}

/** Adds what a check of this host finds to a result, which keeps its state and its reason. */
export class NodeCause {
  private readonly evaluation: Evaluation;
  /** The latest result, without what this host adds. */
  plain!: CheckResult;

  constructor(
    readonly check: SharedCheck,
    private readonly host: OwnHost,
    readonly onChange: () => void,
  ) {
    this.evaluation = check.open(this);
    void this.evaluation.evaluator.refresh();
    this.evaluation.evaluator.watch();
  }

  /** The result with what is known now. */
  addTo(plain: CheckResult): CheckResult {
    this.plain = plain;
    return this.merge(plain, this.evaluation);
  }

  /** Looks once more for a reply, while `explain` looks up the cluster's causes. It still works once this has closed. */
  async forReply(explain?: () => Promise<CheckResult | undefined>): Promise<CheckResult> {
    const { plain } = this;
    const follower = { onChange(): void {} };
    const evaluation = this.check.open(follower);
    try {
      const [explained, hasLooked] = await Promise.all([
        explain?.(),
        within(
          REPLY_MS,
          evaluation.evaluator.refresh().then(() => true),
        ),
      ]);
      return this.merge(explained ?? plain, hasLooked ? evaluation : this.evaluation);
    } finally {
      evaluation.leave(follower);
    }
  }

  close(): void {
    this.evaluation.leave(this);
  }

  private merge(plain: CheckResult, { evaluator }: Evaluation): CheckResult {
    const found = (evaluator.result() as CheckResult | undefined)?.blockers ?? [];
    if (found.length === 0) return plain;
    const node = blockerOfHost(plain, this.host);
    if (node) return asCause(plain, node, found[0]!);
    return serverBlockers(plain).length > 0 ? beforeServer(plain, found) : plain;
  }
}
