import type { ClusterOperatorsParams } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import type { ClusterOperator, ClusterVersion } from '../kube/objects.js';
import { desiredRelease, isRelease } from './cluster-version.js';
import type { ObjectCheck } from './check.js';
import type { Related } from './reader.js';
import { PASS, pending, type ObjectResult } from './result.js';
import { conditionOf, fromCondition, ifTrue, needCondition } from './objects/status.js';
import { statusWith } from './stale/basis.js';

const THE_VERSION = { kind: KINDS.clusterVersion, names: ['version'] };

export const OPERATOR_CONDITIONS = statusWith('Available', 'Degraded', 'Progressing');

/** The `order` of operators among the blockers. */
const UNHEALTHY = 0;
const UNHEALTHY_DEPENDENT = 1;
const AT_WORK = 2;
export const NOT_ITS_TURN = 3;
/** These operators test their own routes, so they turn unhealthy when the ingress, the DNS or an API server does. */
const DEPENDENT = ['authentication', 'console'];

/** An operator's health, whatever its version. */
export function evaluateOperator(operator: ClusterOperator, allowProgressing: boolean): ObjectResult {
  const [degraded, progressing] = ['Degraded', 'Progressing'].map((type) => conditionOf(operator, type));
  const order = DEPENDENT.includes(operator.metadata.name) ? UNHEALTHY_DEPENDENT : UNHEALTHY;
  if (degraded?.status === 'True') return { ...fromCondition(degraded, 'Degraded'), degraded: true, order };
  const available = needCondition(operator, 'Available');
  if (available !== PASS) return { ...available, order };
  if (degraded && degraded.status !== 'False') return { ...fromCondition(degraded, 'DegradedUnknown'), order };
  if (allowProgressing || !progressing || progressing.status === 'False') return PASS;
  return { ...fromCondition(progressing, 'Progressing'), order: AT_WORK };
}

export const operatorVersion = ({ status }: ClusterOperator): string | undefined =>
  status?.versions?.find(({ name }) => name === 'operator')?.version;

/** The version that the operators are to reach, or why it is not known. */
function releaseOf(cluster: ClusterVersion | undefined): string | ObjectResult {
  if (!cluster) return pending('NoClusterVersion', 'no ClusterVersion says which release to expect; give "version"');
  const wanted = desiredRelease(cluster);
  // An update by image has a version only once the cluster has read that image.
  const read = isRelease(cluster.status?.desired, wanted) && cluster.status?.desired?.version;
  const image = wanted.image || 'its release';
  return wanted.version || read || pending('ReleaseUnknown', `ClusterVersion has no version for ${image} yet`);
}

/** Whether an operator at this version is merely behind, so that waiting will help. */
function mayBeEarlierRelease(running: string | undefined, wanted: string, cluster?: ClusterVersion): boolean {
  // During an install, an operator reports no version until it is up.
  if (running === undefined) return true;
  const history = cluster?.status?.history;
  if (history?.length) return history.some(({ version }) => version === running);
  return running.split('.')[0] === wanted.split('.')[0];
}

/** Whether an operator is healthy and at the release: that of `version`, or else ClusterVersion's. */
export function evaluateSettled(
  operator: ClusterOperator,
  related: Related,
  version?: string,
  allowProgressing = false,
): ObjectResult {
  const health = evaluateOperator(operator, allowProgressing);
  if (health !== PASS) return health;
  const cluster = version ? undefined : related.objects<ClusterVersion>(THE_VERSION)[0];
  const wanted = version ?? releaseOf(cluster);
  const order = ifTrue(operator, 'Progressing') ? AT_WORK : NOT_ITS_TURN;
  if (typeof wanted !== 'string') return { ...wanted, order };
  const running = operatorVersion(operator);
  if (running === wanted) return PASS;
  const mismatch = { ...pending('VersionMismatch', `it is at ${running ?? 'no version'}, not ${wanted}`), order };
  if (mayBeEarlierRelease(running, wanted, cluster)) return mismatch;
  const hint = `If this operator has versions of its own, and not the release's, add ignore=${operator.metadata.name}.`;
  return { ...mismatch, hint };
}

export function clusterOperators(params: ClusterOperatorsParams): ObjectCheck<ClusterOperator> {
  const ignored = new Set(params.ignore);
  return {
    kind: KINDS.clusterOperator,
    choose: params,
    noun: 'operators settled',
    filter: ({ metadata }) => !ignored.has(metadata.name),
    basisOf: () => OPERATOR_CONDITIONS,
    evaluate: (operator, related) =>
      evaluateSettled(operator, related, params.version?.replace(/^v/, ''), params.allow_progressing),
  };
}
