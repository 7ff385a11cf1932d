import { isDeepStrictEqual } from 'node:util';
import { withClauses } from '../checks/blocker.js';
import { isSameObject, type Blocker, type CheckResult } from '../checks/result.js';
import type { Cluster } from '../kube/cluster.js';
import type { KubeObject } from '../kube/objects.js';
import type { Matched } from '../params/types.js';
import { now } from '../util/async.js';
import { scheduleInBackground } from '../util/slices.js';
import { LiveLookup } from './lookup/live-lookup.js';
import type { LogAccess } from './lookup/logs.js';
import { ReplyLookup } from './lookup/reply-lookup.js';
import { LookupSource } from './lookup/source.js';
import { explain, withBlockers } from './causes/explain.js';
import { brokenFirst, FOLLOWED, needsTriage, triage } from './triage.js';

/** A wait that ends sooner than this looks nothing up while it is open. */
const START_MS = 1000;
/** Changes that come together, as a pod's status and its events do, make one new line. */
const SETTLE_MS = 250;
/** The pause is longer while a crowd of checks has such changes, as when each host waits on one DaemonSet. */
const CROWD_SETTLE_MS = 1000;
const CROWD = 64;
/** An explanation may go over thousands of pods. After a slow one, the next waits 50 times as long as that took. */
const PAUSE_FACTOR = 50;
const SLOW_MS = 2;

/** One blocker that is being followed, with the object and the look-ups that its explanation has read. */
interface Followed {
  blocker: Blocker;
  object?: KubeObject;
  lookup: LiveLookup;
  explained: Blocker[];
  pausedUntil: number;
  /** For a Job: its last blocker that had a container's log. */
  lastWithLog?: Blocker;
}

/** The checks whose causes are about to be looked at again, each with its timer. */
const waking = new Map<LiveCauses, NodeJS.Timeout>();

const haveSameItems = <T>(a: T[], b: T[]): boolean => a.length === b.length && a.every((item, at) => item === b[at]);

const toExplain = ({ noneMatch, blockers }: CheckResult): Blocker[] => (noneMatch ? [noneMatch] : blockers);

/** A Job that restarts its containers in place deletes its pod when it gives up, and the log goes with that. */
function withLostLog(blocker: Blocker, earlier: Blocker | undefined): Blocker {
  if (!earlier || blocker.log || blocker.cause) return blocker;
  const { cause, log, hint } = earlier;
  return withClauses(blocker, [`earlier: ${cause}`], { cause, log, hint });
}

/** The causes of one check's blockers: kept current while it is waited for, and read anew for the reply. */
export class LiveCauses {
  private followed: Followed[] = [];
  /** What is read to choose among many blockers. */
  private triageLookup?: LiveLookup;
  private phase: 'idle' | 'starting' | 'following' | 'closed' = 'idle';
  /** The check's latest result, and the same with its causes. */
  private plain?: CheckResult;
  private explained?: CheckResult;

  /** `listener` is told when `addTo` will give something new for the same result. */
  constructor(
    private readonly options: { cluster: Cluster; logs: LogAccess },
    private readonly listener: { onChange(missed: false): void },
  ) {}

  start(): void {
    if (this.phase !== 'idle') return;
    this.phase = 'starting';
    this.wakeIn(START_MS);
  }

  /** An object has changed, perhaps in a way that its result does not show. That matters only if it is followed. */
  onObjectChanged(ref: Matched): void {
    if (this.find(ref)) this.wakeIn();
  }

  /** A result with the causes that are known now. It stays the same object while nothing is new. */
  addTo(plain: CheckResult): CheckResult {
    if (plain !== this.plain) {
      this.plain = this.explained = plain;
      if (this.phase === 'following') this.update();
    }
    return this.explained!;
  }

  /** A blocker as it was last explained, or as it is if it is not being followed. */
  known(blocker: Blocker): Blocker {
    return this.find(blocker)?.explained[0] ?? blocker;
  }

  /** Gives the function that adds the causes to this result for a reply. It still works once this has closed. */
  forReply(plain: CheckResult): () => Promise<CheckResult> {
    const { cluster, logs } = this.options;
    const known = new Map(this.followed.flatMap(({ lookup }) => lookup.known()));
    const blockers = toExplain(plain);
    const earlier = new Map(blockers.map((blocker) => [blocker, this.find(blocker)?.lastWithLog]));
    // A reply reads only the first page of a namespace's pods, while the watch has seen them all.
    const wasBroken = blockers.filter((blocker) => this.known(blocker).isBroken);
    return async () => {
      const lookup = new ReplyLookup(LookupSource.of(cluster.connect()).replyClient, known);
      const chosen = await lookup.complete(() => triage(blockers, lookup, wasBroken));
      const explainOne = (blocker: Blocker): [Blocker, Blocker[]] => [
        blocker,
        explain(blocker, lookup, logs).map((each) => withLostLog(each, earlier.get(blocker))),
      ];
      const explained = await lookup.complete(() => new Map(chosen.map(explainOne)));
      return withBlockers(plain, brokenFirst(blockers, explained));
    };
  }

  close(): void {
    this.phase = 'closed';
    clearTimeout(waking.get(this));
    waking.delete(this);
    this.triageLookup?.close();
    for (const { lookup } of this.followed) lookup.close();
  }

  /** Looks at the causes again after a pause, so that changes which come together are handled together. */
  wakeIn(ms = waking.size > CROWD ? CROWD_SETTLE_MS : SETTLE_MS): void {
    if (this.phase === 'closed' || waking.has(this)) return;
    waking.set(
      this,
      setTimeout(() => scheduleInBackground(() => this.wake()), ms),
    );
  }

  private wake(): void {
    waking.delete(this);
    if (this.phase === 'closed') return;
    this.phase = 'following';
    const before = this.explained;
    if (this.plain) this.update();
    if (this.explained !== before) this.listener.onChange(false);
  }

  private find(ref: Matched): Followed | undefined {
    return this.followed.find(({ blocker }) => isSameObject(blocker, ref));
  }

  /** The blockers to follow. */
  private choose(blockers: Blocker[]): Blocker[] {
    // Most checks never need triage, and thousands of them should not each hold a lookup for it.
    if (!this.triageLookup && !needsTriage(blockers)) return blockers.slice(0, FOLLOWED);
    const lookup = (this.triageLookup ??= new LiveLookup(this.options.cluster, this));
    const chosen = lookup.run(() => triage(blockers, lookup));
    // Until the pods have been read, the requests for a further blocker might be spent on the wrong one.
    return lookup.loading ? chosen.filter((blocker) => this.find(blocker)) : chosen;
  }

  /** Follows the chosen blockers of the latest result, and no others. */
  private update(): void {
    const plain = this.plain!;
    const blockers = toExplain(plain);
    const hadExplained = this.followed.flatMap(({ explained }) => explained);
    const chosen = this.choose(blockers);
    const left = this.followed;
    this.followed = chosen.map((blocker) => {
      // Two API groups may each have an object of this kind and name, so each match is used once.
      const index = left.findIndex((each) => isSameObject(each.blocker, blocker));
      return this.follow(blocker, index === -1 ? undefined : left.splice(index, 1)[0]);
    });
    for (const { lookup } of left) lookup.close();

    const explained = this.followed.flatMap((followed) => followed.explained);
    const isAsBefore = this.explained !== plain && haveSameItems(explained, hadExplained);
    if (isAsBefore) return;
    const all = brokenFirst(blockers, new Map(chosen.map((blocker, at) => [blocker, this.followed[at]!.explained])));
    this.explained = haveSameItems(all, blockers) ? plain : withBlockers(plain, all);
  }

  /** Explains a blocker again only if it, its object or something that was looked up for it has changed. */
  private follow(blocker: Blocker, earlier?: Followed): Followed {
    const followed = earlier ?? {
      blocker,
      object: undefined,
      lookup: new LiveLookup(this.options.cluster, this),
      explained: [],
      pausedUntil: 0,
    };
    const { lookup } = followed;
    const { object } = blocker.finding;
    if (!lookup.hasChanged && blocker === followed.blocker && object === followed.object) return followed;
    const began = now();
    if (began < followed.pausedUntil) {
      this.wakeIn();
      return followed;
    }

    const explained = lookup.run(() => explain(blocker, lookup, this.options.logs));
    const tookMs = now() - began;
    followed.pausedUntil = tookMs > SLOW_MS ? now() + Math.min(tookMs * PAUSE_FACTOR, START_MS) : 0;
    followed.blocker = blocker;
    followed.object = object;
    if (!isDeepStrictEqual(explained, followed.explained)) followed.explained = explained;
    if (blocker.kind === 'Job' && explained[0]?.log) followed.lastWithLog = explained[0];
    return followed;
  }
}
