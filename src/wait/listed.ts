// What viewers are shown of one wait, while it is open and after it has ended.
import type { CheckResult } from '../checks/shared/result.js';
import { blockersOf, summary } from '../explain/summary.js';
import type { Blocker, Moment } from '../params/types.js';
import { now } from '../util/async.js';
import { generalCause } from './general-cause.js';
import type { Label } from './label.js';
import type { Progress } from './progress.js';
import { seconds, type Answer } from './reply.js';
import type { Listing, PartListing, Row } from './views.js';
import type { Request } from './waits.js';

const MAX_BLOCKERS = 100;
const HIDDEN = 'its messages may quote objects, and need a trusted caller';
const UNREAD = 'reading the current state';

function countBlocked({ blocked, parts, state }: CheckResult): number {
  if (!parts || state === 'satisfied') return blocked;
  return parts.reduce((total, part) => total + countBlocked(part.result), 0);
}

/** The parts of `all` or `any`. Their messages never quote a container's log. */
function listParts(label: Label, result: CheckResult | undefined): PartListing[] | undefined {
  const results = result?.parts ?? result?.lastSeen?.parts;
  return label.parts?.map((part, index) => {
    const own = results?.[index]?.result;
    const { check, title, subject } = part;
    const standing =
      own && !own.unread
        ? { outcome: own.state, passed: own.passed, total: own.total, msg: summary(own) }
        : { outcome: 'open' as const, passed: 0, total: 0, msg: UNREAD };
    return { check, title, subject, ...standing, parts: listParts(part, own) };
  });
}

function hideMessages(parts: PartListing[] | undefined): PartListing[] | undefined {
  return parts?.map((part) => ({ ...part, msg: HIDDEN, parts: hideMessages(part.parts) }));
}

type State = Pick<Row, 'outcome' | 'elapsed' | 'passed' | 'total'> & { endedAt?: number };
type Details = Pick<Listing, 'blockers' | 'blocked' | 'parts' | 'timeline'>;

/** A viewer who is not `trusted` is shown no container's log, and no message that may quote an object. */
export abstract class ListedWait {
  constructor(
    readonly id: number,
    readonly label: Label,
    protected readonly limitMs: number,
    protected readonly confidential: boolean,
    protected readonly startedAt: number,
  ) {}

  protected abstract state(): State;
  protected abstract details(): Details;
  protected abstract line(withLog: boolean): string;
  protected abstract generalCause(): string;

  msg(trusted: boolean): string {
    return this.confidential && !trusted ? HIDDEN : this.line(trusted);
  }

  /** What is in its way, in words that other hosts' waits would have too. */
  cause(trusted: boolean): string {
    return this.confidential && !trusted ? HIDDEN : this.generalCause();
  }

  row(trusted: boolean): Row {
    const { check, title, subject } = this.label;
    const { endedAt, ...state } = this.state();
    return {
      id: this.id,
      check,
      title,
      subject,
      ...state,
      limit: seconds(this.limitMs),
      started: new Date(this.startedAt).toISOString(),
      ended: endedAt === undefined ? undefined : new Date(endedAt).toISOString(),
      msg: this.msg(trusted),
    };
  }

  listing(trusted: boolean, maxBlockers = MAX_BLOCKERS): Listing {
    const row = this.row(trusted);
    const details = this.details();
    if (this.confidential && !trusted) {
      return { ...row, blockers: [], blocked: 0, parts: hideMessages(details.parts), timeline: [] };
    }
    const blockers = details.blockers.slice(0, maxBlockers);
    return { ...row, ...details, blockers: trusted ? blockers : blockers.map((each) => ({ ...each, log: undefined })) };
  }
}

export class OpenWait extends ListedWait {
  private readonly startedMonotonic = now();

  constructor(
    id: number,
    { label, clock, confidential }: Request,
    readonly progress: Progress,
  ) {
    super(id, label, clock.limitMs, confidential, Date.now());
  }

  /** What is left of this wait once it has its answer. It refers to nothing that the wait watched. */
  end({ reply, publicMsg, result }: Answer): EndedWait {
    const { outcome, elapsed, passed, total, msg } = reply;
    // A wait that ended unseen, as when its caller hung up, keeps what was last in its way.
    const endedUnseen = outcome === 'unknown' && reply.blockers.length === 0;
    const details = endedUnseen ? this.details() : this.detailsOf(result, reply.blockers);
    const state = { outcome, elapsed, passed, total, endedAt: Date.now() };
    const last = { state, details, msg, publicMsg, reason: reply.reason };
    return new EndedWait(this.id, this.label, this.limitMs, this.confidential, this.startedAt, last);
  }

  protected state(): State {
    const { passed = 0, total = 0 } = this.progress.result ?? {};
    return { outcome: 'open', elapsed: seconds(now() - this.startedMonotonic), passed, total };
  }

  protected details(): Details {
    return this.detailsOf(this.progress.result, this.progress.blockers());
  }

  protected line(withLog: boolean): string {
    return this.progress.line(withLog);
  }

  protected generalCause(): string {
    const { result } = this.progress;
    if (!result || result.unread) return UNREAD;
    if (result.state === 'satisfied') return 'holding';
    const [first] = blockersOf(result);
    return first ? generalCause(first) : result.reason;
  }

  private detailsOf(result: CheckResult | undefined, blockers: Blocker[]): Details {
    return {
      blockers: blockers.slice(0, MAX_BLOCKERS),
      blocked: result ? countBlocked(result.lastSeen ?? result) : 0,
      parts: listParts(this.label, result),
      timeline: this.progress.timeline,
    };
  }
}

interface LastState {
  state: State;
  details: Details;
  msg: string;
  publicMsg: string;
  reason: string;
}

/** About how many characters a blocker, a part or a line of the timeline holds beside its message. */
const ITEM_OVERHEAD = 100;

function sizeOf({ blockers, parts = [], timeline }: Details): number {
  const allParts = (some: PartListing[]): PartListing[] =>
    some.flatMap((part) => [part, ...allParts(part.parts ?? [])]);
  const lines: (Moment | PartListing)[] = [...timeline, ...allParts(parts)];
  const texts = [...lines.map(({ msg }) => msg), ...blockers.flatMap(({ message, log = [] }) => [message, ...log])];
  return texts.reduce((size, text) => size + text.length + ITEM_OVERHEAD, 0);
}

export class EndedWait extends ListedWait {
  readonly size: number;

  constructor(
    id: number,
    label: Label,
    limitMs: number,
    confidential: boolean,
    startedAt: number,
    private readonly last: LastState,
  ) {
    super(id, label, limitMs, confidential, startedAt);
    this.size = sizeOf(last.details);
  }

  protected state(): State {
    return this.last.state;
  }

  protected details(): Details {
    return this.last.details;
  }

  protected line(withLog: boolean): string {
    return withLog ? this.last.msg : this.last.publicMsg;
  }

  protected generalCause(): string {
    const { state, details, reason } = this.last;
    if (state.outcome === 'satisfied') return 'satisfied';
    const [first] = details.blockers;
    return first ? generalCause(first) : reason;
  }
}
