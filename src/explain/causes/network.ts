import { livePodsOn } from '../../checks/objects/node.js';
import { controllerOf, REVISION_HASH } from '../../checks/objects/pod-owner.js';
import { isInError, runToShow, whyNotReady } from '../../checks/objects/pod-status.js';
import { isReady } from '../../checks/objects/pod.js';
import { conditionOf } from '../../checks/objects/status.js';
import type { Node, Pod } from '../../kube/objects.js';
import { kubernetes } from '../../util/data.js';
import { join } from '../../util/text.js';
import type { Lookup } from '../lookup/lookup.js';
import { ifSeen, type Cause } from './cause.js';
import { podEvent } from './events.js';

export const lacksNetwork = (node: Node): boolean =>
  new RegExp(kubernetes.network_not_ready).test(conditionOf(node, 'Ready')?.message ?? '');

/** A network plugin runs as a DaemonSet on the host's network, and puts its CNI files on the host. */
function isOfPlugin(pod: Pod): boolean {
  const mountsCni = pod.spec?.volumes?.some(({ hostPath }) => hostPath?.path.includes(kubernetes.cni_paths_contain));
  return Boolean(mountsCni && pod.spec?.hostNetwork) && controllerOf(pod)?.kind === 'DaemonSet';
}

/** If a node lacks its network: the network plugin's pod there, and why that is not ready. */
export const behindNetwork = ifSeen((node: Node, lookup: Lookup): Cause[] => {
  if (!lacksNetwork(node)) return [];
  const { name } = node.metadata;
  // Many nodes share one watch on all namespaces. Every DaemonSet's pod has this label, which keeps most others out.
  const pods = lookup.objects<Pod>({ ...livePodsOn(name), selector: [{ key: REVISION_HASH, operator: 'Exists' }] });
  const plugins = pods.filter(isOfPlugin).sort((a, b) => a.metadata.name.localeCompare(b.metadata.name));
  const pod = plugins.find(isInError) ?? plugins.find((each) => !isReady(each)) ?? plugins[0];
  if (!pod) {
    const message = `no network plugin is installed, or its DaemonSet has no pod on ${name}`;
    return [{ kind: 'DaemonSet', reason: 'NoPodOnNode', message, isRoot: true }];
  }
  const who = `network pod ${pod.metadata.namespace}/${pod.metadata.name} on ${name}`;
  if (isReady(pod)) return [{ kind: 'Pod', reason: 'Ready', message: `${who} is ready` }];
  const { reason, message, loop } = whyNotReady(pod);
  const event = podEvent(pod, lookup).find(({ quoted }) => !quoted || !message.includes(quoted));
  const words = join('; ', `${who}: ${reason}: ${message}`, event?.message);
  return [{ kind: 'Pod', reason, message: words, isRoot: true, crash: runToShow(pod), loop }];
});
