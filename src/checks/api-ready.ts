import type { ApiReadyParams } from '../params/types.js';
import type { Health } from '../kube/api/health.js';
import { UnavailableError } from '../util/errors.js';
import type { PollCheck } from './check.js';
import { PASS, pending, type ObjectResult } from './result.js';
import { resultOf } from './set/tally.js';

/** The server's health with the reason why each group is not served; or why there is no answer. */
type Observed = { health: Health; groups: (string | undefined)[] } | { unreachable: string };

function evaluateHealth({ ok, path, failing }: Health): ObjectResult {
  if (ok) return PASS;
  return pending('NotReady', failing.length > 0 ? `${path} fails on ${failing.join(', ')}` : `${path} does not say ok`);
}

export function apiReady({ group: groups = [] }: ApiReadyParams): PollCheck<Observed> {
  return {
    everyMs: 250,
    async observe(sources, signal) {
      try {
        const health = await sources.readHealth(signal);
        return { health, groups: await Promise.all(groups.map((group) => sources.readGroup(group, signal))) };
      } catch (error) {
        // For any other check this would be `unknown`, but a server that does not answer is not ready.
        if (error instanceof UnavailableError && error.reason === 'Unreachable') return { unreachable: error.message };
        throw error;
      }
    },
    evaluate(observed) {
      const down = 'unreachable' in observed;
      const health = down ? pending('Unreachable', observed.unreachable) : evaluateHealth(observed.health);
      // `degraded` lists the server ahead of its groups.
      const server = {
        ref: { kind: 'APIServer', name: 'apiserver' },
        result: { ...health, degraded: health !== PASS },
      };
      const served = groups.map((name, index) => {
        const problem = down ? 'the API server does not answer' : observed.groups[index];
        return { ref: { kind: 'APIGroup', name }, result: problem ? pending('KindNotServed', problem) : PASS };
      });
      return resultOf('API checks pass', [server, ...served]);
    },
  };
}
