// OLM's Subscription. The rules for OLM's other kinds are in rules/olm.yaml.
import type { Condition, KubeObject } from '../../kube/objects.js';
import { join, someOf } from '../../util/text.js';
import { conditionsOf, describeCondition, fromCondition, conditionIs } from '../objects/status.js';
import { attempt, ifPermitted, type Related } from '../reader.js';
import { PASS, pending, type ObjectResult } from '../result.js';
import { hasStood } from '../stale/last-edit.js';
import { heldUpBy } from '../stale/owned.js';
import type { Rule, Rules } from './rule.js';

type Subscription = KubeObject<
  { installPlanApproval?: string },
  { state?: string; currentCSV?: string; installedCSV?: string; lastUpdated?: string }
>;

const CSV_KIND = { name: 'ClusterServiceVersion', apiVersion: 'operators.coreos.com/v1alpha1' };
const GROUP_KIND = { name: 'operatorgroups.operators.coreos.com' };

/** The two ways in which OLM's resolver names an installed CSV. */
const NAMES_CSV = /clusterserviceversion (\S+) exists|@existing\/[^/\s]*\/[^/\s]*\/([^\s,]+)/g;

/** OLM may try to resolve while an upgrade has both CSVs in place. That failure stays after the old CSV has gone. */
function isLeftOver({ type, message = '' }: Condition, { metadata }: Subscription, related: Related): boolean {
  const names = [...new Set([...message.matchAll(NAMES_CSV)].map(([, one, other]) => (one ?? other)!))];
  if (type !== 'ResolutionFailed' || names.length === 0) return false;
  const found = ifPermitted(related, { kind: CSV_KIND, namespace: metadata.namespace, names });
  return found !== undefined && found.length < names.length;
}

/** OLM installs nothing unless the namespace has exactly one OperatorGroup, and the Subscription may not say so. */
function wrongGroups({ metadata }: Subscription, related: Related): string | undefined {
  const groups = attempt(() => ifPermitted(related, { kind: GROUP_KIND, namespace: metadata.namespace }));
  if (!Array.isArray(groups) || groups.length === 1) return undefined;
  if (groups.length === 0) return 'its namespace has no OperatorGroup';
  return `its namespace has the OperatorGroups ${someOf(groups.map((each) => each.metadata.name).sort())}, and OLM needs just one`;
}

/** OLM sets installedCSV as soon as the CSV exists, well before the operator runs. Undefined if RBAC hides CSVs. */
function evaluateCsv(
  { metadata }: Subscription,
  name: string,
  related: Related,
  rules: Rules,
): ObjectResult | undefined {
  const query = { kind: CSV_KIND, namespace: metadata.namespace, names: [name], admit: rules.prepare };
  const found = ifPermitted(related, query);
  if (!found) return undefined;
  if (!found[0]) return pending('NotInstalled', `its ClusterServiceVersion ${name} does not exist`);
  const result = rules.judge(found[0], related);
  return heldUpBy([{ object: found[0], result }]) ?? result;
}

/** On its way through several versions, OLM says AtLatestKnown at each, until it has looked for the next. */
function mayGoFurther({ metadata, spec, status }: Subscription, related: Related): ObjectResult | undefined {
  const reachedAt = Date.parse(status?.lastUpdated ?? '');
  if (spec?.installPlanApproval === 'Manual' || Number.isNaN(reachedAt)) return undefined;
  if (hasStood(related, `${metadata.uid} ${status?.installedCSV}`, reachedAt)) return undefined;
  return pending('NotInstalled', `it has only just reached ${status?.installedCSV}, and OLM may find a newer version`);
}

export const subscription: Rule<Subscription> = (object, related, { rules }) => {
  const { state, currentCSV, installedCSV } = object.status ?? {};
  const conditions = conditionsOf(object).filter((each) => conditionIs(each, 'True'));
  const plan = conditions.find(({ type }) => type === 'InstallPlanPending');
  const isLatest = state === 'AtLatestKnown' && (!currentCSV || currentCSV === installedCSV);
  // With manual approval, a newer version stays on offer until someone wants it.
  const isOnOffer = plan?.reason === 'RequiresApproval' && currentCSV !== installedCSV;
  const csv = installedCSV && (isLatest || isOnOffer) ? evaluateCsv(object, installedCSV, related, rules) : undefined;
  if (csv?.owned) return csv;

  const failure = conditions.find((each) => each.type.endsWith('Failed') && !isLeftOver(each, object, related));
  if (failure) return { ...fromCondition(failure, failure.type), message: describeCondition(failure), degraded: true };
  const unpacking = conditions.find(({ type }) => type === 'BundleUnpacking');
  if (unpacking) return { ...fromCondition(unpacking, unpacking.type), message: describeCondition(unpacking) };
  if (csv && csv.state !== 'satisfied') return csv;

  if (installedCSV && isLatest) return mayGoFurther(object, related) ?? csv ?? PASS;
  if (csv) return { ...PASS, note: `${installedCSV} is installed, and ${currentCSV} awaits approval` };
  const standing = `its state is ${state ?? 'not set'}, with ${installedCSV ?? 'nothing'} installed`;
  const others = conditions.filter(({ type }) => !type.endsWith('Failed')).map(describeCondition);
  return pending('NotInstalled', join('; ', wrongGroups(object, related), standing, ...others));
};
