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
  { installPlanApproval?: string; startingCSV?: string },
  { state?: string; currentCSV?: string; installedCSV?: string; installPlanGeneration?: number; lastUpdated?: string }
>;
type Csv = KubeObject<unknown, { lastTransitionTime?: string }>;

const CSV_KIND = { name: 'ClusterServiceVersion', apiVersion: 'operators.coreos.com/v1alpha1' };
const GROUP_KIND = { name: 'operatorgroups.operators.coreos.com' };

/** With three Subscriptions at once, OLM took up to 8 s from one version's success to its plan for the next. */
const NEXT_VERSION_MS = 15_000;

/** The two ways in which OLM's resolver names an installed CSV. */
const NAMES_CSV = /clusterserviceversion (\S+) exists|@existing\/[^/\s]*\/[^/\s]*\/([^\s,]+)/g;

/** The resolver lists what would satisfy each Subscription, as CATALOG/NAMESPACE/CHANNEL/CSV. */
const CANDIDATES = /subscription (\S+) requires (?:at least one of )?((?:[^\s,/]+\/[^\s,]+(?:, | or )?)+)/g;

/** Whether the resolver was on its way to a newer version, which OLM will install when it next resolves. */
function wasUpgrading(message: string, { metadata, spec, status }: Subscription): boolean {
  const own = [...message.matchAll(CANDIDATES)].filter(([, name]) => name === metadata.name);
  const candidates = own.flatMap(([, , list = '']) => list.split(/, | or /)).filter(Boolean);
  return (
    spec?.installPlanApproval !== 'Manual' && candidates.some((each) => !each.endsWith(`/${status?.installedCSV}`))
  );
}

/** Equal queries share a selection, and only the first one's `admit` runs. So each query for CSVs loads their rule. */
function csvsNamed(names: string[], { metadata }: Subscription, related: Related, rules: Rules): Csv[] | undefined {
  return ifPermitted<Csv>(related, { kind: CSV_KIND, namespace: metadata.namespace, names, admit: rules.prepare });
}

/** OLM may try to resolve while an upgrade has both CSVs in place. That failure stays after the old CSV has gone. */
function isLeftOver({ type, message = '' }: Condition, object: Subscription, related: Related, rules: Rules): boolean {
  const names = [...new Set([...message.matchAll(NAMES_CSV)].map(([, one, other]) => (one ?? other)!))];
  if (type !== 'ResolutionFailed' || names.length === 0 || wasUpgrading(message, object)) return false;
  const found = csvsNamed(names, object, related, rules);
  return found !== undefined && found.length < names.length;
}

/** OLM installs nothing unless the namespace has exactly one OperatorGroup, and the Subscription may not say so. */
function wrongGroups({ metadata }: Subscription, related: Related): string | undefined {
  const groups = attempt(() => ifPermitted(related, { kind: GROUP_KIND, namespace: metadata.namespace }));
  if (!Array.isArray(groups) || groups.length === 1) return undefined;
  if (groups.length === 0) return 'its namespace has no OperatorGroup';
  return `its namespace has the OperatorGroups ${someOf(groups.map((each) => each.metadata.name).sort())}, and OLM needs just one`;
}

/** OLM sets installedCSV as soon as the CSV exists, well before the operator runs. */
function evaluateCsv(csv: Csv | undefined, name: string, related: Related, rules: Rules): ObjectResult | undefined {
  if (!csv) return pending('NotInstalled', `its ClusterServiceVersion ${name} does not exist`);
  const result = rules.judge(csv, related);
  return heldUpBy([{ object: csv, result }]) ?? result;
}

/** On its way through several versions, OLM says AtLatestKnown at each. It goes on once that one has succeeded. */
function mayGoFurther(
  { metadata, spec, status }: Subscription,
  csv: Csv | undefined,
  related: Related,
): ObjectResult | undefined {
  const beganAtNewest = status?.installPlanGeneration === 1 && !spec?.startingCSV;
  if (spec?.installPlanApproval === 'Manual' || beganAtNewest || !status?.lastUpdated) return undefined;
  const reachedAt = Math.max(
    Date.parse(status.lastUpdated),
    Date.parse(csv?.status?.lastTransitionTime ?? status.lastUpdated),
  );
  if (hasStood(related, `${metadata.uid} ${status.installedCSV}`, reachedAt, NEXT_VERSION_MS)) return undefined;
  return pending('NotInstalled', `it has only just reached ${status.installedCSV}, and OLM may find a newer version`);
}

export const subscription: Rule<Subscription> = (object, related, { rules }) => {
  const { state, currentCSV, installedCSV } = object.status ?? {};
  const conditions = conditionsOf(object).filter((each) => conditionIs(each, 'True'));
  const plan = conditions.find(({ type }) => type === 'InstallPlanPending');
  const isLatest = state === 'AtLatestKnown' && (!currentCSV || currentCSV === installedCSV);
  // With manual approval, a newer version stays on offer until someone wants it.
  const isOnOffer = plan?.reason === 'RequiresApproval' && currentCSV !== installedCSV;
  const name = isLatest || isOnOffer ? installedCSV : undefined;
  // Where RBAC hides CSVs, the Subscription's own status decides.
  const found = name ? csvsNamed([name], object, related, rules) : undefined;
  const csv = name && found ? evaluateCsv(found[0], name, related, rules) : undefined;
  if (csv?.owned) return csv;

  const failure = conditions.find((each) => each.type.endsWith('Failed') && !isLeftOver(each, object, related, rules));
  if (failure) return { ...fromCondition(failure, failure.type), message: describeCondition(failure), degraded: true };
  const unpacking = conditions.find(({ type }) => type === 'BundleUnpacking');
  if (unpacking) return { ...fromCondition(unpacking, unpacking.type), message: describeCondition(unpacking) };
  if (csv && csv.state !== 'satisfied') return csv;

  if (installedCSV && isLatest) return mayGoFurther(object, found?.[0], related) ?? csv ?? PASS;
  if (csv) return { ...PASS, note: `${installedCSV} is installed, and ${currentCSV} awaits approval` };
  const standing = `its state is ${state ?? 'not set'}, with ${installedCSV ?? 'nothing'} installed`;
  const others = conditions.filter(({ type }) => !type.endsWith('Failed')).map(describeCondition);
  return pending('NotInstalled', join('; ', wrongGroups(object, related), standing, ...others));
};
