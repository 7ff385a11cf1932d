import type { CheckResult, PartResult } from '../checks/result.js';
import { blockersOf } from '../explain/summary.js';
import type { Selection } from '../kube/selection/selection.js';
import { CheckPart, type CheckPlan } from './check-part.js';
import type { Owner, Part, Report, Status } from './part.js';

interface GroupPlan {
  check: 'all' | 'any';
  children: Plan[];
}

/** A validated request: one check, or several together. */
export type Plan = CheckPlan | GroupPlan;

/** The group takes its state from one child: the one whose state comes first in this list. */
const PRECEDENCE = {
  all: ['failed', 'refused', 'pending', 'unknown', 'satisfied'],
  any: ['satisfied', 'unknown', 'pending', 'refused', 'failed'],
};

/** Where a group is held by several pending parts, its message is about the first that is broken, if any is. */
export function withBrokenPartFirst(result: CheckResult): CheckResult {
  const { parts = [], culprit = -1 } = result;
  const isBroken = (part: PartResult): boolean =>
    part.result.state === 'pending' && blockersOf(part.result)[0]?.isBroken === true;
  const broken = parts[culprit]?.result.state === 'pending' ? parts.findIndex(isBroken) : -1;
  const lead = broken === -1 ? result.culprit : broken;
  return { ...result, culprit: lead, reason: parts[lead ?? -1]?.result.reason ?? result.reason };
}

/** `all` and `any`. Each child keeps itself fresh, so a slow one holds up no other. */
class GroupPart implements Part {
  private readonly children: Part[];

  constructor(
    private readonly plan: GroupPlan,
    owner: Owner,
  ) {
    this.children = plan.children.map((child) => createPart(child, owner));
  }

  refresh(): void {
    for (const child of this.children) child.refresh();
  }

  /** The children of `all` are read at different times, so one more read of each confirms that they hold together. */
  needsConfirming(): boolean {
    return this.plan.check === 'all' || this.leadingChild().needsConfirming();
  }

  confirm(): void {
    if (this.plan.check === 'all') this.refresh();
    else this.leadingChild().confirm();
  }

  watch(): void {
    for (const child of this.children) child.watch();
  }

  giveUp(): void {
    for (const child of this.children) child.giveUp();
  }

  selections(): Selection[][] {
    return this.children.flatMap((child) => child.selections());
  }

  close(): void {
    for (const child of this.children) child.close();
  }

  status(): Status {
    const statuses = this.children.map((child) => child.status());
    const leader = this.leaderOf(statuses);
    const lead = statuses[leader]!;
    const result = this.resultOf(statuses, leader);
    const holds = result.state === 'satisfied';
    if (holds && this.plan.check === 'any') return { ...lead, result };
    return {
      result,
      readAt: Math.min(...statuses.map(({ readAt }) => readAt)),
      isReading: statuses.some(({ isReading }) => isReading),
      heldSince: holds ? Math.max(...statuses.map(({ heldSince }) => heldSince!)) : undefined,
      refusedSince: lead.refusedSince,
    };
  }

  report(): Report {
    // `report` may bring a child up to date, so the statuses are read after it.
    const children = this.children.map((child) => child.report());
    const statuses = this.children.map((child) => child.status());
    const contexts = new Set(children.flatMap(({ context }) => context ?? []));
    const [context] = contexts.size === 1 ? contexts : [];
    return { check: this.plan.check, context, result: this.resultOf(statuses, this.leaderOf(statuses)), children };
  }

  private leadingChild(): Part {
    return this.children[this.leaderOf(this.children.map((child) => child.status()))]!;
  }

  /** Among children in the same state, the one that has held the longest leads. */
  private leaderOf(statuses: Status[]): number {
    const rank = ({ result, refusedSince }: Status): number =>
      PRECEDENCE[this.plan.check].indexOf(refusedSince === undefined ? result.state : 'refused');
    const [lead] = statuses.toSorted((a, b) => rank(a) - rank(b) || (a.heldSince ?? 0) - (b.heldSince ?? 0));
    return statuses.indexOf(lead!);
  }

  private resultOf(statuses: Status[], leader: number): CheckResult {
    const { check, children } = this.plan;
    const lead = statuses[leader]!.result;
    const passed = statuses.filter(({ result }) => result.state === 'satisfied').length;
    const allHold = check === 'all' && lead.state === 'satisfied';
    return withBrokenPartFirst({
      state: lead.state,
      reason: lead.reason,
      headline: `${passed} of ${statuses.length} checks hold`,
      parts: statuses.map(({ result }, index) => ({ check: children[index]!.check, result })),
      culprit: allHold ? undefined : leader,
      passed,
      total: statuses.length,
      blockers: [],
      blocked: 0,
    });
  }
}

export function createPart(plan: Plan, owner: Owner): Part {
  return 'children' in plan ? new GroupPart(plan, owner) : new CheckPart(plan, owner);
}
