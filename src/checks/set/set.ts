import type { KubeObject } from '../../kube/objects.js';
import type { Matched } from '../../params/types.js';
import { readFields } from '../../query/jsonpath.js';
import { formatSelector } from '../../query/selector.js';
import { UnavailableError } from '../../util/errors.js';
import { join } from '../../util/text.js';
import { toBlocker } from '../blocker.js';
import type { ObjectCheck } from '../check.js';
import type { Related } from '../reader.js';
import { pending, unknown, type CheckResult, type Details, type Finding, type ObjectResult } from '../result.js';
import { olderConditionIn } from '../stale/generation.js';
import { unlessStale } from '../stale/stale.js';
import type { Choice } from './choice.js';
import { GONE_SINCE_MARK, type MarkEntry } from './marks.js';
import { Tally, type Item, type Need } from './tally.js';

export interface Member extends Item {
  markEntry?: MarkEntry;
}

/** Where the objects turned out to be. */
export interface Place {
  kind: string;
  plural: string;
  namespace?: string;
}

const ANY_COUNT: Need = { mode: 'min_count', count: 0 };
const NONE_MATCH = pending('NoneMatch', '');
const STILL_EXISTS = pending('StillExists', 'it is not being deleted');
const NOT_IN_MARK = pending('NotInMark', 'it was created after the mark, so it does not count');

export const refOf = ({ kind, metadata: { name, namespace } }: KubeObject): Matched => ({ kind, name, namespace });

const markKey = ({ name, namespace }: { name: string; namespace?: string }): string => `${namespace ?? ''}/${name}`;

function unseen(error: unknown): ObjectResult {
  if (error instanceof UnavailableError) return unknown(error.reason, error.message);
  throw error;
}

function terminating({ metadata, spec }: KubeObject): ObjectResult {
  // A Namespace keeps finalizers in its spec too.
  const inSpec = (spec as { finalizers?: string[] } | undefined)?.finalizers;
  const finalizers = [metadata.finalizers, inSpec].flat().filter(Boolean);
  const held = finalizers.length > 0 && `its finalizers are ${finalizers.join(', ')}`;
  return pending('Terminating', join('; ', 'it is being deleted', held), metadata.deletionTimestamp);
}

/** The result while the server lacks the check's kind. `isCertain` if no part of the server that might have it is silent. */
export function unservedResult(check: ObjectCheck, choice: Choice, message: string, isCertain: boolean): CheckResult {
  const none = { passed: 0, blockers: [], blocked: 0 };
  if (isCertain && check.absence?.missingKindOk && choice.need.count === 0) {
    return { ...none, state: 'satisfied', reason: 'Satisfied', total: 0, headline: 'none left', remark: message };
  }
  const total = Math.max(choice.need.count, choice.query.names?.length ?? 0);
  const headline = `0 of ${total} objects seen`;
  if (check.combined) {
    // Among the objects of other kinds, these show only if they are blockers too.
    const kind = 'plural' in check.kind ? check.kind.kind : check.kind.name;
    const result = pending('KindNotServed', message);
    const blockers = (choice.query.names ?? ['*']).map((name) => toBlocker({ ref: { kind, name }, result }));
    const count = blockers.length;
    return { state: 'pending', reason: result.reason, headline, passed: 0, total: count, blockers, blocked: count };
  }
  return { ...none, state: 'pending', reason: 'KindNotServed', total, headline, message };
}

/** The rules that every check of objects shares, over a set that changes one object at a time. */
export class ObjectSet {
  private readonly tally = new Tally<Member>();
  private slotsToCome?: Iterator<[string, Finding]>;
  private readonly mustBeEmpty: boolean;
  private everSeen = false;
  /** Kept until an object changes, since many callers may ask for the same large mark. */
  private latestMark?: string;

  constructor(
    private readonly check: ObjectCheck,
    private readonly choice: Choice,
    public place: Place,
  ) {
    this.mustBeEmpty = choice.need.count === 0;
    if (!this.mustBeEmpty) this.slotsToCome = this.expectedSlots();
  }

  /**
   * Adds a slot for each object that must exist, such as a named one. It pauses when `mayGoOn` says no, and returns
   * whether it has finished. Until it has, the set must not be used.
   */
  addSlots(mayGoOn = () => true): boolean {
    while (this.slotsToCome) {
      const next = this.slotsToCome.next();
      if (next.done) this.slotsToCome = undefined;
      else this.tally.expect(...next.value);
      if (this.slotsToCome && !mayGoOn()) return false;
    }
    return true;
  }

  get size(): number {
    return this.tally.size;
  }

  /** The object as a member of the set, or undefined if it is none. The set changes only through `set`. */
  evaluate(chosen: KubeObject, related: Related): Member | undefined {
    const { check } = this;
    let object = chosen;
    let result: ObjectResult | undefined;
    try {
      if (check.standIn) {
        if (chosen.metadata.deletionTimestamp) return undefined;
        const found = check.standIn(chosen, related);
        if ('ref' in found) return found;
        object = found;
      }
      result = this.decide(object, related);
    } catch (error) {
      result = unseen(error);
    }
    if (!result) return undefined;
    const ref = refOf(object);
    const fills = this.tally.expectedOf([
      `name ${ref.name}`,
      `mark ${markKey(ref)}`,
      `slot ${check.slots?.of(object)}`,
    ]);
    const { restarts } = check;
    const markEntry = restarts?.marks.take
      ? restarts.marks.entryOf(markKey(ref), restarts.instance(object))
      : undefined;
    return { ref, result, object, fills, markEntry };
  }

  /** The same for a named object that is not there. */
  evaluateGone(name: string, related: Related): Member | undefined {
    const { gone, ignores } = this.check;
    if (!gone?.names.includes(name) || ignores?.(name)) return undefined;
    const ref = { kind: this.place.kind, name, namespace: this.place.namespace };
    try {
      return { ref, result: gone.evaluate(ref, related), fills: [`name ${name}`] };
    } catch (error) {
      return { ref, result: unseen(error), fills: [`name ${name}`] };
    }
  }

  /** Returns whether the result may have changed. */
  set(key: string, member: Member | undefined): boolean {
    if (member && !member.result.leftOut) this.everSeen = true;
    this.latestMark = undefined;
    return this.tally.set(key, member);
  }

  result(): CheckResult {
    const { place, choice, tally } = this;
    const where = place.namespace && `in namespace ${place.namespace}`;
    const noun = this.check.noun.replace('%', place.plural);
    const result = tally.result(
      noun,
      this.check.combined?.sharesCount ? ANY_COUNT : choice.need,
      join(' ', 'none match', where),
    );
    const { selector = [] } = choice.query;
    if (
      place.kind === 'Node' &&
      !this.check.combined &&
      result.reason === 'TooFew' &&
      tally.size === 0 &&
      selector.length > 0
    ) {
      result.noneMatch = toBlocker({ ref: { kind: 'Node', name: formatSelector(selector) }, result: NONE_MATCH });
    }
    if (!this.mustBeEmpty) return result;

    const left = tally.size;
    result.headline = join(' ', `${left || 'no'} ${place.plural} left`, where);
    result.total = Math.max(left, choice.query.names?.length ?? 0);
    result.passed = result.total - left;
    if (left === 0) {
      result.remark = this.everSeen ? 'they were seen to go' : 'none was ever seen';
    } else if (this.check.absence?.forDelete) {
      // The caller gave no count, so the object's own reason says more than TooMany.
      result.reason = result.blockers[0]!.reason;
      result.message = undefined;
    }
    return result;
  }

  notes(): string[] {
    return this.tally.allNotes();
  }

  matched(): Details['matched'] {
    return this.tally.passing().map(({ item: { ref, object }, since }) => {
      return { ref: { ...ref, fields: readFields(this.choice.fields, object) }, since };
    });
  }

  mark(): string | undefined {
    const marks = this.check.restarts?.marks;
    if (marks?.take) this.latestMark ??= marks.encode(this.tally.items().map(({ markEntry }) => markEntry));
    return this.latestMark;
  }

  private decide(object: KubeObject, related: Related): ObjectResult | undefined {
    const { check, choice } = this;
    if (check.filter && !check.filter(object)) return undefined;
    const where = choice.where?.test(object) ?? true;
    // A stale condition must neither let an object in nor keep it out.
    const stale = choice.where && olderConditionIn([choice.where.text], object);
    if (where === false && !stale) return check.unmatched;
    if (object.metadata.deletionTimestamp) return this.decideTerminating(object);
    if (stale) return stale;
    if (typeof where === 'object') return pending('WhereError', `"where" cannot be evaluated on it: ${where.error}`);

    // Only the caller's own `fail_when` can end a wait for an object to go. Its state is of no other interest.
    if (this.mustBeEmpty && !check.absence) return STILL_EXISTS;
    const result = unlessStale(object, related, check.basisOf(object), () => check.evaluate(object, related));
    if (!result || result.leftOut) return result;
    if (this.mustBeEmpty) return result.state === 'failed' ? result : STILL_EXISTS;

    // Under min_passing, a replacement must not make up for the object that restarted.
    const countsOnlyMarked = check.restarts?.marks.forbidsRestart && choice.need.mode === 'min_passing';
    if (countsOnlyMarked && !this.isInMark(object)) return NOT_IN_MARK;
    const objection = this.compareWithMark(object);
    if (result.state === 'failed' && objection?.state !== 'failed') return { ...result, required: objection?.required };
    return objection ?? result;
  }

  /** An object that is being deleted never passes. It blocks if the caller asked for it, and is left out otherwise. */
  private decideTerminating(object: KubeObject): ObjectResult | undefined {
    const { check, choice } = this;
    if (check.restarts?.marks.forbidsRestart && this.isInMark(object)) return GONE_SINCE_MARK;
    // An instance from before the mark holds up a wait for a restart until it has gone.
    const objection = this.compareWithMark(object);
    const blocks = choice.need.mode === 'exact_count' || choice.query.names || check.standIn || objection;
    return blocks ? { ...terminating(object), required: objection?.required } : undefined;
  }

  private isInMark({ metadata }: KubeObject): boolean {
    return this.check.restarts?.marks.recorded.has(markKey(metadata)) ?? false;
  }

  private compareWithMark(object: KubeObject): ObjectResult | undefined {
    const { restarts } = this.check;
    if (!restarts || !this.isInMark(object)) return undefined;
    const [key, instance] = [markKey(object.metadata), restarts.instance(object)];
    return restarts.marks.evaluate(key, instance, restarts.startedAt?.(object), restarts.isFirstRun?.(object));
  }

  /** What must be there: the objects of a mark that forbids restarts, the named objects, and the check's own slots. */
  private *expectedSlots(): Iterator<[string, Finding]> {
    const { check, choice } = this;
    const { kind, namespace } = this.place;
    const marks = check.restarts?.marks;
    const namesInMark = new Set<string>();
    for (const key of marks?.forbidsRestart ? marks.recorded.keys() : []) {
      const [markedNamespace, name = ''] = key.split('/');
      namesInMark.add(name);
      const ref = { kind: check.standIn ? 'Pod' : kind, name, namespace: markedNamespace || undefined };
      yield [`mark ${key}`, { ref, result: GONE_SINCE_MARK }];
    }

    const { names = [], selector = [], fieldSelector } = choice.query;
    const narrowed =
      selector.length > 0 ||
      fieldSelector !== undefined ||
      choice.where ||
      check.slots ||
      (check.filter && !check.ignores);
    const result = pending('NotFound', `no such ${kind} ${narrowed ? 'matches' : 'exists'}`);
    for (const name of names) {
      if (!namesInMark.has(name) && !check.ignores?.(name))
        yield [`name ${name}`, { ref: { kind, name, namespace }, result }];
    }

    for (const [name, absence] of check.slots?.wanted ?? []) yield [`slot ${name}`, absence];
  }
}
