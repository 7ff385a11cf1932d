import type { KubeObject } from '../../kube/objects.js';
import { join } from '../../util/text.js';
import { conditionsOf, describeCondition, fromCondition, conditionIs, withBadConditions } from '../objects/status.js';
import { ifPermitted } from '../reader.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import type { Rule } from './rule.js';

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
  const conditions = conditionsOf(object).filter((each) => conditionIs(each, 'True'));
  const failure = conditions.find(({ type }) => type.endsWith('Failed'));
  if (failure) return { ...fromCondition(failure, failure.type), message: describeCondition(failure), degraded: true };
  const unpacking = conditions.find(({ type }) => type === 'BundleUnpacking');
  if (unpacking) return { ...fromCondition(unpacking, unpacking.type), message: describeCondition(unpacking) };

  const plan = conditions.find(({ type }) => type === 'InstallPlanPending');
  const standing = `its state is ${state ?? 'not set'}, with ${installedCSV ?? 'nothing'} installed`;
  const notInstalled = withBadConditions(
    pending('NotInstalled', join('; ', standing, plan && describeCondition(plan))),
    object,
  );
  const isLatest = state === 'AtLatestKnown' && (!currentCSV || currentCSV === installedCSV);
  // With manual approval, a newer version stays on offer until someone wants it.
  const isOnOffer = plan?.reason === 'RequiresApproval' && currentCSV !== installedCSV;
  if (!installedCSV || !(isLatest || isOnOffer)) return notInstalled;

  // OLM sets installedCSV as soon as the CSV exists, well before the operator runs.
  const query = { kind: CSV_KIND, namespace: object.metadata.namespace, names: [installedCSV] };
  const found = ifPermitted<Csv>(related, query);
  if (!found) return isLatest ? PASS : notInstalled;
  const result = found[0] ? clusterServiceVersion(found[0]) : pending('NotInstalled', 'it does not exist');
  if (result !== PASS) return { ...result, message: `its CSV ${installedCSV} is not ready: ${result.message}` };
  return isLatest ? PASS : { ...PASS, note: `${installedCSV} is installed, and ${currentCSV} awaits approval` };
};

export const catalogSource: Rule<CatalogSource> = ({ status }) => {
  const state = status?.connectionState?.lastObservedState;
  if (state === 'READY') return PASS;
  return pending('NotConnected', join(': ', `its connection is ${state ?? 'not made yet'}`, status?.message));
};

/** Every condition of an OperatorGroup reports a fault. */
export const operatorGroup: Rule<OperatorGroup> = (object) => {
  const fault = conditionsOf(object).find((each) => conditionIs(each, 'True'));
  if (fault) return fromCondition(fault, fault.type);
  return object.status?.namespaces ? PASS : pending('NotResolved', 'OLM has not resolved its namespaces yet');
};
