import type { Workload } from '../kube/objects.js';
import type { JobParams } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import type { ObjectCheck } from './check.js';
import { PASS, pending, type ObjectResult } from './result.js';
import { fromCondition, ifTrue } from './objects/status.js';
import { STATUS } from './stale/basis.js';

export function evaluateJob(job: Workload): ObjectResult {
  const failure = ifTrue(job, 'Failed');
  if (failure) return { ...fromCondition(failure, 'Failed'), state: 'failed' };
  if (ifTrue(job, 'Complete')) return PASS;
  if (job.spec?.suspend) return pending('Suspended', 'it is suspended');
  const { active = 0, succeeded = 0, failed = 0 } = job.status ?? {};
  const completions = job.spec?.completions ?? 1;
  return pending('NotComplete', `${active} pods active, ${succeeded} of ${completions} succeeded, ${failed} failed`);
}

export function job(params: JobParams): ObjectCheck<Workload> {
  return {
    kind: KINDS.job,
    choose: params,
    noun: 'jobs complete',
    keepsFinished: () => true,
    basisOf: () => STATUS,
    evaluate: evaluateJob,
  };
}
