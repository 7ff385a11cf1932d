import type { KubeObject } from '../../kube/objects.js';
import type { Query } from '../../kube/query.js';
import type { Resource } from '../../query/kinds.js';
import { controllerOf } from './pod-owner.js';

const ownerUid = (object: KubeObject): string | undefined =>
  (controllerOf(object) ?? object.metadata.ownerReferences?.[0])?.uid;

/** The objects of one kind that a custom resource owns directly. */
export function ownedQuery({ metadata }: KubeObject, kind: Resource): Query<Resource> {
  return { kind, namespace: metadata.namespace ?? '*', derived: { field: ownerUid, values: [metadata.uid ?? ''] } };
}
