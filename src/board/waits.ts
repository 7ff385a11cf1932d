import type { Logger } from 'pino';
import { nameOf, type CheckResult } from '../checks/result.js';
import type { Moment, Reply } from '../params/types.js';
import { RequestError, UnavailableError } from '../util/errors.js';
import { join, oneLine, seconds } from '../util/text.js';
import type { Request } from '../wait/request.js';
import { toEnded, type OpenWait } from './listed.js';
import { Progress } from '../wait/progress.js';
import { errorReply, toAnswer, type Answer } from '../wait/reply.js';
import { WaitList } from './wait-list.js';
import { Wait } from '../wait/wait.js';

const SHUTTING_DOWN = new UnavailableError('untild is shutting down; repeat the call', 'ShuttingDown');
export const HUNG_UP = new UnavailableError('the caller hung up', 'HungUp');

/** What the log says of a wait whose messages may quote the contents of objects. */
function withoutContents({ headline, reason, blockers: [first] }: CheckResult): string {
  return oneLine(join(': ', headline, first && nameOf(first), reason));
}

/** Runs waits, and keeps the list of the open and the recent ones. */
export class Waits {
  /** Told of each wait that ends. */
  onEnd?: (reply: Reply) => void;
  readonly list = new WaitList();
  private readonly open = new Set<Wait>();
  /** The calls whose bodies are still being read. */
  private readonly arriving = new Set<AbortController>();
  private lastId = 0;
  private closing = false;

  constructor(
    private readonly max: number,
    private readonly log: Logger,
  ) {}

  get size(): number {
    return this.open.size;
  }

  /** Holds a place for a wait while `read` reads its request. `reading` aborts if untild shuts down. */
  async whileArriving<T>(read: (reading: AbortController) => Promise<T>): Promise<T> {
    this.admit();
    if (this.closing) throw SHUTTING_DOWN;
    const reading = new AbortController();
    this.arriving.add(reading);
    try {
      return await read(reading);
    } finally {
      this.arriving.delete(reading);
    }
  }

  start(request: Request, onChange?: (moment: Moment) => void): { reply: Promise<Reply>; hangUp: () => void } {
    this.admit();
    const { plan, clock, label, confidential } = request;
    const { check, title, subject } = label;
    const id = ++this.lastId;
    this.log.info({ id, check, title, subject, limit: seconds(clock.limitMs) }, 'wait started');

    const progress = new Progress(check, clock, {
      onPublicLine: (line, result) => {
        const verdict = confidential ? withoutContents(result) : line;
        this.log.info({ id, check, title, state: result.state, verdict }, 'verdict changed');
      },
      onCallerLine: onChange,
    });
    const wait = new Wait(plan, clock, (result, heldSince) => progress.update(result, heldSince));
    const listed = { id, label, limitMs: clock.limitMs, confidential, startedAt: Date.now(), progress };
    this.open.add(wait);
    this.list.add(listed);
    if (this.closing) wait.abandon(SHUTTING_DOWN);
    return { reply: this.answer(request, wait, listed), hangUp: () => wait.abandon(HUNG_UP) };
  }

  /** Ends every open wait, and any later one, as `ShuttingDown`. */
  close(): void {
    this.closing = true;
    for (const wait of this.open) wait.abandon(SHUTTING_DOWN);
    for (const reading of this.arriving) reading.abort(SHUTTING_DOWN);
  }

  private admit(): void {
    if (this.open.size + this.arriving.size < this.max) return;
    throw new RequestError(
      `${this.max} waits are open already; repeat later, or raise --max-waits`,
      429,
      'TooManyWaits',
    );
  }

  private async answer(request: Request, wait: Wait, listed: OpenWait): Promise<Reply> {
    const { progress } = listed;
    try {
      const ending = await wait.ended;
      progress.stop();
      const answer = await toAnswer(ending, request, progress.holdups);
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
    this.list.end(toEnded(listed, answer), !ok && !request.isSingleRead);
    const { id, label } = listed;
    const verdict = request.confidential ? answer.result && withoutContents(answer.result) : answer.publicMsg;
    this.log.info({ id, check, title: label.title, outcome, reason, elapsed, verdict }, 'wait ended');
    this.onEnd?.(answer.reply);
  }
}
