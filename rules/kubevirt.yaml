# KubeVirt and CDI: kubevirt/kubevirt d923fdb815
# From staging/src/kubevirt.io/api, pkg/virt-controller/watch/vm, pkg/virt-operator and pkg/storage/snapshot, and
# pkg/controller of kubevirt/containerized-data-importer c07cdb6fb.

# Both stay Available through an upgrade.
kubevirts.kubevirt.io: &operator
  unless: [condition=Degraded, condition=Progressing, condition=Synchronized=False]
  for: [condition=Available, 'jsonpath={.status.phase}=Deployed']
cdis.cdi.kubevirt.io: *operator

# A machine that is meant to be off passes once it is. That is said in exists_when because observedGeneration is the
# generation that the guest runs, and stays behind while there is no guest.
virtualmachines.kubevirt.io:
  exists_when: >-
    (has(self.spec.runStrategy) ? self.spec.runStrategy == "Halted" : !self.spec.running) &&
    self.status.printableStatus == "Stopped" &&
    !self.status.conditions.exists(c, c.type == "Failure" && c.status == "True")
  unless: [condition=Failure, condition=Paused, condition=RestartRequired]
  for: [condition=Ready]
  message: ['{.status.printableStatus}']

# An owner replaces a failed instance, and a VirtualMachine does so under the same name.
virtualmachineinstances.kubevirt.io:
  fail_when: self.status.phase == "Failed" && !has(self.metadata.ownerReferences)
  unless: [condition=Paused]
  for: [condition=Ready, 'jsonpath={.status.phase}=Running']

virtualmachineinstancereplicasets.kubevirt.io: &replicas
  unless: [condition=ReplicaFailure, condition=ReplicaPaused]
  until: >-
    [has(self.status.replicas) ? self.status.replicas : 0, has(self.status.readyReplicas) ? self.status.readyReplicas : 0]
    .all(count, count == (has(self.spec.replicas) ? self.spec.replicas : 1))
virtualmachinepools.pool.kubevirt.io: *replicas

virtualmachineinstancemigrations.kubevirt.io: &once
  fail_when: self.status.phase == "Failed"
  for: ['jsonpath={.status.phase}=Succeeded']
virtualmachineclones.clone.kubevirt.io: *once
virtualmachinesnapshots.snapshot.kubevirt.io:
  fail_when: self.status.phase == "Failed"
  for: ['jsonpath={.status.readyToUse}=true']
  message: ['{.status.error.message}']
virtualmachinerestores.snapshot.kubevirt.io:
  fail_when: self.status.conditions.exists(c, c.type == "Failure" && c.status == "True")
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
