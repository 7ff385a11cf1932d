import type { Clock } from '../params/clock.js';
import type { Plan } from './group.js';
import type { Label } from './label.js';

/** What a caller asked for, validated and ready to run. */
export interface Request {
  plan: Plan;
  clock: Clock;
  /** It came by /v1/check, so "not yet" is `pending` and not `timeout`. */
  isSingleRead: boolean;
  format: 'json' | 'text' | 'progress' | 'ndjson';
  label: Label;
  /** Its messages may quote the contents of objects. */
  confidential: boolean;
}
