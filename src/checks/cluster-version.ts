import type { ClusterVersionParams } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import type { ClusterVersion, Condition, Release } from '../kube/objects.js';
import { join } from '../util/text.js';
import type { ObjectCheck } from './shared/check.js';
import { PASS, pending } from './shared/result.js';
import { conditionOf, unlessStale } from './shared/status.js';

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
function tellingConditions(object: ClusterVersion): Condition[] {
  const telling = { Failing: 'True', ReleaseAccepted: 'False', Progressing: 'True' };
  return Object.entries(telling).flatMap(([type, status]) => {
    const condition = conditionOf(object, type);
    return condition?.status === status ? [condition] : [];
  });
}

export function clusterVersion(params: ClusterVersionParams): ObjectCheck<ClusterVersion> {
  const version = params.version?.replace(/^v/, '');
  return {
    kind: KINDS.clusterVersion,
    choose: params,
    noun: 'cluster versions complete',
    evaluate: unlessStale([], (object) => {
      const wanted = version ? { version } : desiredRelease(object);
      const newest = object.status?.history?.[0];
      const begun = isRelease(newest, wanted);
      if (begun && newest?.state === 'Completed') return PASS;

      const name = wanted.version || wanted.image || 'the desired release';
      const standing = begun
        ? `${name} is ${newest?.state}`
        : `${name} has not begun; the newest release is ${newest?.version ?? 'none'}`;
      const conditions = tellingConditions(object);
      const messages = conditions.map(({ type, message }) => message && `${type}: ${message}`);
      const failing = conditions.find(({ type }) => type !== 'Progressing');
      let reason = begun ? 'Progressing' : 'VersionMismatch';
      if (failing) reason = failing.reason || 'Failing';
      const blocker = pending(reason, join('; ', standing, ...messages), newest?.startedTime);
      return { ...blocker, degraded: failing !== undefined, notBegun: !begun };
    }),
  };
}
