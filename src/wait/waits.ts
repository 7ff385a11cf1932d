import type { Logger } from 'pino';
import type { LogAccess } from '../explain/logs.js';
import type { Clock } from '../params/clock.js';
import type { Blocker, Moment, Reply } from '../params/types.js';
import { now } from '../util/async.js';
import { RequestError, UnavailableError } from '../util/errors.js';
import type { Plan } from './group.js';
import { Progress } from './progress.js';
import { errorReply, seconds, toAnswer, type Answer } from './reply.js';
import { Wait } from './wait.js';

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
  format: 'json' | 'text' | 'progress' | 'ndjson';
  /** What it waits for, in words that anyone may see. */
  subject: string;
  /** Its messages may quote the contents of objects. */
  confidential: boolean;
  logs: LogAccess;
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

/** A listing in full, and what it takes to show it to a viewer who may not read contents. */
interface Shown {
  listing: Listing;
  publicMsg: string;
  confidential: boolean;
}

interface OpenWait {
  id: number;
  request: Request;
  wait: Wait;
  progress: Progress;
}

/** The listing without containers' logs, and without any message that may quote an object. */
function forUntrustedViewer({ listing, publicMsg, confidential }: Shown): Listing {
  if (confidential) {
    return { ...listing, msg: 'its messages may quote objects, and need a trusted caller', blockers: [], timeline: [] };
  }
  return { ...listing, msg: publicMsg, blockers: listing.blockers.map((blocker) => ({ ...blocker, log: undefined })) };
}

function showOpen({ id, request, wait, progress }: OpenWait): Shown {
  const listing: Listing = {
    id,
    check: request.plan.check,
    subject: request.subject,
    outcome: 'open',
    elapsed: seconds(now() - wait.started),
    limit: seconds(request.clock.limitMs),
    passed: progress.result?.passed ?? 0,
    total: progress.result?.total ?? 0,
    msg: progress.line(true),
    blockers: progress.blockers().slice(0, BLOCKERS_LISTED),
    timeline: progress.timeline,
  };
  return { listing, publicMsg: progress.line(false), confidential: request.confidential };
}

function showEnded(open: OpenWait, { reply, publicMsg }: Answer): Shown {
  const { listing, confidential } = showOpen(open);
  const { outcome, elapsed, passed, total, msg } = reply;
  // A wait that ended unseen, as when its caller hung up, keeps what was last in its way.
  const endedUnseen = outcome === 'unknown' && reply.blockers.length === 0;
  const blockers = endedUnseen ? listing.blockers : reply.blockers.slice(0, BLOCKERS_LISTED);
  return { listing: { ...listing, outcome, elapsed, passed, total, msg, blockers }, publicMsg, confidential };
}

/** Runs waits, and keeps the list of the open and the recent ones. */
export class Waits {
  /** Told of each wait that ends. */
  onEnd?: (reply: Reply) => void;
  private readonly open = new Set<OpenWait>();
  private readonly recent: Shown[] = [];
  private lastId = 0;
  private closing = false;

  constructor(
    private readonly max: number,
    private readonly log: Logger,
  ) {}

  get size(): number {
    return this.open.size;
  }

  start(request: Request, onChange?: (moment: Moment) => void): { reply: Promise<Reply>; hangUp: () => void } {
    if (this.open.size >= this.max) {
      const message = `${this.max} waits are open already; repeat later, or raise --max-waits`;
      throw new RequestError(message, 429, 'TooManyWaits');
    }
    const { plan, clock, subject } = request;
    const { check } = plan;
    const id = ++this.lastId;
    this.log.info({ id, check, subject, limit: seconds(clock.limitMs) }, 'wait started');

    const progress = new Progress(clock.stableMs, {
      onPublicLine: (verdict, { state }) => this.log.info({ id, check, state, verdict }, 'verdict changed'),
      onCallerLine: onChange,
    });
    const wait = new Wait(plan, clock, (result, heldSince) => progress.update(result, heldSince));
    const open = { id, request, wait, progress };
    this.open.add(open);
    if (this.closing) wait.abandon(SHUTTING_DOWN);
    return { reply: this.answer(open), hangUp: () => wait.abandon(HUNG_UP) };
  }

  /** The oldest open waits and the newest ended ones. */
  list(trusted: boolean): { open_count: number; open: Listing[]; recent: Listing[] } {
    const forViewer = (shown: Shown): Listing => (trusted ? shown.listing : forUntrustedViewer(shown));
    const open = [...this.open].slice(0, OPEN_LISTED).map(showOpen);
    return { open_count: this.open.size, open: open.map(forViewer), recent: this.recent.map(forViewer) };
  }

  /** Ends every open wait, and any later one, as `ShuttingDown`. */
  close(): void {
    this.closing = true;
    for (const { wait } of this.open) wait.abandon(SHUTTING_DOWN);
  }

  private async answer(open: OpenWait): Promise<Reply> {
    const { request, wait, progress } = open;
    try {
      const ending = await wait.ended;
      progress.stop();
      const answer = await toAnswer(ending, request);
      answer.reply.timeline = progress.timeline;
      this.retire(open, answer);
      return answer.reply;
    } catch (error) {
      progress.stop();
      const reply = errorReply(request.plan.check, error);
      this.retire(open, { reply, publicMsg: reply.msg });
      throw error;
    }
  }

  private retire(open: OpenWait, answer: Answer): void {
    const { check, outcome, reason, elapsed } = answer.reply;
    this.open.delete(open);
    this.recent.unshift(showEnded(open, answer));
    if (this.recent.length > RECENT_KEPT) this.recent.pop();
    this.log.info({ id: open.id, check, outcome, reason, elapsed, verdict: answer.publicMsg }, 'wait ended');
    this.onEnd?.(answer.reply);
  }
}
