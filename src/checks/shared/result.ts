import type { Blocker, Matched } from '../../params/types.js';
import type { UnavailableError } from '../../util/errors.js';
import { join, oneLine } from '../../util/text.js';

export type State = 'satisfied' | 'pending' | 'failed' | 'unknown';

/** What a check makes of one observation. */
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

/** A verdict on one line. Waits that share a verdict share the work. */
export function summary(verdict: CheckResult): string {
  const line = lines.get(verdict) ?? oneLine(join(': ', verdict.headline, causeOf(verdict)));
  lines.set(verdict, line);
  return line;
}
