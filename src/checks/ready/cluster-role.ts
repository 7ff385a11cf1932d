import type { KubeObject } from '../../kube/objects.js';
import { KINDS } from '../../query/kinds.js';
import { fromLabelSelector, type LabelSelector } from '../../query/selector.js';
import { unlessForbidden, type Related } from '../reader.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import type { Rule } from './rule.js';

interface ClusterRole extends KubeObject {
  aggregationRule?: { clusterRoleSelectors?: LabelSelector[] };
  rules?: unknown[] | null;
}

const rulesOf = (roles: ClusterRole[]): Set<string> =>
  new Set(roles.flatMap(({ rules }) => rules ?? []).map((rule) => JSON.stringify(rule)));

function evaluateAggregation(role: ClusterRole, related: Related): ObjectResult {
  const parts = (role.aggregationRule?.clusterRoleSelectors ?? [])
    .flatMap((each) => related.objects<ClusterRole>({ kind: KINDS.clusterRole, selector: fromLabelSelector(each) }))
    .filter(({ metadata }) => metadata.name !== role.metadata.name);
  const [wanted, present] = [rulesOf(parts), rulesOf([role])];
  const isAggregated = wanted.size === present.size && [...wanted].every((rule) => present.has(rule));
  // With nothing to copy, the controller leaves the rules as they were written.
  if (isAggregated || wanted.size === 0) return PASS;
  return pending('NotAggregated', 'its rules are not yet those of the ClusterRoles that it aggregates');
}

/** A controller fills in the rules of a ClusterRole that aggregates others. Any other only has to exist. */
export const clusterRole: Rule<ClusterRole> = (role, related) => {
  const note = `untild may not list the ClusterRoles that ${role.metadata.name} aggregates`;
  return unlessForbidden(related, (reader) => evaluateAggregation(role, reader)) ?? { ...PASS, note };
};
