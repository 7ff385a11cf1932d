// The kubelet writes a pod's new generation before it acts on an edit, and nothing more until it has pulled the image.
import type { ContainerStatus, Node, Pod } from '../../kube/objects.js';
import { isAmongNames } from '../../query/image.js';
import { KINDS } from '../../query/kinds.js';
import { containersOf, hasEnded, specOf } from '../objects/pod.js';
import { conditionsOf, describeCondition } from '../objects/status.js';
import { ifPermitted, type Related } from '../reader.js';
import { pending, type ObjectResult } from '../result.js';
import { wasEdited } from './last-edit.js';

const RESIZING = ['PodResizePending', 'PodResizeInProgress'];

/** Pods have a generation only from Kubernetes 1.33 on. */
function mayHaveBeenEdited(pod: Pod): boolean {
  const { generation, creationTimestamp = '' } = pod.metadata;
  return generation ? wasEdited(pod) : (pod.specWrittenAt ?? 0) > Date.parse(creationTimestamp);
}

/** A runtime reports any one of an image's names. The node's status lists the others. */
function namesOnNode(pod: Pod, reported: string[], related: Related): string[] {
  const { nodeName } = pod.spec ?? {};
  const nodes = nodeName ? ifPermitted<Node>(related, { kind: KINDS.node, names: [nodeName] }) : [];
  const images = nodes?.[0]?.status?.images ?? [];
  return images.find(({ names }) => names?.some((name) => reported.includes(name)))?.names ?? [];
}

function runsOtherImage(pod: Pod, container: ContainerStatus, wanted: string, related: Related): boolean {
  const { image, imageID = '', restartCount, state } = container;
  if (!image || !state?.running || isAmongNames(wanted, [image, imageID])) return false;
  const hasRestartedSince = restartCount && Date.parse(state.running.startedAt ?? '') > (pod.specWrittenAt ?? Infinity);
  return !hasRestartedSince && !isAmongNames(wanted, namesOnNode(pod, [image, imageID], related));
}

/** A blocker while the status shows a container that runs on the image from before an edit. */
export function oldContainer(pod: Pod, related: Related): ObjectResult | undefined {
  if (!mayHaveBeenEdited(pod)) return undefined;
  for (const container of containersOf(pod)) {
    const wanted = specOf(pod, container)?.image;
    if (!wanted || !runsOtherImage(pod, container, wanted, related)) continue;
    return pending('OldImage', `container ${container.name} has the image ${container.image}, not yet ${wanted}`);
  }
  return undefined;
}

/** Before Kubernetes 1.33, a resize is in `status.resize`. */
export function unfinishedResize(pod: Pod): ObjectResult | undefined {
  if (hasEnded(pod)) return undefined;
  const condition = conditionsOf(pod).find(({ type, status }) => RESIZING.includes(type) && status === 'True');
  if (condition) return pending(condition.type, describeCondition(condition), condition.lastTransitionTime);
  return pod.status?.resize ? pending('PodResizePending', `its resize is ${pod.status.resize}`) : undefined;
}
