// An operator may say Ready as soon as it has handed an edit on to the objects that it owns, or even before that.
import type { KubeObject, Workload } from '../../kube/objects.js';
import type { Query } from '../../kube/query.js';
import { amongOwned } from '../../query/cost.js';
import { APPS } from '../../query/kinds.js';
import { join } from '../../util/text.js';
import { ownedBy, ownedQuery } from '../objects/owned.js';
import { hasStatus } from '../objects/status.js';
import { attempt, mapReading, optional, unlessForbidden, type Related } from '../reader.js';
import { PASS, pending, type ObjectResult, type Owned } from '../result.js';
import { evaluateRollout } from '../rollout.js';
import type { Basis, OwnedKind } from './basis.js';
import { hasPresentGeneration, olderStatus } from './generation.js';
import { isWrittenSince, justEdited, wasEdited } from './last-edit.js';

/**
 * An operator may keep a DaemonSet for a kind of node that the cluster does not have. It may also replace the pods
 * itself, one by one, under OnDelete or by lowering a partition.
 */
const AS_OWNED = { min_pods: 0, all_updated: true };

const NO_WORKLOAD: ObjectResult = {
  ...pending('NoWorkload', 'it has no status, and owns no workload yet'),
  hint: 'Check that its operator runs.',
};

export const workloadQueries = (owner: KubeObject): Query[] => APPS.map((kind) => ownedQuery(owner, kind));

const readsOwned = ({ owned, ownedWorkloads }: Basis): boolean => Boolean(owned?.length || ownedWorkloads);

function kindsOf(owner: KubeObject, { owned = [], ownedWorkloads }: Basis): OwnedKind[] {
  if (!ownedWorkloads) return owned;
  const workloads = APPS.map((kind): OwnedKind => ({
    name: 'workloads',
    find: (related) => unlessForbidden(related, (reader) => ownedBy(owner, kind, reader)),
    evaluate: (object, related) => olderStatus(object) ?? evaluateRollout(object as Workload, related, AS_OWNED),
  }));
  return [...owned, ...workloads];
}

/** What an object owns of one kind. */
interface Found {
  kind: OwnedKind;
  isHidden: boolean;
  objects: KubeObject[];
}

function findAll(owner: KubeObject, related: Related, basis: Basis): Found[] {
  return mapReading(kindsOf(owner, basis), (kind) => {
    const found = kind.find(related);
    return { kind, isHidden: !found, objects: (found ?? []).filter(({ metadata }) => !metadata.deletionTimestamp) };
  });
}

export const describeOwned = ({ object, result }: Owned): string =>
  `its ${object.kind} ${object.metadata.name}: ${result.message}`;

/** A blocker that stands for owned objects which are not ready. Their failure is not final, since the owner may retry. */
export function heldUpBy(judged: { object: KubeObject; result?: ObjectResult }[]): ObjectResult | undefined {
  const owned = judged.flatMap(({ object, result }): Owned[] =>
    result && result.state !== 'satisfied' && !result.leftOut
      ? [{ object, result: { ...result, state: 'pending' } }]
      : [],
  );
  if (!owned[0]) return undefined;
  const { reason, loop, degraded } = owned[0].result;
  return { ...pending(reason, describeOwned(owned[0])), loop, degraded, owned };
}

function notReady(found: Found[], related: Related): ObjectResult | undefined {
  const members = found.flatMap(({ kind, objects }) => objects.map((object) => ({ kind, object })));
  return heldUpBy(mapReading(members, ({ kind, object }) => ({ object, result: kind.evaluate(object, related) })));
}

/** Adds to an object's own blocker the owned objects that are not ready. Those that can't be read change nothing. */
export function withOwned(object: KubeObject, related: Related, basis: Basis, result: ObjectResult): ObjectResult {
  if (result.owned || !readsOwned(basis)) return result;
  const reader = optional(related);
  const below = attempt(() => amongOwned(() => notReady(findAll(object, reader, basis), reader)));
  if (!below || below instanceof Error) return result;
  return { ...result, message: join('; ', result.message, below.message), loop: below.loop, owned: below.owned };
}

/** A blocker until what an object owns has caught up. */
export function ownedObjects(
  object: KubeObject,
  related: Related,
  basis: Basis,
  { state }: ObjectResult,
): ObjectResult | undefined {
  // An operator that has given up leaves its objects unfinished, and that must not hide its failure.
  if (state === 'failed' || !readsOwned(basis)) return undefined;
  const found = amongOwned(() => findAll(object, related, basis));
  const lacking = found.find(({ kind, objects }) => kind.ifNone && objects.length === 0);
  const blocker = amongOwned(() => notReady(found, related)) ?? lacking?.kind.ifNone;
  if (blocker) return blocker;

  // If the operator has written none of its objects since the edit, it may still be about to update them.
  const all = found.flatMap(({ objects }) => objects);
  const mayBeNext = all.length > 0 && wasEdited(object) && !all.some((each) => isWrittenSince(each, object));
  const areExpected = basis.ownedWorkloads === 'expected' || Boolean(basis.owned?.length);
  const pause = mayBeNext && (areExpected || !hasPresentGeneration(object, basis)) && justEdited(object, related);
  if (pause) return pause;
  const hidden = found.find(({ isHidden }) => isHidden)?.kind.name;
  if (hidden) return { ...PASS, note: `untild may not read the ${hidden} of ${object.kind} ${object.metadata.name}` };
  return basis.ownedWorkloads === 'expected' && all.length === 0 && !hasStatus(object) ? NO_WORKLOAD : undefined;
}
