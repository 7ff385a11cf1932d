import type { Logger } from 'pino';
import type { CheckResult } from '../checks/result.js';
import type { Reply } from '../params/types.js';
import { nameOf } from '../util/blocker-text.js';
import type { UnavailableError } from '../util/errors.js';
import { join, oneLine, seconds } from '../util/text.js';
import type { Request } from './plan.js';
import { Progress, type LineReader } from './progress.js';
import { errorReply, toAnswer, type Answer } from './reply.js';
import { Wait, type Ending, type Observer } from './wait.js';

/** Whoever asked for a wait. It gets either the reply or an error, as for a request that turns out to be bad. */
export interface Caller extends LineReader {
  onReply(reply: Reply): void;
  onError(error: unknown): void;
}

/** What the log says of a wait whose messages may quote the contents of objects. */
function withoutContents({ headline, reason, blockers: [first] }: CheckResult): string {
  return oneLine(join(': ', headline, first && nameOf(first), reason));
}

/** A wait from its start to its reply. It keeps the caller and the log informed. */
export class OpenWait implements Observer {
  readonly startedAt = Date.now();
  readonly progress: Progress;
  private readonly wait: Wait;

  constructor(
    readonly id: number,
    readonly request: Request,
    private readonly caller: Caller,
    private readonly waits: { log: Logger; retire(wait: OpenWait, answer: Answer): void },
  ) {
    const { plan, clock, label } = request;
    const { check, title, subject } = label;
    waits.log.info({ id, check, title, subject, limit: seconds(clock.limitMs) }, 'wait started');
    this.progress = new Progress(check, clock, caller);
    this.wait = new Wait(plan, clock, this);
  }

  /** Ends the wait without an answer from its source. */
  abandon(why: UnavailableError): void {
    this.wait.abandon(why);
  }

  onResult(result: CheckResult, heldSince?: number): void {
    const line = this.progress.update(result, heldSince);
    if (!line) return;
    const { label, confidential } = this.request;
    const [{ check, title }, verdict] = [label, confidential ? withoutContents(result) : line];
    this.waits.log.info({ id: this.id, check, title, state: result.state, verdict }, 'verdict changed');
  }

  onEnd(ending: Ending | Error): void {
    this.progress.stop();
    this.answer(ending)
      .then((reply) => this.caller.onReply(reply))
      .catch((error: unknown) => this.caller.onError(error));
  }

  private async answer(ending: Ending | Error): Promise<Reply> {
    try {
      if (ending instanceof Error) throw ending;
      const answer = await toAnswer(ending, this.request, this.progress.holdups);
      answer.reply.timeline = this.progress.timeline;
      this.retire(answer);
      return answer.reply;
    } catch (error) {
      const reply = errorReply(this.request.plan.check, error);
      this.retire({ reply, publicMsg: reply.msg });
      throw error;
    }
  }

  private retire(answer: Answer): void {
    const { label, confidential } = this.request;
    const { check, outcome, reason, elapsed } = answer.reply;
    const verdict = confidential ? answer.result && withoutContents(answer.result) : answer.publicMsg;
    this.waits.log.info({ id: this.id, check, title: label.title, outcome, reason, elapsed, verdict }, 'wait ended');
    this.waits.retire(this, answer);
  }
}
