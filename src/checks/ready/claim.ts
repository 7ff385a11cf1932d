import type { V1StorageClass } from '@kubernetes/client-node';
import type { Claim, FlatObject, Pod } from '../../kube/objects.js';
import { KINDS } from '../../query/kinds.js';
import { hasEnded } from '../objects/pod.js';
import { withBadConditions, ifTrue } from '../objects/status.js';
import { ifPermitted, unlessForbidden, type Related } from '../reader.js';
import { failed, PASS, pending, type ObjectResult } from '../result.js';
import type { Rule } from './rule.js';

/** The scheduler sets this once it has placed the first pod that uses the claim. */
const SELECTED_NODE = 'volume.kubernetes.io/selected-node';
const OLD_CLASS_ANNOTATION = 'volume.beta.kubernetes.io/storage-class';

function uses(pod: Pod, claimName: string): boolean {
  return (pod.spec?.volumes ?? []).some(({ name, persistentVolumeClaim, ephemeral }) =>
    ephemeral ? `${pod.metadata.name}-${name}` === claimName : persistentVolumeClaim?.claimName === claimName,
  );
}

const consumerOf = ({ metadata }: Claim, related: Related): Pod | undefined =>
  related
    .objects<Pod>({ kind: KINDS.pod, namespace: metadata.namespace })
    .find((pod) => !hasEnded(pod) && uses(pod, metadata.name));

/** A quantity such as 10Gi or 1500M. The API server writes a fraction of a byte in `m`. */
function bytesOf(quantity = ''): number {
  const [, amount, prefix = '', binary] = /^(.*?)(?:([mkKMGTPE])(i)?)?$/.exec(quantity)!;
  const power = prefix === 'm' ? -1 : ' KMGTPE'.indexOf(prefix.toUpperCase());
  return parseFloat(amount!) * (binary ? 1024 : 1000) ** power;
}

/** Whether a bound claim has got what its spec asks for now. */
function evaluateChanges(object: Claim, related: Related): ObjectResult {
  const { capacity, allocatedResourceStatuses, modifyVolumeStatus: modifying } = object.status ?? {};
  if (modifying?.status) {
    return pending('Modifying', `its change to ${modifying.targetVolumeAttributesClassName} is ${modifying.status}`);
  }
  const wantedClass = object.spec?.volumeAttributesClassName;
  if (wantedClass && wantedClass !== object.status?.currentVolumeAttributesClassName) {
    return pending('Modifying', `its change to ${wantedClass} has not begun`);
  }
  const wanted = object.spec?.resources?.requests?.storage;
  if (!(bytesOf(capacity?.storage) < bytesOf(wanted))) return PASS;
  const stage = allocatedResourceStatuses?.storage;
  const result = withBadConditions(pending(stage ?? 'Resizing', `it has ${capacity?.storage} of ${wanted}`), object);
  if (!ifTrue(object, 'FileSystemResizePending') || stage?.endsWith('Infeasible')) return result;
  const note = `the claim ${object.metadata.name} will grow to ${wanted} once a pod uses it`;
  const isUnused = unlessForbidden(related, (reader) => !consumerOf(object, reader));
  if (isUnused === undefined) return { ...result, message: `${result.message}, and untild may not read its pods` };
  return isUnused ? { ...PASS, note } : result;
}

/** A claim is ready when it is bound. Under WaitForFirstConsumer it is also ready while no pod needs it. */
export const claim: Rule<Claim> = (object, related) => {
  const { metadata, spec, status } = object;
  if (status?.phase === 'Bound') return evaluateChanges(object, related);
  if (status?.phase === 'Lost') return failed('Lost', `its volume ${spec?.volumeName} is gone`);
  const className = metadata.annotations?.[OLD_CLASS_ANNOTATION] ?? spec?.storageClassName;
  const unbound = pending('NotBound', 'it is not bound');
  if (!className || spec?.volumeName || metadata.annotations?.[SELECTED_NODE]) return unbound;

  const classes = ifPermitted<FlatObject<V1StorageClass>>(related, { kind: KINDS.storageClass, names: [className] });
  if (!classes) return pending('NotBound', `it is not bound, and untild may not read its StorageClass ${className}`);
  if (!classes[0]) return pending('NotBound', `it is not bound, and there is no StorageClass ${className}`);
  if (classes[0].volumeBindingMode !== 'WaitForFirstConsumer') return unbound;

  const consumer = consumerOf(object, related);
  if (consumer) return pending('NotBound', `it is not bound, and the pod ${consumer.metadata.name} needs it`);
  return { ...PASS, note: `the claim ${metadata.name} will be bound once a pod uses it` };
};
