import type { MachineConfigPoolParams } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import type { MachineConfigPool } from '../kube/objects.js';
import { RequestError } from '../util/errors.js';
import { join } from '../util/text.js';
import type { ObjectCheck } from './shared/check.js';
import { PASS, pending, type ObjectResult } from './shared/result.js';
import { conditionOf, fromCondition, unlessStale } from './shared/status.js';

/** Rendered names are `rendered-POOL-HASH`. */
const poolOf = (rendered: string): string | undefined => /^rendered-(.+)-[^-]+$/.exec(rendered)?.[1];

/** Ignores Updated=True, because a pool keeps saying it for a while after a new configuration is rendered. */
function evaluateProgress(
  { spec, status }: MachineConfigPool,
  { config = [], changed_from: earlier }: MachineConfigPoolParams,
): ObjectResult {
  const rendered = spec?.configuration?.name;
  if (!rendered) return pending('NotRendered', 'it has no rendered configuration yet');
  const sources = (spec.configuration?.source ?? status?.configuration?.source ?? []).map(({ name }) => name);
  const lacking = config.filter((name) => !sources.includes(name));
  if (lacking.length > 0) return pending('NotRendered', `${rendered} does not include ${lacking.join(', ')}`);
  if (earlier?.includes(rendered)) return pending('NotRendered', `its configuration is still ${rendered}`);
  if (earlier && !earlier.some((name) => poolOf(name) === poolOf(rendered))) {
    return pending('OtherPool', `changed_from names no earlier configuration of this pool, which has ${rendered}`);
  }
  const { machineCount: all = 0, updatedMachineCount: updated = 0, readyMachineCount: ready = 0 } = status ?? {};
  const reached = status?.configuration?.name;
  if (reached === rendered && updated === all && ready === all) return PASS;
  const behind = reached !== rendered && `its status is at ${reached ?? 'none'}, not ${rendered}`;
  const counts = `${updated} of ${all} machines are updated and ${ready} ready`;
  return pending(spec.paused ? 'Paused' : 'Updating', join('; ', behind, counts));
}

export function machineConfigPool(params: MachineConfigPoolParams): ObjectCheck<MachineConfigPool> {
  if ([params.config, params.changed_from, params.current].filter(Boolean).length !== 1) {
    throw new RequestError(
      'config: give exactly one of config, changed_from and current=true; just after a change, a pool still looks updated',
    );
  }
  return {
    kind: KINDS.machineConfigPool,
    choose: params,
    noun: 'pools updated',
    evaluate: unlessStale([], (pool) => {
      const progress = evaluateProgress(pool, params);
      const trouble = ['NodeDegraded', 'RenderDegraded', 'Degraded']
        .map((type) => conditionOf(pool, type))
        .find((found) => found?.status === 'True');
      if (progress === PASS || !trouble) return progress;
      const { reason, message, since } = fromCondition(trouble, trouble.type);
      // The operator writes whole sentences as reasons.
      return {
        ...pending(trouble.type, join('; ', reason !== trouble.type && reason, message, progress.message), since),
        degraded: true,
      };
    }),
  };
}
