import type { JobParams } from '../params/types.js';
import { KINDS } from '../query/kinds.js';
import type { Workload } from '../kube/objects.js';
import type { ObjectCheck } from './shared/check.js';
import { PASS, pending } from './shared/result.js';
import { conditionOf, fromCondition, unlessStale } from './shared/status.js';

export function job(params: JobParams): ObjectCheck<Workload> {
  return {
    kind: KINDS.job,
    choose: params,
    noun: 'jobs complete',
    keepsFinished: true,
    evaluate: unlessStale(['Complete', 'Failed'], (object) => {
      const failure = conditionOf(object, 'Failed');
      if (failure?.status === 'True') return { ...fromCondition(failure, 'Failed'), state: 'failed' };
      if (conditionOf(object, 'Complete')?.status === 'True') return PASS;
      if (object.spec?.suspend) return pending('Suspended', 'it is suspended');
      const { active = 0, succeeded = 0, failed = 0 } = object.status ?? {};
      return pending(
        'NotComplete',
        `${active} pods active, ${succeeded} of ${object.spec?.completions ?? 1} succeeded, ${failed} failed`,
      );
    }),
  };
}
