import type { KubeObject, MachineConfigPool } from '../../kube/objects.js';
import { KINDS } from '../../query/kinds.js';
import { fromLabelSelector, selects } from '../../query/selector.js';
import { evaluatePool } from '../machine-config-pool.js';
import { controllerOf } from '../objects/pod-owner.js';
import { fromCondition, ifTrue } from '../objects/status.js';
import type { Related } from '../reader.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import { olderStatus } from '../stale/generation.js';
import { isWrittenSince, justEdited, wasEdited } from '../stale/last-edit.js';
import type { Rule } from './rule.js';

/** The operator renders 5 s after an edit. If the pool's spec is the same after this long, the edit had no effect. */
const RENDERING_MS = 30_000;

/** A pool with an empty selector selects nothing. */
function isSelectedBy({ spec }: MachineConfigPool, { metadata }: KubeObject): boolean {
  const selector = fromLabelSelector(spec?.machineConfigSelector ?? {});
  return selector.length > 0 && selects(selector, metadata.labels);
}

function evaluateInPool(config: KubeObject, pool: MachineConfigPool, related: Related): ObjectResult {
  const updated = olderStatus(pool) ?? evaluatePool(pool, related, { config: [config.metadata.name] });
  if (updated !== PASS) return updated;
  // A pool that can't render an edit stays on its old configuration, and looks updated.
  const refusal = ifTrue(pool, 'RenderDegraded');
  return refusal ? { ...fromCondition(refusal, ''), reason: refusal.type } : PASS;
}

/** Each pool that selects a MachineConfig has rolled it out. */
export const machineConfig: Rule = (config, related) => {
  // A pool's own rendered configuration is no input to any pool.
  if (controllerOf(config)?.kind === 'MachineConfigPool') return PASS;
  const all = related.objects<MachineConfigPool>({ kind: KINDS.machineConfigPool });
  const pools = all.filter((pool) => isSelectedBy(pool, config));
  if (pools.length === 0) return pending('NoPool', 'no MachineConfigPool selects it');
  for (const pool of pools) {
    const result = evaluateInPool(config, pool, related);
    if (result !== PASS) return { ...result, message: `pool ${pool.metadata.name}: ${result.message}` };
  }
  // A pool lists its sources by name alone, so it lists one that was edited or replaced before it has rendered that.
  if (!pools.every((pool) => isWrittenSince(pool, config))) return justEdited(config, related, RENDERING_MS) ?? PASS;
  return (wasEdited(config) && justEdited(config, related)) || PASS;
};
