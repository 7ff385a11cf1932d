import { createHash } from 'node:crypto';
import { deflateSync, inflateSync } from 'node:zlib';
import { RequestError } from '../../util/errors.js';
import { join } from '../../util/text.js';
import { failed, pending, type ObjectResult } from './check.js';

/**
 * Format 1: `m1.` and base64url of zlib of the JSON `[binding, [[key, ...digests], ...]]`. Callers keep marks, so
 * a change to this, to `digest`, or to what a check binds or calls a life, needs a new number and a reader for this one.
 */
const PREFIX = 'm1.';

/** Signs of one life of an object; a match on any of them is the same life. None means that it can't be told. */
export type Life = string[];

const NOT_RESTARTED = pending('NotRestarted', 'it has not restarted since the mark');

const digest = (text: string): string => createHash('sha256').update(text).digest('base64url').slice(0, 12);

function decode(key: string, text: string): [string, string[][]] {
  if (/^m\d+\./.test(text) && !text.startsWith(PREFIX))
    throw new RequestError(`${key}: a newer untild made this mark; upgrade this one`);
  try {
    const json = inflateSync(Buffer.from(text.slice(PREFIX.length), 'base64url'), { maxOutputLength: 16 << 20 });
    const [binding, lives] = JSON.parse(json.toString()) as [string, string[][]];
    const sound =
      lives.length > 0 && lives.every((life) => life.length > 0 && life.every((part) => typeof part === 'string'));
    if (text.startsWith(PREFIX) && sound) return [binding, lives];
  } catch {
    // Refused below.
  }
  throw new RequestError(`${key}: is not a whole mark; send the "mark" field of a reply to mark=true`);
}

export interface MarkParams {
  /** Whether the reply is to carry a mark. */
  take: boolean;
  /** The key and value of the parameter that waits for a new life, and of the one that insists on the same. */
  renewed: [string, string | undefined];
  same?: [string, string | undefined];
  /** The blocker while a life goes on. */
  waiting?: ObjectResult;
}

/** Restarts, with no state on the server. */
export class Marks {
  readonly take: boolean;
  /** The lives in the caller's mark, by key. */
  readonly recorded = new Map<string, string[]>();
  /** The caller insists on those lives; otherwise it waits for their end. */
  readonly insists: boolean;
  private readonly binding?: string;
  private readonly waiting: ObjectResult;

  /** `bound` is whatever decides which objects a mark is about. */
  constructor(bound: unknown[], { take, renewed, same, waiting }: MarkParams) {
    if (renewed[1] && same?.[1]) throw new RequestError(`${renewed[0]}: cannot be given with ${same[0]}; keep one`);
    this.take = take;
    this.insists = Boolean(same?.[1]);
    this.waiting = waiting ?? NOT_RESTARTED;
    const [key, text] = same?.[1] ? same : renewed;
    if (!take && !text) return;
    this.binding = digest(
      JSON.stringify(bound.map((part) => (Array.isArray(part) ? [...new Set(part)].sort() : part))),
    );
    if (!text) return;
    const [binding, lives] = decode(key, text);
    if (binding !== this.binding) {
      throw new RequestError(
        `${key}: the mark was taken elsewhere; use the same check, names, namespace and selectors as then`,
      );
    }
    for (const [name, ...digests] of lives) this.recorded.set(name!, digests);
  }

  /** What the caller's mark has against this life, if anything. `born` says when it began. */
  judge(key: string, life: Life, born?: string): ObjectResult | undefined {
    const before = this.recorded.get(key);
    if (!before) return undefined;
    if (life.length === 0 || before.length === 0)
      return pending('LifeUnknown', 'it reports nothing that would show a restart');
    const same = life.some((sign) => before.includes(digest(sign)));
    if (this.insists)
      return same
        ? undefined
        : failed('Restarted', join(': ', 'it has restarted or been replaced since the mark', born));
    return same ? { ...this.waiting, required: true } : undefined;
  }

  encode(lives: [string, Life][]): string | undefined {
    if (!this.take || lives.length === 0) return undefined;
    const json = JSON.stringify([this.binding, lives.map(([key, life]) => [key, ...life.map(digest)])]);
    return PREFIX + deflateSync(json).toString('base64url');
  }
}

export const GONE_SINCE_MARK = failed('Restarted', 'it has gone since the mark');

export function restartParams(params: {
  mark: boolean;
  restarted_since?: string;
  not_restarted_since?: string;
}): MarkParams {
  return {
    take: params.mark,
    renewed: ['restarted_since', params.restarted_since],
    same: ['not_restarted_since', params.not_restarted_since],
  };
}
