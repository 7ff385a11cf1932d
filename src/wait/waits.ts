import type { Logger } from 'pino';
import type { Clock } from '../params/clock.js';
import type { Moment, Reply } from '../params/types.js';
import { RequestError, UnavailableError } from '../util/errors.js';
import type { Plan } from './group.js';
import type { Label } from './label.js';
import { OpenWait } from './listed.js';
import { Progress } from './progress.js';
import { errorReply, seconds, toAnswer, type Answer } from './reply.js';
import { WaitList } from './wait-list.js';
import { Wait } from './wait.js';

const SHUTTING_DOWN = new UnavailableError('untild is shutting down; repeat the call', 'ShuttingDown');
const HUNG_UP = new UnavailableError('the caller hung up', 'HungUp');

export interface Request {
  plan: Plan;
  clock: Clock;
  /** It came by /v1/check, so "not yet" is `pending` and not `timeout`. */
  isSingleRead: boolean;
  format: 'json' | 'text' | 'progress' | 'ndjson';
  label: Label;
  /** Its messages may quote the contents of objects. */
  confidential: boolean;
}

/** Runs waits, and keeps the list of the open and the recent ones. */
export class Waits {
  /** Told of each wait that ends. */
  onEnd?: (reply: Reply) => void;
  readonly list = new WaitList();
  private readonly open = new Set<Wait>();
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
    const { plan, clock } = request;
    const { check, title, subject } = request.label;
    const id = ++this.lastId;
    this.log.info({ id, check, title, subject, limit: seconds(clock.limitMs) }, 'wait started');

    const progress = new Progress(clock.stableMs, {
      onPublicLine: (verdict, { state }) => this.log.info({ id, check, title, state, verdict }, 'verdict changed'),
      onCallerLine: onChange,
    });
    const wait = new Wait(plan, clock, (result, heldSince) => progress.update(result, heldSince));
    const listed = new OpenWait(id, request, progress);
    this.open.add(wait);
    this.list.add(listed);
    if (this.closing) wait.abandon(SHUTTING_DOWN);
    return { reply: this.answer(request, wait, listed), hangUp: () => wait.abandon(HUNG_UP) };
  }

  /** Ends every open wait, and any later one, as `ShuttingDown`. */
  close(): void {
    this.closing = true;
    for (const wait of this.open) wait.abandon(SHUTTING_DOWN);
  }

  private async answer(request: Request, wait: Wait, listed: OpenWait): Promise<Reply> {
    const { progress } = listed;
    try {
      const ending = await wait.ended;
      progress.stop();
      const answer = await toAnswer(ending, request);
      answer.reply.timeline = progress.timeline;
      this.retire(request, wait, listed, answer);
      return answer.reply;
    } catch (error) {
      progress.stop();
      const reply = errorReply(request.plan.check, error);
      this.retire(request, wait, listed, { reply, publicMsg: reply.msg });
      throw error;
    }
  }

  private retire(request: Request, wait: Wait, listed: OpenWait, answer: Answer): void {
    const { check, ok, outcome, reason, elapsed } = answer.reply;
    this.open.delete(wait);
    this.list.end(listed.end(answer), !ok && !request.isSingleRead);
    const { id, label } = listed;
    this.log.info({ id, check, title: label.title, outcome, reason, elapsed, verdict: answer.publicMsg }, 'wait ended');
    this.onEnd?.(answer.reply);
  }
}
