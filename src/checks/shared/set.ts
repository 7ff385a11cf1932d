import type { CheckResult } from './result.js';
import type { Matched } from '../../params/types.js';
import { readFields } from '../../query/jsonpath.js';
import type { KubeObject } from '../../kube/objects.js';
import { UnavailableError } from '../../util/errors.js';
import { join } from '../../util/text.js';
import { pending, unknown, type Absence, type ObjectResult, type ObjectCheck, type Related } from './check.js';
import type { Choice } from './choice.js';
import { GONE_SINCE_MARK, type Life } from './marks.js';
import { staleness } from './status.js';
import { Tally, type Item } from './tally.js';

export interface Member extends Item {
  object?: KubeObject;
}

/** Where the objects turned out to be. */
export interface Place {
  kind: string;
  plural: string;
  namespace?: string;
}

export const refOf = ({ kind, metadata: { name, namespace } }: KubeObject): Matched => ({ kind, name, namespace });

const markKey = ({ name, namespace }: Matched): string => `${namespace ?? ''}/${name}`;

function terminating({ metadata, spec }: KubeObject): ObjectResult {
  // A Namespace keeps finalizers in its spec too.
  const holders = [metadata.finalizers, (spec as { finalizers?: string[] } | undefined)?.finalizers]
    .flat()
    .filter(Boolean);
  const message = join('; ', 'it is being deleted', holders.length > 0 && `its finalizers are ${holders.join(', ')}`);
  return pending('Terminating', message, metadata.deletionTimestamp);
}

/** The rules that every check of objects shares, over a set that changes one object at a time. */
export class ObjectSet {
  private readonly tally: Tally<Member>;
  private readonly empty: boolean;
  private everSeen = false;

  constructor(
    private readonly check: ObjectCheck,
    private readonly choice: Choice,
    private readonly place: Place,
  ) {
    this.empty = choice.need.count === 0;
    this.tally = new Tally(this.empty ? [] : this.expected());
  }

  /** The object as a member of the set, or undefined if it is none. */
  judge(chosen: KubeObject, related: Related<KubeObject>): Member | undefined {
    const { check } = this;
    let object = chosen;
    let judgement: ObjectResult | undefined;
    try {
      if (check.standIn) {
        if (chosen.metadata.deletionTimestamp) return undefined;
        const found = check.standIn(chosen, related);
        if ('judgement' in found) return found;
        object = found;
      }
      judgement = this.decide(object, related);
    } catch (error) {
      if (!(error instanceof UnavailableError)) throw error;
      judgement = unknown(error.reason, error.message);
    }
    if (!judgement) return undefined;
    const ref = refOf(object);
    const fills = [`name ${ref.name}`, `mark ${markKey(ref)}`, `place ${check.places?.of(object)}`];
    return { ref, judgement, object, fills };
  }

  /** Returns whether the verdict may have changed. */
  set(key: string, member: Member | undefined): boolean {
    this.everSeen ||= member !== undefined;
    return this.tally.set(key, member);
  }

  verdict(): CheckResult {
    const { place, choice, tally } = this;
    const where = place.namespace && `in namespace ${place.namespace}`;
    const noun = this.check.noun.replace('%', place.plural);
    const verdict = tally.verdict(noun, choice.need, join(' ', 'none match', where));
    if (!this.empty) return verdict;
    const left = tally.size;
    const total = Math.max(left, choice.query.names?.length ?? 0);
    const headline = join(' ', `${left || 'no'} ${place.plural} left`, where);
    if (left === 0)
      return {
        ...verdict,
        headline,
        total,
        passed: total,
        cause: this.everSeen ? 'they were seen to go' : 'none was ever seen',
      };
    const own = this.check.gone && { reason: verdict.blockers[0]!.reason, cause: undefined };
    return { ...verdict, headline, total, passed: total - left, ...own };
  }

  /** The verdict's blockers with their objects, in the same order. */
  blocking(): Member[] {
    return this.tally.blocking();
  }

  matched(): Matched[] {
    return this.tally.passing().map(({ ref, object }) => ({ ...ref, fields: readFields(this.choice.fields, object) }));
  }

  mark(): string | undefined {
    const { check } = this;
    if (!check.marks?.take) return undefined;
    const lives = this.tally
      .items()
      .flatMap(({ ref, object }): [string, Life][] => (object ? [[markKey(ref), check.life!(object)]] : []));
    return check.marks.encode(lives);
  }

  private decide(object: KubeObject, related: Related<KubeObject>): ObjectResult | undefined {
    const { check, choice } = this;
    const { marks } = check;
    if (check.keeps?.(object) === false) return undefined;
    const kept = choice.where?.test(object) ?? true;
    if (kept === false) return undefined;
    const key = markKey(refOf(object));
    const marked = marks?.recorded.has(key) ? marks.judge(key, check.life!(object), check.born?.(object)) : undefined;
    if (object.metadata.deletionTimestamp) {
      if (marks?.insists && marks.recorded.has(key)) return GONE_SINCE_MARK;
      // One that is still in its recorded life holds up a wait for a restart until it has gone.
      const blocks = choice.need.mode === 'exact_count' || choice.query.names || check.standIn || marked;
      return blocks ? { ...terminating(object), required: marked?.required } : undefined;
    }
    if (kept !== true) return pending('WhereError', `"where" cannot be evaluated on it: ${kept.error}`);
    const judgement = check.judge(object, related);
    if (!judgement) return undefined;
    const current = (check.reads && staleness(object, (type) => check.reads!(type, object))) ?? judgement;
    if (this.empty) return current.state === 'failed' ? current : pending('StillExists', 'it is not being deleted');
    if (marks?.insists && !marks.recorded.has(key) && choice.need.mode === 'min_passing') {
      return pending('NotInMark', 'it has come since the mark, so it does not count');
    }
    return current.state === 'failed' && marked?.state !== 'failed'
      ? { ...current, required: marked?.required }
      : (marked ?? current);
  }

  private *expected(): Iterable<[string, Absence]> {
    const { check, choice, place } = this;
    const { kind, namespace } = place;
    const inMark = new Set<string>();
    for (const key of check.marks?.insists ? check.marks.recorded.keys() : []) {
      const [space, name = ''] = key.split('/');
      inMark.add(name);
      yield [
        `mark ${key}`,
        {
          ref: { kind: check.standIn ? 'Pod' : kind, name, namespace: space || undefined },
          judgement: GONE_SINCE_MARK,
        },
      ];
    }
    const { names = [], selector, fieldSelector } = choice.query;
    const narrowed = selector.length > 0 || fieldSelector !== undefined || choice.where || check.keeps;
    const judgement = pending('NotFound', `no such ${kind}${narrowed ? ' matches' : ' exists'}`);
    for (const name of names)
      if (!inMark.has(name)) yield [`name ${name}`, { ref: { kind, name, namespace }, judgement }];
    for (const [name, absence] of check.places?.wanted ?? []) yield [`place ${name}`, absence];
  }
}
