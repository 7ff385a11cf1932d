# Cluster API: kubernetes-sigs/cluster-api ae7ff047db
# From the v1beta1 and v1beta2 types under api/, and the controllers there and in releases from v1.9 on.

# v1beta1 sums up in Ready, which leaves the workers out. v1beta2 sums up in Available, which stays True in a rollout.
# Both follow the control plane and the workers only after those have taken an edit up. A topology has a controller of
# its own, whose generation v1beta1 keeps under status.v1beta2. ControlPlaneInitialized is never written again once it
# is True, so it may be of any earlier generation.
clusters.cluster.x-k8s.io:
  observed_generation: &observed '{.status.observedGeneration}'
  observed_when:
    cel: >-
      !has(self.spec) || !has(self.spec.topology) ||
      (has(self.status.v1beta2) ? self.status.v1beta2.conditions : self.status.conditions).exists(c,
      c.type == "TopologyReconciled" && (!has(c.observedGeneration) || c.observedGeneration == self.metadata.generation))
    says: its present topology has not been reconciled yet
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
  for: ['jsonpath={.status.phase}=Provisioned']
  until:
    - cel: >-
        self.status.conditions.exists(c, c.type == "ControlPlaneInitialized" && c.status == "True" &&
        (!has(c.observedGeneration) || c.observedGeneration <= self.metadata.generation))
      says: its control plane is not initialized
      reason: '{.status.conditions[?(@.type=="ControlPlaneInitialized")].reason}'
    - cel: self.status.conditions.exists(c, c.type in ["Ready", "Available"] && c.status == "True")
      says: it is not known to be available
  owned:
    - { kind: kubeadmcontrolplanes.controlplane.cluster.x-k8s.io, optional: true }
    - { kind: machinepools.cluster.x-k8s.io, optional: true }
    - kind: machinedeployments.cluster.x-k8s.io
      where: '!has(owned.spec.paused) || !owned.spec.paused'
      optional: true
  message: &failure ['{.status.failureMessage}']

# In v1beta1, Ready leaves the node out. A machine that has failed is replaced, never mended.
machines.cluster.x-k8s.io:
  observed_generation: *observed
  fail_when:
    cel: self.status.phase == "Failed"
    says: its phase is Failed
  unless: [condition=Paused]
  for: [condition=Ready, condition=NodeHealthy, 'jsonpath={.status.phase}=Running']
  message: *failure

# v1beta2 has upToDateReplicas in place of updatedReplicas. It adds up what all MachineSets last said, so just after an
# edit it counts the old machines. The MachineSet of the present template has the deployment's revision.
machinedeployments.cluster.x-k8s.io:
  observed_generation: *observed
  unless: ['jsonpath={.spec.paused}=true', condition=Paused, condition=RollingOut]
  for: [condition=Available]
  until:
    - &allThere
      cel: '(has(self.status.replicas) ? self.status.replicas : 0) == self.spec.replicas'
      says: it has {.status.replicas} machines, and wants {.spec.replicas}
    - &allAvailable
      cel: '(has(self.status.availableReplicas) ? self.status.availableReplicas : 0) == self.spec.replicas'
      says: '{.status.availableReplicas} of {.spec.replicas} machines are available'
    - &allUpToDate
      cel: >-
        (has(self.status.upToDateReplicas) ? self.status.upToDateReplicas : self.status.updatedReplicas) ==
        self.spec.replicas
      says: not all of its {.spec.replicas} machines are up to date
  owned:
    - kind: machinesets.cluster.x-k8s.io
      when: has(self.status.upToDateReplicas) && self.spec.replicas > 0
      where: >-
        owned.spec.replicas == self.spec.replicas &&
        owned.metadata.annotations["machinedeployment.clusters.x-k8s.io/revision"] ==
        self.metadata.annotations["machinedeployment.clusters.x-k8s.io/revision"]
      says: the MachineSet of its present template does not have {.spec.replicas} machines yet
  message: &machines
    - '{.status.failureMessage}'
    - '{.status.conditions[?(@.type=="ScalingUp")].message}'
    - '{.status.conditions[?(@.type=="MachinesReady")].message}'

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
  until:
    - *allThere
    - cel: self.status.readyReplicas == self.spec.replicas
      says: '{.status.readyReplicas} of {.spec.replicas} machines are ready'
    - cel: self.status.version == self.spec.version
      says: its oldest machine is at {.status.version}, not {.spec.version}
    - *allUpToDate
  message: *machines

machinesets.cluster.x-k8s.io:
  observed_generation: *observed
  unless: [condition=Paused]
  until: [*allThere, *allAvailable]
  message: *machines

machinepools.cluster.x-k8s.io:
  observed_generation: *observed
  unless: [condition=Paused, condition=Ready=False]
  for: ['jsonpath={.status.phase}=Running']
  until: [*allThere, *allAvailable]
  message: *failure

machinehealthchecks.cluster.x-k8s.io:
  observed_generation: *observed
  unless: [condition=Paused]
  for: [condition=RemediationAllowed]

# v1beta2 renames VariablesReconciled to VariablesReady.
clusterclasses.cluster.x-k8s.io:
  observed_generation: *observed
  unless: [condition=Paused, condition=VariablesReconciled=False, condition=VariablesReady=False]
  until:
    cel: self.status.conditions.exists(c, c.type in ["VariablesReconciled", "VariablesReady"] && c.status == "True")
    says: its variables are not ready

# ResourcesApplied is not written while it selects no cluster, so it may be missing or of an earlier generation.
clusterresourcesets.addons.cluster.x-k8s.io:
  observed_generation: *observed
  unless:
    - condition=Paused
    - cel: >-
        self.status.conditions.exists(c, c.type == "ResourcesApplied" && c.status == "False" &&
        (!has(c.observedGeneration) || c.observedGeneration == self.metadata.generation))
      says: its resources are not applied
      reason: '{.status.conditions[?(@.type=="ResourcesApplied")].reason}'
  for: [create]
  message: ['{.status.conditions[?(@.type=="ResourcesApplied")].message}']

kubeadmconfigs.bootstrap.cluster.x-k8s.io: general
extensionconfigs.runtime.cluster.x-k8s.io: condition=Discovered
ipaddressclaims.ipam.cluster.x-k8s.io: 'jsonpath={.status.addressRef.name}'

ipaddresses.ipam.cluster.x-k8s.io: exists
machinedrainrules.cluster.x-k8s.io: exists
clusterresourcesetbindings.addons.cluster.x-k8s.io: exists

# A provider's template is only copied. Its status, if it has one, tells an autoscaler the size of a machine.
'*templates.infrastructure.cluster.x-k8s.io': exists
'*templates.bootstrap.cluster.x-k8s.io': exists
'*templates.controlplane.cluster.x-k8s.io': exists
