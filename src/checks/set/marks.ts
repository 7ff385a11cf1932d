// Format 1: `m1.` and base64url of zlib of the JSON `[binding, [[key, ...digests], ...]]`. Callers keep marks, so a
// change to this, to `digest`, to what a check binds or to an existing ID of an instance needs a new number, and a
// reader for this one.
import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import { MARK_PREFIX, unpackMark } from '../../params/mark.js';
import type { PodsParams } from '../../params/types.js';
import { RequestError } from '../../util/errors.js';
import { join } from '../../util/text.js';
import { failed, pending, type ObjectResult } from '../result.js';

const DIGEST_LENGTH = 12;

/**
 * The IDs of one run of a pod, node or unit, such as a boot ID. The first is the basic one. Any others are more exact,
 * and decide where both instances have them. An empty list means that the object reports nothing to tell runs apart.
 */
export type Instance = string[];

/** How a check on objects notices restarts. */
export interface Restarts<O> {
  marks: Marks;
  instance(object: O): Instance;
  /** When the current instance started, in words. */
  startedAt?(object: O): string;
  /** Whether it has never restarted, so that another instance means another object. */
  isFirstRun?(object: O): boolean;
}

type Parameter = [key: string, value: string | undefined];

export interface MarkParams {
  /** Whether the reply is to carry a mark. */
  take: boolean;
  /** The parameter that waits for a restart. */
  restarted: Parameter;
  /** The parameter that forbids one. */
  notRestarted?: Parameter;
  /** The blocker until the restart has happened. */
  waiting?: ObjectResult;
}

const NOT_RESTARTED = pending('NotRestarted', 'it has not restarted since the mark');
const REPLACED_HINT = 'Its manifest or its workload was changed, or it was deleted or evicted.';
export const GONE_SINCE_MARK = failed('Restarted', 'it has gone since the mark');

function digest(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, DIGEST_LENGTH);
}

/** The order of names and selectors does not matter to a binding, and neither do repeats. */
function digestBinding(bound: unknown[]): string {
  const parts = bound.map((part) => (Array.isArray(part) ? [...new Set(part)].sort() : part));
  return digest(JSON.stringify(parts));
}

function isSameRun([basicBefore, ...exactBefore]: Instance, [basicNow, ...exactNow]: Instance): boolean {
  if (exactBefore.length === 0 || exactNow.length === 0) return basicBefore === basicNow;
  return exactNow.some((id) => exactBefore.includes(id));
}

function decode(key: string, text: string): { binding: string; entries: string[][] } {
  if (/^m\d+\./.test(text) && !text.startsWith(MARK_PREFIX)) {
    throw new RequestError(`${key}: a newer untild made this mark; upgrade this one`);
  }
  try {
    const [binding, entries] = JSON.parse(unpackMark(text).toString()) as [string, string[][]];
    const isEntry = (entry: string[]): boolean => entry.length > 0 && entry.every((part) => typeof part === 'string');
    if (text.startsWith(MARK_PREFIX) && entries.length > 0 && entries.every(isEntry)) return { binding, entries };
  } catch {
    // Refused below.
  }
  throw new RequestError(`${key}: is not a whole mark; send the "mark" field of a reply to mark=true`);
}

/** An object's key, and the digests of its instance. */
export type MarkEntry = string[];

const NOTHING_RECORDED: ReadonlyMap<string, string[]> = new Map();

/** Notices restarts with no state on the server: the caller keeps a mark of the instances, and sends it back. */
export class Marks {
  readonly take: boolean;
  /** The digests of each instance in the caller's mark, by key. */
  readonly recorded = NOTHING_RECORDED;
  /** True if a restart fails the wait, and false if the wait is for a restart. */
  readonly forbidsRestart: boolean;
  private readonly binding?: string;
  private readonly waiting: ObjectResult;

  /** `bound` is whatever decides which objects a mark is about. */
  constructor(bound: unknown[], { take, restarted, notRestarted, waiting }: MarkParams) {
    const forbidding = notRestarted?.[1] ? notRestarted : undefined;
    if (forbidding && restarted[1]) {
      throw new RequestError(`${restarted[0]}: cannot be given with ${forbidding[0]}; keep one`);
    }
    this.take = take;
    this.forbidsRestart = forbidding !== undefined;
    this.waiting = waiting ?? NOT_RESTARTED;

    const [key, text] = forbidding ?? restarted;
    if (take || text) this.binding = digestBinding(bound);
    if (!text) return;
    const { binding, entries } = decode(key, text);
    if (binding !== this.binding) {
      throw new RequestError(
        `${key}: the mark was taken elsewhere; use the same check, names, namespace and selectors as then`,
      );
    }
    this.recorded = new Map(entries.map(([name, ...digests]) => [name!, digests]));
  }

  /** Whether the request takes a mark or gives one. */
  get isInUse(): boolean {
    return this.binding !== undefined;
  }

  /** Compares an instance with the one in the caller's mark. Undefined means that the mark has no objection. */
  evaluate(key: string, instance: Instance, startedAt?: string, isFirstRun = false): ObjectResult | undefined {
    const before = this.recorded.get(key);
    if (!before) return undefined;
    if (instance.length === 0 || before.length === 0) {
      return pending('LifeUnknown', 'it reports nothing that would show a restart');
    }
    const restarted = !isSameRun(before, instance.map(digest));
    if (restarted && this.forbidsRestart && isFirstRun) {
      return { ...failed('Restarted', join(': ', 'it was replaced since the mark', startedAt)), hint: REPLACED_HINT };
    }
    if (restarted && this.forbidsRestart) {
      return failed('Restarted', join(': ', 'it has restarted or been replaced since the mark', startedAt));
    }
    if (!restarted && !this.forbidsRestart) return { ...this.waiting, required: true };
    return undefined;
  }

  /** What a new mark records of an instance. */
  entryOf(key: string, instance: Instance): MarkEntry {
    return [key, ...instance.map(digest)];
  }

  encode(entries: (MarkEntry | undefined)[]): string | undefined {
    const present = entries.filter(Boolean);
    if (!this.take || present.length === 0) return undefined;
    return MARK_PREFIX + deflateSync(JSON.stringify([this.binding, present])).toString('base64url');
  }
}

/** Most requests have nothing to do with marks, and their waits need not keep any of this. */
export function ifInUse<O>(restarts: Restarts<O>): Restarts<O> | undefined {
  return restarts.marks.isInUse ? restarts : undefined;
}

export function restartParams(
  params: Pick<PodsParams, 'mark' | 'restarted_since' | 'not_restarted_since'>,
): MarkParams {
  return {
    take: params.mark,
    restarted: ['restarted_since', params.restarted_since],
    notRestarted: ['not_restarted_since', params.not_restarted_since],
  };
}
