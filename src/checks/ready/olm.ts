import type { KubeObject } from '../../kube/objects.js';
import { join } from '../../util/text.js';
import { PASS, pending, type ObjectResult } from '../shared/result.js';
import { conditionsOf, describeCondition, fromCondition, hasStatus, withTroubles } from '../shared/status.js';
import { ifPermitted, type Rule } from './rule.js';

type Csv = KubeObject<unknown, { phase?: string; reason?: string; message?: string }>;
type Subscription = KubeObject<unknown, { state?: string; currentCSV?: string; installedCSV?: string }>;
type CatalogSource = KubeObject<unknown, { connectionState?: { lastObservedState?: string }; message?: string }>;
type OperatorGroup = KubeObject<unknown, { namespaces?: string[] }>;

const CSV_KIND = { name: 'ClusterServiceVersion', apiVersion: 'operators.coreos.com/v1alpha1' };

/** A CSV's conditions are its history, so only its phase counts. OLM tries a Failed one again, so that is not final. */
export function clusterServiceVersion({ status }: Csv): ObjectResult {
  if (status?.phase === 'Succeeded') return PASS;
  const message = join(': ', `its phase is ${status?.phase ?? 'not set'}`, status?.message);
  return { ...pending(status?.reason ?? 'NotInstalled', message), degraded: status?.phase === 'Failed' };
}

export const subscription: Rule<Subscription> = (object, related) => {
  const { state, currentCSV, installedCSV } = object.status ?? {};
  const conditions = conditionsOf(object).filter((each) => hasStatus(each, 'True'));
  const failure = conditions.find(({ type }) => type.endsWith('Failed'));
  if (failure) return { ...fromCondition(failure, failure.type), message: describeCondition(failure), degraded: true };
  if (state !== 'AtLatestKnown' || !installedCSV || (currentCSV && currentCSV !== installedCSV)) {
    const plan = conditions.find(({ type }) => type === 'InstallPlanPending');
    const standing = `its state is ${state ?? 'not set'}, with ${installedCSV ?? 'nothing'} installed`;
    return withTroubles(pending('NotInstalled', join('; ', standing, plan && describeCondition(plan))), object);
  }

  // OLM sets installedCSV as soon as the CSV exists, well before the operator runs.
  const query = { kind: CSV_KIND, namespace: object.metadata.namespace, names: [installedCSV] };
  const [csv] = ifPermitted<Csv>(related, query) ?? [];
  const result = csv ? clusterServiceVersion(csv) : PASS;
  return result === PASS ? PASS : { ...result, message: `its CSV ${installedCSV} is not ready: ${result.message}` };
};

export const catalogSource: Rule<CatalogSource> = ({ status }) => {
  const state = status?.connectionState?.lastObservedState;
  if (state === 'READY') return PASS;
  return pending('NotConnected', join(': ', `its connection is ${state ?? 'not made yet'}`, status?.message));
};

/** Every condition of an OperatorGroup reports a fault. */
export const operatorGroup: Rule<OperatorGroup> = (object) => {
  const fault = conditionsOf(object).find((each) => hasStatus(each, 'True'));
  if (fault) return fromCondition(fault, fault.type);
  return object.status?.namespaces ? PASS : pending('NotResolved', 'OLM has not resolved its namespaces yet');
};
