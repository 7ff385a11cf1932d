import { type Plan, type CheckResult } from '../checks/shared/result.js';
import { ProbeWitness, type Owner, type Reading, type Report, type Witness } from './witness.js';

/** Which child speaks for the group: the first that has the earliest of these standings. */
const PRECEDENCE = {
  all: ['failed', 'refused', 'pending', 'unknown', 'satisfied'],
  any: ['satisfied', 'unknown', 'pending', 'refused', 'failed'],
};

/** `all` and `any`. Each child keeps itself fresh, so a slow one holds up no other. */
class GroupWitness implements Witness {
  private readonly children: Witness[];

  constructor(
    private readonly plan: { check: 'all' | 'any'; children: Plan[] },
    owner: Owner,
  ) {
    this.children = plan.children.map((child) => witness(child, owner));
  }

  look(): void {
    for (const child of this.children) child.look();
  }

  private decide(): { reading: Reading; culprit: number } {
    const { check, children: plans } = this.plan;
    const readings = this.children.map((child) => child.read());
    const rank = ({ verdict, refusedSince }: Reading): number =>
      PRECEDENCE[check].indexOf(refusedSince === undefined ? verdict.state : 'refused');
    const lead = readings.toSorted((a, b) => rank(a) - rank(b) || (a.heldSince ?? 0) - (b.heldSince ?? 0))[0]!;
    const culprit = readings.indexOf(lead);
    const passed = readings.filter(({ verdict }) => verdict.state === 'satisfied').length;
    const holds = lead.verdict.state === 'satisfied';
    const verdict: CheckResult = {
      state: lead.verdict.state,
      reason: lead.verdict.reason,
      headline: `${passed} of ${readings.length} checks hold`,
      parts: readings.map(({ verdict: result }, index) => ({ check: plans[index]!.check, result })),
      culprit: holds && check === 'all' ? undefined : culprit,
      passed,
      total: readings.length,
      blockers: [],
      blocked: 0,
      provisional: check === 'all' || lead.verdict.provisional,
    };
    if (holds && check === 'any') return { culprit, reading: { ...lead, verdict } };
    const reading = {
      verdict,
      seenAt: Math.min(...readings.map(({ seenAt }) => seenAt)),
      looking: readings.some(({ looking }) => looking),
      heldSince: holds ? Math.max(...readings.map(({ heldSince }) => heldSince!)) : undefined,
      refusedSince: lead.refusedSince,
    };
    return { culprit, reading };
  }

  read(): Reading {
    return this.decide().reading;
  }

  report(): Report {
    const { reading, culprit } = this.decide();
    const children = this.children.map((child) => child.report());
    return { check: this.plan.check, verdict: reading.verdict, children, culprit };
  }

  close(): void {
    for (const child of this.children) child.close();
  }
}

export function witness(plan: Plan, owner: Owner): Witness {
  return 'children' in plan ? new GroupWitness(plan, owner) : new ProbeWitness(plan, owner);
}
