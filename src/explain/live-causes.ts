import { isDeepStrictEqual } from 'node:util';
import { blockingOf, type Blocking, type CheckResult } from '../checks/result.js';
import type { Cluster } from '../kube/cluster.js';
import type { Blocker } from '../params/types.js';
import { now } from '../util/async.js';
import { fitted } from '../util/objects.js';
import { scheduleInBackground } from '../util/slices.js';
import { join } from '../util/text.js';
import { LiveLookup } from './lookup/live-lookup.js';
import type { LogAccess } from './lookup/logs.js';
import { ReplyLookup } from './lookup/reply-lookup.js';
import { LookupSource } from './lookup/source.js';
import { explain, FOLLOWED, withBlockers } from './rules/causes.js';

/** A wait that ends sooner than this looks nothing up while it is open. */
const START_MS = 1000;
/** Changes that come together, as a pod's status and its events do, make one new line. */
const SETTLE_MS = 250;
/** An explanation that goes over thousands of pods rests this many times as long as it took. */
const REST_FACTOR = 50;
const CHEAP_MS = 2;

/** One blocker that is being followed. */
interface Followed {
  blocking: Blocking;
  lookup: LiveLookup;
  explained: Blocker[];
  /** Something that it rests on has changed since. */
  isStale: boolean;
  restsUntil: number;
  /** How a Job stood when it last had a container's log to show. */
  lastWithLog?: Blocker;
}

const haveSameItems = <T>(a: T[], b: T[]): boolean => a.length === b.length && a.every((item, at) => item === b[at]);

function find(followed: Followed[], { kind, namespace, name }: Blocker): Followed | undefined {
  const isIt = (other: Blocker): boolean => other.name === name && other.kind === kind && other.namespace === namespace;
  return followed.find(({ blocking }) => isIt(blocking.blocker));
}

/** A Job that restarts its containers in place deletes its pod when it gives up, and the log goes with that. */
function withLostLog(blocker: Blocker, earlier: Blocker | undefined): Blocker {
  if (!earlier || blocker.log || blocker.cause) return blocker;
  const { cause, log, hint } = earlier;
  return { ...blocker, message: join('; ', blocker.message, `earlier: ${cause}`), cause, log, hint };
}

/** The causes of one check's first blockers: kept current while it is waited for, and read anew for the reply. */
export class LiveCauses {
  private followed: Followed[] = [];
  private phase: 'idle' | 'starting' | 'following' | 'closed' = 'idle';
  private timer?: NodeJS.Timeout;
  /** The latest result with its causes, the plain one that it was made from, and whether more may be known by now. */
  private latest?: { plain: CheckResult; explained: CheckResult; isStale: boolean };

  /** `onChange` is told when `addTo` may give something new. */
  constructor(
    private readonly cluster: Cluster,
    private readonly logs: LogAccess,
    private readonly onChange: (missed: false) => void,
  ) {}

  start(): void {
    if (this.phase !== 'idle') return;
    this.phase = 'starting';
    this.later(START_MS);
  }

  /** A blocking object has changed, perhaps in a way that its result does not show. */
  touch(): void {
    if (this.phase === 'following') this.later(SETTLE_MS);
  }

  /** A result with the causes that are known now. It stays the same object while nothing is new. */
  addTo(plain: CheckResult): CheckResult {
    if (this.phase !== 'following') return plain;
    const earlier = this.latest?.plain === plain ? this.latest.explained : undefined;
    if (earlier && !this.latest?.isStale) return earlier;
    const blockers = this.follow(blockingOf(plain));
    const explained = plain.noneMatch
      ? undefined
      : [earlier, plain].find((each) => each && haveSameItems(each.blockers, blockers));
    this.latest = { plain, explained: explained ?? withBlockers(plain, blockers), isStale: false };
    return this.latest.explained;
  }

  /** A blocker as it was last explained, or as it is if it is not being followed. */
  known(blocker: Blocker): Blocker {
    return find(this.followed, blocker)?.explained[0] ?? blocker;
  }

  /** Gives the function that explains these blockers for a reply. It still works once this has closed. */
  forReply(blocking: Blocking[]): () => Promise<Blocker[]> {
    const known = new Map(this.followed.flatMap(({ lookup }) => lookup.known()));
    const earlier = blocking.map(({ blocker }) => find(this.followed, blocker)?.lastWithLog);
    return async () => {
      const lookup = new ReplyLookup(LookupSource.of(this.cluster.connect()).replyClient, known);
      const explainOne = (each: Blocking, index: number): Blocker[] =>
        index < FOLLOWED
          ? explain(each, lookup, this.logs).map((blocker) => withLostLog(blocker, earlier[index]))
          : [each.blocker];
      return lookup.complete(() => blocking.flatMap(explainOne));
    };
  }

  close(): void {
    this.phase = 'closed';
    clearTimeout(this.timer);
    this.follow([]);
  }

  /** The blockers with the causes that are known now. Those of earlier calls are no longer followed. */
  private follow(blocking: Blocking[]): Blocker[] {
    const earlier = this.followed;
    const current: Followed[] = [];
    const explained = blocking.slice(0, FOLLOWED).flatMap((each) => {
      const followed = find(current, each.blocker) ?? find(earlier, each.blocker) ?? this.open(each);
      current.push(followed);
      this.update(followed, each);
      return followed.explained;
    });
    this.followed = fitted(current);
    for (const followed of earlier) if (!current.includes(followed)) followed.lookup.close();
    return explained.concat(blocking.slice(FOLLOWED).map(({ blocker }) => blocker));
  }

  private open(blocking: Blocking): Followed {
    const lookup = new LiveLookup(this.cluster, () => {
      followed.isStale = true;
      this.touch();
    });
    const followed: Followed = { blocking, lookup, explained: [], isStale: true, restsUntil: 0 };
    return followed;
  }

  private update(followed: Followed, blocking: Blocking): void {
    const { blocker, object } = followed.blocking;
    if (blocker !== blocking.blocker || object !== blocking.object) followed.isStale = true;
    followed.blocking = blocking;
    if (!followed.isStale) return;
    const began = now();
    if (began < followed.restsUntil) return this.later(SETTLE_MS);

    followed.isStale = false;
    const explained = followed.lookup.run(() => explain(blocking, followed.lookup, this.logs));
    const tookMs = now() - began;
    followed.restsUntil = tookMs > CHEAP_MS ? now() + Math.min(tookMs * REST_FACTOR, START_MS) : 0;
    if (!isDeepStrictEqual(explained, followed.explained)) followed.explained = explained;
    if (blocker.kind === 'Job' && explained[0]?.log) followed.lastWithLog = explained[0];
  }

  private later(ms: number): void {
    this.timer ??= setTimeout(() => scheduleInBackground(() => this.wake()), ms);
  }

  private wake(): void {
    this.timer = undefined;
    if (this.phase === 'closed') return;
    this.phase = 'following';
    if (this.latest) this.latest.isStale = true;
    this.onChange(false);
  }
}
