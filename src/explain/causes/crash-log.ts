import type { ContainerRun } from '../../checks/result.js';
import { lastLines, UNTRUSTED_HINT, type LogAccess } from '../lookup/logs.js';
import type { Lookup } from '../lookup/lookup.js';

/** The last lines of a container's run, or a hint on how to get them. */
export function logOf(crash: ContainerRun, lookup: Lookup, access: LogAccess): { lines?: string[]; hint?: string } {
  if (access === 'off') return {};
  // A container that is merely slow is no reason for advice on logs.
  const hasCrashed = crash.run !== 'present';
  if (access === 'untrusted') return hasCrashed ? { hint: UNTRUSTED_HINT } : {};
  const answer = lookup.log(crash);
  const lines = Array.isArray(answer) ? answer : lastLines(crash.logInStatus ?? '');
  if (lines.length > 0) return { lines };
  if (!hasCrashed) return {};
  if (answer === 'forbidden') return { hint: 'To see its log here, let untild get pods/log (deploy/rbac-logs.yaml).' };
  if (answer === 'refused by the kubelet') {
    return { hint: 'The kubelet refuses its log to the API server, whose own user lacks the right to nodes/proxy.' };
  }
  return {};
}
