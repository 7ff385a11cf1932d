import type { Blocker, Matched } from '../../params/types.js';
import type { UnavailableError } from '../../util/errors.js';
import { join, oneLine } from '../../util/text.js';

export type State = 'satisfied' | 'pending' | 'failed' | 'unknown';

/** What a check finds about one object, unit, image or port. */
export interface ObjectResult {
  state: State;
  reason: string;
  message: string;
  since?: string;
  /** It is listed with the failed ones, ahead of the rest. */
  degraded?: boolean;
  /** It blocks even under `min_passing`. */
  required?: boolean;
  /** The DaemonSet, as NAMESPACE/NAME, whose pod on this node should have done the work. */
  agent?: string;
}

export const PASS: ObjectResult = { state: 'satisfied', reason: 'Satisfied', message: '' };

/** It does not hold yet. */
export function pending(reason: string, message: string, since?: string): ObjectResult {
  return { state: 'pending', reason, message, since };
}

/** It will not hold, however long the caller waits. */
export function failed(reason: string, message: string, since?: string): ObjectResult {
  return { state: 'failed', reason, message, since };
}

/** What can be seen does not tell whether it holds. */
export function unknown(reason: string, message: string, since?: string): ObjectResult {
  return { state: 'unknown', reason, message, since };
}

/** What a check finds about everything that it was asked about. */
export interface CheckResult {
  state: State;
  reason: string;
  /** The count, as in "2 of 3 nodes ready". */
  headline: string;
  /** The cause, where the first blocker does not tell it. */
  cause?: string;
  passed: number;
  total: number;
  /** The first 100 of `blocked`. */
  blockers: Blocker[];
  blocked: number;
  /** It rests on more than one source, so one more look must confirm a pass. */
  provisional?: boolean;
  /** What only the final reply needs. Valid until the next observation. */
  details?(): Details;
}

export interface Details {
  matched?: Matched[];
  mark?: string;
  /** The blockers with their causes looked up. */
  explain?(): Promise<Blocker[]>;
}

/** A live view of one check on one source. */
export interface Probe {
  /** Resolves once a read that began after this call shows in `verdict`. Rejects with UnavailableError if there is none. */
  look(): Promise<void>;
  /** Called only after a look has succeeded. Throws a RequestError if the request turns out to be bad. */
  verdict(): CheckResult | UnavailableError;
  close(): void;
}

/** Says that the verdict may have changed. With `gap`, states before it may have gone unseen. */
export type Notify = (gap: boolean) => void;
export type OpenProbe = (notify: Notify) => Probe;

/** A validated request: a check on a source, or several together. */
export type Plan = { check: string; open: OpenProbe; hostname?: string } | { check: 'all' | 'any'; children: Plan[] };

export function nameOf({ name, namespace }: Matched): string {
  return namespace ? `${namespace}/${name}` : name;
}

/** What follows the count: the first blocker in full, then the next few by their reasons. */
export function causeOf({ cause, blockers, blocked }: CheckResult): string {
  const [first, ...rest] = blockers;
  if (!first) return cause ?? '';
  const others = rest.slice(0, 3).map((blocker) => `${blocker.name}: ${blocker.reason}`);
  const more = blocked - 1 - others.length;
  const also = others.length > 0 && `(also ${others.join(', ')}${more > 0 ? ` and ${more} more` : ''})`;
  return join('; ', cause, join(' ', join(': ', nameOf(first), first.reason, first.message), also));
}

const lines = new WeakMap<CheckResult, string>();

/** A result on one line. Waits that share a result share the work. */
export function summary(result: CheckResult): string {
  const line = lines.get(result) ?? oneLine(join(': ', result.headline, causeOf(result)));
  lines.set(result, line);
  return line;
}
