import type { Claim, KubeObject, Pod } from '../../kube/objects.js';
import { KINDS } from '../../query/kinds.js';
import { hasEnded } from '../shared/pod.js';
import { failed, PASS, pending } from '../shared/result.js';
import { ifPermitted, type Rule } from './rule.js';

interface StorageClass extends KubeObject {
  volumeBindingMode?: string;
}

/** The scheduler sets this once it has placed the first pod that uses the claim. */
const SELECTED_NODE = 'volume.kubernetes.io/selected-node';
const OLD_CLASS_ANNOTATION = 'volume.beta.kubernetes.io/storage-class';

function uses(pod: Pod, claimName: string): boolean {
  return (pod.spec?.volumes ?? []).some(({ name, persistentVolumeClaim, ephemeral }) =>
    ephemeral ? `${pod.metadata.name}-${name}` === claimName : persistentVolumeClaim?.claimName === claimName,
  );
}

/** Bound, or of a class that binds only for a pod while there is no such pod. */
export const claim: Rule<Claim> = ({ metadata, spec, status }, related) => {
  if (status?.phase === 'Bound') return PASS;
  if (status?.phase === 'Lost') return failed('Lost', `its volume ${spec?.volumeName} is gone`);
  const className = metadata.annotations?.[OLD_CLASS_ANNOTATION] ?? spec?.storageClassName;
  const unbound = pending('NotBound', 'it is not bound');
  if (!className || spec?.volumeName || metadata.annotations?.[SELECTED_NODE]) return unbound;

  const classes = ifPermitted<StorageClass>(related, { kind: KINDS.storageClass, names: [className] });
  if (!classes) return pending('NotBound', `it is not bound, and untild may not read its StorageClass ${className}`);
  if (!classes[0]) return pending('NotBound', `it is not bound, and there is no StorageClass ${className}`);
  if (classes[0].volumeBindingMode !== 'WaitForFirstConsumer') return unbound;

  const pods = related<Pod>({ kind: KINDS.pod, namespace: metadata.namespace });
  const consumer = pods.find((pod) => !hasEnded(pod) && uses(pod, metadata.name));
  if (consumer) return pending('NotBound', `it is not bound, and the pod ${consumer.metadata.name} needs it`);
  return { ...PASS, note: `the claim ${metadata.name} will be bound once a pod uses it` };
};
