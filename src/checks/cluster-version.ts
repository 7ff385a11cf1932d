import type { ClusterVersion, Condition, Release } from '../kube/objects.js';
import type { ClusterVersionParams } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import { join } from '../util/text.js';
import type { ObjectCheck } from './check.js';
import { conditionOf, describeCondition, fromCondition, ifTrue } from './objects/status.js';
import { PASS, pending, type ObjectResult } from './result.js';
import { STATUS } from './stale/basis.js';

/** What the cluster has been told to run. An update may name only an image, or only a version. */
export function desiredRelease({ spec, status }: ClusterVersion): Release {
  const update: Release & { mode?: string } = spec?.desiredUpdate ?? {};
  // A preflight only asks whether an update would work.
  return (update.version || update.image) && update.mode !== 'Preflight' ? update : (status?.desired ?? {});
}

export function isRelease(have: Release | undefined, { version, image }: Release): boolean {
  if (!have || !(version || image)) return false;
  return (!version || have.version === version) && (!image || have.image === image);
}

/** The conditions that tell how an upgrade is going. Available says nothing about that. */
function upgradeConditions(object: ClusterVersion): Condition[] {
  const wanted = { Failing: 'True', ReleaseAccepted: 'False', Progressing: 'True' };
  return Object.entries(wanted).flatMap(([type, status]) => {
    const condition = conditionOf(object, type);
    return condition?.status === status ? [condition] : [];
  });
}

/** A move to multi-arch keeps the version. Older releases name their architecture only in ReleaseAccepted. */
function awaitsMultiArch(object: ClusterVersion): boolean {
  const { spec, status } = object;
  if (spec?.desiredUpdate?.architecture !== 'Multi' || status?.desired?.architecture === 'Multi') return false;
  const loaded = /image="(.*?)" architecture="multi"/i.exec(conditionOf(object, 'ReleaseAccepted')?.message ?? '');
  return !loaded || loaded[1] !== status?.history?.[0]?.image;
}

/** Whether the cluster has finished installing a release: that of `version`, or else the one that it was told to run. */
function evaluateRelease(object: ClusterVersion, version?: string): ObjectResult {
  const desired = desiredRelease(object);
  // An update may name another image of the same version, and then that one is meant.
  const wanted = version && version !== desired.version ? { version } : desired;
  const newest = object.status?.history?.[0];
  const needsMove = awaitsMultiArch(object);
  const begun = isRelease(newest, wanted) && !needsMove;
  if (begun && newest?.state === 'Completed') return PASS;

  // Nothing else that the status says bears on a release that the operator has turned down.
  const accepted = conditionOf(object, 'ReleaseAccepted');
  const refusal = !begun && accepted?.status === 'False' ? accepted : undefined;
  const name = join(' ', wanted.version || wanted.image || 'the desired release', needsMove && 'for multi-arch');
  const standing = begun
    ? `${name} is ${newest?.state}`
    : `${name} has not begun; the newest release is ${newest?.version ?? 'none'}`;
  const conditions = upgradeConditions(object).filter((each) => each !== refusal);
  const messages = conditions.map(({ type, message }) => message && `${type}: ${message}`);
  const failing = refusal ?? conditions.find(({ type }) => type !== 'Progressing');
  let reason = begun ? 'Progressing' : 'VersionMismatch';
  if (failing) reason = failing.reason || 'Failing';
  const blocker = pending(
    reason,
    join('; ', refusal && describeCondition(refusal), standing, ...messages),
    newest?.startedTime,
  );
  return { ...blocker, degraded: failing !== undefined, notBegun: !begun };
}

/** What the installer waits for: the release is complete, and not failing. */
export function evaluateInstall(object: ClusterVersion, params: Partial<ClusterVersionParams> = {}): ObjectResult {
  const release = evaluateRelease(object, params.version?.replace(/^v/, ''));
  const failing = ifTrue(object, 'Failing');
  if (release !== PASS || !failing) return release;
  if (params.allow_failing) return { ...PASS, note: `but it says ${describeCondition(failing)}` };
  return fromCondition(failing, 'Failing');
}

export function clusterVersion(params: ClusterVersionParams): ObjectCheck<ClusterVersion> {
  return {
    kind: KINDS.clusterVersion,
    choose: params,
    noun: 'cluster versions complete',
    basisOf: () => STATUS,
    evaluate: (object) => evaluateInstall(object, params),
  };
}
