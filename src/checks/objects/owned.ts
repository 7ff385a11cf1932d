import type { KubeObject } from '../../kube/objects.js';
import type { Resource } from '../../query/kinds.js';
import type { Reader } from '../reader.js';
import { controllerOf } from './pod-owner.js';

const ownerUid = (object: KubeObject): string | undefined =>
  (controllerOf(object) ?? object.metadata.ownerReferences?.[0])?.uid;

/** The objects of one kind that a custom resource owns directly. */
export function ownedBy<T extends KubeObject>({ metadata }: KubeObject, kind: Resource, reader: Reader): T[] {
  const derived = { field: ownerUid, values: [metadata.uid ?? ''] };
  return reader.objects<T>({ kind, namespace: metadata.namespace ?? '*', derived });
}
