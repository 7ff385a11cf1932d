import type { ObjectCheck } from '../checks/shared/check.js';
import type { Choice } from '../checks/shared/choice.js';
import { ObjectSet, type Member } from '../checks/shared/set.js';
import type { Details, Notify, Probe, CheckResult } from '../checks/shared/result.js';
import { explainForReply } from '../explain/causes.js';
import type { Cluster } from '../kube/cluster.js';
import type { Unserved } from '../kube/discovery.js';
import type { KubeObject } from '../kube/objects.js';
import { View, type Update } from '../kube/view.js';
import { nextTurn, now } from '../util/async.js';
import { asError, UnavailableError, RequestError } from '../util/errors.js';
import { RelatedObjects } from './related.js';

/** How long one probe may judge before it lets everything else have a turn. */
const SLICE_MS = 5;
const MAX_BACKLOG = 20_000;

/** A check on Kubernetes objects. It takes its views' updates in order, and judges only what each one changed. */
export class ObjectProbe implements Probe {
  private readonly view: View;
  private related?: RelatedObjects;
  private relatedLook?: Promise<Error | undefined>;
  private readonly objects = new Map<string, KubeObject>();
  private set?: ObjectSet;
  private unserved?: Unserved;
  private error?: Error;
  private fatal?: Error;
  private cached?: CheckResult;
  private readonly backlog: { update: Update; related: boolean }[] = [];
  private draining?: Promise<void>;
  private spentMs = 0;
  private closed = false;

  constructor(
    private readonly check: ObjectCheck,
    private readonly choice: Choice,
    private readonly cluster: Cluster,
    private readonly notify: Notify,
  ) {
    this.view = new View(cluster, choice.query, (update) => this.enqueue(update, false));
  }

  async look(): Promise<void> {
    let related = this.related?.view.insist();
    await this.view.look();
    await this.draining;
    // Judging may have asked for related objects for the first time.
    related ??= this.relatedLook;
    const failure = await related;
    if (failure && !this.check.related?.optional) throw failure;
    await this.draining;
  }

  verdict(): CheckResult | UnavailableError {
    const error = this.fatal ?? this.error ?? (this.check.related?.optional ? undefined : this.related?.error);
    if (error instanceof UnavailableError) return error;
    if (error) throw error;
    return (this.cached ??= this.unserved ? this.withoutKind(this.unserved) : this.ofSet(this.set!));
  }

  close(): void {
    this.closed = true;
    this.view.close();
    this.related?.view.close();
  }

  private ofSet(set: ObjectSet): CheckResult {
    const verdict = set.result();
    const details = (): Details => {
      const blocking =
        verdict.blockers.length > 0
          ? set.blocking().map((member, index) => ({ ...member, blocker: verdict.blockers[index]! }))
          : [];
      const follow: Details['explain'] = async (logs) => explainForReply(this.cluster.session().client, blocking, logs);
      return { matched: set.matched(), mark: set.mark(), explain: verdict.blockers.length > 0 ? follow : undefined };
    };
    return Object.assign(verdict, { details, provisional: this.related !== undefined });
  }

  private withoutKind({ message, certain }: Unserved): CheckResult {
    const none = { passed: 0, blockers: [], blocked: 0 };
    if (certain && this.check.absence?.missingKindOk && this.choice.need.count === 0) {
      return { ...none, state: 'satisfied', reason: 'Satisfied', total: 0, headline: 'none left', cause: message };
    }
    const total = Math.max(this.choice.need.count, this.choice.query.names?.length ?? 0);
    return {
      ...none,
      state: 'pending',
      reason: 'KindNotServed',
      total,
      headline: `0 of ${total} objects seen`,
      cause: `KindNotServed: ${message}`,
    };
  }

  private enqueue(update: Update, related: boolean): void {
    if (this.fatal) return;
    if (this.backlog.push({ update, related }) > MAX_BACKLOG) {
      return this.fail(
        new RequestError(
          'the objects change faster than they can be judged; simplify the expression',
          400,
          'ExpressionTooCostly',
        ),
      );
    }
    // The first of them is taken off only when it is done, so a longer backlog is already being worked on.
    if (this.backlog.length === 1) this.draining = this.drain().catch((error: unknown) => this.fail(asError(error)));
  }

  private fail(error: Error): void {
    this.fatal = error;
    this.notify(true);
  }

  /** Judges an update in slices and then shows it in one step, so that a verdict is always of a state that was. */
  private async drain(): Promise<void> {
    for (let next; (next = this.backlog[0]) && !this.closed; this.backlog.shift()) {
      const { update, related } = next;
      const keys = related ? this.related!.apply(update) : this.absorb(update);
      const set = !related && update.reset && update.scope ? this.newSet(update.scope) : this.set;
      const judged: [string, Member | undefined][] = [];
      for (const key of keys) {
        if (this.spentMs > SLICE_MS) {
          await nextTurn();
          if (this.closed) return;
          this.spentMs = 0;
        }
        const began = now();
        const object = this.objects.get(key);
        judged.push([key, object && set!.evaluate(object, (group) => this.relatedObjects().get(group, key))]);
        this.spentMs += now() - began;
      }
      let changed =
        related ||
        set !== this.set ||
        update.error?.message !== this.error?.message ||
        update.unserved !== this.unserved;
      this.set = set;
      for (const [key, member] of judged) changed = set!.set(key, member) || changed;
      if (!related) [this.error, this.unserved] = [update.error, update.unserved];
      if (changed) this.cached = undefined;
      // Whatever rested on optional objects that are out of sight has just been judged without them.
      const gap = update.gap === true && !(related && update.error && this.check.related?.optional);
      if (changed || gap) this.notify(gap);
    }
  }

  private absorb({ changes, reset }: Update): string[] {
    if (reset) this.objects.clear();
    for (const [key, object] of changes) {
      if (object) this.objects.set(key, object);
      else this.objects.delete(key);
    }
    return changes.map(([key]) => key);
  }

  private newSet({ resource: { kind, plural }, namespace }: NonNullable<Update['scope']>): ObjectSet {
    return new ObjectSet(this.check, this.choice, { kind, plural, namespace });
  }

  private relatedObjects(): RelatedObjects {
    if (!this.related) {
      this.related = new RelatedObjects(this.check.related!, this.cluster, (update) => this.enqueue(update, true));
      this.relatedLook = this.related.view.insist();
    }
    return this.related;
  }
}
