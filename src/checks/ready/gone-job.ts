import type { KubeObject } from '../../kube/objects.js';
import type { Query } from '../../kube/query.js';
import type { Matched } from '../../params/types.js';
import { eventsOf } from '../objects/events.js';
import { ifPermitted, FORBIDDEN, type Related } from '../reader.js';
import { PASS, failed, pending, type ObjectResult } from '../result.js';

/** The reasons with which the Job controller says, in an event as in the Job's condition, that it has given up. */
const FAILURES = [
  'BackoffLimitExceeded',
  'DeadlineExceeded',
  'PodFailurePolicy',
  'FailedIndexes',
  'MaxFailedIndexesExceeded',
];

const WHY_GONE = { ttl: 'ttlSecondsAfterFinished deletes it once it has finished', hook: 'it is a Helm hook' };

/** How a Job ended that may have been cleaned up before the wait. `uid` is given if the wait has seen it. */
export function evaluateGoneJob(
  { name, namespace }: Matched,
  { cleanedUpBy, uid }: { cleanedUpBy: keyof typeof WHY_GONE; uid?: string },
  related: Related,
): ObjectResult {
  const job = { apiVersion: 'batch/v1', kind: 'Job', metadata: { name, namespace, uid } };
  const events = {
    objects: <T extends KubeObject>(query: Query): T[] => {
      const found = ifPermitted<T>(related, query);
      return found === FORBIDDEN ? [] : found;
    },
  };
  const { reason = '', message = '' } = eventsOf(job, events)[0] ?? {};
  if (reason === 'Completed')
    return { ...PASS, note: `the Job ${name} is gone, and its last event says that it completed` };
  if (FAILURES.includes(reason)) return failed(reason, `it is gone, and its last event says: ${message}`);
  const unknown = `no such Job exists; ${WHY_GONE[cleanedUpBy]}, and no event that untild can read tells how it ended`;
  return { ...pending('NotFound', unknown), hint: `If it has run already, or never will, add ignore=job/${name}.` };
}
