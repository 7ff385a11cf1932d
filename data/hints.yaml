# What untild advises when a blocker has a known cause. A hint never changes a wait's outcome.
#
# An entry is tried on a blocker, and then on each of its causes. It matches if all the keys that it has match:
#
#   kinds:        the object is of one of these kinds
#   name:         this regular expression is found in the object's name
#   reasons:      the blocker or cause has one of these reasons
#   says:         this regular expression is found in its message. Match only the words of Kubernetes, a runtime or a
#                 registry. untild's own wording may change, so match that by `reasons`
#   ignore_case:  true, if `says` is to match in either case
#   hint:         the advice
#
# The first entry that matches wins. Those under `general` are tried only if none under `specific` has matched.
# Regular expressions are JavaScript's. Add a case for a new entry to test/explain/hints.test.ts.

specific:
  # Hosts
  - says: 'Unit kubepods\S*\.slice already exists'
    hint: &stop-slices Stop the leftover slices (systemctl stop 'kubepods*.slice'), then restart the kubelet.
  - kinds: [Unit]
    name: '^kubepods\S*\.slice$'
    reasons: [UnitActive, CgroupNotEmpty]
    hint: *stop-slices
  - says: '/sys/fs/cgroup\S*: read-only file system'
    hint: &mount-cgroups Mount /sys/fs/cgroup read-write in the kubelet's container, then restart it.
  - reasons: [ReadOnlyCgroup]
    hint: *mount-cgroups
  - kinds: [Unit]
    reasons: [Restarted]
    hint: 'Read why it exited: journalctl -u UNIT, just before the new start time.'

  - kinds: [Runtime]
    reasons: [CriNotServed]
    hint: Take "cri" out of disabled_plugins in /etc/containerd/config.toml, or mend that file, and restart containerd.
  - reasons: [NotJoined]
    hint: If kubeadm has run, see its error, and check its endpoint, token and CA hash.
  - reasons: [CgroupDriverMismatch]
    hint: Make the kubelet's cgroupDriver agree with containerd's SystemdCgroup or CRI-O's cgroup_manager, and restart both.
  - reasons: [CniProgramMissing]
    hint: &install-cni Install the CNI plugins, or restart the network plugin's pod if it brings them.
  - says: 'failed to find plugin "'
    hint: *install-cni
  - reasons: [CertificateNotValid]
    hint: Check the clock. Renew a control plane's with kubeadm certs renew, and a kubelet's by joining again.
  - reasons: [SandboxImageMissing]
    hint: Fetch it with crictl pull. If that fails, correct the image in the runtime's configuration.
  - says: 'failed to get sandbox image'
    hint: Correct the sandbox image in the runtime's configuration, or make it available.

  # Nodes
  - says: 'cni (plugin not initialized|config uninitialized)|NetworkPluginNotReady|No CNI configuration'
    ignore_case: true
    hint: The network plugin is not up on this node. Check its DaemonSet's pod, and /etc/cni/net.d.
  - says: 'PLEG is not healthy'
    hint: The container runtime is slow or stuck. Check it and the node's load, and restart the runtime.
  - says: 'Kubelet (stopped posting|never posted) node status'
    hint: The node is down or cut off from the API server. Check the machine, then journalctl -u kubelet.
  - reasons: [DiskPressure, KubeletHasDiskPressure]
    hint: &free-disk The node is short of disk. Free space under /var/lib, or grow the volume.
  - says: '(?<!No)DiskPressure|disk-pressure|low on resource: ephemeral-storage'
    hint: *free-disk
  - kinds: [CertificateSigningRequest]
    reasons: [Pending]
    hint: 'If the request is really from that node, approve it: kubectl certificate approve NAME.'
  - reasons: [SeveralBudgets]
    hint: The API server evicts no pod that has two budgets. Narrow or delete one.
  - kinds: [PodDisruptionBudget]
    hint: The drain waits for the budget. Add a replica or mend the unhealthy ones, or relax the budget.

  # Images
  - reasons: [RuntimeMismatch, ImageInOtherRuntime]
    hint: Runtimes keep separate image stores. Pull the image with the runtime that the kubelet uses (crictl pull).
  - kinds: [Pod]
    reasons: [Pulling]
    hint: >-
      The pull is slow or stalled. Check the registry, and that any pre-pull went into the node's own runtime
      (host-image tells).
  - reasons: [ErrImagePull, ImagePullBackOff]
    says: 'unauthorized|access denied|denied:|authentication required|no basic auth|403 Forbidden'
    ignore_case: true
    hint: The registry refused the pull. Check the pull secret, and that the repository exists.
  - reasons: [ErrImagePull, ImagePullBackOff]
    says: 'manifest unknown|name unknown|(?<!" )not found'
    ignore_case: true
    hint: The registry has no such image. Check the image's name and tag.
  - reasons: [ImageListTruncated]
    hint: Ask the node's runtime itself with host-image, or raise the kubelet's nodeStatusMaxImages.

  # Pods, and what they need
  - says: 'MissingStaticPodControllerDegraded|StaticPodFallbackRevisionDegraded'
    hint: &operator-retries It is slow, and the operator will retry. Check init containers and node load.
  - reasons: [RolledBack]
    hint: *operator-retries
  - kinds: [Pod]
    name: '-([a-z].*)-\1$' # It ends in the node's name twice.
    reasons: [NotFound]
    hint: static-pod adds the node's name by itself. Give the name that is in the manifest.
  - says: 'OOMKilled'
    hint: &raise-memory The container ran out of memory. Raise its memory limit.
  - reasons: [OOMKilled]
    hint: *raise-memory
  - reasons: [CreateContainerConfigError, FailedMount]
    says: '(configmap|secret)s? "[^"]+" not found'
    hint: Create it in the pod's namespace, or correct its name. The kubelet keeps trying.
  - says: 'exceeded quota: '
    hint: Raise the namespace's ResourceQuota, or ask for less.
  - says: 'failed quota: .* must specify'
    hint: Give each container the requests and limits that the quota counts.
  - kinds: [Pod]
    reasons: [Unhealthy]
    hint: Compare the probe's port, path or command, and its delays, with what the container does.
  - reasons: [AbandonedRevision]
    hint: Delete that pod. A StatefulSet replaces no pod that is not ready.
  - kinds: [Service]
    reasons: [NoPodMatches]
    hint: Compare the selector with the labels of the pods' template.
  - reasons: [WaitForFirstConsumer]
    hint: Its storage class binds a claim only once a pod uses it. Create that pod first, and wait for the pod.
  - kinds: [PersistentVolumeClaim]
    reasons: [FailedBinding]
    hint: Give the claim a storageClassName, make a class the default, or create a volume that fits it.

general:
  - reasons: [ErrImagePull, ImagePullBackOff]
    hint: The image can't be pulled. Check its name, the pull secret, and that the node reaches the registry.
  - kinds: [Service]
    reasons: [NoAddress]
    hint: The cluster may have no load balancer. Install one, such as MetalLB, or use type NodePort.
  - kinds: [Pod]
    reasons: [Restarted]
    hint: 'Read why it exited: kubectl logs --previous.'
  - reasons: [LeaseNotRenewed]
    hint: The node may be down or rebooting. Check the machine, and its kubelet.
  - reasons: [InOtherNamespace]
    hint: If that is the one you mean, give its namespace.
  - reasons: [OtherObject]
    hint: Is untild looking at the same cluster as that task? If it is, the object was deleted and made again.
  - reasons: [NotApplied]
    hint: Check that the manifest was applied or synced. If something else sets its images, add match_images=false.
  - kinds: [Deployment, StatefulSet, DaemonSet, ReplicaSet]
    reasons: [StaleStatus]
    hint: No controller has seen this change yet. If that lasts, check kube-controller-manager.
