import type { ClusterVersionParams } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import type { ClusterVersion, Release } from '../kube/objects.js';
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
      // Available says nothing about an upgrade; these do.
      const telling = [
        ['Failing', 'True'],
        ['ReleaseAccepted', 'False'],
        ['Progressing', 'True'],
      ] as const;
      const said = telling
        .map(([type, status]) => [conditionOf(object, type), status] as const)
        .flatMap(([found, status]) => (found?.status === status ? [found] : []));
      const name = wanted.version || wanted.image || 'the desired release';
      const standing = begun
        ? `${name} is ${newest?.state}`
        : `${name} has not begun; the newest release is ${newest?.version ?? 'none'}`;
      const message = join('; ', standing, ...said.map(({ type, message }) => message && `${type}: ${message}`));
      const failing = said.find(({ type }) => type !== 'Progressing');
      const reason = failing ? failing.reason || 'Failing' : begun ? 'Progressing' : 'VersionMismatch';
      return { ...pending(reason, message, newest?.startedTime), degraded: failing !== undefined, notBegun: !begun };
    }),
  };
}
