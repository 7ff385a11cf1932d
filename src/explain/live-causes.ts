import { isDeepStrictEqual } from 'node:util';
import type { Cluster } from '../kube/cluster.js';
import type { Blocker } from '../params/types.js';
import { now } from '../util/async.js';
import { scheduleInBackground } from '../util/slices.js';
import { join } from '../util/text.js';
import type { Blocking } from './cause.js';
import { explain, FOLLOWED } from './causes.js';
import { LiveLookup } from './live-lookup.js';
import type { LogAccess } from './logs.js';
import { LookupSource } from './lookup-source.js';
import { ReplyLookup } from './reply-lookup.js';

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

const idOf = ({ kind, namespace, name }: Blocker): string => `${kind} ${namespace} ${name}`;

/** A Job that restarts its containers in place deletes its pod when it gives up, and the log goes with that. */
function withLostLog(blocker: Blocker, earlier: Blocker | undefined): Blocker {
  if (!earlier || blocker.log || blocker.cause) return blocker;
  const { cause, log, hint } = earlier;
  return { ...blocker, message: join('; ', blocker.message, `earlier: ${cause}`), cause, log, hint };
}

/** The causes of one check's first blockers: kept current while it is waited for, and read anew for the reply. */
export class LiveCauses {
  private followed = new Map<string, Followed>();
  private phase: 'idle' | 'starting' | 'following' | 'closed' = 'idle';
  private timer?: NodeJS.Timeout;

  /** `onChange` is told when `follow` may give something new. */
  constructor(
    private readonly cluster: Cluster,
    private readonly logs: LogAccess,
    private readonly onChange: () => void,
  ) {}

  get isFollowing(): boolean {
    return this.phase === 'following';
  }

  start(): void {
    if (this.phase !== 'idle') return;
    this.phase = 'starting';
    this.later(START_MS);
  }

  /** A blocking object has changed, perhaps in a way that its result does not show. */
  touch(): void {
    if (this.isFollowing) this.later(SETTLE_MS);
  }

  /** The blockers with the causes that are known now. Those of earlier calls are no longer followed. */
  follow(blocking: Blocking[]): Blocker[] {
    const earlier = this.followed;
    this.followed = new Map();
    const explained = blocking.slice(0, FOLLOWED).flatMap((each) => {
      const id = idOf(each.blocker);
      const followed = this.followed.get(id) ?? earlier.get(id) ?? this.open(each);
      this.followed.set(id, followed);
      this.update(followed, each);
      return followed.explained;
    });
    for (const [id, { lookup }] of earlier) if (!this.followed.has(id)) lookup.close();
    return [...explained, ...blocking.slice(FOLLOWED).map(({ blocker }) => blocker)];
  }

  /** A blocker as it was last explained, or as it is if it is not being followed. */
  known(blocker: Blocker): Blocker {
    return this.followed.get(idOf(blocker))?.explained[0] ?? blocker;
  }

  /** Gives the function that explains these blockers for a reply. It still works once this has closed. */
  forReply(blocking: Blocking[]): () => Promise<Blocker[]> {
    const known = new Map([...this.followed.values()].flatMap(({ lookup }) => lookup.known()));
    const earlier = blocking.map(({ blocker }) => this.followed.get(idOf(blocker))?.lastWithLog);
    return () => {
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
    const explained = this.explainNow(followed);
    const tookMs = now() - began;
    followed.restsUntil = tookMs > CHEAP_MS ? now() + Math.min(tookMs * REST_FACTOR, START_MS) : 0;
    if (!isDeepStrictEqual(explained, followed.explained)) followed.explained = explained;
    if (blocker.kind === 'Job' && explained[0]?.log) followed.lastWithLog = explained[0];
  }

  private explainNow({ blocking, lookup }: Followed): Blocker[] {
    try {
      return lookup.run(() => explain(blocking, lookup, this.logs));
    } catch {
      // A custom resource may hold anything where a cause is looked for, and that must not end the wait.
      return [blocking.blocker];
    }
  }

  private later(ms: number): void {
    this.timer ??= setTimeout(() => scheduleInBackground(() => this.wake()), ms);
  }

  private wake(): void {
    this.timer = undefined;
    if (this.phase === 'closed') return;
    this.phase = 'following';
    this.onChange();
  }
}
