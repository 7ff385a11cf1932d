// The code trusts the files of data/ to have their form, so a slip in one must show here.
import { Ajv } from 'ajv';
import { expect, it } from 'vitest';
import { schemas } from '../../src/params/schemas.js';
import { distributions, hints, kubernetes, synonyms } from '../../src/util/data.js';

const text = { type: 'string', minLength: 1 };
const listOf = (items) => ({ type: 'array', items, minItems: 1 });
const mapOf = (values) => ({ type: 'object', additionalProperties: values });
const only = (properties, required = Object.keys(properties)) => ({ ...mapOf(false), properties, required });

function faultsIn(value, schema) {
  const ajv = new Ajv({ allErrors: true, formats: { regex: (source) => Boolean(new RegExp(source)) } });
  ajv.validate(schema, value);
  return (ajv.errors ?? []).map(({ instancePath, message }) => `${instancePath} ${message}`);
}

const regex = { ...text, format: 'regex' };
const conditions = { kinds: listOf(text), name: regex, reasons: listOf(text), says: regex };
const hint = {
  ...only({ ...conditions, ignore_case: { type: 'boolean' }, hint: text }, ['hint']),
  // An entry with only a hint would match every blocker.
  minProperties: 2,
  dependencies: { ignore_case: ['says'] },
};

it('hints.yaml has only known keys, and regular expressions that compile', () => {
  expect(faultsIn(hints, only({ specific: listOf(hint), general: listOf(hint) }))).toEqual([]);
});

it.each([
  { reason: ['Pending'], hint: 'A misspelt key.' },
  { kinds: 'Pod', hint: 'No list.' },
  { hint: 'No condition.' },
  { says: 'no hint', kinds: ['Pod'] },
])('the hint %j would be noticed', (entry) => expect(faultsIn(entry, hint)).not.toEqual([]));

it('synonyms.yaml suggests only parameters that some check has', () => {
  const parameters = new Set([...schemas.values()].flatMap(({ properties }) => Object.keys(properties)));
  const synonym = only({ words: listOf(text), means: listOf(listOf({ enum: [...parameters] })) });
  expect(faultsIn(synonyms, listOf(synonym))).toEqual([]);
});

it('distributions.yaml has only known keys, and absolute paths', () => {
  const paths = listOf({ type: 'string', pattern: '^/' });
  const schema = only({
    runtime_sockets: mapOf(paths),
    runtime_units: mapOf(listOf(text)),
    built_in_ipam: listOf(text),
    static_pod_folders: paths,
    kubelet_units: listOf(text),
    kubelet_kubeconfigs: paths,
    kubelet_logs: mapOf(text),
    kubelet_flag_files: paths,
    certificate_flags: listOf(text),
    node_kubeconfigs: listOf(text),
    openshift_3_kinds: mapOf(listOf(text)),
  });
  expect(faultsIn(distributions, schema)).toEqual([]);
});

it('kubernetes.yaml has only known keys, and the error states that the code names', () => {
  const words = listOf(text);
  const schema = only({
    error_states: { ...mapOf(words), required: ['image pull', 'crash loop'] },
    sandbox_failures: words,
    harmless_warnings: words,
    network_not_ready: regex,
    cni_paths_contain: text,
    job_failures: words,
    starting_reasons: words,
    never_pulled: words,
    node_is_coming: words,
    no_node_is_coming: words,
    setup_warnings: words,
    events_quoting_containers: words,
    metrics_groups: words,
    root_conditions: words,
    taints_of_conditions: mapOf(text),
    unfit_taints: words,
    taints_to_look_up: words,
    renamed_labels: listOf(words),
    built_in_groups: words,
    operators_on_workers: words,
    error_reasons: words,
    pull_wrappers: words,
    numerous_kinds: words,
  });
  expect(faultsIn(kubernetes, schema)).toEqual([]);
});
