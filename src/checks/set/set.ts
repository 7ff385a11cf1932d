import type { Served, Unserved } from '../../kube/api/discovery.js';
import type { KubeObject, Pod } from '../../kube/objects.js';
import type { Matched } from '../../params/types.js';
import { UnavailableError } from '../../util/errors.js';
import { join } from '../../util/text.js';
import type { ObjectCheck } from '../check.js';
import { attempt, type Related } from '../reader.js';
import { pending, unknown, type Finding, type ObjectResult } from '../result.js';
import { olderConditionIn } from '../stale/generation.js';
import { unlessStale } from '../stale/stale.js';
import type { Choice } from './choice.js';
import { GONE_SINCE_MARK } from './marks.js';
import type { Member, Tally } from './tally.js';

/** A slot is a place for an object that must exist: a named one, one in the caller's mark, or a pod on a given node. */
type Slot = `${'name' | 'mark' | 'node'} ${string}`;

const NO_POD_ON_NODE = { ...pending('NoPodOnNode', 'no such pod is on it'), required: true };
const STILL_EXISTS = pending('StillExists', 'it is not being deleted');
const NOT_IN_MARK = pending('NotInMark', 'it was created after the mark, so it does not count');

export const refOf = ({ kind, metadata: { name, namespace } }: KubeObject): Matched => ({ kind, name, namespace });

const markKey = ({ name, namespace }: { name: string; namespace?: string }): string => `${namespace ?? ''}/${name}`;

const unseen = ({ reason, message }: UnavailableError): ObjectResult => unknown(reason, message);

function terminating({ metadata, spec }: KubeObject): ObjectResult {
  // A Namespace keeps finalizers in its spec too.
  const inSpec = (spec as { finalizers?: string[] } | undefined)?.finalizers;
  const finalizers = [metadata.finalizers, inSpec].flat().filter(Boolean);
  const held = finalizers.length > 0 && `its finalizers are ${finalizers.join(', ')}`;
  return pending('Terminating', join('; ', 'it is being deleted', held), metadata.deletionTimestamp);
}

/** One kind's objects under the rules that every check of objects shares. It keeps their rows of the check's Tally. */
export class ObjectSet {
  /** What the check's kind turned out to be, as of the last `update`. */
  kind?: Served | Unserved;
  /** The kind and the namespace as messages give them. They are known once the kind has been served. */
  kindName = '';
  namespace?: string;
  /** How many objects it has. */
  size = 0;
  everSeen = false;
  /** How many objects fill each slot. An empty slot blocks. */
  private slots?: Map<Slot, number>;
  /** Kept until an object changes, since many callers may ask for the same large mark. */
  private latestMark?: string;

  /** `index` is its place among the check's sets. */
  constructor(
    readonly check: ObjectCheck,
    readonly choice: Choice,
    private readonly tally: Tally,
    readonly index: number,
  ) {}

  private get mustBeEmpty(): boolean {
    return this.choice.need.count === 0;
  }

  /** Takes note of where the objects are. It comes before the first of them is evaluated. */
  locate({ resources, category }: Served, namespace?: string): void {
    const { kind, namespaced } = resources[0]!;
    this.kindName = category ? 'object' : kind;
    this.namespace = namespaced && !category && namespace !== '*' ? namespace : undefined;
  }

  /** The object as a member of the set, or undefined if it is none. The set changes only through `update`. */
  evaluate(chosen: KubeObject, related: Related): Member | undefined {
    const { check, index: set } = this;
    if (check.standIn && chosen.metadata.deletionTimestamp) return undefined;
    const object = attempt(() => check.standIn?.(chosen, related) ?? chosen);
    if (object instanceof UnavailableError) return { ref: refOf(chosen), result: unseen(object), object: chosen, set };
    if ('ref' in object) return { ...object, set };
    const decided = attempt(() => this.decide(object, related));
    const result = decided instanceof UnavailableError ? unseen(decided) : decided;
    if (!result) return undefined;
    const ref = refOf(object);
    const { restarts } = check;
    const markEntry = restarts?.marks.take
      ? restarts.marks.entryOf(markKey(ref), restarts.instance(object))
      : undefined;
    return { ref, result, object, set, markEntry };
  }

  /** The same for a named object that is not there. */
  evaluateGone(name: string, related: Related): Member | undefined {
    const { gone, ignores } = this.check;
    if (!gone?.names.includes(name) || ignores?.(name)) return undefined;
    const ref = { kind: this.kindName, name, namespace: this.namespace };
    const decided = attempt(() => gone.evaluate(ref, related));
    const result = decided instanceof UnavailableError ? unseen(decided) : decided;
    return { ref, result, object: undefined, set: this.index };
  }

  /** Puts these changes into the Tally in one step. Returns whether the result may have changed. */
  update(kind: Served | Unserved | undefined, members: Map<string, Member | undefined>): boolean {
    let isChanged = kind !== this.kind;
    const slotsToShow = new Set(isChanged ? this.setKind(kind) : []);
    for (const [key, member] of members) {
      if (member && !member.result.leftOut) this.everSeen = true;
      this.countIn(key, -1, slotsToShow);
      if (this.setRow(key, member)) isChanged = true;
      this.countIn(key, 1, slotsToShow);
    }
    for (const slot of slotsToShow) {
      const isEmpty = this.slots!.get(slot) === 0 && kind?.isServed;
      if (this.setRow(slot, isEmpty ? this.asAbsent(this.absenceIn(slot)) : undefined)) isChanged = true;
    }
    this.latestMark = undefined;
    return isChanged;
  }

  mark(): string | undefined {
    const marks = this.check.restarts?.marks;
    if (marks?.take) this.latestMark ??= marks.encode(this.tally.members().map(({ markEntry }) => markEntry));
    return this.latestMark;
  }

  private setRow(key: string, member: Member | undefined): boolean {
    return this.tally.set(`${this.index} ${key}`, member);
  }

  private asAbsent(finding: Finding): Member {
    return { ref: finding.ref, result: finding.result, set: this.index, isAbsent: true };
  }

  /** Returns the slots whose rows must be set again. While the kind is not served, KindNotServed rows replace them. */
  private setKind(kind: Served | Unserved | undefined): Iterable<Slot> {
    const wasServed = this.kind?.isServed;
    this.kind = kind;
    if (!kind || (kind.isServed && wasServed)) return [];
    const asked = 'plural' in this.check.kind ? this.check.kind.kind : this.check.kind.name;
    const result = kind.isServed ? undefined : pending('KindNotServed', kind.message);
    for (const name of this.choice.query.names ?? ['*']) {
      this.setRow(`kind ${name}`, result && this.asAbsent({ ref: { kind: asked, name }, result }));
    }
    if (kind.isServed && !this.mustBeEmpty) this.slots ??= new Map(this.expectedSlots().map((slot) => [slot, 0]));
    return this.slots?.keys() ?? [];
  }

  /** Adds the member under `key` to the counts of the slots that it fills, or with -1 takes it out of them. */
  private countIn(key: string, change: 1 | -1, changedSlots: Set<Slot>): void {
    const member = this.tally.get(`${this.index} ${key}`);
    if (!member) return;
    this.size += change;
    if (!this.slots?.size) return;
    const { ref, object } = member;
    const others: Slot[] = object ? [`mark ${markKey(ref)}`, `node ${(object as Pod).spec?.nodeName}`] : [];
    for (const slot of [`name ${ref.name}` as const, ...others]) {
      if (!this.slots.has(slot)) continue;
      this.slots.set(slot, this.slots.get(slot)! + change);
      changedSlots.add(slot);
    }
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

  private expectedSlots(): Slot[] {
    const { restarts, ignores, onNodes = [] } = this.check;
    const marked = [...(restarts?.marks.forbidsRestart ? restarts.marks.recorded.keys() : [])];
    const namesInMark = new Set(marked.map((key) => key.split('/')[1]));
    const names = (this.choice.query.names ?? []).filter((name) => !namesInMark.has(name) && !ignores?.(name));
    return [
      ...marked.map((key): Slot => `mark ${key}`),
      ...names.map((name): Slot => `name ${name}`),
      ...onNodes.map((node): Slot => `node ${node}`),
    ];
  }

  private absenceIn(slot: Slot): Finding {
    const { check, choice, kindName: kind } = this;
    const [type, key = ''] = slot.split(/ (.*)/s);
    if (type === 'node') return { ref: { kind: 'Node', name: key }, result: NO_POD_ON_NODE };
    if (type === 'mark') {
      const [namespace, name = ''] = key.split('/');
      const ref = { kind: check.standIn ? 'Pod' : kind, name, namespace: namespace || undefined };
      return { ref, result: GONE_SINCE_MARK };
    }
    const { selector = [], fieldSelector } = choice.query;
    const isNarrowed =
      selector.length > 0 || fieldSelector || choice.where || check.onNodes || (check.filter && !check.ignores);
    const result = pending('NotFound', `no such ${kind} ${isNarrowed ? 'matches' : 'exists'}`);
    const missing = this.namespace && this.kind?.isServed && !check.standIn ? this.kind.resources[0] : undefined;
    return { ref: { kind, name: key, namespace: this.namespace }, result: { ...result, missing } };
  }
}
