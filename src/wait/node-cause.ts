// While the API server is down, an untild that runs on a control-plane node can still see why.
import { toBlocker } from '../checks/blocker.js';
import type { PollCheck } from '../checks/check.js';
import { hostStaticPods } from '../checks/host-static-pods.js';
import { pending, type Blocker, type CheckResult } from '../checks/result.js';
import { resultOf } from '../checks/set/tally.js';
import type { Evaluator } from '../evaluate/evaluator.js';
import type { Cluster } from '../kube/cluster.js';
import { within } from '../util/async.js';
import type { Evaluation } from './evaluation.js';
import type { SharedCheck } from './shared.js';

const POLL_MS = 1000;
const REPLY_MS = 1000;
const SERVER = { kind: 'APIServer', name: 'apiserver' };
const NOTHING = resultOf('static pods running', []);

/** Runs `host-static-pods` if this host is a control-plane node of the cluster. On any error it finds nothing. */
export function ownControlPlane(cluster: Cluster): PollCheck<CheckResult> {
  const check = hostStaticPods({});
  return {
    everyMs: POLL_MS,
    async observe(sources, signal) {
      try {
        const isOwn = await sources.kubelet.isControlPlaneOf(cluster.connect().context);
        return isOwn ? check.evaluate(await check.observe(sources, signal)) : NOTHING;
      } catch {
        return NOTHING;
      }
    },
    evaluate: (result) => result,
  };
}

/** The blockers to show for the API server, if the server itself is why the result does not hold. */
function serverBlockers({ state, reason, message = '', blockers }: CheckResult): Blocker[] {
  const [first] = blockers;
  if (first) return first.kind === SERVER.kind && first.name === SERVER.name ? blockers : [];
  const isServer = state === 'unknown' && ['Unreachable', 'Forbidden', 'Unauthorized'].includes(reason);
  return isServer ? [toBlocker({ ref: SERVER, result: pending(reason, message) })] : [];
}

/** Lists the node's blockers before the server's. The result keeps its state and its reason. */
function withNode(plain: CheckResult, node: Evaluator): CheckResult {
  const { blockers = [] } = (node.result() as CheckResult | undefined) ?? {};
  const seen = blockers.filter(({ reason }) => reason !== 'Unreachable');
  if (seen.length === 0) return plain;
  const all = [...seen, ...serverBlockers(plain)];
  const remark = `API server: ${plain.reason}`;
  return { ...plain, message: undefined, remark, lastSeen: undefined, blockers: all, blocked: all.length };
}

/** Whether the API server itself is in the way, so that the node may know the cause. */
export const isAboutServer = (result: CheckResult): boolean => serverBlockers(result).length > 0;

/** Adds this host's static pods to a result while the API server is in the way. All waits share one poll. */
export class NodeCause {
  private readonly node: Evaluation;
  private plain?: CheckResult;

  constructor(
    private readonly check: SharedCheck,
    readonly onChange: () => void,
  ) {
    this.node = check.open(this);
    void this.node.evaluator.refresh();
    this.node.evaluator.watch();
  }

  /** The result with what is known now. */
  addTo(plain: CheckResult): CheckResult {
    this.plain = plain;
    return withNode(plain, this.node.evaluator);
  }

  /** Looks once more, for a reply. It gives nothing if that takes too long, and still works once this has closed. */
  readonly forReply = (): Promise<CheckResult | undefined> => {
    const follower = { onChange(): void {} };
    const node = this.check.open(follower);
    const looked = node.evaluator.refresh().then(() => withNode(this.plain!, node.evaluator));
    return within(REPLY_MS, looked).finally(() => node.leave(follower));
  };

  close(): void {
    this.node.leave(this);
  }
}
