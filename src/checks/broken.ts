import { kubernetes } from '../util/data.js';
import type { Loop, ObjectResult } from './result.js';

const ERROR_REASON = new RegExp(kubernetes.error_reasons.join('|'));

/** Whether a result or a cause is an error, as opposed to something that is only slow. */
export const isError = ({ reason, loop }: { reason: string; loop?: Loop }): boolean =>
  loop !== undefined || ERROR_REASON.test(reason);

/** Whether a blocker is listed ahead of the slow ones. A check that gives an `order` has ranked its errors itself. */
export function isBroken(result: ObjectResult): boolean {
  if (result.state === 'failed' || result.degraded) return true;
  return result.state === 'pending' && result.order === undefined && isError(result);
}
