// What viewers are shown of one wait, while it is open and after it has ended. A viewer who is not `trusted` is
// shown no container's log, and no message that may quote an object.
import { toShown } from '../checks/blocker.js';
import type { CheckResult } from '../checks/result.js';
import { blockersOf, summary } from '../explain/summary.js';
import type { Blocker, Moment, Reply } from '../params/types.js';
import { now } from '../util/async.js';
import { causeOf, HELD_SECONDS } from '../util/blocker-text.js';
import { seconds } from '../util/text.js';
import type { Label } from '../wait/label.js';
import type { OpenWait as Running } from '../wait/open-wait.js';
import type { Request } from '../wait/plan.js';
import { asLastSeen, UNREAD, type Progress } from '../wait/progress.js';
import type { Answer } from '../wait/reply.js';
import { causesOf, type Cause } from './causes.js';
import type { Listing, PartListing, Row } from './views.js';

const MAX_BLOCKERS = 100;
const HIDDEN = 'its messages may quote objects, and need a trusted caller';
/** What stands for the cause of a wait that has nothing in its way. */
export const NO_CAUSE = { passed: 'satisfied', holding: 'holding', unread: UNREAD };

type Counts = Pick<Row, 'outcome' | 'elapsed' | 'passed' | 'total' | 'last_seen'>;
type Details = Pick<Listing, 'blockers' | 'blocked' | 'parts' | 'timeline' | 'held_by'>;

export type OpenWait = Pick<Running, 'id' | 'request' | 'startedAt' | 'progress'>;

/** It keeps none of the objects that the wait watched. */
export interface EndedWait {
  id: number;
  request: Pick<Request, 'label' | 'clock' | 'confidential'>;
  startedAt: number;
  progress?: undefined;
  endedAt: number;
  state: Counts;
  details: Details;
  msg: string;
  publicMsg: string;
  causes: Cause[];
  size: number;
}

export type ListedWait = OpenWait | EndedWait;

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

function detailsOf({ request, progress }: OpenWait, result: CheckResult | undefined): Details {
  return {
    blockers: result ? blockersOf(asLastSeen(result)).slice(0, MAX_BLOCKERS).map(toShown) : [],
    blocked: result ? countBlocked(asLastSeen(result)) : 0,
    parts: listParts(request.label, result),
    timeline: progress.timeline,
    held_by: progress.holdups?.list(now()) ?? [],
  };
}

function currentDetails(wait: ListedWait): Details {
  return wait.progress ? detailsOf(wait, wait.progress.result) : wait.details;
}

/** About how many characters a blocker, a part or a line of the timeline holds beside its message. */
const ITEM_OVERHEAD = 100;

function sizeOf({ blockers, parts = [], timeline, held_by }: Details): number {
  const allParts = (some: PartListing[]): PartListing[] =>
    some.flatMap((part) => [part, ...allParts(part.parts ?? [])]);
  const lines: (Moment | PartListing)[] = [...timeline, ...allParts(parts)];
  const texts = [
    ...lines.map(({ msg }) => msg),
    ...[...blockers, ...held_by].flatMap(({ message, log = [] }: Blocker) => [message, ...log]),
  ];
  return texts.reduce((size, text) => size + text.length + ITEM_OVERHEAD, 0);
}

function lastCount(result: CheckResult | undefined): Row['last_seen'] {
  const seen = result && asLastSeen(result);
  return seen && seen !== result ? { passed: seen.passed, total: seen.total } : undefined;
}

function endedCauses({ ok, reason, held_by: [longest] }: Reply, result: CheckResult | undefined): Cause[] {
  if (!ok && (!result || result.state === 'satisfied')) return [{ reason }];
  // A blocker would keep its object in memory.
  if (!ok) return causesOf(result!).map(({ name, reason, message }) => ({ name, reason, message }));
  if (!longest || longest.seconds < HELD_SECONDS) return [{ reason: NO_CAUSE.passed }];
  return [{ name: longest.name, reason: `satisfied, after ${causeOf(longest)}` }];
}

/** What is left of a wait once it has its answer. */
export function toEnded(wait: OpenWait, { reply, publicMsg, result }: Answer): EndedWait {
  const { id, startedAt } = wait;
  const { label, clock, confidential } = wait.request;
  const { outcome, elapsed, passed, total, msg, blockers, held_by } = reply;
  // A wait that ended with no result, as when its caller hung up, keeps its last blockers.
  const endedUnseen = outcome === 'unknown' && blockers.length === 0;
  const details = { ...detailsOf(wait, endedUnseen ? wait.progress.result : result), held_by };
  const state = { outcome, elapsed, passed, total, last_seen: lastCount(result) };
  const causes = endedCauses(reply, result && asLastSeen(result));
  const [endedAt, size] = [Date.now(), sizeOf(details)];
  return {
    id,
    request: { label, clock, confidential },
    startedAt,
    endedAt,
    state,
    details,
    msg,
    publicMsg,
    causes,
    size,
  };
}

export const isHidden = ({ request }: ListedWait, trusted: boolean): boolean => request.confidential && !trusted;

export function lineOf(wait: ListedWait, trusted: boolean): string {
  if (isHidden(wait, trusted)) return HIDDEN;
  if (wait.progress) return wait.progress.line(trusted);
  return trusted ? wait.msg : wait.publicMsg;
}

/** What is in its way, or held it before it passed. */
export function causesShown(wait: ListedWait, trusted: boolean): Cause[] {
  if (isHidden(wait, trusted)) return [{ reason: HIDDEN }];
  if (!wait.progress) return wait.causes;
  const { result } = wait.progress;
  if (!result || result.unread) return [{ reason: NO_CAUSE.unread }];
  return result.state === 'satisfied' ? [{ reason: NO_CAUSE.holding }] : causesOf(result);
}

function openState({ result, clock }: Progress): Counts {
  const { passed = 0, total = 0 } = result ?? {};
  return { outcome: 'open', elapsed: seconds(now() - clock.arrivedAt), passed, total, last_seen: lastCount(result) };
}

export function toRow(wait: ListedWait, trusted: boolean): Row {
  const { check, title, subject } = wait.request.label;
  return {
    id: wait.id,
    check,
    title,
    subject,
    ...(wait.progress ? openState(wait.progress) : wait.state),
    limit: seconds(wait.request.clock.limitMs),
    started: new Date(wait.startedAt).toISOString(),
    ended: wait.progress ? undefined : new Date(wait.endedAt).toISOString(),
    msg: lineOf(wait, trusted),
    held_by: wait.progress || isHidden(wait, trusted) ? [] : wait.details.held_by,
  };
}

export function toListing(wait: ListedWait, trusted: boolean, maxBlockers = MAX_BLOCKERS): Listing {
  const row = toRow(wait, trusted);
  const details = currentDetails(wait);
  if (isHidden(wait, trusted)) {
    return { ...row, blockers: [], blocked: 0, parts: hideMessages(details.parts), timeline: [] };
  }
  const blockers = details.blockers.slice(0, maxBlockers);
  return { ...row, ...details, blockers: trusted ? blockers : blockers.map((each) => ({ ...each, log: undefined })) };
}
