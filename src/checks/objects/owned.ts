import type { KubeObject, Owner } from '../../kube/objects.js';
import type { Query } from '../../kube/query.js';
import type { Resource } from '../../query/kinds.js';
import type { Reader } from '../reader.js';
import { controllerOf } from './pod-owner.js';

const ownerOf = (object: KubeObject): Owner | undefined => controllerOf(object) ?? object.metadata.ownerReferences?.[0];
const ownerKind = (object: KubeObject): string | undefined => ownerOf(object)?.kind;
const ownerUid = (object: KubeObject): string | undefined => ownerOf(object)?.uid;

/** The query for one kind's objects that have an owner of this owner's kind. Thousands of owners share it. */
export function ownedQuery(owner: KubeObject, kind: Resource): Query<Resource> {
  const derived = { field: ownerKind, values: [owner.kind] };
  return { kind, namespace: owner.metadata.namespace ?? '*', derived, isUsuallyEmpty: true };
}

/** The query for this owner's objects of one kind. A change to one of them then wakes no other owner. */
export function queryOfOwner({ metadata }: KubeObject, kind: Query['kind']): Query {
  return { kind, namespace: metadata.namespace ?? '*', derived: { field: ownerUid, values: [metadata.uid ?? ''] } };
}

/** The objects of one kind that a custom resource owns directly. */
export function ownedBy<T extends KubeObject>(owner: KubeObject, kind: Resource, reader: Reader): T[] {
  return reader.objects<T>(ownedQuery(owner, kind)).filter((each) => ownerUid(each) === owner.metadata.uid);
}
