// The files of data/, each of which explains its keys. The build replaces this module with the values that it exports:
// see scripts/bundle.ts.
import { readFileSync } from 'node:fs';
import { readMap } from './yaml.js';

export interface Hint {
  kinds?: string[];
  name?: string;
  reasons?: string[];
  says?: string;
  ignore_case?: boolean;
  hint: string;
}

const read = (file: string): unknown => readMap(readFileSync(new URL(`../../data/${file}`, import.meta.url), 'utf8'));

export const hints = read('hints.yaml') as { specific: Hint[]; general: Hint[] };

/** By topic, and then by reason. */
export const reasons = read('reasons.yaml') as Record<string, Record<string, { means: string; do: string }>>;

export const { synonyms } = read('synonyms.yaml') as { synonyms: { words: string[]; means: string[][] }[] };

export const distributions = read('distributions.yaml') as {
  runtime_sockets: Record<string, string[]>;
  runtime_units: Record<string, string[]>;
  built_in_ipam: string[];
  static_pod_folders: string[];
  kubelet_units: string[];
  kubelet_kubeconfigs: string[];
  kubelet_logs: Record<string, string>;
  kubelet_flag_files: string[];
  certificate_flags: string[];
  node_kubeconfigs: string[];
  openshift_3_kinds: Record<string, string[]>;
};

export const kubernetes = read('kubernetes.yaml') as {
  error_states: Record<string, string[]>;
  error_reasons: string[];
  pull_wrappers: string[];
  numerous_kinds: string[];
  sandbox_failures: string[];
  harmless_warnings: string[];
  network_not_ready: string;
  cni_paths_contain: string;
  job_failures: string[];
  starting_reasons: string[];
  never_pulled: string[];
  node_is_coming: string[];
  no_node_is_coming: string[];
  setup_warnings: string[];
  events_quoting_containers: string[];
  metrics_groups: string[];
  root_conditions: string[];
  taints_of_conditions: Record<string, string>;
  unfit_taints: string[];
  taints_to_look_up: string[];
  renamed_labels: string[][];
  built_in_groups: string[];
  operators_on_workers: string[];
};
