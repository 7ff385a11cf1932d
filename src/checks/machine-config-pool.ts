import type { MachineConfigPoolParams } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import type { MachineConfigPool } from '../kube/objects.js';
import { RequestError } from '../util/errors.js';
import { join } from '../util/text.js';
import type { ObjectCheck } from './check.js';
import type { Related } from './reader.js';
import { PASS, pending, type ObjectResult } from './result.js';
import { fromCondition, ifTrue } from './objects/status.js';
import { STATUS } from './stale/basis.js';

type Wanted = Pick<MachineConfigPoolParams, 'config' | 'changed_from' | 'version'>;

const RELEASE = 'machineconfiguration.openshift.io/release-image-version';

/** Rendered names are `rendered-POOL-HASH`. */
export const poolOf = (rendered: string): string | undefined => /^rendered-(.+)-[^-]+$/.exec(rendered)?.[1];

/** Only the rendered MachineConfig tells its release. Its spec is large and holds the pull secret, so it is left out. */
function evaluateRelease(rendered: string, version: string, related: Related): ObjectResult {
  const [config] = related.objects({ kind: KINDS.machineConfig, names: [rendered], metadataOnly: true });
  const release = config?.metadata.annotations?.[RELEASE];
  if (release === version) return PASS;
  if (release) return pending('NotRendered', `it has not rendered ${version} yet, and is at ${release}`);
  return pending('NotRendered', `its MachineConfig ${rendered} ${config ? 'names no release' : 'does not exist'}`);
}

/** Whether the configuration that the pool is to reach is the one that the caller means. */
function evaluateRendering({ spec, status }: MachineConfigPool, wanted: Wanted, related: Related): ObjectResult {
  const { config = [], changed_from: earlier, version } = wanted;
  const rendered = spec?.configuration?.name;
  if (!rendered) return pending('NotRendered', 'it has no rendered configuration yet');
  const sources = (spec.configuration?.source ?? status?.configuration?.source ?? []).map(({ name }) => name);
  const lacking = config.filter((name) => !sources.includes(name));
  if (lacking.length > 0) return pending('NotRendered', `${rendered} does not include ${lacking.join(', ')}`);
  if (earlier?.includes(rendered)) return pending('NotRendered', `its configuration is still ${rendered}`);
  if (earlier && !earlier.some((name) => poolOf(name) === poolOf(rendered))) {
    return pending('OtherPool', `changed_from names no earlier configuration of this pool, which has ${rendered}`);
  }
  return version ? evaluateRelease(rendered, version.replace(/^v/, ''), related) : PASS;
}

/** Ignores Updated=True, because a pool keeps saying it for a while after a new configuration is rendered. */
function evaluateMachines({ spec, status }: MachineConfigPool): ObjectResult {
  const { machineCount: all = 0, updatedMachineCount: updated = 0, readyMachineCount: ready = 0 } = status ?? {};
  const rendered = spec?.configuration?.name;
  const areAllThere = updated === all && ready === all;
  if (areAllThere && status?.configuration?.name === rendered) return PASS;
  const standing = areAllThere
    ? `its status is not at ${rendered} yet`
    : `${updated} of ${all} machines are updated and ${ready} ready`;
  return pending(spec?.paused ? 'Paused' : 'Updating', standing);
}

/** Whether a pool's machines all have the configuration that is meant, which by default is whatever is rendered. */
export function evaluatePool(pool: MachineConfigPool, related: Related, wanted: Wanted = {}): ObjectResult {
  const rendering = evaluateRendering(pool, wanted, related);
  const progress = rendering === PASS ? evaluateMachines(pool) : rendering;
  if (progress === PASS) return PASS;
  const paused = pool.spec?.paused && 'the pool is paused';
  const degraded = ['NodeDegraded', 'RenderDegraded', 'Degraded'].map((type) => ifTrue(pool, type)).find(Boolean);
  if (!degraded) return { ...progress, message: join('; ', paused, progress.message) };
  const { reason, message, since } = fromCondition(degraded, degraded.type);
  // The operator writes whole sentences as reasons.
  const words = join('; ', paused, reason !== degraded.type && reason, message, progress.message);
  return { ...pending(degraded.type, words, since), degraded: true };
}

export function machineConfigPool(params: MachineConfigPoolParams): ObjectCheck<MachineConfigPool> {
  if ([params.config, params.changed_from, params.version, params.current].filter(Boolean).length !== 1) {
    throw new RequestError(
      'config: give exactly one of config, changed_from, version and current=true; just after a change, a pool still looks updated',
    );
  }
  return {
    kind: KINDS.machineConfigPool,
    choose: params,
    noun: 'pools updated',
    basisOf: () => STATUS,
    evaluate: (pool, related) => evaluatePool(pool, related, params),
  };
}
