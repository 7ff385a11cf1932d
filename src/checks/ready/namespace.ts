import type { KubeObject } from '../../kube/objects.js';
import { KINDS } from '../../query/kinds.js';
import { ifPermitted } from '../reader.js';
import { PASS, pending } from '../result.js';
import type { Rule } from './rule.js';

/** A Namespace is Active from the start, but refuses most pods until a controller has made its default ServiceAccount. */
export const namespace: Rule<KubeObject<unknown, { phase?: string }>> = ({ metadata: { name }, status }, related) => {
  if (status?.phase !== 'Active') return pending('NotActive', `its phase is ${status?.phase ?? 'not set'}`);
  const accounts = ifPermitted(related, { kind: KINDS.serviceAccount, namespace: name, names: ['default'] });
  if (!accounts) return { ...PASS, note: `untild may not read the ServiceAccounts of ${name}` };
  if (accounts.length > 0) return PASS;
  return pending('NoServiceAccount', 'kube-controller-manager has not made its default ServiceAccount yet');
};
