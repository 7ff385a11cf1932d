import type { Logger } from 'pino';
import type { Reply } from '../params/types.js';
import { RequestError, UnavailableError } from '../util/errors.js';
import { OpenWait, type Caller } from './open-wait.js';
import type { Request } from './plan.js';
import type { Answer } from './reply.js';

const SHUTTING_DOWN = new UnavailableError('untild is shutting down; repeat the call', 'ShuttingDown');
export const HUNG_UP = new UnavailableError('the caller hung up', 'HungUp');

/** Keeps the waits for viewers. */
interface List {
  add(wait: OpenWait): void;
  end(wait: OpenWait, answer: Answer): void;
}

/** Starts waits, up to a limit, and ends them all at shutdown. */
export class Waits {
  /** Told of each wait that ends. */
  onEnd?: (reply: Reply) => void;
  private readonly open = new Set<OpenWait>();
  /** The calls whose bodies are still being read. */
  private readonly arriving = new Set<AbortController>();
  private lastId = 0;
  private closing = false;

  constructor(
    private readonly max: number,
    readonly log: Logger,
    private readonly list: List,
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

  start(request: Request, caller: Caller): OpenWait {
    this.admit();
    const wait = new OpenWait(++this.lastId, request, caller, this);
    this.open.add(wait);
    this.list.add(wait);
    if (this.closing) wait.abandon(SHUTTING_DOWN);
    return wait;
  }

  /** Takes note that a wait has its answer. */
  retire(wait: OpenWait, answer: Answer): void {
    this.open.delete(wait);
    this.list.end(wait, answer);
    this.onEnd?.(answer.reply);
  }

  /** Ends every open wait, and any later one, as `ShuttingDown`. */
  close(): void {
    this.closing = true;
    for (const wait of this.open) wait.abandon(SHUTTING_DOWN);
    for (const reading of this.arriving) reading.abort(SHUTTING_DOWN);
  }

  private admit(): void {
    if (this.open.size + this.arriving.size < this.max) return;
    const message = `${this.max} waits are open already; repeat later, or raise --max-waits`;
    throw new RequestError(message, 429, 'TooManyWaits');
  }
}
