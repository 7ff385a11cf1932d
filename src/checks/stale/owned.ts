// An operator may say Ready as soon as it has handed an edit on to its workloads, or even before that.
import type { KubeObject, Workload } from '../../kube/objects.js';
import type { Query } from '../../kube/query.js';
import { APPS } from '../../query/kinds.js';
import { ownedBy, ownedQuery } from '../objects/owned.js';
import { hasStatus } from '../objects/status.js';
import { mapReading, unlessForbidden, type Related } from '../reader.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import { evaluateRollout } from '../rollout.js';
import type { Basis } from './basis.js';
import { hasPresentGeneration, olderStatus } from './generation.js';
import { isWrittenSince, justEdited, wasEdited } from './last-edit.js';

/**
 * An operator may keep a DaemonSet for a kind of node that the cluster does not have. It may also replace the pods
 * itself, one by one, under OnDelete or by lowering a partition.
 */
const AS_OWNED = { min_pods: 0, all_updated: true };

export const workloadQueries = (owner: KubeObject): Query[] => APPS.map((kind) => ownedQuery(owner, kind));

function firstRollingOut(workloads: Workload[], related: Related): ObjectResult | undefined {
  for (const workload of workloads) {
    const result = olderStatus(workload) ?? evaluateRollout(workload, related, AS_OWNED);
    if (result.state === 'satisfied') continue;
    const message = `its ${workload.kind} ${workload.metadata.name}: ${result.message}`;
    return { ...pending(result.reason, message), loop: result.loop };
  }
  return undefined;
}

export function ownedWorkloads(
  object: KubeObject,
  related: Related,
  basis: Basis,
  { state }: ObjectResult,
): ObjectResult | undefined {
  // An operator that has given up leaves its workloads unfinished, and that must not hide its failure.
  if (!basis.ownedWorkloads || state === 'failed') return undefined;
  const areExpected = basis.ownedWorkloads === 'expected';
  const ofEachKind = mapReading(APPS, (kind) =>
    unlessForbidden(related, (reader) => ownedBy<Workload>(object, kind, reader)),
  );
  const staying = ofEachKind.flatMap((each) => each ?? []).filter(({ metadata }) => !metadata.deletionTimestamp);

  const rollingOut = firstRollingOut(staying, related);
  if (rollingOut) return rollingOut;
  // Workloads that have not been touched since the edit may look settled only because their turn has not come.
  const mayBeNext = staying.length > 0 && wasEdited(object) && !staying.some((each) => isWrittenSince(each, object));
  const pause = mayBeNext && (areExpected || !hasPresentGeneration(object, basis)) && justEdited(object, related);
  if (pause) return pause;
  if (ofEachKind.includes(undefined)) {
    return { ...PASS, note: `untild may not read the workloads of ${object.kind} ${object.metadata.name}` };
  }
  if (!areExpected || staying.length > 0 || hasStatus(object)) return undefined;
  return {
    ...pending('NoWorkload', 'it has no status, and owns no workload yet'),
    hint: 'Check that its operator runs.',
  };
}
