# KubeVirt and CDI: kubevirt/kubevirt d923fdb815
# From staging/src/kubevirt.io/api, pkg/virt-controller/watch/vm, pkg/virt-operator and pkg/storage/snapshot, and
# pkg/controller of kubevirt/containerized-data-importer c07cdb6fb.

# Both stay Available through an upgrade.
kubevirts.kubevirt.io: &operator
  unless: [condition=Degraded, condition=Progressing, condition=Synchronized=False]
  for: [condition=Available, 'jsonpath={.status.phase}=Deployed']
cdis.cdi.kubevirt.io: *operator

# A machine that is meant to be off passes once it is, and so does a manual one that nobody has asked to start.
# observedGeneration is the one that the guest was started from, and stays behind after a hotplug, so it is set aside.
# desiredGeneration and the instance's conditions other than Ready are written only while there is an instance, and stay
# as they were after that. A new machine may say Stopped before its controller has seen the new volumes.
virtualmachines.kubevirt.io:
  observed_generation: '{.metadata.generation}'
  observed_when:
    cel: >-
      !has(self.status.desiredGeneration) || self.status.desiredGeneration == self.metadata.generation ||
      !self.status.conditions.exists(c, c.type == "Ready" && c.status == "True")
    says: its status is of generation {.status.desiredGeneration}, and it is at generation {.metadata.generation}
  unless:
    - condition=Failure
    - condition=ManualRecoveryRequired
    - cel: self.status.created && self.status.conditions.exists(c, c.type == "Paused" && c.status == "True")
      says: it is paused
      reason: '{.status.conditions[?(@.type=="Paused")].reason}'
    - cel: >-
        self.status.printableStatus != "Stopped" &&
        self.status.conditions.exists(c, c.type == "RestartRequired" && c.status == "True")
      says: 'it needs a restart: {.status.conditions[?(@.type=="RestartRequired")].message}'
      reason: RestartRequired
    - cel: >-
        self.status.printableStatus != "Stopped" && self.status.conditions.exists(c,
        c.type in ["HotVCPUChange", "HotMemoryChange", "VolumesChange"] && c.status == "True")
      says: its CPUs, memory or volumes are being changed
    - cel: size(self.status.stateChangeRequests) > 0
      says: it has been asked to {.status.stateChangeRequests[*].action}
  until:
    - cel: >-
        !has(self.status.created) && self.status.printableStatus != "Running" ||
        (has(self.spec.runStrategy) ? self.spec.runStrategy != "Halted" : self.spec.running)
      says: it is meant to be off, and still has an instance
    - cel: >-
        self.status.conditions.exists(c, c.type == "Ready" && c.status == "True") ||
        !has(self.status.created) && self.status.printableStatus == "Stopped" &&
        (has(self.spec.runStrategy) ? self.spec.runStrategy in ["Halted", "Manual"] : !self.spec.running)
      says: it is not ready
      reason: '{.status.conditions[?(@.type=="Ready")].reason}'
  owned:
    - kind: virtualmachineinstances.kubevirt.io
      when: self.status.created && self.status.observedGeneration != self.status.desiredGeneration
      optional: true
    - kind: datavolumes.cdi.kubevirt.io
      when: has(self.spec.dataVolumeTemplates) && !has(self.status.created)
      where: >-
        !has(owned.status) || !has(owned.status.phase) ||
        !(owned.status.phase in ["WaitForFirstConsumer", "PendingPopulation"])
      optional: true
  message:
    - '{.status.printableStatus}'
    - '{.status.conditions[?(@.type=="PodScheduled")].message}'

# An owner replaces a failed instance, and a VirtualMachine does so under the same name. An instance stays Ready while
# it is migrated to get new CPUs, memory or volumes.
virtualmachineinstances.kubevirt.io:
  fail_when:
    cel: self.status.phase == "Failed" && !has(self.metadata.ownerReferences)
    says: its phase is Failed
  unless: [condition=Paused, condition=HotVCPUChange, condition=HotMemoryChange, condition=VolumesChange]
  for: [condition=Ready, 'jsonpath={.status.phase}=Running']

virtualmachineinstancereplicasets.kubevirt.io: &replicas
  unless: [condition=ReplicaFailure, condition=ReplicaPaused]
  until:
    - cel: >-
        (has(self.status.replicas) ? self.status.replicas : 0) ==
        (has(self.spec.replicas) ? self.spec.replicas : 1)
      says: it has {.status.replicas} machines, which is not the number that it wants
    - cel: '!has(self.status.replicas) || self.status.readyReplicas == self.status.replicas'
      says: '{.status.readyReplicas} of {.status.replicas} machines are ready'
virtualmachinepools.pool.kubevirt.io: *replicas

virtualmachineinstancemigrations.kubevirt.io: &once
  fail_when: &failed
    cel: self.status.phase == "Failed"
    says: its phase is Failed
  for: ['jsonpath={.status.phase}=Succeeded']
virtualmachineclones.clone.kubevirt.io: *once
virtualmachinesnapshots.snapshot.kubevirt.io:
  fail_when: *failed
  for: ['jsonpath={.status.readyToUse}=true']
  message: ['{.status.error.message}']
virtualmachinerestores.snapshot.kubevirt.io:
  fail_when:
    cel: self.status.conditions.exists(c, c.type == "Failure" && c.status == "True")
    says: 'it has failed: {.status.conditions[?(@.type=="Failure")].reason}'
  for: ['jsonpath={.status.complete}=true']
virtualmachineexports.export.kubevirt.io: jsonpath={.status.phase}=Ready

virtualmachineclusterinstancetypes.instancetype.kubevirt.io: exists
virtualmachineclusterpreferences.instancetype.kubevirt.io: exists
virtualmachineinstancetypes.instancetype.kubevirt.io: exists
virtualmachinepreferences.instancetype.kubevirt.io: exists
virtualmachineinstancepresets.kubevirt.io: exists
migrationpolicies.migrations.kubevirt.io: exists

# A volume that waits for its first consumer holds no data yet, and blocks. Failed can be a lost claim, which may be
# bound again.
datavolumes.cdi.kubevirt.io:
  for: ['jsonpath={.status.phase}=Succeeded']
  message: ['{.status.conditions[?(@.type=="Running")].message}']
dataimportcrons.cdi.kubevirt.io: condition=UpToDate
datasources.cdi.kubevirt.io: general
cdiconfigs.cdi.kubevirt.io: exists
storageprofiles.cdi.kubevirt.io: exists
volumeclonesources.cdi.kubevirt.io: exists
volumeimportsources.cdi.kubevirt.io: exists
volumeuploadsources.cdi.kubevirt.io: exists
