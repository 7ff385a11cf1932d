import type { CheckResult } from '../checks/result.js';
import type { Blocker } from '../params/types.js';
import { now } from '../util/async.js';
import { moreTelling, objectKey, troubleKey } from './trouble.js';

/** One object in the way for one cause, without a break. */
export interface Stay {
  key: string;
  blocker: Blocker;
  since: number;
}

/** A scene by its first blocker, for a wait that joins others. It must not keep the later scenes alive. */
const current = new WeakMap<Blocker, WeakRef<Scene>>();

/** Whether `later` only adds what has been looked up since. */
const explains = (later: Blocker, earlier: Blocker): boolean =>
  later.reason === earlier.reason && later.message.startsWith(earlier.message.replace(/\.$/, ''));

/** Since when each object of a check has blocked or passed. Waits that see the same results share their scenes. */
export class Scene {
  readonly stays: Stay[];
  /** The stays of the scene before that have ended. */
  readonly ended?: Stay[];
  /** Since when each object has passed. Those that passed in the first scene have always. */
  readonly passing?: Map<string, number>;
  private readonly blockers: Blocker[];
  private readonly passed: number;
  private next?: Scene;

  /** The scene that `result` shows, after `before`. */
  static of(result: CheckResult, before?: Scene): Scene {
    const [first] = result.blockers;
    const known = before ? [before, before.next] : [first && current.get(first)?.deref()];
    const shared = known.find((scene) => scene?.shows(result));
    if (shared) return shared;
    const scene = new Scene(result, before);
    if (before) before.next = scene;
    if (first) current.set(first, new WeakRef(scene));
    return scene;
  }

  private constructor(result: CheckResult, before?: Scene) {
    const time = now();
    const earlier = new Map(before?.stays.map((stay) => [objectKey(stay.blocker), stay]));
    this.blockers = result.blockers;
    this.passed = result.passed;
    this.stays = result.blockers.map((blocker) => {
      const stay = earlier.get(objectKey(blocker));
      const key = stay?.blocker === blocker ? stay.key : troubleKey(blocker);
      if (!stay || (stay.key !== key && !explains(blocker, stay.blocker))) return { key, blocker, since: time };
      earlier.delete(objectKey(blocker));
      return stay.blocker === blocker ? stay : { key, blocker: moreTelling(stay.blocker, blocker), since: stay.since };
    });
    if (earlier.size > 0) this.ended = [...earlier.values()];
    if (result.passed === 0) return;
    const keys = result.passing?.().map(objectKey) ?? [];
    const isSame = before?.passing?.size === keys.length && keys.every((key) => before.passing!.has(key));
    if (isSame) this.passing = before.passing;
    else this.passing = new Map(keys.map((key) => [key, before ? (before.passing?.get(key) ?? time) : -Infinity]));
  }

  private shows({ blockers, passed }: CheckResult): boolean {
    const hasSameBlockers = blockers.length === this.blockers.length;
    return passed === this.passed && hasSameBlockers && blockers.every((each, at) => each === this.blockers[at]);
  }
}
