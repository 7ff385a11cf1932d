import type { Blocker } from '../../checks/result.js';
import { isRecord } from '../../util/text.js';
import { lastLines } from '../lookup/logs.js';

/**
 * Where untild knows no rule, the plain values in a status may be all that tells the cause. Like a log they may hold a
 * secret, so they take the place of one, and only those who may read logs see them.
 */
export function withStatusValues(blocker: Blocker): Blocker {
  const status: unknown = blocker.finding.object?.status;
  if (blocker.reason !== 'NoReadySignal' || blocker.log || !isRecord(status)) return blocker;
  const values = Object.entries(status)
    .filter(([, value]) => typeof value !== 'object')
    .map(([field, value]) => `${field}=${String(value)}`)
    .filter((text) => !blocker.message.includes(text));
  return values.length > 0 ? { ...blocker, log: lastLines(values.join(', ')), logLabel: 'its status' } : blocker;
}
