/** The fields of Kubernetes and OpenShift objects that untild reads. Zero counters are absent from a status. */

import type { LabelSelector } from '../query/selector.js';

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  observedGeneration?: number;
  lastTransitionTime?: string;
  lastHeartbeatTime?: string;
}

export interface Owner {
  apiVersion?: string;
  kind: string;
  name: string;
  uid?: string;
  controller?: boolean;
}

export interface KubeObject<Spec = unknown, Status = unknown> {
  apiVersion: string;
  kind: string;
  metadata: {
    name: string;
    namespace?: string;
    uid?: string;
    resourceVersion?: string;
    generation?: number;
    creationTimestamp?: string;
    deletionTimestamp?: string;
    labels?: Record<string, string>;
    annotations?: Record<string, string>;
    finalizers?: string[];
    ownerReferences?: Owner[];
    managedFields?: { time?: string; subresource?: string; fieldsV1?: Record<string, unknown> }[];
  };
  /** When the spec was last written, by the API server's clock. It is all that untild keeps of `managedFields`. */
  specWrittenAt?: number;
  spec?: Spec;
  status?: Status & { observedGeneration?: number | string; conditions?: Condition[] };
}

export interface Taint {
  key: string;
  value?: string;
  effect: string;
}

export type Toleration = Partial<Taint> & { operator?: string };

export type Node = KubeObject<
  { unschedulable?: boolean; taints?: Taint[] },
  {
    images?: { names?: string[] | null; sizeBytes?: number }[];
    nodeInfo?: { bootID?: string; kubeletVersion?: string; containerRuntimeVersion?: string };
  }
>;

export type Lease = KubeObject<{ renewTime?: string; leaseDurationSeconds?: number }>;

export interface Exit {
  exitCode: number;
  reason?: string;
  message?: string;
  startedAt?: string;
  finishedAt?: string;
  containerID?: string;
}

interface ContainerState {
  waiting?: { reason?: string; message?: string };
  running?: { startedAt?: string };
  terminated?: Exit;
}

export interface ContainerStatus {
  name: string;
  ready?: boolean;
  started?: boolean;
  restartCount?: number;
  image?: string;
  imageID?: string;
  containerID?: string;
  state?: ContainerState;
  lastState?: ContainerState;
}

export interface Container {
  name: string;
  image?: string;
  restartPolicy?: string;
  terminationMessagePolicy?: string;
  ports?: { name?: string; containerPort: number; protocol?: string }[];
  resources?: { requests?: Record<string, string>; limits?: Record<string, string> };
}

export type Pod = KubeObject<
  {
    nodeName?: string;
    hostNetwork?: boolean;
    nodeSelector?: Record<string, string>;
    tolerations?: Toleration[];
    restartPolicy?: string;
    initContainers?: Container[];
    containers?: Container[];
    volumes?: {
      name: string;
      persistentVolumeClaim?: { claimName: string };
      hostPath?: { path: string };
      ephemeral?: unknown;
      configMap?: unknown;
      secret?: unknown;
      projected?: unknown;
    }[];
  },
  {
    nominatedNodeName?: string;
    podIP?: string;
    resize?: string;
    phase?: string;
    reason?: string;
    message?: string;
    containerStatuses?: ContainerStatus[];
    initContainerStatuses?: ContainerStatus[];
  }
>;

/** A Deployment, DaemonSet, StatefulSet, DeploymentConfig or Job. */
export type Workload = KubeObject<
  {
    replicas?: number;
    paused?: boolean;
    test?: boolean;
    suspend?: boolean;
    completions?: number;
    minReadySeconds?: number;
    /** A LabelSelector, except in a DeploymentConfig, where it is a plain map. */
    selector?: Record<string, unknown>;
    template?: { metadata?: { labels?: Record<string, string> }; spec?: Pod['spec'] };
    ordinals?: { start?: number };
    updateStrategy?: { type?: string; rollingUpdate?: { partition?: number } };
  },
  {
    replicas?: number;
    updatedReplicas?: number;
    readyReplicas?: number;
    availableReplicas?: number;
    currentReplicas?: number;
    currentRevision?: string;
    updateRevision?: string;
    desiredNumberScheduled?: number;
    currentNumberScheduled?: number;
    updatedNumberScheduled?: number;
    numberAvailable?: number;
    latestVersion?: number;
    active?: number;
    succeeded?: number;
    failed?: number;
  }
>;

export interface Event extends KubeObject {
  involvedObject?: { apiVersion?: string; name?: string; uid?: string; fieldPath?: string };
  type?: string;
  reason?: string;
  message?: string;
  count?: number;
  lastTimestamp?: string | null;
  eventTime?: string | null;
  series?: { lastObservedTime?: string };
}

export type Claim = KubeObject<{ storageClassName?: string; volumeName?: string }, { phase?: string }>;

/** The status of a Service or an Ingress. */
export interface LoadBalanced {
  loadBalancer?: { ingress?: unknown[] };
}

export interface ServicePort {
  name?: string;
  port: number;
  protocol?: string;
  targetPort?: string | number;
}

export type Service = KubeObject<
  { type?: string; selector?: Record<string, string>; ports?: ServicePort[] },
  LoadBalanced
>;

export type DisruptionBudget = KubeObject<
  { selector?: LabelSelector; unhealthyPodEvictionPolicy?: string },
  { disruptionsAllowed?: number; currentHealthy?: number; desiredHealthy?: number }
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
