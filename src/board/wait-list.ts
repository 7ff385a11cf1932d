import type { Answer } from '../wait/reply.js';
import { toChart } from './chart.js';
import { matcher } from './filter.js';
import { History } from './history.js';
import { groupKey } from './similar-waits.js';
import { toEnded, toListing, type EndedWait, type ListedWait, type OpenWait } from './listed.js';
import { limitOf, toSection } from './overview.js';
import type { Listing, Overview } from './views.js';

/** What /v1/waits lists. /v1/waits/{id} has more of one wait, and /v1/overview counts them all. */
const OPEN_LISTED = 200;
const ENDED_LISTED = 50;
const BLOCKERS_LISTED = 10;
const BARS_LISTED = 12;

/** The open waits and the ended ones that are still kept, for viewers. */
export class WaitList {
  private readonly open = new Map<number, OpenWait>();
  /** Failures are kept apart, so that no number of passes or one-off checks pushes them out. */
  private readonly failed = new History<EndedWait>();
  private readonly others = new History<EndedWait>();
  private readonly recent: EndedWait[] = [];

  add(wait: OpenWait): void {
    this.open.set(wait.id, wait);
  }

  end(open: OpenWait, answer: Answer): void {
    const wait = toEnded(open, answer);
    const isFailure = !answer.reply.ok && !open.request.isSingleRead;
    this.open.delete(wait.id);
    (isFailure ? this.failed : this.others).add(wait, groupKey(wait));
    this.recent.unshift(wait);
    if (this.recent.length > ENDED_LISTED) this.recent.pop();
  }

  /** The oldest open waits, the newest ended ones, and the newest failures. */
  latest(trusted: boolean): { open_count: number; open: Listing[]; recent: Listing[]; failed: Listing[] } {
    const show = (waits: ListedWait[], count: number): Listing[] =>
      waits.slice(0, count).map((wait) => toListing(wait, trusted, BLOCKERS_LISTED));
    return {
      open_count: this.open.size,
      open: show([...this.open.values()], OPEN_LISTED),
      recent: show(this.recent, ENDED_LISTED),
      failed: show(this.failed.newestFirst(), ENDED_LISTED),
    };
  }

  find(id: number, trusted: boolean): Listing | undefined {
    const wait =
      this.open.get(id) ?? this.failed.get(id) ?? this.others.get(id) ?? this.recent.find((each) => each.id === id);
    return wait && toListing(wait, trusted);
  }

  overview(filter: string, trusted: boolean, more: string[] = []): Overview {
    const viewer = { trusted, more };
    const matches = matcher(filter, trusted);
    const failed = this.failed.newestFirst().filter(matches);
    const others = this.others.newestFirst().filter(matches);
    return {
      open: toSection('open', this.open.size, [...this.open.values()].filter(matches), viewer),
      failed: toSection('failed', this.failed.count, failed, viewer),
      recent: toSection('recent', this.others.count, others, viewer),
      chart: toChart([...failed, ...others], limitOf('chart', BARS_LISTED, viewer), trusted),
    };
  }
}
