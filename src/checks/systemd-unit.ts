import type { SystemdUnitParams } from '../params/types.js';
import type { Unit, Units } from '../host/systemd.js';
import { RequestError } from '../util/errors.js';
import { join, quote } from '../util/text.js';
import type { PollCheck } from './shared/check.js';
import { PASS, pending, type ObjectResult } from './shared/result.js';
import { GONE_SINCE_MARK, Marks, restartParams, type Instance } from './shared/marks.js';
import { resultOf, type Item } from './shared/tally.js';

/** NRestarts would not do: it counts only automatic restarts, and `systemctl restart` resets it. */
function instanceOf({ properties: unit }: Unit, bootId: string): Instance {
  // systemd 219 has no InvocationID. A slice has no main process, and an init script's start time stays 0.
  const started = Number(unit.ExecMainStartTimestampMonotonic) || unit.ActiveEnterTimestampMonotonic;
  return [unit.InvocationID || `${bootId} ${started}`];
}

function standing({ properties: unit }: Unit): string {
  const result =
    unit.Result && unit.Result !== 'success' && `result ${unit.Result}, exit status ${unit.ExecMainStatus ?? 0}`;
  return join(', ', `it is ${unit.ActiveState} (${unit.SubState})`, result);
}

function startedAt(unit: Unit): string {
  const started = unit.properties.ExecMainStartTimestamp || unit.properties.ActiveEnterTimestamp;
  return join(', ', started && `started ${started}`, standing(unit));
}

function evaluateUnit(unit: Unit, state: SystemdUnitParams['state']): ObjectResult {
  const now = unit.properties.ActiveState;
  if (state === 'active')
    return now === 'active' ? PASS : pending(now === 'failed' ? 'UnitFailed' : 'UnitNotActive', standing(unit));
  if (now !== 'inactive' && now !== 'failed') return pending('UnitActive', standing(unit));
  const left = unit.processes === 1 ? 'a process' : `${unit.processes} processes`;
  return unit.processes > 0 ? pending('CgroupNotEmpty', `${standing(unit)}, but its cgroup still holds ${left}`) : PASS;
}

export function systemdUnit(params: SystemdUnitParams, hostname: string): PollCheck<Units> {
  const { unit: patterns, state, missing_ok: missingOk } = params;
  // systemctl takes a number for a job, and shows nothing of a template.
  const unfit = patterns.find((name) => /^\d+$|^[^*?[]*(@(\.[a-z]+)?$|[!\]])/.test(name));
  if (unfit)
    throw new RequestError(`unit: ${quote(unfit)} names no unit; write as in kubelet.service or getty@*.service`);
  const marks = new Marks(['systemd-unit', hostname, patterns], restartParams(params));
  const item = (name: string, result: ObjectResult): Item => ({ ref: { kind: 'Unit', name }, result });
  return {
    everyMs: 250,
    observe: (sources, signal) => sources.readUnits(patterns, state === 'inactive', signal),
    evaluate({ bootId, matches }) {
      const items: Item[] = [];
      const instances = new Map<string, Instance>();
      for (const { pattern, glob, units } of matches) {
        // A unit whose file was removed may still be running.
        const known = units.filter(
          ({ properties: unit, processes }) =>
            unit.LoadState !== 'not-found' || unit.ActiveState !== 'inactive' || processes > 0,
        );
        for (const unit of known) {
          const name = unit.properties.Id ?? pattern;
          instances.set(name, instanceOf(unit, bootId));
          items.push(
            item(name, marks.evaluate(name, instances.get(name)!, startedAt(unit)) ?? evaluateUnit(unit, state)),
          );
        }
        if (known.length > 0) continue;
        if (state === 'inactive' && (glob || missingOk)) items.push(item(pattern, PASS));
        else if (glob || !missingOk)
          items.push(item(pattern, pending('NotFound', glob ? 'no unit matches' : 'systemd knows no such unit')));
      }
      for (const name of marks.forbidsRestart ? marks.recorded.keys() : [])
        if (!instances.has(name)) items.push(item(name, GONE_SINCE_MARK));
      return resultOf(`units ${state}`, items, { whyEmpty: 'none of them exists', mark: marks.encode([...instances]) });
    },
  };
}
