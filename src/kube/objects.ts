// Kubernetes' objects, from the library's generated types, and the fields of OpenShift's that untild reads.
import type * as k8s from '@kubernetes/client-node';
import type { LabelSelector } from '../query/selector.js';

/** A type of the library as it is in JSON, where a time is text. */
type Json<T> = T extends Date ? string : T extends object ? { [Key in keyof T]: Json<T[Key]> } : T;

/** A spec or a status. Even a required field may be absent, as zero counters are. All kinds share one `Condition`. */
type Fields<T> = Partial<Json<Omit<T, 'conditions'>>>;

/** A kind that keeps its fields beside `metadata`, as a StorageClass does, and not in a spec. */
export type FlatObject<T> = KubeObject & Fields<Omit<T, keyof KubeObject>>;

export type Condition = Fields<k8s.V1Condition & k8s.V1NodeCondition> & { type: string; status: string };
export type Owner = Fields<k8s.V1OwnerReference> & { kind: string; name: string };

export interface KubeObject<Spec = unknown, Status = unknown> {
  apiVersion: string;
  kind: string;
  metadata: Fields<Omit<k8s.V1ObjectMeta, 'managedFields'>> & {
    name: string;
    managedFields?: { time?: string; subresource?: string; fieldsV1?: Record<string, unknown> }[];
  };
  /** When the spec was last written, by the API server's clock. It is all that untild keeps of `managedFields`. */
  specWrittenAt?: number;
  spec?: Spec;
  status?: Status & { observedGeneration?: number | string; conditions?: Condition[] };
}

export type Taint = Json<k8s.V1Taint>;
export type Toleration = k8s.V1Toleration;
/** An entry of a node's `status.images`. */
export type NodeImage = { names?: string[] | null; sizeBytes?: number };
export type Node = KubeObject<
  Fields<k8s.V1NodeSpec>,
  Fields<Omit<k8s.V1NodeStatus, 'images'>> & { images?: NodeImage[] }
>;
export type Lease = KubeObject<Fields<k8s.V1LeaseSpec>>;

export type Exit = Json<k8s.V1ContainerStateTerminated>;
export type ContainerStatus = Json<k8s.V1ContainerStatus>;
export type Container = Json<k8s.V1Container>;
export type Pod = KubeObject<Fields<k8s.V1PodSpec>, Fields<k8s.V1PodStatus>>;

type WorkloadSpec = k8s.V1DeploymentSpec & k8s.V1StatefulSetSpec & k8s.V1JobSpec;
type WorkloadStatus = k8s.V1DeploymentStatus & k8s.V1StatefulSetStatus & k8s.V1DaemonSetStatus & k8s.V1JobStatus;

/**
 * A Deployment, DaemonSet, StatefulSet, DeploymentConfig or Job. `test` and `latestVersion` are a DeploymentConfig's,
 * and its `selector` is a plain map, where the others have a LabelSelector.
 */
export type Workload = KubeObject<
  Fields<Omit<WorkloadSpec, 'selector'>> & { selector?: Record<string, unknown>; test?: boolean },
  Fields<WorkloadStatus> & { latestVersion?: number }
>;

export interface Event
  extends KubeObject, Fields<Omit<k8s.CoreV1Event, keyof KubeObject | 'lastTimestamp' | 'eventTime'>> {
  lastTimestamp?: string | null;
  eventTime?: string | null;
}

export type Claim = KubeObject<Fields<k8s.V1PersistentVolumeClaimSpec>, Fields<k8s.V1PersistentVolumeClaimStatus>>;

export type ServicePort = k8s.V1ServicePort;
export type Service = KubeObject<Fields<k8s.V1ServiceSpec>, Fields<k8s.V1ServiceStatus>>;

export type DisruptionBudget = KubeObject<
  { selector?: LabelSelector; unhealthyPodEvictionPolicy?: string },
  Fields<k8s.V1PodDisruptionBudgetStatus>
>;

export type CertificateRequest = KubeObject<{ request?: string }, { certificate?: string }>;

export interface Release {
  architecture?: string;
  version?: string;
  image?: string;
}

export type ClusterVersion = KubeObject<
  {
    desiredUpdate?: Release;
    capabilities?: { baselineCapabilitySet?: string; additionalEnabledCapabilities?: string[] };
  },
  {
    desired?: Release;
    history?: (Release & { state?: string; startedTime?: string })[];
    capabilities?: { enabledCapabilities?: string[]; knownCapabilities?: string[] };
  }
>;

export type ClusterOperator = KubeObject<unknown, { versions?: { name: string; version: string }[] }>;

interface Rendered {
  name?: string;
  source?: { name?: string }[];
}

export type MachineConfigPool = KubeObject<
  { paused?: boolean; configuration?: Rendered; machineConfigSelector?: LabelSelector },
  { configuration?: Rendered; machineCount?: number; updatedMachineCount?: number; readyMachineCount?: number }
>;
