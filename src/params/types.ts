// Made from schemas/ by `npm run generate`.

export interface Reply {
  ok: boolean;
  check: string;
  outcome: 'satisfied' | 'timeout' | 'pending' | 'failed' | 'unknown' | 'error';
  reason: string;
  msg: string;
  elapsed: number;
  passed: number;
  total: number;
  blockers: Blocker[];
  matched: Matched[];
  held_by: Holdup[];
  timeline: Moment[];
  mark?: string;
  context?: string;
  groups?: string[];
  hostname?: string;
  results?: Reply[];
  notes?: string[];
  ignored?: Ignored[];
}
export interface Blocker {
  kind: string;
  name: string;
  namespace?: string;
  reason: string;
  message: string;
  cause?: string;
  log?: string[];
  workloads?: WorkloadName[];
  since?: string;
  hint?: string;
  log_run?: 'present' | 'previous';
}
export interface WorkloadName {
  apiVersion: string;
  kind: string;
  name: string;
  namespace?: string;
}
export interface Matched {
  kind: string;
  name: string;
  namespace?: string;
  after?: number;
  fields?: {
    [k: string]: unknown;
  };
}
export interface Holdup {
  kind: string;
  name: string;
  namespace?: string;
  reason: string;
  message: string;
  cause?: string;
  seconds: number;
}
export interface Moment {
  at: number;
  msg: string;
  left_out?: {
    at: number;
    count: number;
  };
}
export interface Ignored {
  kind: string;
  name: string;
  namespace?: string;
  fields?: {
    [k: string]: unknown;
  };
}

export interface HostParams {
  expect_hostname?: string;
}

export interface NodeSetParams {
  registered_only: boolean;
}

export interface ObjectParams {
  name?: string[];
  selector?:
    | string[]
    | {
        [k: string]: string | null;
      };
  field_selector?: string[];
  where?: string;
  namespace?: string;
  min_count?: number;
  exact_count?: number;
  min_passing?: number;
  fields?: {
    [k: string]: string;
  };
}

export interface RestartParams {
  mark: boolean;
  restarted_since?: string;
  not_restarted_since?: string;
}

export interface WaitParams {
  timeout?: number | string;
  deadline?: number | string;
  stable_for?: number | string;
  stuck_for?: number | string;
  fail_fast: boolean;
  logs: boolean;
  context?: string;
  title?: string;
  format: 'json' | 'text' | 'progress' | 'ndjson';
}

export interface AllParams extends WaitParams {
  checks: {
    check: string;
  }[];
}

export interface AnyParams extends WaitParams {
  checks: {
    check: string;
  }[];
}

export interface ApiReadyParams extends WaitParams {
  group?: string[];
}

export interface CgroupsWritableParams extends WaitParams, HostParams {
  pid: number;
}

export interface ClusterOperatorsParams extends WaitParams, ObjectParams {
  version?: string;
  ignore?: string[];
  allow_progressing: boolean;
}

export interface ClusterVersionParams extends WaitParams, ObjectParams {
  version?: string;
  allow_failing: boolean;
}

export interface HostImageParams extends WaitParams, HostParams {
  image: string[];
  runtime: 'containerd' | 'cri-o' | 'crio' | 'docker' | 'podman';
}

export type HostNodeParams = WaitParams & HostParams;

export interface HostRuntimeParams extends WaitParams, HostParams {
  runtime?: 'containerd' | 'cri-o' | 'crio' | 'cri-dockerd' | 'docker' | 'podman';
}

export interface HostStaticPodsParams extends WaitParams, HostParams {
  name?: string[];
}

export interface HttpParams extends WaitParams {
  url: string;
  status: number[];
  contains?: string;
  until?: string;
  fields?: {
    [k: string]: string;
  };
  credential?: string;
  insecure: boolean;
}

export interface ImagePulledParams extends WaitParams, ObjectParams, NodeSetParams {
  image: string[];
  runtime?: 'containerd' | 'cri-o' | 'crio' | 'docker' | 'podman';
}

export type JobParams = WaitParams & ObjectParams;

export interface MachineConfigPoolParams extends WaitParams, ObjectParams {
  config?: string[];
  changed_from?: string[];
  version?: string;
  current?: boolean;
}

export interface NodeAnnotationsParams extends WaitParams, ObjectParams, NodeSetParams {
  annotation:
    | string[]
    | {
        [k: string]: string;
      };
  daemonset: string;
  mark: boolean;
  changed_since?: string;
}

export type NodeDrainedParams = WaitParams & ObjectParams & NodeSetParams;

export interface NodeReadyParams extends WaitParams, ObjectParams, NodeSetParams {
  schedulable: boolean;
  tolerate?: string[];
  kubelet_version?: string;
  reported_after?: number | string;
  mark: boolean;
  rebooted_since?: string;
  not_rebooted_since?: string;
}

export interface NodeSelectorParams extends WaitParams, ObjectParams {
  tolerate?: string[];
}

export interface PodsParams extends WaitParams, ObjectParams, RestartParams {
  state: 'ready' | 'running' | 'succeeded';
  on_nodes?: string[];
  max_restarts?: number;
}

export interface ReadyParams extends WaitParams, ObjectParams {
  objects?:
    | string
    | unknown[]
    | {
        [k: string]: unknown;
      };
  kind?: string[];
  match_images: boolean;
  rules?: {
    [k: string]:
      | string
      | {
          for?: unknown;
          until?: unknown;
          fail_when?: unknown;
          unless?: unknown;
          exists_when?: unknown;
          observed_generation?: unknown;
          observed_when?: unknown;
          message?: unknown;
          owned?: unknown;
          owned_workloads?: unknown;
        };
  };
  ignore?: string[];
}

export interface ResourceParams extends WaitParams, ObjectParams {
  kind: string;
  api_version?: string;
  for?: string[];
  until?: string;
  fail_when?: string;
  missing_kind_ok: boolean;
}

export interface RolloutParams extends WaitParams, ObjectParams {
  kind: string;
  on_nodes?: string[];
  min_pods?: number;
  old_pods_gone: boolean;
  all_updated: boolean;
}

export interface StaticPodParams extends WaitParams, RestartParams {
  name: string;
  namespace: string;
  on_nodes?: string[];
  node_selector?:
    | string[]
    | {
        [k: string]: string | null;
      };
  min_count?: number;
  revision?: number;
  image?: string[];
  where?: string;
  fields?: {
    [k: string]: string;
  };
}

export interface SystemdUnitParams extends WaitParams, HostParams, RestartParams {
  unit: string[];
  state: 'active' | 'inactive';
  missing_ok: boolean;
}

export interface TcpParams extends WaitParams {
  host: string[];
  port: number;
  state: 'open' | 'closed';
  contains?: string;
}
