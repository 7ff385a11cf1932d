import type { Event, KubeObject } from '../../kube/objects.js';
import type { Identity } from '../../params/manifests/identities.js';
import type { Matched } from '../../params/types.js';
import { kubernetes } from '../../util/data.js';
import type { ObjectCheck } from '../check.js';
import { eventsOf } from '../objects/events.js';
import { unlessForbidden, type Related } from '../reader.js';
import { pending, type ObjectResult } from '../result.js';

/** The events of a Job that is still running. If one follows an end, it is from a later Job of the same name. */
const AT_WORK = ['SuccessfulCreate', 'FailedCreate', 'Suspended', 'Resumed'];

const WHY_GONE = { ttl: 'ttlSecondsAfterFinished deletes it once it has finished', hook: 'it is a Helm hook' };

/** The event that tells how the Job ended. Without a UID, that is the last Job that had this name. */
function endOf(job: KubeObject, related: Related): Event | undefined {
  const events = unlessForbidden(related, (reader) => eventsOf(job, reader)) ?? [];
  // Other controllers, such as Kueue, add events of their own.
  const last = events.find(({ reason = '' }) => ['Completed', ...kubernetes.job_failures, ...AT_WORK].includes(reason));
  return AT_WORK.includes(last?.reason ?? '') ? undefined : last;
}

/**
 * Judges a Job that may have been cleaned up before the wait. It rebuilds the Job's last condition from its events, and
 * lets `check` decide on that. A rule that needs more than that condition can't pass.
 */
export function evaluateGoneJob(
  { name, namespace }: Matched,
  { cleanedUpBy, uid }: Identity,
  check: ObjectCheck,
  related: Related,
): ObjectResult {
  const job = { apiVersion: 'batch/v1', kind: 'Job', metadata: { name, namespace, uid } };
  const hint = `If it has run already, or never will, add ignore=job/${name}.`;
  const notFound = (why: string): ObjectResult => ({
    ...pending('NotFound', `no such Job exists; ${WHY_GONE[cleanedUpBy!]}, and ${why}`),
    hint,
  });
  const end = endOf(job, related);
  if (!end) return notFound('no event that untild can read tells how it ended');

  const { reason, message } = end;
  const type = reason === 'Completed' ? 'Complete' : 'Failed';
  const ended = { ...job, status: { conditions: [{ type, status: 'True', reason, message }] } };
  const result = check.basisOf(ended).expressions?.length ? undefined : check.evaluate(ended, related);
  const outcome = type === 'Complete' ? 'completed' : 'failed';
  if (result?.state === 'satisfied') {
    return { ...result, note: `the Job ${name} is gone, and its events say that it ${outcome}` };
  }
  if (result?.state === 'failed') return { ...result, message: `it is gone, and its events say: ${result.message}` };
  return notFound(`its events say only that it ${outcome}, which does not meet its rule`);
}
