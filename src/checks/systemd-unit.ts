import type { SystemdUnitParams } from '../params/types.js';
import type { Unit, Units } from '../host/systemd.js';
import { ACTIVE_STATES } from '../query/unit-states.js';
import { RequestError } from '../util/errors.js';
import { join, oneLine, quote } from '../util/text.js';
import type { Excerpt, PollCheck, Sources } from './check.js';
import { describeRestarts, provingMs } from './objects/crash-loop.js';
import { PASS, pending, type Finding, type ObjectResult } from './result.js';
import { GONE_SINCE_MARK, Marks, restartParams, type Instance } from './set/marks.js';
import { resultOf } from './set/tally.js';

/** Names that systemctl would not take for a unit: a number, a template, or a glob's leftover `!` or `]`. */
const NOT_A_UNIT = /^\d+$|^[^*?[]*(@(\.[a-z]+)?$|[!\]])/;

/** The types of job that leave a unit in each state. */
const HARMLESS_JOBS = {
  active: ['start', 'reload', 'verify-active', 'nop'],
  inactive: ['stop', 'verify-active', 'nop'],
};
const MAX_NAMES_LENGTH = 300;
/** Enough to reach above a stack trace. */
const JOURNAL_LINES = 200;

interface KnownUnit extends Unit {
  lastRunMs?: number;
  /** The last lines of the run that ended. */
  excerpt?: Excerpt;
}

/** NRestarts would not do: it counts only automatic restarts, and `systemctl restart` resets it. */
function instanceOf({ properties: unit }: Unit, bootId: string): Instance {
  // systemd 219 has no InvocationID. A slice has no main process, and an init script's start time stays 0.
  const started = Number(unit.ExecMainStartTimestampMonotonic) || unit.ActiveEnterTimestampMonotonic;
  return [unit.InvocationID || `${bootId} ${started}`];
}

function describeState({ properties: unit }: Unit): string {
  const hasFailed = unit.Result && unit.Result !== 'success';
  const failure = hasFailed && `result ${unit.Result}, exit status ${unit.ExecMainStatus ?? 0}`;
  return join(', ', `it is ${unit.ActiveState} (${unit.SubState})`, failure);
}

function startedAt(unit: Unit): string {
  const started = unit.properties.ExecMainStartTimestamp || unit.properties.ActiveEnterTimestamp;
  return join(', ', started && `started ${started}`, describeState(unit));
}

/** A unit whose file was removed may still be running. */
function exists({ properties, processes }: Unit): boolean {
  return properties.LoadState !== 'not-found' || properties.ActiveState !== 'inactive' || processes > 0;
}

function evaluateJob(unit: Unit, wanted: SystemdUnitParams['state']): ObjectResult {
  if (!unit.job || HARMLESS_JOBS[wanted].includes(unit.job)) return PASS;
  return pending('JobQueued', `${describeState(unit)}, but a ${unit.job} job is queued`);
}

/** A unit in a restart loop is active whenever it runs. So its run must last a while, as a container's must. */
function briefRun({ properties, run, lastRunMs = NaN }: KnownUnit): ObjectResult | undefined {
  const restarts = Number(properties.NRestarts ?? 0);
  const neededMs = provingMs(restarts, lastRunMs);
  if (neededMs === 0 || !run || run.ms >= neededMs) return undefined;
  return pending('CrashLooping', `it ${describeRestarts(restarts, neededMs)}`);
}

/** Which of its runs ended in a crash that is in the way, if any. */
function crashedRun(unit: KnownUnit): 'newest' | 'before' | undefined {
  const { ActiveState: state, SubState: subState = '', NRestarts: restarts } = unit.properties;
  if (state === 'failed' || subState.startsWith('auto-restart')) return 'newest';
  return (state === 'activating' && Number(restarts) > 0) || briefRun(unit) ? 'before' : undefined;
}

/** Adds what the journal knows of a unit that has failed or may be in a loop. */
export async function withHistory(unit: Unit, sources: Sources, signal: AbortSignal): Promise<KnownUnit> {
  const known = briefRun(unit) ? { ...unit, lastRunMs: await sources.readLastRunMs(unit, signal) } : unit;
  const crashed = crashedRun(known);
  if (!crashed) return known;
  const read = crashed === 'newest' ? sources.readJournal : sources.readRunBefore;
  const excerpt = await sources.excerpt(
    () => read(unit, JOURNAL_LINES, signal),
    () => sources.readFirstRun(unit, JOURNAL_LINES, signal),
  );
  return { ...known, excerpt };
}

export function evaluateActive(unit: KnownUnit): ObjectResult {
  const state = unit.properties.ActiveState ?? '';
  const reason = state === 'failed' ? 'UnitFailed' : 'UnitNotActive';
  const blocker = ACTIVE_STATES.includes(state) ? briefRun(unit) : pending(reason, describeState(unit));
  return blocker ? { ...blocker, ...unit.excerpt } : evaluateJob(unit, 'active');
}

function evaluateInactive(unit: Unit): ObjectResult {
  const state = unit.properties.ActiveState ?? '';
  if (state !== 'inactive' && state !== 'failed') return pending('UnitActive', describeState(unit));
  if (unit.processes === 0) return evaluateJob(unit, 'inactive');
  const left = unit.processes === 1 ? 'a process' : `${unit.processes} processes`;
  return pending('CgroupNotEmpty', `${describeState(unit)}, but its cgroup still holds ${left}`);
}

/** The result for a name or glob that matches no unit. Undefined leaves it out. */
function evaluateNoMatch(isGlob: boolean, { state, missing_ok }: SystemdUnitParams): ObjectResult | undefined {
  if (state === 'inactive' && (isGlob || missing_ok)) return PASS;
  if (isGlob) return pending('NotFound', 'no unit matches');
  return missing_ok ? undefined : pending('NotFound', 'systemd knows no such unit');
}

/** A glob does not see a unit that was stopped and unloaded, so a pass says which ones it saw. */
function describeGlobs(matches: Units['matches']): string {
  const described = matches.map(({ pattern, glob, units }) => {
    const names = units.filter(exists).map(({ properties }) => properties.Id);
    return glob ? `${pattern} matches ${names.join(', ') || 'no loaded unit'}` : undefined;
  });
  return oneLine(join('; ', ...described), MAX_NAMES_LENGTH);
}

export function systemdUnit(params: SystemdUnitParams, hostname: string): PollCheck<Units> {
  const { unit: patterns, state } = params;
  const unfit = patterns.find((name) => NOT_A_UNIT.test(name));
  if (unfit) {
    throw new RequestError(`unit: ${quote(unfit)} names no unit; write as in kubelet.service or getty@*.service`);
  }
  const marks = new Marks(['systemd-unit', hostname, patterns], restartParams(params));
  const item = (name: string, result: ObjectResult): Finding => ({ ref: { kind: 'Unit', name }, result });
  return {
    everyMs: 250,
    async observe(sources, signal) {
      const observed = await sources.readUnits(patterns, state === 'inactive', signal);
      if (state === 'inactive') return observed;
      for (const { units } of observed.matches) {
        // One at a time, since a glob may match many units that have failed.
        for (const [index, unit] of units.entries()) units[index] = await withHistory(unit, sources, signal);
      }
      return observed;
    },
    evaluate({ bootId, matches }) {
      const items: Finding[] = [];
      const instances = new Map<string, Instance>();
      for (const { pattern, glob, units } of matches) {
        const existing = units.filter(exists);
        for (const unit of existing) {
          const name = unit.properties.Id ?? pattern;
          const instance = instanceOf(unit, bootId);
          instances.set(name, instance);
          const own = state === 'active' ? evaluateActive(unit) : evaluateInactive(unit);
          items.push(item(name, marks.evaluate(name, instance, startedAt(unit)) ?? own));
        }
        const noMatch = existing.length === 0 && evaluateNoMatch(glob, params);
        if (noMatch) items.push(item(pattern, noMatch));
      }
      for (const name of marks.forbidsRestart ? marks.recorded.keys() : []) {
        if (!instances.has(name)) items.push(item(name, GONE_SINCE_MARK));
      }
      const result = resultOf(`units ${state}`, items, {
        whyEmpty: 'none of them exists',
        mark: marks.encode([...instances].map(([name, instance]) => marks.entryOf(name, instance))),
      });
      return result.state === 'satisfied' ? { ...result, remark: describeGlobs(matches) || undefined } : result;
    },
  };
}
