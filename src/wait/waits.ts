import type { Logger } from 'pino';
import type { Clock } from '../params/clock.js';
import type { Blocker, Moment, Reply } from '../params/types.js';
import { now } from '../util/async.js';
import { UnavailableError, RequestError } from '../util/errors.js';
import { errorReply, seconds, toReply, type Hinter } from './reply.js';
import { summary, type Plan, type CheckResult } from '../checks/shared/result.js';
import { Wait } from './wait.js';

const CHANGES_KEPT = 20;
const RECENT_KEPT = 50;
const OPEN_LISTED = 200;
const BLOCKERS_LISTED = 10;
const SHUTTING_DOWN = new UnavailableError('untild is shutting down; repeat the call', 'ShuttingDown');
const HUNG_UP = new UnavailableError('the caller hung up', 'HungUp');

export interface Request {
  plan: Plan;
  clock: Clock;
  /** It came by /v1/check, so "not yet" is `pending` and not `timeout`. */
  oneLook: boolean;
  format: 'json' | 'text' | 'progress';
  /** What it waits for, in words that anyone may see. */
  subject: string;
  /** Its messages may quote the contents of objects. */
  confidential: boolean;
}

/** An open or recent wait, as /v1/waits shows it. */
export interface Listing {
  id: number;
  check: string;
  subject: string;
  outcome: Reply['outcome'] | 'open';
  elapsed: number;
  limit: number;
  passed: number;
  total: number;
  msg: string;
  blockers: Blocker[];
  timeline: Moment[];
}

interface Entry {
  id: number;
  request: Request;
  wait: Wait;
  timeline: Moment[];
  verdict?: CheckResult;
}

/** Runs waits, and keeps the list of the open and the recent ones. */
export class Waits {
  /** Told of each wait that ends. */
  onEnd?: (reply: Reply) => void;
  private readonly open = new Set<Entry>();
  private readonly recent: { listing: Listing; confidential: boolean }[] = [];
  private count = 0;
  private closing = false;

  constructor(
    private readonly max: number,
    private readonly hint: Hinter,
    private readonly log: Logger,
  ) {}

  get size(): number {
    return this.open.size;
  }

  start(request: Request, onChange?: (moment: Moment) => void): { reply: Promise<Reply>; hangUp: () => void } {
    if (this.open.size >= this.max) {
      throw new RequestError(
        `${this.max} waits are open already; repeat later, or raise --max-waits`,
        429,
        'TooManyWaits',
      );
    }
    const { plan, clock, subject } = request;
    const id = ++this.count;
    this.log.info({ id, check: plan.check, subject, limit: seconds(clock.limitMs) }, 'wait started');
    const wait = new Wait(plan, clock, (verdict) => {
      entry.verdict = verdict;
      const { timeline } = entry;
      const moment = { at: seconds(now() - wait.started), msg: summary(verdict) };
      if (moment.msg === timeline.at(-1)?.msg) return;
      if (timeline.push(moment) > CHANGES_KEPT + 1) timeline.splice(1, 1);
      this.log.info({ id, check: plan.check, state: verdict.state, verdict: moment.msg }, 'verdict changed');
      onChange?.(moment);
    });
    const entry: Entry = { id, request, wait, timeline: [] };
    this.open.add(entry);
    if (this.closing) wait.abandon(SHUTTING_DOWN);
    const reply = wait.ended.then(
      async (ending) => {
        const made = await toReply(ending, request.oneLook, this.hint);
        return this.retire(entry, { ...made, timeline: entry.timeline });
      },
      (error: unknown) => {
        this.retire(entry, errorReply(plan.check, error));
        throw error;
      },
    );
    return { reply, hangUp: () => wait.abandon(HUNG_UP) };
  }

  private retire(entry: Entry, reply: Reply): Reply {
    const { check, outcome, reason, msg, elapsed, passed, total } = reply;
    this.open.delete(entry);
    const blockers = reply.blockers.slice(0, BLOCKERS_LISTED);
    const listing = { ...this.describe(entry), outcome, elapsed, passed, total, msg, blockers };
    if (this.recent.unshift({ listing, confidential: entry.request.confidential }) > RECENT_KEPT) this.recent.pop();
    this.log.info({ id: entry.id, check, outcome, reason, elapsed, verdict: msg }, 'wait ended');
    this.onEnd?.(reply);
    return reply;
  }

  private describe({ id, request, wait, verdict, timeline }: Entry): Listing {
    return {
      id,
      check: request.plan.check,
      subject: request.subject,
      outcome: 'open',
      elapsed: seconds(now() - wait.started),
      limit: seconds(request.clock.limitMs),
      passed: verdict?.passed ?? 0,
      total: verdict?.total ?? 0,
      msg: timeline.at(-1)?.msg ?? 'taking the first look',
      blockers: [],
      timeline,
    };
  }

  /** The oldest open waits and the newest ended ones. Only a trusted caller sees messages that may quote objects. */
  list(trusted: boolean): { open_count: number; open: Listing[]; recent: Listing[] } {
    const show = (listing: Listing, confidential: boolean): Listing =>
      confidential && !trusted
        ? { ...listing, msg: 'its messages may quote objects, and need a trusted caller', blockers: [], timeline: [] }
        : listing;
    const open = [...this.open].slice(0, OPEN_LISTED).map((entry) => {
      const blockers = entry.verdict?.blockers.slice(0, BLOCKERS_LISTED).map(this.hint) ?? [];
      return show({ ...this.describe(entry), blockers }, entry.request.confidential);
    });
    const recent = this.recent.map(({ listing, confidential }) => show(listing, confidential));
    return { open_count: this.open.size, open, recent };
  }

  /** Ends every open wait, and any later one, as `ShuttingDown`. */
  close(): void {
    this.closing = true;
    for (const { wait } of this.open) wait.abandon(SHUTTING_DOWN);
  }
}
