# Rook, ODF and bucket claims: rook/rook d0c3b9ce6
# From pkg/operator/ceph (controller/conditions.go, cluster/cephstatus.go and each kind's controller),
# red-hat-storage/ocs-operator ab00543dc, red-hat-storage/odf-operator before a34cad26, noobaa/noobaa-operator 2583ea7a and
# kube-object-storage/lib-bucket-provisioner 5164e37.

# The phase is the type of the condition that was written last, so Ready=True and Progressing=True both outlive what
# they describe. Progressing=False is how an error is reported. observedGeneration appears when the first reconcile
# ends, and never on an external cluster, whose phase is Connected.
cephclusters.ceph.rook.io:
  unless: [condition=Progressing=False]
  for: ['jsonpath={.status.ceph.health}=HEALTH_OK']
  until: self.status.phase == "Connected" || self.status.phase == "Ready" && has(self.status.observedGeneration)
  message: ['{.status.ceph.details.*.message}', '{.status.message}']

# Rook tries again after the phases Failure and ReconcileFailed.
cephblockpools.ceph.rook.io: &ready jsonpath={.status.phase}=Ready
cephblockpoolradosnamespaces.ceph.rook.io: *ready
cephbucketnotifications.ceph.rook.io: *ready
cephbuckettopics.ceph.rook.io: *ready
cephclients.ceph.rook.io: *ready
cephfilesystemmirrors.ceph.rook.io: *ready
cephfilesystems.ceph.rook.io: *ready
cephfilesystemsubvolumegroups.ceph.rook.io: *ready
cephnfses.ceph.rook.io: *ready
cephnvmeofgateways.ceph.rook.io: *ready
cephobjectrealms.ceph.rook.io: *ready
cephobjectstoreaccounts.ceph.rook.io: *ready
cephobjectstoreusers.ceph.rook.io: *ready
cephobjectzonegroups.ceph.rook.io: *ready
cephobjectzones.ceph.rook.io: *ready
cephrbdmirrors.ceph.rook.io: *ready
# Old versions probe the gateway, and then say Connected.
cephobjectstores.ceph.rook.io:
  owned_workloads: true
  until: self.status.phase in ["Ready", "Connected"]
  message: ['{.status.message}']

cephcosidrivers.ceph.rook.io: exists
cephconnections.csi.ceph.io: exists
clientprofilemappings.csi.ceph.io: exists
clientprofiles.csi.ceph.io: exists
drivers.csi.ceph.io: exists
operatorconfigs.csi.ceph.io: exists

objectbucketclaims.objectbucket.io: jsonpath={.status.phase}=Bound
objectbuckets.objectbucket.io: jsonpath={.status.phase}=Bound

storageclusters.ocs.openshift.io:
  unless: [condition=Degraded]
  for: [*ready]
ocsinitializations.ocs.openshift.io: *ready
# Available only says that the StorageCluster is there.
storagesystems.odf.openshift.io:
  unless: [condition=StorageSystemInvalid, condition=Progressing]
  for: [condition=Available]
storageclusterpeers.ocs.openshift.io: jsonpath={.status.state}=Peered
storageconsumers.ocs.openshift.io: jsonpath={.status.state}=Ready

noobaas.noobaa.io: *ready
bucketclasses.noobaa.io: *ready
noobaaaccounts.noobaa.io: *ready
# A store stays in the phase Ready while many of its nodes are offline.
backingstores.noobaa.io: &store
  for: [*ready, 'jsonpath={.status.mode.modeCode}=OPTIMAL']
namespacestores.noobaa.io: *store
