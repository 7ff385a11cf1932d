// The JSON that /v1/waits and /v1/overview answer with. The page imports these types too.
import type { Blocker, Holdup, Moment, Reply } from '../params/types.js';

/** What a wait, or one part of it, waits for and where it stands. */
export interface Standing {
  check: string;
  title?: string;
  subject: string;
  outcome: Reply['outcome'] | 'open';
  passed: number;
  total: number;
  msg: string;
}

/** One check under `all` or `any`. */
export interface PartListing extends Standing {
  parts?: PartListing[];
}

/** A wait on one line of the page. */
export interface Row extends Standing {
  id: number;
  elapsed: number;
  limit: number;
  started: string;
  ended?: string;
  /** A row has this only once the wait has ended. A Listing has it for an open wait too. */
  held_by: Holdup[];
  /** During an outage: the count from before it. The blockers are from that time too. */
  last_seen?: { passed: number; total: number };
}

/** A wait in full. */
export interface Listing extends Row {
  blockers: Blocker[];
  /** How many blockers there are, listed or not. */
  blocked: number;
  parts?: PartListing[];
  timeline: Moment[];
}

/** The waits of a group that have the same thing in their way. `waits` may hold only some of `count`. */
export interface CauseGroup {
  /** Names this list, to ask for more of it. */
  key: string;
  cause: string;
  count: number;
  /** The page marks it and unfolds it: few of the group have this cause, or these waits are slow. */
  standsOut: boolean;
  /** Set if these waits have taken far longer than others with their cause: their longest time, and the median. */
  slow?: { seconds: number; usual: number };
  waits: Row[];
}

/** Waits that differ only in whom they ask about, as when each host of a play asks about itself. */
export interface Heading {
  check: string;
  /** Their title, without each host's name. */
  title: string;
  /** What their subjects have in common. */
  subject: string;
  count: number;
}

export interface Group extends Heading {
  key: string;
  /** Those that stand out come first, and otherwise the rarest. */
  causes: CauseGroup[];
}

/** `groups` may hold only some of the `matching` waits. */
export interface Section {
  count: number;
  matching: number;
  groups: Group[];
}

/** One ended wait, or similar ones that ran together. */
export interface Bar extends Heading {
  /** Where it starts on the chart's axis, in seconds. */
  at: number;
  /** How long at least one of its waits was open. */
  seconds: number;
  worst: Row;
}

/** `bars` may hold only the longest of `count`. `seconds` is the length of the axis. */
export interface Chart {
  count: number;
  seconds: number;
  bars: Bar[];
}

export interface Overview {
  chart: Chart;
  open: Section;
  failed: Section;
  recent: Section;
}

/** What both routes say of the service itself. */
export interface ServiceStatus {
  started: string;
  clusters: { context: string; server?: string; state: string; watches: number; problem?: string }[];
}
