import type { Lease, Node } from '../kube/objects.js';
import { parseTime } from '../params/time.js';
import type { NodeReadyParams } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import { inKey } from '../util/errors.js';
import type { ObjectCheck } from './check.js';
import { evaluateNodeReady, leaseQuery } from './objects/node.js';
import { evaluateSchedulable, meansUnfit } from './objects/schedulable.js';
import { conditionOf } from './objects/status.js';
import type { Related } from './reader.js';
import { PASS, pending, type ObjectResult } from './result.js';
import { binding, expectedNodes } from './set/choice.js';
import { ifInUse, Marks } from './set/marks.js';
import { READY_CONDITION } from './stale/basis.js';

/** A kubelet may renew its Lease before it posts a new status. So a renewal counts only if it is this much later. */
const LEASE_MARGIN_MS = 20_000;

/** A wanted version may stop after any component: 1.34 matches v1.34.1+k3s1, and 1.3 does not. */
function matchesVersion(running: string, wanted: string): boolean {
  const components = (version: string): string[] => version.replace(/^v/, '').split(/[.+-]/);
  const have = components(running);
  return components(wanted).every((part, index) => part === have[index]);
}

function reportedAfter(node: Node, time: number, related: Related): ObjectResult {
  const heartbeat = conditionOf(node, 'Ready')?.lastHeartbeatTime;
  if (Date.parse(heartbeat ?? '') > time) return PASS;
  const lease = { ...leaseQuery(node.metadata.name), optional: true };
  const renewed = related.objects<Lease>(lease)[0]?.spec?.renewTime;
  if (Date.parse(renewed ?? '') >= time + LEASE_MARGIN_MS) return PASS;
  return pending(
    'NotReported',
    `its Ready=True is from ${heartbeat ?? 'an unknown time'}, not after ${new Date(time).toISOString()}`,
  );
}

export function nodeReady(params: NodeReadyParams): ObjectCheck<Node> {
  const { schedulable, kubelet_version: version, reported_after: after } = params;
  const choose = expectedNodes(params);
  const time = after === undefined ? undefined : inKey('reported_after', () => parseTime(after));
  return {
    kind: KINDS.node,
    choose,
    noun: 'nodes ready',
    readsLeases: true,
    basisOf: () => READY_CONDITION,
    evaluate(node, related) {
      const ready = evaluateNodeReady(node, related);
      if (ready !== PASS) return ready;
      const fit = schedulable ? evaluateSchedulable(node, params.tolerate, meansUnfit) : PASS;
      if (fit !== PASS) return fit;
      const running = node.status?.nodeInfo?.kubeletVersion ?? '';
      if (version && !matchesVersion(running, version)) {
        return pending('VersionMismatch', `its kubelet is ${running || 'of no known version'}, not ${version}`);
      }
      return time === undefined ? PASS : reportedAfter(node, time, related);
    },
    restarts: ifInUse({
      marks: new Marks(binding('node-ready', choose), {
        take: params.mark,
        restarted: ['rebooted_since', params.rebooted_since],
        notRestarted: ['not_rebooted_since', params.not_rebooted_since],
        waiting: pending('NotRebooted', 'it has not rebooted since the mark'),
      }),
      instance: ({ status }) => (status?.nodeInfo?.bootID ? [status.nodeInfo.bootID] : []),
      startedAt: ({ status }) => `its boot ID is now ${status?.nodeInfo?.bootID}`,
    }),
  };
}
