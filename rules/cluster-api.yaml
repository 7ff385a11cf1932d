# Cluster API: kubernetes-sigs/cluster-api ae7ff047db
# From the v1beta1 and v1beta2 types under api/, and the controllers there and in v1.9.9.

# v1beta1 sums up in Ready, which leaves the workers out. v1beta2 sums up in Available, which stays True in a rollout.
clusters.cluster.x-k8s.io:
  observed_generation: &observed '{.status.observedGeneration}'
  unless:
    - 'jsonpath={.spec.paused}=true'
    - condition=Paused
    - condition=Ready=False
    - condition=Available=False
    - condition=TopologyReconciled=False
    - condition=RollingOut
    - condition=ScalingUp
    - condition=ScalingDown
    - condition=Remediating
    - condition=ControlPlaneMachinesReady=False
    - condition=WorkerMachinesReady=False
  for: [condition=ControlPlaneInitialized, 'jsonpath={.status.phase}=Provisioned']
  until: self.status.conditions.exists(c, c.type in ["Ready", "Available"] && c.status == "True")
  message: &failure ['{.status.failureMessage}']

# In v1beta1, Ready leaves the node out. A machine that has failed is replaced, never mended.
machines.cluster.x-k8s.io:
  observed_generation: *observed
  fail_when: self.status.phase == "Failed"
  unless: [condition=Paused]
  for: [condition=Ready, condition=NodeHealthy, 'jsonpath={.status.phase}=Running']
  message: *failure

# v1beta2 renames updatedReplicas to upToDateReplicas.
machinedeployments.cluster.x-k8s.io:
  observed_generation: *observed
  unless: ['jsonpath={.spec.paused}=true', condition=Paused, condition=RollingOut]
  for: [condition=Available]
  until: >-
    self.status.replicas == self.spec.replicas && self.status.availableReplicas == self.spec.replicas &&
    (has(self.status.upToDateReplicas) ? self.status.upToDateReplicas : self.status.updatedReplicas) == self.spec.replicas

# Available needs only a quorum, or in v1beta1 one API server. status.version is that of the oldest machine.
kubeadmcontrolplanes.controlplane.cluster.x-k8s.io:
  observed_generation: *observed
  unless:
    - condition=Paused
    - condition=RollingOut
    - condition=Ready=False
    - condition=EtcdClusterHealthy=False
    - condition=ControlPlaneComponentsHealthy=False
  for: [condition=Available]
  until: >-
    self.status.version == self.spec.version &&
    self.status.replicas == self.spec.replicas && self.status.readyReplicas == self.spec.replicas &&
    (has(self.status.upToDateReplicas) ? self.status.upToDateReplicas : self.status.updatedReplicas) == self.spec.replicas
  message: *failure

machinesets.cluster.x-k8s.io:
  observed_generation: *observed
  unless: [condition=Paused]
  until: &allAvailable >-
    (has(self.status.replicas) ? self.status.replicas : 0) == self.spec.replicas &&
    (has(self.status.availableReplicas) ? self.status.availableReplicas : 0) == self.spec.replicas
  message: *failure

machinepools.cluster.x-k8s.io:
  observed_generation: *observed
  unless: [condition=Paused, condition=Ready=False]
  for: ['jsonpath={.status.phase}=Running']
  until: *allAvailable
  message: *failure

machinehealthchecks.cluster.x-k8s.io:
  observed_generation: *observed
  unless: [condition=Paused]
  for: [condition=RemediationAllowed]

# v1beta2 renames VariablesReconciled to VariablesReady.
clusterclasses.cluster.x-k8s.io:
  observed_generation: *observed
  unless: [condition=Paused, condition=VariablesReconciled=False, condition=VariablesReady=False]
  until: self.status.conditions.exists(c, c.type in ["VariablesReconciled", "VariablesReady"] && c.status == "True")

# It has no ResourcesApplied while it selects no cluster.
clusterresourcesets.addons.cluster.x-k8s.io:
  observed_generation: *observed
  unless: [condition=Paused, condition=ResourcesApplied=False]
  for: [create]

kubeadmconfigs.bootstrap.cluster.x-k8s.io: general
extensionconfigs.runtime.cluster.x-k8s.io: condition=Discovered
ipaddressclaims.ipam.cluster.x-k8s.io: 'jsonpath={.status.addressRef.name}'

ipaddresses.ipam.cluster.x-k8s.io: exists
machinedrainrules.cluster.x-k8s.io: exists
clusterresourcesetbindings.addons.cluster.x-k8s.io: exists
kubeadmconfigtemplates.bootstrap.cluster.x-k8s.io: exists
kubeadmcontrolplanetemplates.controlplane.cluster.x-k8s.io: exists
