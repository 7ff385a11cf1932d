import { suggest } from '../util/text.js';

const COUNTS = ['min_count', 'exact_count', 'min_passing'];

/**
 * What kubectl, Ansible's modules and people call a parameter, and the parameters that they may mean. The first
 * group that the check has is the one suggested. These names are never accepted: some mean two things.
 */
const SYNONYMS: [names: string, ...meanings: string[][]][] = [
  ['count number num replicas size total expected expected_count', COUNTS],
  ['min minimum at_least min_ready min_replicas min_nodes min_pods', ['min_count', 'min_passing']],
  ['l label label_selector match_labels', ['selector'], ['node_selector']],
  ['node_label node_selector', ['node_selector'], ['selector']],
  ['node node_name on_node', ['on_nodes'], ['name']],
  ['host hostname', ['host'], ['on_nodes'], ['expect_hostname'], ['name']],
  ['pod job deployment daemon_set stateful_set pool operator resource_name', ['name']],
  ['n ns project all_namespaces', ['namespace']],
  ['resource type resource_type', ['kind']],
  ['version api_group group', ['api_version'], ['kubelet_version']],
  ['condition wait_condition wait_for jsonpath state', ['for']],
  ['phase status', ['state']],
  ['wait wait_timeout timeout_seconds time_limit max_wait retries', ['timeout']],
  ['stable stable_period minimum_stable_period min_ready_seconds', ['stable_for']],
  ['f file filename src definition resource_definition manifest', ['objects']],
  ['service name', ['unit']],
  ['status_code code', ['status']],
  ['search_regex text', ['contains']],
  ['validate_certs verify insecure_skip_tls_verify', ['insecure']],
  ['o output', ['format']],
  ['cluster kube_context', ['context']],
];

/** Makes `labelSelector`, `--label-selector` and `label_selectors` all the same word. */
function stem(key: string): string {
  const letters = key.toLowerCase().replace(/[-_]/g, '');
  return letters.replace(/(?<=..)s$/, '');
}

function meaningsOf(key: string, known: string[]): string[] {
  const wanted = stem(key);
  const respelled = known.filter((name) => stem(name) === wanted);
  if (respelled.length > 0) return respelled;
  for (const [names, ...groups] of SYNONYMS) {
    if (!names.split(' ').some((name) => stem(name) === wanted)) continue;
    const present = groups.map((group) => group.filter((name) => known.includes(name)));
    const meanings = present.find((group) => group.length > 0);
    if (meanings) return meanings;
  }
  return [];
}

/** Says which of the `known` parameters an unknown key was probably meant to be. */
export function suggestParameter(key: string, known: string[]): string {
  const meanings = meaningsOf(key, known);
  if (meanings.length === 0) return suggest(key, known);
  return `did you mean ${meanings.map((name) => `"${name}"`).join(' or ')}?`;
}
