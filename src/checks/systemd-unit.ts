import type { SystemdUnitParams } from '../params/types.js';
import type { Unit, Units } from '../host/systemd.js';
import { RequestError } from '../util/errors.js';
import { join, quote } from '../util/text.js';
import { PASS, pending, type ObjectResult, type PollCheck } from './shared/check.js';
import { GONE_SINCE_MARK, Marks, restartParams, type Life } from './shared/marks.js';
import { verdictOn, type Item } from './shared/tally.js';

/** NRestarts would not do: it counts only automatic restarts, and `systemctl restart` resets it. */
function lifeOf({ properties: unit }: Unit, bootId: string): Life {
  // systemd 219 has no InvocationID. A slice has no main process, and an init script's start time stays 0.
  const started = Number(unit.ExecMainStartTimestampMonotonic) || unit.ActiveEnterTimestampMonotonic;
  return [unit.InvocationID || `${bootId} ${started}`];
}

function standing({ properties: unit }: Unit): string {
  const result =
    unit.Result && unit.Result !== 'success' && `result ${unit.Result}, exit status ${unit.ExecMainStatus ?? 0}`;
  return join(', ', `it is ${unit.ActiveState} (${unit.SubState})`, result);
}

function born(unit: Unit): string {
  const started = unit.properties.ExecMainStartTimestamp || unit.properties.ActiveEnterTimestamp;
  return join(', ', started && `started ${started}`, standing(unit));
}

function judgeUnit(unit: Unit, state: SystemdUnitParams['state']): ObjectResult {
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
  const item = (name: string, judgement: ObjectResult): Item => ({ ref: { kind: 'Unit', name }, judgement });
  return {
    everyMs: 250,
    observe: (sources, signal) => sources.readUnits(patterns, state === 'inactive', signal),
    judge({ bootId, matches }) {
      const items: Item[] = [];
      const lives = new Map<string, Life>();
      for (const { pattern, glob, units } of matches) {
        // A unit whose file was removed may still be running.
        const known = units.filter(
          ({ properties: unit, processes }) =>
            unit.LoadState !== 'not-found' || unit.ActiveState !== 'inactive' || processes > 0,
        );
        for (const unit of known) {
          const name = unit.properties.Id ?? pattern;
          lives.set(name, lifeOf(unit, bootId));
          items.push(item(name, marks.judge(name, lives.get(name)!, born(unit)) ?? judgeUnit(unit, state)));
        }
        if (known.length > 0) continue;
        if (state === 'inactive' && (glob || missingOk)) items.push(item(pattern, PASS));
        else if (glob || !missingOk)
          items.push(item(pattern, pending('NotFound', glob ? 'no unit matches' : 'systemd knows no such unit')));
      }
      for (const name of marks.insists ? marks.recorded.keys() : [])
        if (!lives.has(name)) items.push(item(name, GONE_SINCE_MARK));
      return verdictOn(`units ${state}`, items, { none: 'none of them exists', mark: marks.encode([...lives]) });
    },
  };
}
