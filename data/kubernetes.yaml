# The words that Kubernetes and OpenShift write in statuses, events, taints and labels, and what untild takes them for.

# The errors that the kubelet gives as a container's reason for waiting, grouped by the state that `stuck_for` names.
# One fault may go back and forth between the reasons of its state. They are from images/types.go,
# kuberuntime/kuberuntime_container.go and container/sync_result.go in pkg/kubelet, and from cri-api's errors.go.
error_states:
  image pull:
    - ErrImagePull
    - ImagePullBackOff
    - ImageInspectError
    - InvalidImageName
    - ErrImageNeverPull
    - RegistryUnavailable
    - SignatureValidationFailed
  container configuration: [CreateContainerConfigError]
  container creation: [CreateContainerError, PreCreateHookError]
  crash loop: [CrashLoopBackOff, RunContainerError, PreStartHookError, PostStartHookError]

# A blocker is listed ahead of those that are only slow if its reason, or that of one of its causes, has one of these
# patterns in it. Operators make up their own reasons, so the usual words are matched and not whole reasons.
error_reasons:
  - Fail|Err(or|[A-Z])|Invalid|Degraded|Stalled|Denied|Rejected|Exceeded|BackOff|Conflict
  - ^(OOMKilled|Evicted|Unschedulable|RegistryUnavailable|ContainerCannotRun)$
  - ^(NodeStatusUnknown|LeaseNotRenewed|NoSuchPort|SeveralBudgets|AbandonedRevision)$

# A container that waits for one of these reasons is merely slow.
starting_reasons: [ContainerCreating, PodInitializing]

# No pull is tried for the image of a container that waits for one of these reasons.
never_pulled: [InvalidImageName, ErrImageNeverPull]

# Patterns for the words around a registry's answer in the error of a pull. They are taken out in this order.
pull_wrappers:
  # The kubelet and containerd
  - '^Back-off pulling image "[^"]*"(: \w+: )?'
  - 'rpc error: code = \w+ desc = '
  - 'failed to (pull|pull and unpack|resolve) (image|reference) "[^"]*": '
  - '^\S+: (?=not found$)'
  # CRI-O, which tries again as an OCI artifact, and gives both errors
  - 'unable to pull image or OCI artifact: pull image err: '
  - '; artifact err: .*'
  - 'initializing source docker://\S+: '
  - 'reading manifest \S+ in \S+: '
  - 'pinging container registry \S+: '
  - '@sha256:[0-9a-f]{64}(?=: )'

# The kinds of which a cluster may have too many to watch them in all namespaces.
numerous_kinds: [Pod, ReplicaSet, Job, Secret, ConfigMap, Event, Lease, Endpoints, EndpointSlice]

# The events that the kubelet repeats while a pod's sandbox can't be made. If the runtime can't remove the failed sandbox
# either, as when the CNI program is missing, the first comes once and only the second is repeated.
sandbox_failures: [FailedCreatePodSandBox, SandboxChanged]

# Warning events that hold nothing up. A healthy kubelet gives several of them each time that it starts.
harmless_warnings:
  - CgroupV1
  - CheckLimitsForResolvConf
  - DNSConfigForming
  - InvalidDiskCapacity
  - MissingClusterDNS
  - PossibleMemoryBackedVolumesOnDisk
  - ProbeWarning
  - Rebooted

# These warnings no longer apply once the kubelet has gone on to the pod's images.
setup_warnings: [FailedMount, FailedAttachVolume, FailedCreatePodSandBox, NetworkNotReady]

# In these events the kubelet quotes a container's command, or what a probe or a hook printed, so they are masked as
# logs are. Other events are not, since a name such as `db-secret` would hide the word after it.
events_quoting_containers: [Failed, Unhealthy, FailedPostStartHook, FailedPreStopHook]

# A pattern for the message of a node's Ready condition, when the kubelet's first complaint is the network plugin.
network_not_ready: '^\[?(container )?runtime network not ready'

# A network plugin's pod mounts /etc/cni/net.d and /opt/cni/bin, or a distribution's own folders for them.
cni_paths_contain: cni

# The reasons with which the Job controller says that it has given up, in an event as in the Job's condition.
job_failures: [BackoffLimitExceeded, DeadlineExceeded, PodFailurePolicy, FailedIndexes, MaxFailedIndexesExceeded]

# The events in which the cluster autoscaler and Karpenter say that a node is coming for a pod.
node_is_coming: [TriggeredScaleUp, Nominated]

# Those in which they say that none is.
no_node_is_coming: [NotTriggerScaleUp]

# The taint that Kubernetes sets for each condition of a node. Before 1.12 it set none, and the scheduler read the
# condition.
taints_of_conditions:
  NetworkUnavailable: node.kubernetes.io/network-unavailable
  OutOfDisk: node.kubernetes.io/out-of-disk
  DiskPressure: node.kubernetes.io/disk-pressure
  MemoryPressure: node.kubernetes.io/memory-pressure
  PIDPressure: node.kubernetes.io/pid-pressure

# The other taints which say that a node is not fit for pods, as opposed to being reserved for some of them.
unfit_taints:
  - node.kubernetes.io/unreachable
  - node.kubernetes.io/unschedulable
  - node.kubernetes.io/out-of-service
  - node.alpha.kubernetes.io/unreachable
  - node.cloudprovider.kubernetes.io/shutdown
  - ToBeDeletedByClusterAutoscaler

# The words in the scheduler's message that are worth a look at the nodes' taints. The first three name no taint. Other
# versions name one, as in "{key: value}", and only a node that is not Ready then has more to tell.
taints_to_look_up:
  - untolerated taint(s)
  - had taints that
  - PodToleratesNodeTaints
  - node.kubernetes.io/not-ready

# Labels of nodes that Kubernetes has renamed, so that a cluster may have either.
renamed_labels:
  - [node-role.kubernetes.io/master, node-role.kubernetes.io/control-plane]
  - [beta.kubernetes.io/os, kubernetes.io/os]
  - [beta.kubernetes.io/arch, kubernetes.io/arch]
  - [failure-domain.beta.kubernetes.io/zone, topology.kubernetes.io/zone]
  - [failure-domain.beta.kubernetes.io/region, topology.kubernetes.io/region]

# The API groups under k8s.io that kube-apiserver itself serves. CRDs such as the Gateway API's use that domain too.
built_in_groups:
  - admissionregistration.k8s.io
  - apiextensions.k8s.io
  - apiregistration.k8s.io
  - authentication.k8s.io
  - authorization.k8s.io
  - certificates.k8s.io
  - coordination.k8s.io
  - discovery.k8s.io
  - events.k8s.io
  - flowcontrol.apiserver.k8s.io
  - internal.apiserver.k8s.io
  - networking.k8s.io
  - node.k8s.io
  - rbac.authorization.k8s.io
  - resource.k8s.io
  - scheduling.k8s.io
  - settings.k8s.io
  - storage.k8s.io
  - storagemigration.k8s.io

# These groups are often broken, and hold nothing to wait for, so their silence is ignored.
metrics_groups: [metrics.k8s.io, custom.metrics.k8s.io, external.metrics.k8s.io]

# These conditions of OpenShift's operators name a cause, where the others only report its effects. The best is first.
root_conditions: [NodeControllerDegraded, EtcdMembersDegraded, MissingStaticPodControllerDegraded]

# OpenShift's cluster operators that a broken worker can affect. The others run on the control plane only.
operators_on_workers:
  - authentication
  - console
  - dns
  - image-registry
  - ingress
  - machine-config
  - monitoring
  - network
  - node-tuning
  - storage
