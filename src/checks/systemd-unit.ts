import type { SystemdUnitParams } from '../params/types.js';
import type { Unit, Units } from '../host/systemd.js';
import { RequestError } from '../util/errors.js';
import { join, quote } from '../util/text.js';
import type { PollCheck } from './shared/check.js';
import { PASS, pending, type ObjectResult } from './shared/result.js';
import { GONE_SINCE_MARK, Marks, restartParams, type Instance } from './shared/marks.js';
import { resultOf, type Item } from './shared/tally.js';

/** systemctl takes a number for a job, and shows nothing of a template or of a glob's leftover `!` or `]`. */
const NOT_A_UNIT = /^\d+$|^[^*?[]*(@(\.[a-z]+)?$|[!\]])/;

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

function evaluateUnit(unit: Unit, wanted: SystemdUnitParams['state']): ObjectResult {
  const state = unit.properties.ActiveState;
  if (wanted === 'active') {
    if (state === 'active') return PASS;
    return pending(state === 'failed' ? 'UnitFailed' : 'UnitNotActive', describeState(unit));
  }
  if (state !== 'inactive' && state !== 'failed') return pending('UnitActive', describeState(unit));
  if (unit.processes === 0) return PASS;
  const left = unit.processes === 1 ? 'a process' : `${unit.processes} processes`;
  return pending('CgroupNotEmpty', `${describeState(unit)}, but its cgroup still holds ${left}`);
}

/** The result for a name or glob that matches no unit. Undefined leaves it out. */
function evaluateNoMatch(isGlob: boolean, { state, missing_ok }: SystemdUnitParams): ObjectResult | undefined {
  if (state === 'inactive' && (isGlob || missing_ok)) return PASS;
  if (isGlob) return pending('NotFound', 'no unit matches');
  return missing_ok ? undefined : pending('NotFound', 'systemd knows no such unit');
}

export function systemdUnit(params: SystemdUnitParams, hostname: string): PollCheck<Units> {
  const { unit: patterns, state } = params;
  const unfit = patterns.find((name) => NOT_A_UNIT.test(name));
  if (unfit) {
    throw new RequestError(`unit: ${quote(unfit)} names no unit; write as in kubelet.service or getty@*.service`);
  }
  const marks = new Marks(['systemd-unit', hostname, patterns], restartParams(params));
  const item = (name: string, result: ObjectResult): Item => ({ ref: { kind: 'Unit', name }, result });
  return {
    everyMs: 250,
    observe: (sources, signal) => sources.readUnits(patterns, state === 'inactive', signal),
    evaluate({ bootId, matches }) {
      const items: Item[] = [];
      const instances = new Map<string, Instance>();
      for (const { pattern, glob, units } of matches) {
        const existing = units.filter(exists);
        for (const unit of existing) {
          const name = unit.properties.Id ?? pattern;
          const instance = instanceOf(unit, bootId);
          instances.set(name, instance);
          items.push(item(name, marks.evaluate(name, instance, startedAt(unit)) ?? evaluateUnit(unit, state)));
        }
        const noMatch = existing.length === 0 && evaluateNoMatch(glob, params);
        if (noMatch) items.push(item(pattern, noMatch));
      }
      for (const name of marks.forbidsRestart ? marks.recorded.keys() : []) {
        if (!instances.has(name)) items.push(item(name, GONE_SINCE_MARK));
      }
      return resultOf(`units ${state}`, items, {
        whyEmpty: 'none of them exists',
        mark: marks.encode([...instances].map(([name, instance]) => marks.entryOf(name, instance))),
      });
    },
  };
}
